"""Entries as people and their tools save them."""

import codecs
import dataclasses
import os

import pytest

from repomem import Entry
from repomem.base import schemas
from repomem.entries import dates, model
from repomem.results import Report
from tests.support import ROOT, entry_text, ids, posix_only

CLEAN = entry_text("Él body.\n\nTwo.", tags="[db, ops]")


def positions(repo):
    return [(finding.rule, finding.line, finding.column) for finding in repo.findings()]


def test_the_model_mirrors_the_schema():
    properties = schemas.load("entry")["properties"]
    defaults = {field.name: field.default for field in dataclasses.fields(Entry)}
    in_the_record = {"checks", *model.AMENDMENT_FIELDS}
    assert defaults.keys() - {"id", "path", "body", "extra"} == properties.keys() - in_the_record
    for name, field in properties.items():
        if "default" in field:
            assert defaults[name] == (field["default"] or ())
    enums = [tuple(properties[name]["enum"]) for name in ("type", "status", "priority")]
    assert enums == [model.TYPES, model.STATUSES, model.PRIORITIES]


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        codecs.BOM_UTF16_LE + CLEAN.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + CLEAN.replace("\n", "\r\n").encode("utf-16-be"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n  \n" + CLEAN,
        CLEAN.replace("---\n", "---  \n").rstrip(),
        CLEAN.replace("A title", "'A title'").replace("2026-01-15", '"2026-01-15"'),
        CLEAN.replace("A title", ">\n  A\n  title").replace("type:", '"type":'),
        CLEAN.replace("A title", "A title  # a remark"),
    ],
    ids=range(10),
)
def test_how_a_file_was_saved_makes_no_difference(repo, saved):
    repo.raw("a", CLEAN)
    expected = repo.memory.get("a")
    repo.raw("a", saved)
    assert repo.memory.get("a") == expected
    assert repo.rules() == []


@pytest.mark.parametrize(
    ("line", "rule", "field", "meant"),
    [
        ("Scope: db", "non-canonical", "scope", "db"),
        ("priority: HIGH", "non-canonical", "priority", "high"),
        ("tags: a, b", "non-canonical", "tags", ["a", "b"]),
        ("tags:", "non-canonical", "tags", []),
        ("scope: ~  # none yet", "non-canonical", "scope", "project"),
        ("related_paths: /**/*.{py,md}", "non-canonical", "related_paths", ["/**/*.{py,md}"]),
        (
            "last_verified: 2026-03-01T23:30:00-08:00",
            "non-canonical",
            "last_verified",
            "2026-03-01",
        ),
        ("when: Cache: use Redis", "frontmatter", "when", "Cache: use Redis"),
        ("when: Fix #12 crash", "frontmatter", "when", "Fix #12 crash"),
        ("when: [WIP] a: b # remark", "frontmatter", "when", "[WIP] a: b"),
        ("when: `x` fails", "frontmatter", "when", "`x` fails"),
        ('when: "Fast" is relative', "frontmatter", "when", '"Fast" is relative'),
        ("author: @team", "frontmatter", "author", "@team"),
        ("related_paths:\n  - *.py", "frontmatter", "related_paths", ["*.py"]),
        ("related_paths:\n- '*.py'\n- !gen/", "frontmatter", "related_paths", ["*.py", "!gen/"]),
        ("related_paths:\n  - {a,b}*.py", "frontmatter", "related_paths", ["{a,b}*.py"]),
        (
            "related_paths: [*.py, a*.{py,md}]",
            "frontmatter",
            "related_paths",
            ["*.py", "a*.{py,md}"],
        ),
    ],
)
def test_loose_forms_are_served_as_meant_and_fixed(repo, line, rule, field, meant):
    repo.write("a.py")
    file = repo.raw("a", entry_text().replace("date:", f"{line}\ndate:"))
    assert repo.memory.get("a")[field] == meant
    assert [(f.rule, f.fixable) for f in repo.findings()] == [(rule, True)]

    assert repo.findings(fix=True) == ()
    fixed = file.read_bytes()
    assert repo.memory.get("a")[field] == meant
    assert (b"# " in fixed) == ("# " in line)
    assert repo.memory.validate(fix=True).fixed == ()
    assert file.read_bytes() == fixed


def test_several_fixes_on_one_line_keep_the_encoding(repo):
    def saved(text):
        return codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le")

    file = repo.raw("a", saved(entry_text(Tags="a: b, c", status="Draft")))
    assert repo.findings(fix=True) == ()
    assert file.read_bytes() == saved(entry_text(tags='["a: b", c]', status="draft"))


def test_a_fix_that_would_change_meaning_is_not_made(repo):
    text = entry_text(date="&day 15 Jan 2026", **{"x-first-seen": "*day"})
    file = repo.raw("a", text)
    assert repo.rules(fix=True) == ["non-canonical"]
    assert file.read_text() == text


def test_scalars_stay_text_as_typed(repo):
    repo.entry("a", title="2026-03-01", tags="[no, 3.10, 010]", **{"x-n": "3", "x-v": "3.10"})
    entry = repo.memory.get("a")
    assert entry["title"] == "2026-03-01"
    assert entry["tags"] == ["no", "3.10", "010"]
    assert entry["x-n"] == 3
    assert entry["x-v"] == "3.10"
    assert repo.rules() == []


@pytest.mark.parametrize(
    "text",
    [
        *("2026/1/15", "20260115", "15.01.2026", "01/15/2026", "15-Jan-2026", "2026年1月15日"),
        *("January 15th, 2026", "Thu, 15 Jan 2026 23:59:00 GMT", "2026-01-15 3:04 PM"),
        *("2026-01-15T00:00:00.000Z", "2026-01-15 23:00:00 +0100"),
    ],
)
def test_unambiguous_dates(text):
    assert dates.parse(text) == "2026-01-15"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2026-02-30", "not a day in the calendar"),
        ("03/04/2026", "either number could be the month"),
        ("15/01/26", "the year needs four digits"),
        ("soon", "not a date"),
    ],
)
def test_a_bad_date_names_its_cause_and_line(repo, text, cause):
    repo.entry("a", date=text)
    assert positions(repo) == [("schema", 5, 7)]
    assert cause in repo.findings()[0].message
    assert ids(repo.memory.browse()) == []


def test_a_broken_entry_is_named_while_the_rest_is_served(repo):
    repo.entry("one")
    repo.entry("two")
    repo.raw("bad", "---\ntype: decision\ntitle: Never closed\n\nBecause.\n")
    reply = repo.memory.search("because")
    assert ids(reply) == ["one", "two"]
    assert reply["skipped"] == [
        {"path": f"{ROOT}/decisions/bad.md", "reason": "the frontmatter never closes"}
    ]
    assert repo.run("validate").exit_code == 1


@pytest.mark.parametrize("key", ["status", "Status"])
def test_a_key_given_twice_is_never_served(repo, key):
    repo.raw("a", entry_text(status=f"draft\n{key}: accepted"))
    assert positions(repo) == [("frontmatter", 5, 1)]
    assert ids(repo.memory.browse(status="all")) == []


@pytest.mark.parametrize(
    ("content", "rule", "said"),
    [
        ("", "frontmatter", "no frontmatter"),
        ("---\n- a\n---\n", "frontmatter", "no fields"),
        (entry_text(tags="[a, b"), "frontmatter", "not valid YAML"),
        (entry_text(title='"open'), "frontmatter", "not valid YAML"),
        (entry_text(title="a\x1bb"), "frontmatter", "control character"),
        (entry_text("café").encode("latin-1"), "frontmatter", "not UTF-8"),
        (entry_text().encode("utf-16-le"), "frontmatter", "not UTF-8"),
        (entry_text(title=None), "schema", "`title` is missing"),
        (entry_text(title=""), "schema", "`title` is empty"),
        (entry_text(status="acepted"), "schema", "did you mean `accepted`?"),
        (entry_text("x" * (1 << 20)), "too-large", "1 MiB"),
        (entry_text(author="x" * (64 << 10)), "too-large", "64 KiB"),
        (entry_text(**{"x-a": "[" * 30_000 + "]" * 30_000}), "too-large", "20 levels"),
        (entry_text(related_paths=f"['{'{a,b}' * 9}', 'x{'{a,b}' * 9}']"), "too-large", "1,000"),
        (
            entry_text(
                **{"x-0": "&a0 [x, x]"},
                **{f"x-{n}": f"&a{n} [{f'*a{n - 1}, ' * 9}]" for n in range(1, 12)},
            ),
            "too-large",
            "aliases",
        ),
    ],
    ids=lambda value: value if len(value) < 30 and isinstance(value, str) else "",
)
def test_what_sets_an_entry_aside(repo, content, rule, said):
    repo.raw("a", content)
    (finding,) = repo.findings()
    assert finding.rule == rule
    assert finding.severity == "error"
    assert said in finding.explanation
    listing = repo.memory.browse()
    assert listing["total"] == 0
    assert len(listing["skipped"]) == 1


def test_bad_optional_fields_are_all_reported_and_the_entry_is_still_served(repo):
    repo.entry("a", related_path="[x]", priority="urgent", content="x", tags="[a, [b]]")
    assert [(f.line, f.column, f.explanation) for f in repo.findings()] == [
        (5, 1, "unknown field `related_path`; did you mean `related_paths`?"),
        (6, 11, "`priority` cannot be `urgent`; use one of `high`, `normal`, `low`"),
        (7, 1, "unknown field `content`; remove it, or start its name with `x-`"),
        (8, 11, "an item of `tags` must be text; put it in quotes if it is meant as text"),
    ]
    assert repo.memory.get("a")["priority"] == "normal"


def test_readmes_and_templates_are_not_entries_but_subfolders_hold_some(repo):
    repo.write(f"{ROOT}/README.md", "# Memory")
    repo.write(f"{ROOT}/templates/decision.md", "---\ntitle: [\n")
    repo.raw("README", "About these")
    repo.raw("db/deep/pool", entry_text())
    assert repo.memory.validate() == Report(ok=True, checked=1, findings=())
    assert ids(repo.memory.browse()) == ["pool"]


@posix_only
def test_only_regular_files_inside_the_repository_are_read(repo, home):
    (home / "private.md").write_text(entry_text("Private."))
    folder = repo.entry("good").parent
    (folder / "outside.md").symlink_to(home / "private.md")
    (folder / "elsewhere").symlink_to(home)
    (folder / "inside.md").symlink_to(repo.write("docs/adr.md", entry_text()))
    (folder / "loop").symlink_to(folder)
    (folder / "dangling.md").symlink_to(folder / "nothing")
    os.mkfifo(folder / "pipe.md")
    reply = repo.memory.browse()
    assert ids(reply) == ["good", "inside"]
    names = [file["path"].rpartition("/")[2] for file in reply["skipped"]]
    assert names == ["dangling.md", "elsewhere", "outside.md", "pipe.md"]


@pytest.mark.parametrize("date", ["Wed Mar 4 23:30:00 2026 -0800", "Wed Mar  4 10:00:00 UTC 2026"])
def test_dates_as_git_and_the_shell_print_them(repo, date):
    repo.entry("a", date=date)
    assert repo.memory.get("a")["date"] == "2026-03-04"
    assert repo.rules() == ["non-canonical"]
