"""Searching and listing."""

import json

import pytest

from repomem import UsageError
from tests.support import ids


def test_titles_outrank_bodies_and_every_text_field_is_searched(repo):
    repo.entry("in-body", "Filler first. " * 40 + "We settled on retries with jitter.")
    repo.entry("in-title", title="Retry with jitter")
    repo.entry("in-tags", tags="[queue]")
    repo.entry("in-when", when="Touching the scheduler")
    reply = repo.memory.search("retrying")
    assert ids(reply) == ["in-title", "in-body"]
    assert "retries with jitter" in reply["results"][1]["snippet"]
    assert ids(repo.memory.search("queue")) == ["in-tags"]
    assert ids(repo.memory.search("scheduler")) == ["in-when"]


@pytest.mark.parametrize("query", ["ADR-016", "src/db", "don't", "a AND", "NEAR(", "col:umn*"])
def test_a_query_is_plain_text(repo, query):
    repo.entry("a", "ADR-016 covers src/db, and a col is near. Don't.")
    repo.entry("b")
    assert ids(repo.memory.search(query)) == ["a"]


@pytest.mark.parametrize("query", ['"', "", "*", "\0", "\ud800", '"" ()'], ids=ascii)
def test_a_query_without_words_finds_nothing(repo, query):
    repo.entry("a")
    assert repo.memory.search(query)["total"] == 0


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("数据库缓存策略", "缓存"),
        ("数据库缓存策略", "库"),
        ("キャッシュを使わない", "キャッシュ"),
        ("데이터베이스를 사용한다", "데이터베이스"),
        ("Выбор базы", "выбор"),
        ("Café résumé", "cafe"),
        ("Strasse", "Straße"),
        ("maxPoolSize", "max_pool_size"),
        ("max_pool_size", "pool size"),
        ("the pool size", "maxPoolSize"),
        ("PostgreSQL", "postgresql"),
        ("postgresql", "PostgreSQL"),
    ],
)
def test_spellings_find_each_other(repo, text, query):
    repo.entry("a", title=text)
    repo.entry("b")
    reply = repo.memory.search(query)
    assert ids(reply) == ["a"]
    assert "corrections" not in reply


def test_a_quoted_phrase_must_occur(repo):
    repo.entry("a", "The connection pool is small.")
    repo.entry("b", "A pool of one connection.")
    assert ids(repo.memory.search('small "connection pool"')) == ["a"]


def test_a_typo_is_corrected_openly_and_only_when_the_word_occurs_nowhere(repo):
    repo.entry("a", "We strive for idempotent migrations.")
    assert repo.memory.search("migratoins")["corrections"] == {"migratoins": "migrations"}
    repo.entry("b", "Stripe handles payments.")
    reply = repo.memory.search("stripe")
    assert ids(reply) == ["b"]
    assert "corrections" not in reply


def test_a_weak_best_hit_is_called_weak(repo):
    repo.entry("a", "Cache the mode of each file.")
    assert repo.memory.search("dark mode theme switcher")["weak"]
    assert "weak" not in repo.memory.search("cache file mode")


def test_standing_decides_between_equal_matches(repo):
    repo.entry("a", title="Cache", status="draft")
    repo.entry("b", title="Cache", priority="low")
    repo.entry("c", title="Cache")
    repo.entry("d", title="Cache", priority="high")
    assert ids(repo.memory.search("cache")) == ["d", "c", "b", "a"]


def test_filters(repo):
    repo.entry("a", tags="[DB]", scope="api")
    repo.entry("b", type="learning", tags="[ops, db]", status="draft")
    repo.entry("c", tags="[ui]", status="deprecated")
    for ask in repo.memory.browse, lambda **filters: repo.memory.search("because", **filters):
        assert sorted(ids(ask(tags=["db", "ui"]))) == ["a", "b"]
        assert ids(ask(type="learning")) == ids(ask(status="draft")) == ["b"]
        assert ids(ask(scope="api")) == ["a"]
        assert ids(ask(status="deprecated")) == ["c"]
        with pytest.raises(UsageError, match="did you mean `decision`"):
            ask(type="decisions")
    assert repo.memory.browse()["tags"] == {"db": 2, "ops": 1}


def test_only_an_accepted_entry_hides_what_it_supersedes(repo):
    repo.entry("old")
    repo.entry("new", supersedes="old", status="draft")
    assert ids(repo.memory.browse()) == ["new", "old"]
    file = repo.entry("new", supersedes="old")
    assert ids(repo.memory.browse()) == ["new"]
    assert repo.memory.browse(status="deprecated")["results"][0]["superseded_by"] == "new"
    file.unlink()
    assert ids(repo.memory.browse()) == ["old"]


def test_a_common_word_in_ten_thousand_entries_gives_a_small_reply(repo):
    for number in range(10_000):
        repo.entry(f"entry-{number}", f"The service number {number} has a story. " * 8)
    reply = repo.memory.search("service")
    assert reply["count"] == 10
    assert reply["total"] == 10_000
    assert len(json.dumps(reply)) < 4000


def test_a_timeline_includes_what_was_superseded(repo):
    repo.entry("new", tags="[db]", supersedes="old", date="2026-03-01")
    repo.entry("old", tags="[db]", status="deprecated", date="2024-01-01")
    repo.entry("other")
    assert ids(repo.memory.browse(tags=["db"], order="timeline")) == ["old", "new"]
    assert repo.run("list", "--tag", "db", "--order", "timeline").stdout.startswith(
        "2024-01-01  old"
    )


@pytest.mark.parametrize(
    ("body", "query", "snippet"),
    [
        (
            "Date: 2024-03-11\n\n## Status\n\nAccepted\n\n## Context\n\n"
            "> [!NOTE]\n> Use **one** [`Pool<T>`](x.md) <b>only</b>.<!-- no -->\n\n- A <name>\n- B",
            None,
            "Use one Pool<T> only. A <name> B",
        ),
        ("| a | b |\n|---|---|\n| *x* | zebra |", "zebra", "x · zebra"),
        ("First, e.g. this. Then the _zebra_ came.", "zebra", "Then the zebra came."),
        (
            f"Before. It starts {'so ' * 60}with a zebra.",
            "zebra",
            f"It starts {'so ' * 10}… {'so ' * 10}with a zebra.",
        ),
    ],
)
def test_a_snippet_is_plain_text_that_starts_at_a_sentence(repo, body, query, snippet):
    repo.entry("a", body)
    reply = repo.memory.search(query) if query else repo.memory.browse()
    assert reply["results"][0]["snippet"] == snippet
