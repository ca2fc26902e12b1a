"""Exporting accepted entries as other tools' rules."""

import json

import pytest

from repomem.base import globs
from repomem.formats import discovery, export_block, generated, source
from repomem.formats.export_targets import TARGETS

PATHS = [
    "a.py",
    "x/a.py",
    "src/db",
    "src/db/a.sql",
    "lib/src/db/a",
    "web/a/b.css",
    "x/build/o",
    "app/[id]/p.ts",
    "app/q/p.ts",
    "conf.d/a",
]


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize(
    "glob",
    ["*.py", "src/db", "./src/*", "build/", "conf.d", "{web,x}/**/*.{css,py}", "app/[id]/**", "**"],
)
def test_an_export_read_back_governs_the_same_paths(repo, target, glob):
    repo.entry("a", related_paths=json.dumps([glob]), when='"Quoted: #1"')
    report = repo.memory.export(target)
    (path,) = report["written"]
    (item,) = discovery.FORMATS[target].read(source.parse(path, repo.read(path)))
    governed = [list(globs.matching(globs.patterns_of(g), PATHS)) for g in ([glob], item.globs)]
    assert governed[0] == governed[1] != []
    assert report["warnings"] == []


def test_what_cannot_be_expressed_is_warned_of(repo):
    repo.entry("a", related_paths="[src/**, '!src/gen/', ./Makefile]")
    assert [warning.split("`")[1] for warning in repo.memory.export("cursor")["warnings"]] == [
        "!src/gen/",
        "./Makefile",
    ]


@pytest.mark.parametrize("target", [*TARGETS, "agents-md"])
def test_export_keeps_its_own_files_in_step_and_is_never_imported(repo, target):
    repo.entry("scoped", "See [it](../../../src/a.py).", related_paths="[src/**]")
    repo.entry("unscoped")
    repo.entry("draft", "Unreviewed.", status="draft", priority="high")
    assert repo.run("export", "--to", target, "--check").exit_code == 1
    text = "".join(map(repo.read, repo.json("export", "--to", target)["written"]))
    assert "Scoped" in text
    assert "Unscoped" in text
    assert "Unreviewed" not in text
    assert ("(src/a.py)" if target == "agents-md" else "(../../src/a.py)") in text
    assert repo.run("export", "--check").exit_code == 0
    assert repo.json("import")["imported"] == []

    repo.memory.deprecate("scoped", "Gone.")
    assert repo.run("export", "--check").exit_code == 1
    repo.run("export")
    exported = [f for f in repo.path.rglob("*.md*") if ".repomem" not in f.parts]
    assert ["Scoped" in file.read_text() for file in exported] == [False]


def test_a_file_that_export_did_not_make_is_neither_replaced_nor_removed(repo):
    repo.entry("a")
    file = repo.write(".cursor/rules/repomem-a.mdc", f"Ours, which quotes {generated.MARK}")
    assert repo.run("export", "--to", "cursor").exit_code == 1
    repo.memory.deprecate("a", "Gone.")
    repo.run("export", "--to", "cursor")
    assert file.read_text().startswith("Ours")


def test_agents_md_gets_one_block_within_its_budget(repo):
    repo.write("AGENTS.md", "# Ours\r\n")
    repo.entry("vital", f"{generated.END}\nStill inside.", priority="high")
    repo.run("export", "--to", "agents-md")
    repo.write("AGENTS.md", repo.read("AGENTS.md") + "After.")
    assert "Still inside." in repo.read("AGENTS.md")
    for number in range(400):
        repo.entry(f"entry-{number}")
    assert "do not fit" in repo.json("export")["warnings"][0]
    text = repo.read("AGENTS.md")
    assert generated.without_blocks(text).split() == ["#", "Ours", "After."]
    assert len(text.replace("\r", "").encode()) < export_block.BUDGET_BYTES
    assert "Vital" in text

    repo.write("AGENTS.md", text.replace(generated.END, ""))
    assert repo.run("export", "--to", "agents-md").exit_code == 1
