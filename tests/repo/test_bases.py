"""What `--staged` takes for the next commit, and what it compares that with."""

import pytest

from tests.support import ROOT, Repo


def severities(repo):
    return [(f.rule, f.severity) for f in repo.findings(staged=True)]


@pytest.mark.parametrize("hashing", ["sha1", "sha256"])
def test_a_file_that_is_only_meant_to_be_added_does_not_count(tmp_path, hashing):
    repo = Repo(tmp_path)
    repo.git("init", f"--object-format={hashing}")
    repo.write("src/a.py", "a")
    repo.write("lib/__init__.py")
    repo.entry("a", related_paths="[src/**, lib/**]")
    repo.commit()
    repo.git("rm", "src/a.py")
    repo.write("src/b.py", "b")
    repo.entry("later")
    repo.git("add", "--intent-to-add", "src/b.py", ROOT)
    with repo.memory:
        assert severities(repo) == [("dead-glob", "error")]
        assert repo.rules() == []


def test_every_side_of_an_octopus_merge_may_bring_old_debt(repo):
    for name in "ab":
        repo.write(f"src/{name}.py", name)
        repo.entry(name, f"See `src/{name}.py`.")
    repo.commit()
    for name in "ab":
        repo.git("switch", "--create", name, "main")
        repo.git("rm", f"src/{name}.py")
        repo.commit()
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "--no-commit", "a", "b")
    assert severities(repo) == [("missing-path", "warning")] * 2
