"""Finding the memory folder."""

import pytest

from repomem import Memory, UsageError
from tests.support import ROOT, Repo, ids


def test_the_order_of_root_discovery(repo, tmp_path, home, monkeypatch):
    other = Repo.create(tmp_path.resolve() / "other")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(other.path))
    monkeypatch.chdir(repo.write("src/deep/a.py").parent)
    assert Memory().root == repo.path / ROOT
    monkeypatch.chdir(home)
    assert Memory().root == other.path / ROOT
    monkeypatch.setenv("MEMORY_ROOT", "notes")
    assert Memory().root == home.resolve() / "notes"
    assert Memory(repo.path).root == repo.path / ROOT


def test_the_start_directory_is_never_the_root():
    with pytest.raises(UsageError, match="--root"):
        Memory()


def test_a_folder_outside_git_works_and_gets_no_cache(home):
    with Memory(home / "notes") as memory:
        memory.propose("decision", "Plain folder", "Text.")
        assert ids(memory.search("plain")) == ["plain-folder"]
        assert memory.validate().ok
    assert sorted(path.name for path in home.iterdir()) == [".gitconfig", "notes"]
