"""A cache that is never wrong."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import time

import pytest

from repomem.errors import UsageError
from repomem.store import database, parsing
from tests.support import COMMAND, ids, posix_only


def caches(repo):
    return list(repo.path.glob(".git/repomem/*.sqlite"))


@posix_only
def test_the_next_call_sees_an_edit_that_keeps_size_and_time(repo):
    file = repo.entry("a", "alpha")
    for word in "gamma", "delta":
        time.sleep(0.1 if word == "delta" else 0)  # Once while fresh, and once after it settled.
        repo.memory.search("alpha")
        before = file.stat()
        repo.entry("a", word)
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert ids(repo.memory.search(word)) == ["a"]
    assert ids(repo.memory.search("alpha gamma")) == []


def test_reading_leaves_the_work_tree_alone(repo):
    repo.entry("a")
    repo.commit()
    for command in ("validate",), ("search", "a"), ("list",):
        assert repo.run(*command).exit_code == 0
    assert repo.git("status", "--porcelain", "--ignored") == ""
    assert len(caches(repo)) == 1


def test_a_warm_look_up_loads_no_parser(repo):
    repo.entry("a", related_paths="[src/**]")
    repo.config('[rules]\ndraft = "warning"')
    repo.memory.browse()
    script = (
        "import repomem, sys; print(repomem.Memory().for_path('src/a.py')['total'], *sys.modules)"
    )
    total, *modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert total == "1"
    assert not {"yaml", "jsonschema", "pyromark", "mcp", "subprocess"} & set(modules)


@pytest.mark.parametrize("damage", ["garbage", "truncated", "middle", "other tables"])
def test_a_damaged_cache_rebuilds_itself(repo, damage):
    for number in range(60):
        repo.entry(f"entry-{number}")
    repo.memory.search("because")
    repo.memory.close()
    (file,) = caches(repo)
    data = file.read_bytes()
    if damage == "other tables":
        db = sqlite3.connect(file)
        db.executescript("DROP TABLE entries")
        db.close()
    else:
        spoilt = {"garbage": b"x" * 999, "truncated": data[:9000]}
        file.write_bytes(spoilt.get(damage, data[:8192] + b"\xff" * (len(data) - 8192)))
    assert repo.memory.search("because")["total"] == 60
    repo.memory.close()
    db = sqlite3.connect(file)
    assert db.execute("SELECT count(*) FROM entries").fetchone() == (60,)
    db.close()


def test_a_locked_cache_is_done_without(repo, monkeypatch):
    monkeypatch.setattr(database, "BUSY_TIMEOUT_SECONDS", 0.05)
    repo.memory.browse()
    holder = sqlite3.connect(caches(repo)[0])
    holder.execute("BEGIN IMMEDIATE")
    repo.entry("a")
    assert ids(repo.memory.search("because")) == ["a"]
    holder.close()


def test_a_cache_that_cannot_be_created_is_done_without(repo):
    repo.write(".git/repomem", "in the way")
    repo.entry("a")
    assert ids(repo.memory.search("because")) == ["a"]


def test_a_process_killed_while_indexing_leaves_nothing_wrong(repo):
    for number in range(2500):
        repo.entry(f"entry-{number}")
    with subprocess.Popen([*COMMAND, "search", "because"], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(
            log.stat().st_size > 200_000 for log in repo.path.glob(".git/repomem/*-wal")
        ):
            time.sleep(0.005)
        process.kill()
    assert repo.memory.search("because")["total"] == 2500


def test_a_querys_own_failure_is_not_blamed_on_the_cache(repo):
    calls = []

    def query(view):
        calls.append(view)
        raise PermissionError(13, "Permission denied", "notes.txt")

    with pytest.raises(UsageError, match=r"cannot read notes\.txt"):
        repo.memory._store.run(query)
    assert len(calls) == 1


def test_many_files_are_read_as_they_would_be_one_by_one(repo, monkeypatch):
    for number in range(parsing.MANY):
        repo.entry(f"entry-{number}", f"See [[entry-{number + 1}]].", related_paths="[src/**]")
    repo.raw("broken", "No frontmatter.")
    repo.write("src/a.py")
    by_many = json.loads(repo.spawn("validate", "--json").stdout)
    shutil.rmtree(repo.path / ".git/repomem")
    monkeypatch.setattr(parsing, "MANY", 10**9)
    assert by_many == repo.json("validate")
    assert [finding["rule"] for finding in by_many["findings"]] == ["frontmatter", "broken-link"]
