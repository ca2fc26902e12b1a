"""Importing ADRs and agents' rule files."""

import codecs

import pytest

from tests.support import ROOT, fake_token

TEXT = "\n## Context\n\nSome text.\n"


def imported(repo, *arguments):
    """The entries by source, which must leave the folder without errors."""
    assert repo.run("import", *arguments).exit_code == 0
    assert repo.memory.validate().ok
    return {entry.source: entry for entry in repo.memory.entries()}


@pytest.mark.parametrize(
    ("opening", "status"),
    [
        ("# 3. Use queues\n\nDate: 2024-03-05\n\n## Status\n\nAccepted\n", "accepted"),
        ("# ADR 003: Use queues\n\n* Status: rejected\n* Date: 5 March 2024\n", "deprecated"),
        ("# ADR-3 - Use queues\n\n**Status:** Approved\n\n**Date**: 2024-03-05\n", "accepted"),
        (
            "# Use queues\n\n| | |\n|-|-|\n| Date | Mar 5th, 2024 |\n| **Status** | Proposed |\n",
            "draft",
        ),
        ("---\nstatus: deprecated\ndate: 2024-03-05\n---\n# Use queues\n", "deprecated"),
        ("Use queues\n===\n\nDate: 2024-03-05\n\n## Status\n\nPartly superseded\n", "draft"),
        ("# Use queues\n\nDate: 2024-03-05\n\n```\nStatus: rejected\n```\n", "draft"),
    ],
)
def test_the_ways_that_adrs_say_things(repo, opening, status):
    repo.write("docs/adr/0003-queues.md", opening + TEXT)
    (entry,) = imported(repo, "--keep-status").values()
    assert entry.id == "use-queues"
    assert entry.title == "Use queues"
    assert entry.status == status
    assert entry.date == "2024-03-05"
    assert entry.body.endswith("Some text.")


def test_imports_are_drafts_and_a_second_run_adds_nothing(repo):
    repo.write(
        "doc/decisions/1.md", codecs.BOM_UTF8 + f"# One\r\n\r\nStatus: accepted\r\n{TEXT}".encode()
    )
    repo.write("doc/decisions/README.md", "# Index\n\nAll.")
    repo.write("doc/decisions/adr-template.md", "# Title" + TEXT)
    repo.write("doc/decisions/2.md", f"# Leak\n\n{fake_token()}")
    repo.git("add", "--all")
    repo.git("commit", "--message", "Add", "--date", "2019-05-06T12:00")
    preview = repo.json("import", "--dry-run")
    assert repo.git("status", "--porcelain") == ""
    assert repo.json("import") == preview
    assert preview["imported"] == [{"source": "doc/decisions/1.md", "id": "one"}]
    assert [s["reason"][:16] for s in preview["skipped"]] == [
        "secret on line 3",
        "it is an index",
        "it is a template",
    ]
    assert [(e.status, e.date) for e in repo.memory.entries()] == [("draft", "2019-05-06")]
    assert repo.json("import")["imported"] == []
    assert repo.git("status", "--porcelain") == "?? .repomem/"


def test_records_with_one_number_or_title_stay_distinct(repo):
    for name in "20240105-a", "20240220-b", "0012-x", "0012-y":
        repo.write(f"adr/{name}.md", f"# Same title\n\nAbout {name}.")
    entries = imported(repo)
    assert len({entry.id for entry in entries.values()}) == 4
    assert entries["adr/20240220-b.md"].date == "2024-02-20"


def test_superseding_and_links_are_resolved_beside_the_linking_file(repo):
    repo.write("pkg/adr/diagram 1.png")
    repo.write("adr/new.md", "# Unrelated" + TEXT)
    repo.write(
        "pkg/adr/new.md",
        "# New way\n\n![d](<diagram 1.png>) `[x](old.md)` [old][o]\n\n[o]: old.md#status",
    )
    repo.write("pkg/adr/old.md", "# Old way\n\n## Status\n\nSuperseded by [new](new.md)\n")
    repo.write("adr/0001-a.md", "# First\n\nStatus: accepted\n")
    repo.write("adr/0002-b.md", "# Second\n\n## Status\n\nAccepted\n\nSupersedes ADR-0001\n")
    entries = imported(repo)
    old, new = entries["pkg/adr/old.md"], entries["pkg/adr/new.md"]
    assert old.status == "deprecated"
    assert old.superseded_by == "new-way"
    assert new.supersedes == "old-way"
    assert "[new](new-way.md)" in old.body
    assert (
        new.body == "![d](<../../../pkg/adr/diagram%201.png>) `[x](old.md)` [old][o]"
        "\n\n[o]: old-way.md#status"
    )
    assert entries["adr/0001-a.md"].superseded_by == "second"


@pytest.mark.parametrize(
    ("path", "fields", "globs", "priority"),
    [
        (
            ".cursor/rules/a.mdc",
            "globs: *.sql, db/**\nalwaysApply: false",
            ["*.sql", "db/**"],
            "normal",
        ),
        (".cursor/rules/a.mdc", "globs:\nalwaysApply: true", [], "high"),
        (".cursor/rules/a.mdc", "globs: [**/*.ts, '*.{a,b}']", ["**/*.ts", "*.{a,b}"], "normal"),
        (
            "web/.cursor/rules/a.mdc",
            "globs: *.ts,src/*.js",
            ["web/**/*.ts", "web/src/*.js"],
            "normal",
        ),
        ("web/.cursor/rules/a.mdc", "alwaysApply: true", ["web/**"], "normal"),
        (".claude/rules/a.md", "paths: {api,web}/**/*.py", ["{api,web}/**/*.py"], "normal"),
        (
            ".claude/rules/x/a.md",
            "paths:\n  - **/*.py\n  - !gen/\n  - ../up",
            ["**/*.py", "!gen/"],
            "normal",
        ),
        (".claude/rules/a.md", "", [], "high"),
        *(
            (
                ".github/instructions/a.instructions.md",
                f'applyTo: "web/**/*.{{css,less}}{sign}docs/**"',
                ["web/**/*.{css,less}", "docs/**"],
                "normal",
            )
            for sign in ",;|"
        ),
        (".github/instructions/a.instructions.md", "applyTo: '**'", ["**"], "high"),
        (
            ".kiro/steering/a.md",
            "inclusion: fileMatch\nfileMatchPattern: ['*.go']",
            ["*.go"],
            "normal",
        ),
        (".kiro/steering/a.md", "inclusion: manual", [], "normal"),
    ],
)
def test_rule_files(repo, path, fields, globs, priority):
    repo.write(path, f"---\ndescription: Use when: editing\n{fields}\n---\n# The rule\n{TEXT}")
    entry = imported(repo)[path]
    assert entry.type == "convention"
    assert entry.title == "The rule"
    assert entry.when == "Use when: editing"
    assert list(entry.related_paths) == globs
    assert entry.priority == priority


def test_agents_files_are_scoped_split_or_skipped(repo):
    long = "Words. " * 400
    repo.write(
        "AGENTS.md",
        f"# Guide\n\nOpening.\n\n## Tests\n\n{long}\n\n### Slow\n\nx\n\n## Style\n\n{long}",
    )
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    repo.write("web/CLAUDE.md", "# CLAUDE.md\n\nUse pnpm.")
    repo.write("web/GEMINI.md", "# GEMINI.md\n\nUse pnpm.")
    assert [s["source"] for s in repo.json("import")["skipped"]] == ["CLAUDE.md", "web/GEMINI.md"]
    assert {(e.title, e.priority, e.related_paths) for e in repo.memory.entries()} == {
        *((title, "high", ()) for title in ("Guide", "Tests", "Style")),
        ("Agent instructions for web", "normal", ("web/**",)),
    }


def test_a_kimi_workspace_outside_the_repository(repo, home):
    for folder in "decisions", "rules":
        (home / "work/memory" / folder).mkdir(parents=True)
        fields = f"title: 'Of {folder}'\ntags:\n  - a\ncreatedAt: '2026-06-20T10:10:00.000Z'"
        (home / "work/memory" / folder / "x.md").write_text(f"---\n{fields}\n---\nText.")
    for _ in range(2):
        entries = imported(repo, str(home / "work"), "--from", "kimi").values()
    assert [(e.type, e.date, e.tags) for e in entries] == [
        (t, "2026-06-20", ("a",)) for t in ("decision", "convention")
    ]
    assert home.name not in repo.read(f"{ROOT}/decisions/of-decisions.md")


def test_a_named_path_needs_a_kind_only_when_it_gives_none_away(repo):
    repo.write("notes/a.md", "# A" + TEXT)
    assert "--from" in repo.json("import", "notes")["skipped"][0]["reason"]
    assert list(imported(repo, "notes", "--from", "adr")) == ["notes/a.md"]
    assert repo.run("import", "nowhere").exit_code == 2


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("## Status\n\n~~Accepted~~ Rejected", "deprecated"),
        ("## Status\n\n- [ ] Rejected\n- [x] Accepted", "accepted"),
        ("## Status\n\nAccepted. May be superseded by ADR-1.", "accepted"),
        ("## Status\n\nAccepted\n\nDeprecated options are listed below.", "accepted"),
        ("## Status\n\nAccepted\n\nDeprecated on 2024-01-01", "deprecated"),
        ("## 1. Status\n\nAccepted, later superseded", "deprecated"),
        ("| Status | Date |\n|-|-|\n| Rejected | 2024-01-01 |", "deprecated"),
        ("**Date:** 2024-01-01 | **Status:** Rejected | **By:** Us", "deprecated"),
    ],
)
def test_statuses_that_are_easy_to_misread(repo, text, status):
    repo.write("adr/0015-template-engine/README.md", f"# Engine\n\n{text}\n{TEXT}")
    assert [entry.status for entry in imported(repo, "--keep-status").values()] == [status]


def test_what_could_be_lost_silently_is_not(repo):
    repo.write("AGENTS.md", "- Run `make lint`; update AGENTS.md when commands change.")
    repo.write(
        ".cursor/rules/db-access/RULE.md", "---\ndescription: See #12\n---\nText.\n\n# Examples"
    )
    repo.write("adr/1.md", "# One\n\nStatus: accepted")
    repo.write("adr/2.adoc", "= Two")
    assert repo.json("import")["skipped"] == [{"source": "adr/2.adoc", "reason": "it has no text"}]
    assert repo.memory.get("db-access")["when"] == "See #12"
    repo.write("adr/1.md", "# One\n\nStatus: deprecated")
    assert "deprecate `one`" in repo.json("import")["warnings"][0]


def test_a_supersedes_line_below_a_status_label_counts(repo):
    repo.write("adr/001-sqs.markdown", f"# 1. SQS\n\nStatus: Accepted\n{TEXT}")
    repo.write("adr/002-kafka.md", f"# 2. Kafka\n\nStatus: Accepted\n\nSupersedes ADR-001.\n{TEXT}")
    entries = imported(repo, "--keep-status")
    assert entries["adr/001-sqs.markdown"].superseded_by == "kafka"


def test_sources_that_moved_are_not_imported_again(repo):
    repo.write("docs/adr/0001-a.md", f"# 1. Queues\n{TEXT}")
    repo.run("import")
    (repo.path / "docs/adr").rename(repo.path / "docs/decisions")
    assert repo.json("import")["skipped"] == [
        {"source": "docs/decisions/0001-a.md", "reason": "it was already imported, as `queues`"}
    ]


def record(number, title, status):
    return f"# {number}. {title}\n\nDate: 2024-03-05\n\n## Status\n\n{status}\n{TEXT}{title}\n"


@pytest.mark.parametrize(
    ("claim", "retired"),
    [
        ("Supersedes 2. Related: 1", {"Rafts"}),
        ("Supersedes ADR 1 and ADR 2", {"Oars", "Rafts"}),
        ("Supersedes:\n\n- [1. Oars](0001-a.md)\n- [2. Rafts](0002-b.html)", {"Oars", "Rafts"}),
        ("Supersedes ADR-0002 (Rafts)", {"Rafts"}),
        ("Supersedes ADR-0002 (their colour)", set()),
        ("Supersedes ADR 2's ropes", set()),
        ("Supersedes [the ropes of ADR 2](0002-b.md)", set()),
        ("Supersedes [ADR 2](0002-b.md#ropes)", set()),
        ("Supersedes [ADR 2](https://example.com/other/0002-sails.md)", set()),
        ("Replaces 2 older scripts", set()),
        ("Supersedes: 2\n\nIt covers the rope parts of ADR 2.", set()),
    ],
)
def test_only_a_plain_word_retires_another_record_and_never_silently(repo, claim, retired):
    repo.write("adr/0001-a.md", record(1, "Oars", "Accepted"))
    repo.write("adr/0002-b.md", record(2, "Rafts", "Accepted"))
    repo.write("adr/0003-c.md", record(3, "Ferries", f"Accepted\n\n{claim}"))
    assert repo.json("import", "--keep-status")["warnings"]
    assert {e.title for e in repo.memory.entries() if e.status != "accepted"} == retired


@pytest.mark.parametrize(
    ("folder", "config", "text"),
    [
        ("docs/architecture-decision-records", "x", ""),
        ("doc/Entscheidungen", "x", ""),
        ("why", ".adr-dir", "why\r\n"),
        ("pkg/why", "pkg/.log4brains.yml", "project:\n  adrFolder: ./why\n"),
        ("why", "adrs.toml", 'adr_dir = "why"'),
    ],
)
def test_folders_of_records_are_found_for_import_and_as_documents(repo, folder, config, text):
    repo.write(config, text)
    repo.write(f"{folder}/0001-a.rst", "Oars\n====\n\nStatus\n------\n\nRejected\n")
    repo.config("[documents]\nenabled = true")
    repo.commit()
    assert repo.memory.get(f"file:{folder}/0001-a.rst")["status"] == "deprecated"
    assert imported(repo)[f"{folder}/0001-a.rst"].body == "Status\n------\n\nRejected"


def test_what_agents_load_or_note_down_is_found(repo):
    paths = [".roo/rules/a.md", ".clinerules", ".serena/memories/b.md", "memory-bank/brief.md"]
    for path in [*paths, "web/notes/deep.md", "README.md", "web/package.json"]:
        repo.write(path, f"About {path}.")
    repo.write("web/notes/style.md", "Short names. See @deep.md")
    repo.write("web/CLAUDE.md", "@notes/style.md\n@package.json\n@../README.md\n")
    skipped = [one["source"] for one in repo.json("import")["skipped"]]
    entries = imported(repo)
    assert skipped == ["README.md", "web/CLAUDE.md", "web/package.json"]
    assert set(entries) == {*paths, "web/notes/style.md", "web/notes/deep.md"}
    assert entries["web/notes/deep.md"].related_paths == ("web/**",)
    assert entries["web/notes/style.md"].body == "Short names. See [deep.md](deep.md)"


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("site/models/claude.md", "# Connect\n\nOpen the settings.", "a page"),
        ("CLAUDE.md", "# [PROJECT NAME]\n\nRun the tests.", "a template"),
        ("templates/app/AGENTS.md", "Run {{ test_command }}.", "a template"),
        ("AGENTS.md", "# Notes\n\n## 2024-01-02\n\nDid it.\n\n## 2024-01-03\n\nMore.", "a journal"),
        ("memory-bank/activeContext.md", "Working on the oars.", "a journal"),
    ],
)
def test_a_lookalike_is_skipped_unless_it_is_named(repo, path, text, reason):
    repo.write(path, text)
    assert reason in repo.json("import")["skipped"][0]["reason"]
    assert list(imported(repo, path)) == [path]


def test_text_arrives_with_its_links_and_emoji_and_without_markers(repo):
    repo.write("docs/a.svg")
    body = '<a href="../docs/a.svg">[root](docs/a.svg)</a> `<img src="x">`'
    repo.write(".claude/CLAUDE.md", f"# Go 🚀: now\n\n<!-- BEGIN:tool -->\n{body}\n")
    assert imported(repo)[".claude/CLAUDE.md"].body == (
        '<a href="../../../docs/a.svg">[root](../../../docs/a.svg)</a> `<img src="x">`'
    )
    assert "🚀" in repo.read(f"{ROOT}/conventions/go-now.md")


LONG = "# Guide\n\n" + "".join(
    f"## {n}\n\n{f'Of {n}. ' * 300}\n\n" for n in ("Oars", "Sails", "Keel")
)


@pytest.mark.parametrize("options", [[], ["--move"]])
def test_an_interrupted_import_is_finished_by_the_next(repo, options):
    repo.write("AGENTS.md", LONG)
    repo.commit()
    repo.run("import", *options)
    repo.git("restore", "AGENTS.md")
    (repo.path / ROOT / "conventions/keel.md").unlink()
    assert [one["id"] for one in repo.json("import", *options)["imported"]] == ["keel"]
    assert repo.json("import", *options)["imported"] == []


def test_a_file_that_grew_enough_to_be_split_gives_only_its_new_sections(repo):
    repo.write("AGENTS.md", LONG.partition("## Sails")[0])
    repo.run("import")
    repo.write("AGENTS.md", LONG)
    assert [one["id"] for one in repo.json("import")["imported"]] == ["sails", "keel"]


def test_import_says_that_the_files_can_stay(repo):
    repo.write("AGENTS.md", "Row gently.")
    assert "repomem init --documents" in repo.run("import").stdout


@pytest.mark.parametrize("was_imported", [False, True])
def test_a_move_leaves_one_copy(repo, was_imported):
    repo.entry("other")
    repo.write("AGENTS.md", "# Rowing\r\n\r\nRow gently.\r\n")
    repo.run("export", "--to", "agents-md")
    repo.write("adr/0001-a.md", record(1, "Oars", "Accepted"))
    repo.write("adr/README.md", "[Oars](0001-a.md)")
    if was_imported:
        repo.run("import", "--keep-status")
    repo.commit()
    preview = repo.json("import", "--move", "--keep-status", "--dry-run")
    assert repo.git("status", "--porcelain") == ""
    assert repo.json("import", "--move", "--keep-status") == preview
    assert preview["removed"] == ["AGENTS.md", "adr/0001-a.md"]
    assert preview["warnings"] == ["adr/README.md still leads to adr/0001-a.md"]
    assert not (repo.path / "adr/0001-a.md").exists()
    assert repo.read("AGENTS.md").startswith("<!-- repomem:begin")
    assert [entry.source for entry in repo.memory.entries()] == [None] * 3


@pytest.mark.parametrize("path", ["AGENTS.md", "new/AGENTS.md", "ignored/AGENTS.md"])
def test_a_move_refuses_what_git_could_not_bring_back(repo, path):
    repo.write(".gitignore", "ignored/")
    repo.write("AGENTS.md", "Row gently.")
    repo.commit()
    repo.write(path, "Row hard.")
    result = repo.run("import", "--move", path)
    assert result.exit_code == 1
    assert path in result.stderr
    assert repo.read(path) == "Row hard."
    assert repo.memory.entries() == []


def test_a_move_keeps_a_source_that_has_more_than_its_copy(repo):
    repo.write("AGENTS.md", "Row gently.")
    repo.run("import")
    repo.write("AGENTS.md", "Row gently. Wear a vest.")
    repo.commit()
    assert "differs" in repo.json("import", "--move")["skipped"][0]["reason"]
    assert "vest" in repo.read("AGENTS.md")


def test_a_numbered_file_elsewhere_is_a_record_if_it_states_a_decision(repo):
    repo.write("security/001-locks.md", record(1, "Locks", "Accepted\n\n## Decision\n\nTwo."))
    repo.write("tasks/002-paint.md", record(2, "Paint", "Done"))
    assert list(imported(repo)) == ["security/001-locks.md"]


@pytest.mark.parametrize(("status", "is_draft"), [("Accepted", False), ("Proposed", True)])
def test_import_points_to_drafts_only_when_there_are_some(repo, status, is_draft):
    repo.write("adr/0001-a.md", record(1, "Oars", status))
    assert ("awaits review" in repo.run("import", "--keep-status").stdout) == is_draft


@pytest.mark.parametrize("page", ["INDEX.MD", "index.markdown"])
def test_a_move_names_any_markdown_page_that_still_leads_to_the_source(repo, page):
    repo.write("adr/0001-a.md", record(1, "Oars", "Accepted"))
    repo.write(page, "[Oars](adr/0001-a.md)")
    repo.commit()
    report = repo.json("import", "--move", "--keep-status")
    assert report["warnings"] == [f"{page} still leads to adr/0001-a.md"]
