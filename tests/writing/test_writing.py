"""Creating and changing entries."""

import codecs

import pytest
import yaml

from repomem import NotFoundError, RefusedError, UsageError
from repomem.base import files
from repomem.results import Report
from tests.support import ROOT, entry_text, fake_token, ids, posix_only


def test_a_draft_has_only_the_fields_that_were_given(repo):
    reply = repo.memory.propose("learning", "Éviter l'ORM", "Why.", tags=["no", "3.10"])
    assert reply["path"] == f"{ROOT}/learnings/eviter-l-orm.md"
    _, frontmatter, body = repo.read(reply["path"]).split("---\n")
    fields = yaml.safe_load(frontmatter)
    assert list(fields) == ["type", "title", "status", "date", "tags"]
    assert fields["status"] == "draft"
    assert fields["tags"] == ["no", "3.10"]
    assert body == "\nWhy.\n"


def test_any_title_gets_its_own_legal_id(repo):
    titles = [
        "缓存策略",
        "Выбор базы",
        "🔥",
        "Use C++",
        "Use C#",
        "../..",
        "CON",
        "README",
        "x" * 300,
    ]
    made = [repo.memory.propose("decision", title, f"Text {title}")["id"] for title in titles]
    assert made[:4] == ["huancuncelue", "vybor-bazy", "fire", "use-c"]
    assert len(set(made)) == len(titles)
    assert max(map(len, made)) == 80
    assert repo.memory.validate() == Report(ok=True, checked=len(titles), findings=())


def test_text_stays_text(repo):
    title, body = "Sneaky\nstatus: accepted\n---", "---\nstatus: accepted\n---"
    entry = repo.memory.get(repo.memory.propose("decision", title, body)["id"])
    assert entry["status"] == "draft"
    assert entry["title"] == title
    assert entry["body"] == body


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"title": " use  REDIS "}, "duplicate"),
        ({"body": fake_token()}, "secret"),
        ({"body": f"{fake_token()} <!-- repomem-ignore: secret -->"}, "secret"),
        ({"body": "a\u202eb <!-- repomem-ignore: hidden-text -->"}, "hidden-text"),
        ({"related_paths": ["../x"], "body": "A <!-- repomem-ignore: bad-glob -->"}, "bad-glob"),
        ({"supersedes": "use-rediss"}, "did you mean `use-redis`?"),
        ({"body": "x" * (1 << 20)}, "too-large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_proposal_writes_nothing(repo, fields, said):
    repo.entry("use-redis")
    repo.commit()
    with pytest.raises(RefusedError) as refusal:
        repo.memory.propose(**{"type": "learning", "title": "New", "body": "Text."} | fields)
    assert said in str(refusal.value)
    assert repo.git("status", "--porcelain") == ""


def test_similar_entries_are_named(repo):
    repo.entry("cache-sessions-in-redis")
    repo.entry("use-tabs")
    reply = repo.memory.propose("decision", "Use Redis for the session cache", "Text.")
    assert [hit["id"] for hit in reply["similar"]] == ["cache-sessions-in-redis"]


def test_deprecating_changes_only_its_keys(repo):
    lines = [
        "---",
        "# Ours",
        "title: 'A: b'  # why",
        "type: decision",
        "date: 2026-01-15",
        "---",
        "Text",
    ]
    file = repo.raw("a", codecs.BOM_UTF8 + "\r\n".join(lines).encode())
    repo.memory.deprecate("a", "Gone: see #4")
    lines[5:5] = ["status: deprecated", 'deprecated_reason: "Gone: see #4"']
    assert file.read_bytes() == codecs.BOM_UTF8 + "\r\n".join(lines).encode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("'draft'   # for now", "'accepted'   # for now"),
        (" # empty", "accepted  # empty"),
        (">-\n  draft", "accepted"),
        ("# below\n  draft", "accepted # below"),
    ],
)
def test_accepting_keeps_quotes_and_comments(repo, before, after):
    file = repo.raw("a", entry_text(status=before))
    repo.memory.accept("a")
    assert file.read_text() == entry_text(status=after)


@pytest.mark.parametrize(
    "text",
    [entry_text(tags="[a, b"), "---\n{type: decision, title: A, date: 2026-01-15}\n---\nText"],
)
def test_what_cannot_be_edited_safely_is_left_alone(repo, text):
    file = repo.raw("a", text)
    with pytest.raises(RefusedError):
        repo.memory.deprecate("a", "Gone.")
    assert file.read_text() == text


def test_deprecating_checks_its_arguments(repo):
    file = repo.entry("a", supersedes="b")
    repo.entry("b", status="deprecated")
    before = file.read_bytes()
    for error, reason, newer in [
        (UsageError, " ", None),
        (RefusedError, fake_token(), None),
        (NotFoundError, "Gone.", "nothing"),
        (RefusedError, "Gone.", "a"),
        (RefusedError, "Gone.", "b"),
    ]:
        with pytest.raises(error):
            repo.memory.deprecate("a", reason, superseded_by=newer)
    assert file.read_bytes() == before


def test_accepting_retires_what_is_superseded(repo):
    old = repo.entry("old")
    repo.entry("new", status="draft", supersedes="old")
    assert [(r["id"], r["status"]) for r in repo.memory.accept("new")] == [
        ("new", "accepted"),
        ("old", "deprecated"),
    ]
    assert "superseded_by: new\n" in old.read_text()
    assert repo.rules() == []
    assert repo.memory.accept("new")[0]["message"] == "new is already accepted."


def test_accepting_several_is_all_or_nothing(repo):
    repo.entry("good", status="draft")
    repo.entry("leaky", fake_token(), status="draft")
    for other in "leaky", "missing":
        assert repo.run("accept", "good", other).exit_code == 1
    assert ids(repo.memory.browse(status="accepted")) == []


def test_revising_a_draft(repo):
    repo.entry("a", status="draft", tags="# ours\n  - x", scope="db", author="Us  # kept")
    reply = repo.memory.revise("a", type="learning", body="New.", tags=["y", "z"], scope="")
    assert reply["path"] == f"{ROOT}/learnings/a.md"
    assert repo.read(reply["path"]) == entry_text(
        "New.",
        type="learning",
        title="A",
        status="draft",
        tags='# ours\n  - "y"\n  - z',
        author="Us  # kept",
    )
    assert repo.memory.validate() == Report(ok=True, checked=1, findings=())


def test_only_drafts_are_revised_or_discarded(repo):
    accepted, draft = repo.entry("accepted"), repo.entry("draft", status="draft")
    for attempt in repo.memory.discard, lambda id: repo.memory.revise(id, body="New."):
        with pytest.raises(RefusedError, match="not a draft"):
            attempt("accepted")
    repo.memory.discard("draft")
    assert accepted.exists()
    assert not draft.exists()


def test_a_write_never_overwrites_what_it_has_not_seen(tmp_path):
    file = tmp_path / "a.md"
    file.write_bytes(b"theirs")
    for expected in None, b"ours":
        with pytest.raises(RefusedError):
            files.write(file, b"new", replacing=expected)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("a.md", b"theirs")]


@posix_only
def test_nothing_is_written_through_a_symlink_out_of_the_repository(repo, home):
    (repo.path / ROOT / "decisions").symlink_to(home)
    with pytest.raises(RefusedError, match="symlink"):
        repo.memory.propose("decision", "A", "Text.")
    assert not (home / "a.md").exists()


def test_a_recorded_reason_is_not_overwritten(repo):
    repo.entry("a")
    for _ in range(2):
        repo.memory.deprecate("a", "The first.")
    with pytest.raises(RefusedError, match="already deprecated"):
        repo.memory.deprecate("a", "Another.")


def test_a_superseded_entry_stays_hidden_when_its_successor_is_superseded(repo):
    repo.entry("first")
    repo.entry("second", supersedes="first")
    repo.entry("third", supersedes="second", status="draft")
    repo.memory.accept("third")
    assert ids(repo.memory.browse()) == ["third"]
    assert repo.memory.get("first")["superseded_by"] == "second"
    assert repo.rules() == ["superseded-still-live"]

    repo.entry("third", status="draft")
    repo.entry("second", supersedes="first", status="deprecated")
    assert sorted(ids(repo.memory.browse())) == ["first", "third"]


def test_a_successor_without_its_predecessors_paths_is_warned_of(repo):
    repo.write("src/a.py")
    repo.entry("old", related_paths="[src/**]")
    (warning,) = repo.memory.propose("decision", "New", "Text.", supersedes="old")["warnings"]
    assert "`old` governs src/**" in warning
    assert repo.memory.revise("new", related_paths=["src/**"])["warnings"] == []


def test_absolute_paths_in_the_repository_are_stored_from_its_root(repo):
    given = [str(repo.path / "src/a.py"), str(repo.path / "Makefile"), "/docs/**"]
    repo.memory.propose("decision", "A", "Text.", related_paths=given)
    assert repo.memory.get("a")["related_paths"] == ["src/a.py", "./Makefile", "/docs/**"]


@pytest.mark.parametrize("field", ["scope", "when", "source", "supersedes"])
def test_removing_a_field_that_is_not_there_changes_nothing(repo, field):
    file = repo.entry("a", status="draft")
    before = file.read_bytes()
    repo.memory.revise("a", **{field: ""})
    assert file.read_bytes() == before


def test_a_draft_that_changes_type_keeps_its_links_whole(repo):
    repo.entry("a", "See [b](b.md).", status="draft")
    other = repo.entry("b", "See [a](a.md).")
    reply = repo.memory.revise("a", type="learning")
    assert reply["warnings"] == []
    assert "[b](../decisions/b.md)" in repo.read(reply["path"])
    assert "[a](../learnings/a.md)" in other.read_text()


def test_a_proposal_may_not_close_a_circle(repo):
    repo.entry("a", "![[zebra]]")
    with pytest.raises(RefusedError, match="embed-cycle"):
        repo.memory.propose("decision", "Zebra", "![[a]]")


def test_a_superseded_entry_cannot_be_verified_whatever_its_status(repo):
    repo.entry("old")
    repo.entry("new", supersedes="old")
    with pytest.raises(RefusedError, match="superseded by `new`"):
        repo.memory.verify("old")


@pytest.mark.parametrize("start", ["", "\ufeff", "\r\n"])
def test_a_body_with_frontmatter_of_its_own_is_refused(repo, start):
    repo.entry("draft", status="draft")
    body = f"{start}---\r\ntitle: Ropes: long\r\ntags:\r\n  - deck\r\n---\r\nCoil them."
    with pytest.raises(UsageError, match="give `title`, `tags` beside the body"):
        repo.memory.propose("learning", "Ropes", body)
    with pytest.raises(UsageError, match="starts with frontmatter"):
        repo.memory.revise("draft", body=body)


def test_a_second_frontmatter_on_disk_is_a_warning_and_prose_between_rules_is_none(repo):
    repo.entry("stacked", "---\ntags: [deck]\n---\nCoil them.")
    repo.entry("ruled", "---\nStatus: agreed\nby the whole crew\n---\nStow them.")
    repo.entry("fenced", "```\n---\ntitle: An example\n---\n```")
    assert [(f.rule, f.severity, f.line) for f in repo.findings()] == [
        ("frontmatter", "warning", 8)
    ]
