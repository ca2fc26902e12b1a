"""Which entries govern a path."""

import json

import pytest

from tests.support import ids


@pytest.mark.parametrize(
    ("globs", "governed", "not_governed"),
    [
        (["migrations/**"], "migrations/0099_new.sql", "src/migrations/a.sql"),
        (["*.py"], "deep/down/a.py", "a.pyc"),
        (["README.md"], "docs/README.md", "README.md.bak"),
        (["./setup.py"], "setup.py", "tools/setup.py"),
        (["src\\db\\**"], "src/db/pool.py", "src/dbx/pool.py"),
        (["src/db"], "src/db/pool.py", "lib/src/db/pool.py"),
        (["{api,web}/**/*.{ts,tsx}"], "web/a/b.tsx", "cli/a.ts"),
        (["src/**", "!src/gen/"], "src/a.py", "src/gen/a.py"),
        (["app/[id]/**"], "app/[id]/page.tsx", "app/x/page.tsx"),
        (["app/[...slug]/*.tsx"], "app/[...slug]/page.tsx", "app/x/page.tsx"),
        (["{{name}}/*.py"], "{{name}}/a.py", "other/a.py"),
        (["v[0-9].txt"], "a/v1.txt", "a/vx.txt"),
        (["src/*"], "src/deep/down.py", "lib/a.py"),
        (["#notes"], "#notes", "notes"),
        (["**/tests/*_test.go"], "a/tests/b_test.go", "a/b_test.go"),
    ],
)
def test_the_dialect(repo, globs, governed, not_governed):
    repo.entry("a", related_paths=json.dumps(globs))
    assert ids(repo.memory.for_path(governed)) == ["a"]
    assert ids(repo.memory.for_path(not_governed)) == []


def test_however_a_path_is_spelt(repo):
    repo.entry("a", related_paths="[src/db/*.py]")
    repo.write("src/db/pool.py")
    spellings = ["./src/db/new.py", "src\\db\\pool.py", "x/../src/db/a.py", "src/db/", "src", "."]
    for path in [*spellings, repo.path / "src/db/pool.py"]:
        assert ids(repo.memory.for_path(path)) == ["a"], path
    assert "outside the repository" in repo.memory.for_path("../src/db/a.py")["message"]


def test_a_folder_that_does_not_exist_yet(repo):
    repo.entry("a", related_paths="[services/billing/**]")
    assert ids(repo.memory.for_path("services/billing")) == ["a"]


def test_the_command_takes_paths_from_the_current_directory_or_the_root(repo, monkeypatch):
    repo.entry("a", related_paths="[src/db/**]")
    monkeypatch.chdir(repo.write("src/db/pool.py").parent)
    for path in "pool.py", "new.py", "src/db/pool.py":
        assert ids(repo.json("for-path", path)) == ["a"]


def test_order_and_paging(repo):
    repo.entry("draft", related_paths="[src/db/pool.py]", status="draft", priority="high")
    repo.entry("older", related_paths="[src/**]", date="2020-01-01")
    repo.entry("recent", related_paths="[src/**, docs/a/b/c/d.md]")
    repo.entry("narrow", related_paths="[src/db/**]", date="2019-01-01")
    repo.entry("high", related_paths="['**']", priority="high")
    repo.entry("gone", related_paths="[src/**]", status="deprecated")
    order = ["high", "narrow", "recent", "older", "draft"]
    assert ids(repo.memory.for_path("src/db/pool.py")) == order
    page = repo.memory.for_path("src/db/pool.py", limit=2, offset=1)
    assert ids(page) == order[1:3]
    assert page["total"] == 5
    assert "offset 3" in page["message"]


def test_stars_do_not_backtrack(repo):
    repo.entry("a", related_paths="['*a*a*a*/*a*a*a*b']")
    assert [repo.memory.for_path(f"{'a' * 200}/{'a' * 200}{end}")["total"] for end in "bc"] == [
        1,
        0,
    ]
