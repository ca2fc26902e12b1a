"""Renaming an entry, with everything that refers to it."""

import pytest

from repomem import RefusedError, UsageError
from repomem.base import files
from tests.support import ROOT, entry_text, ids


@pytest.fixture
def web(repo):
    repo.raw("deep/old", entry_text("## Why\n\n[[old#Why]] [up](../user.md)", supersedes="first"))
    repo.entry("first", status="deprecated", superseded_by="'old'  # why")
    body = "[[old|label]] ![[Old#Why]] [r](deep/old.md#why) `[[old]]` [[older]]"
    repo.raw("user", entry_text(body).replace("\n", "\r\n"))
    repo.entry("older")
    repo.write(f"{ROOT}/README.md", "Start at [this](decisions/deep/old.md).")
    assert repo.rules() == []
    repo.commit()
    return repo


def check_renamed(repo):
    assert repo.rules() == []
    body = "[[new|label]] ![[new#Why]] [r](../learnings/new.md#why) `[[old]]` [[older]]"
    assert repo.read(f"{ROOT}/decisions/user.md") == entry_text(body).replace("\n", "\r\n")
    assert "superseded_by: 'new'  # why" in repo.read(f"{ROOT}/decisions/first.md")
    assert repo.read(f"{ROOT}/README.md") == "Start at [this](learnings/new.md)."
    assert repo.memory.get("new", mode="raw")["body"].endswith(
        "[[new#Why]] [up](../decisions/user.md)"
    )
    assert "old" not in ids(repo.memory.browse(status="all"))


@pytest.mark.parametrize("writes_before_the_stop", [0, 1, 2, 3, None])
def test_a_rename_rewrites_every_reference_and_can_be_run_again(
    web, monkeypatch, writes_before_the_stop
):
    write, done = files.write, []

    def failing(*arguments, **options):
        if len(done) == writes_before_the_stop:
            raise KeyboardInterrupt
        done.append(write(*arguments, **options))

    if writes_before_the_stop is not None:
        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):  # noqa: PT012
            patched.setattr(files, "write", failing)
            web.memory.rename("old", "new", type="learning")
        assert not {"broken-link", "dangling-supersedes"} & set(web.rules())
    web.memory.rename("old", "new", type="learning")
    check_renamed(web)


def test_a_rename_checks_first(web):
    for error, name in (RefusedError, "OLDER"), (UsageError, "../x"), (UsageError, "old"):
        with pytest.raises(error):
            web.memory.rename("old", name)
    assert web.git("status", "--porcelain") == ""
    web.raw("unreadable", "---\nsupersedes: old")
    with pytest.raises(RefusedError, match="mend that first"):
        web.memory.rename("old", "new")


def test_a_rename_does_not_clobber_a_concurrent_edit(web, monkeypatch):
    write = files.write

    def after_an_edit(*arguments, **options):
        web.entry("user", "Edited meanwhile. [[old]]")
        write(*arguments, **options)

    monkeypatch.setattr(files, "write", after_an_edit)
    with pytest.raises(RefusedError, match="meanwhile"):
        web.memory.rename("old", "new")
    assert "Edited meanwhile." in web.memory.get("user")["body"]
