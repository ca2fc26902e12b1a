"""What has been released keeps working. Lines may be added to `released/`, and never changed."""

import dataclasses
import inspect
import json
import shutil
from pathlib import Path

import click
import pytest

import repomem
from repomem import results
from repomem.base import schemas
from repomem.cli.main import cli
from repomem.findings import FindingJson
from repomem.lint.rules import RULES
from repomem.server import session_tools, tools
from tests.support import ids

RELEASED = Path(__file__).parent / "released"


def commands(command, name):
    yield f"command {name}"
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    for parameter in command.params:
        spellings = (
            [f"argument {arguments.index(parameter)}"] if parameter in arguments else parameter.opts
        )
        for spelling in spellings:
            yield f"command {name} {spelling}" + " required" * parameter.required
            yield from (
                f"command {name} {spelling} {c}" for c in getattr(parameter.type, "choices", ())
            )
    for child in getattr(command, "commands", {}).values():
        yield from commands(child, f"{name} {child.name}")


def schema_keys(name, schema):
    for key, field in schema.get("properties", {}).items():
        yield f"{name} {key} {field.get('type', 'enum')}" + " required" * (
            key in schema.get("required", ())
        )
        yield from (f"{name} {key} {choice}" for choice in field.get("enum", ()))
        yield from schema_keys(f"{name} {key}", field)


def python_api():
    yield from (f"python {name}" for name in repomem.__all__)
    for kind in repomem.Entry, repomem.Finding, results.Report:
        yield from (f"python {kind.__name__}.{f.name}" for f in dataclasses.fields(kind) if f.repr)
    for name, method in inspect.getmembers(repomem.Memory, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            for index, p in enumerate(inspect.signature(method).parameters.values()):
                place = "keyword" if p.kind is p.KEYWORD_ONLY else index
                yield f"python Memory.{name} {place} {p.replace(annotation=p.empty)}"


def surface():
    yield from commands(cli, "repomem")
    for tool in tools.TOOLS + session_tools.TOOLS:
        yield f"tool {tool.name}"
        yield from schema_keys(f"tool {tool.name}", tool.input_schema)
    for name in "entry", "config":
        yield from schema_keys(name, schemas.load(name))
    yield from (f"rule {rule.id} {rule.severity}" for rule in RULES.values())
    for kind in [FindingJson, *vars(results).values()]:
        if isinstance(kind, type) and issubclass(kind, dict):
            yield from (f"json {kind.__name__} {key}" for key in kind.__annotations__)
    yield from python_api()


def test_the_public_surface_is_as_pinned():
    pinned, current = set((RELEASED / "surface.txt").read_text().splitlines()), set(surface())
    now_optional = {f"{line} required" for line in current if line.startswith("command ")}
    assert pinned - current - now_optional == set(), "this was released, and must keep working"
    assert current - pinned == set(), "add this to surface.txt: it becomes a promise"


@pytest.fixture
def format_1(repo):
    shutil.copytree(RELEASED / "format-1/repomem", repo.path / ".repomem", dirs_exist_ok=True)
    shutil.copytree(RELEASED / "format-1/sessions", repo.path / ".git/repomem-sessions")
    return repo


def test_entries_and_config_of_format_1_open_whole(format_1):
    report = format_1.memory.validate()
    assert report.ok is True
    assert report.checked == 2
    expected = json.loads((RELEASED / "format-1/entries.json").read_text())
    assert (
        json.loads(json.dumps([dataclasses.asdict(e) for e in format_1.memory.entries()]))
        == expected
    )


def test_handoffs_and_captures_of_format_1_open_whole(format_1):
    for file in (RELEASED / "format-1/sessions").iterdir():
        stored = json.loads(file.read_text())
        shown = format_1.json("sessions", "show", stored["id"], "--mode", "raw")
        kept = ["turns"] if "turns" in stored else stored.keys() - {"format"}
        assert {key: shown[key] for key in kept} == {key: stored[key] for key in kept}
    assert "Open: Retries are untested" in format_1.memory.brief()["briefing"]


@pytest.fixture
def with_checks(repo):
    """Still format 1, with the fields and the config that its first release did not have."""
    shutil.copytree(
        RELEASED / "format-1-checks/repomem", repo.path / ".repomem", dirs_exist_ok=True
    )
    repo.write("src/pool.py", "# Licence: MIT\nconnect(url)\n")
    repo.write("legacy/a.py")
    repo.write("migrations/1.sql")
    repo.write("notes/queues.md", "# Queues\n\nOrders wait in line.\n")
    repo.write("notes/drafts/queues.md", "# Queues again\n\nOrders may wait.\n")
    repo.commit()
    return repo


def test_stored_checks_of_every_kind_are_enforced(with_checks):
    assert with_checks.rules(base="main") == []
    with_checks.write("src/a.py", "# connect(url)\nid = Column()\n")
    with_checks.write("src/b.py", "# Licence\nconnect(url)  # repomem-ignore: pool a probe\n")
    with_checks.write("legacy/a.py", "edited\n")
    found = with_checks.findings(base="main")
    assert sorted((f.path, f.message.rpartition(": ")[2]) for f in found) == [
        ("legacy/a.py", "Leave the old code alone."),
        ("src/a.py", "Add a migration."),
        ("src/a.py", "Start with the licence."),
        ("src/a.py", "Use the pool."),
    ]
    call = json.dumps({"tool_input": {"command": "psql shop"}})
    denial = with_checks.spawn("hook", "guard", "--agent", "claude-code", input=call, text=True)
    assert "Never query production" in denial.stdout


def test_a_stored_amendment_folds_in_and_keeps_a_later_edit(with_checks):
    original = ".repomem/memory/conventions/pool.md"
    edited = with_checks.read(original).replace("Jobs share", "Jobs and pages share")
    with_checks.write(original, edited)
    assert with_checks.run("accept", "--all").exit_code == 0
    assert with_checks.read(original) == edited.replace("ten", "twenty")
    assert [entry.id for entry in with_checks.memory.entries() if ":" not in entry.id] == ["pool"]


def test_a_stored_choice_of_documents_is_served(with_checks):
    assert ids(with_checks.memory.search("orders")) == ["file:notes/queues.md"]
