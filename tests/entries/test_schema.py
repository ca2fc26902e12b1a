"""Every keyword of the entry schema counts."""

import pytest

from repomem.base import schemas
from repomem.entries import schema


@pytest.fixture
def stricter(monkeypatch):
    entry = schemas.load("entry")
    monkeypatch.setitem(entry["properties"]["tags"], "uniqueItems", True)
    monkeypatch.setitem(entry, "if", {"required": ["supersedes"]})
    monkeypatch.setitem(entry, "then", {"required": ["author"]})
    monkeypatch.setitem(entry, "not", {"required": ["when", "source"]})
    schema._validator.cache_clear()
    yield
    schema._validator.cache_clear()


@pytest.mark.usefixtures("stricter")
@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"tags": "[a, a]"}, "`tags` must not repeat an item"),
        ({"supersedes": "old"}, "the field `author` is missing"),
        ({"when": "Now", "source": "Us"}, "the whole does not meet the schema's `not` condition"),
    ],
)
def test_keywords_about_a_whole_list_or_entry(repo, fields, message):
    repo.entry("old", status="deprecated")
    repo.entry("a", **fields)
    assert [finding.message for finding in repo.findings()] == [message]
