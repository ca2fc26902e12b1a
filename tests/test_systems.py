"""What differs between Linux, macOS and Windows. The installed command runs, and needs no git."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from repomem.base import files
from repomem.errors import UsageError
from repomem.repo import git
from tests.support import ROOT, Repo

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = Repo(tmp_path.resolve() / "my café")
    folder.write("src/db/pool.py", "MAX_POOL = 10\n")
    folder.write("src/main.py")
    (folder.path / ROOT).mkdir(parents=True)
    monkeypatch.setenv("MEMORY_ROOT", str(folder.path / ROOT))
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    monkeypatch.delenv("PYTHONUTF8", raising=False)
    monkeypatch.chdir(folder.path)
    yield folder
    folder.memory.close()


def repomem(*arguments, input=b""):
    done = subprocess.run(["repomem", *arguments], input=input, capture_output=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode()


@pytest.mark.parametrize("glob", ["src/db/**", "src/*.py"])
def test_a_glob_is_saved_as_typed(folder, glob):
    repomem("new", "decision", "A", "--path", glob, "--body", "Why.")
    assert folder.memory.get("a")["related_paths"] == [glob]


@pytest.mark.parametrize("body", ["$NAME", "%NAME%", "~/notes"])
def test_a_variable_is_saved_as_typed(folder, monkeypatch, body):
    monkeypatch.setenv("NAME", "its value")
    repomem("new", "decision", "A", "--body", body)
    assert folder.memory.get("a")["body"] == body


@pytest.mark.parametrize("spell", [str, os.path.normcase])  # Editors write `c:` for `C:`.
def test_an_absolute_path_is_saved_from_the_root(folder, spell):
    repomem("new", "decision", "A", "--path", spell(folder.path / "src/db/**"), "--body", "Why.")
    assert folder.memory.get("a")["related_paths"] == ["src/db/**"]


def test_pipes_carry_utf_8_both_ways(folder):
    repomem("new", "decision", "A", "--body", "-", input="缓存 café\r\n".encode())
    assert "缓存 café" in repomem("show", "a")


@pytest.mark.parametrize("command", [r"type src\db\pool.py", r"cd src\db; Get-Content .\pool.py"])
def test_backslashes_in_an_agents_command_part_folders(folder, command):
    folder.entry("pooling", related_paths="[src/db/**]")
    payload = json.dumps({"tool_input": {"command": command}}).encode()
    assert "pooling" in repomem("hook", "file", input=payload)


def test_a_git_in_the_current_folder_is_never_run(folder, monkeypatch):
    shutil.copy(sys.executable, folder.path / ("git.exe" if sys.platform == "win32" else "git"))
    monkeypatch.setenv("PATH", os.pathsep.join(["", "."]))
    with pytest.raises(git.GitError, match="not found"):
        git.run(folder.path, "--version")


@windows_only
@pytest.mark.parametrize("after", [b"new", None])
def test_a_change_waits_for_a_program_that_has_the_file_open(folder, monkeypatch, after):
    file = folder.write("a.md", b"old")
    with file.open("rb") as reader:
        monkeypatch.setattr(files.time, "sleep", lambda _: reader.close())
        files.write(file, after, replacing=b"old") if after else files.delete(file, b"old")
        assert reader.closed
    assert (file.read_bytes() if file.exists() else None) == after


@windows_only
def test_a_file_that_stays_open_is_left_whole(folder):
    file = folder.write("open/a.md", b"old")
    with file.open("rb"), pytest.raises(UsageError, match="cannot write"):
        files.write(file, b"new", replacing=b"old")
    assert file.read_bytes() == b"old"
    assert list(Path("open").iterdir()) == [Path("open/a.md")]
