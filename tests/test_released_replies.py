"""The keys of released replies, taken from real calls. `released/reply-keys.txt` only grows.

Each line is a call, a key and its JSON type: `tool get_memory raw: backlinks[].id string`.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.support import call, serving

RELEASED = Path(__file__).parent / "released"
JSON_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    type(None): "null",
}
ENTRY_MODES = "full", "outline", "raw"
SESSION_MODES = "summary", "structured", "raw"
SEARCHES = {"with a query": ("pool", "cursros"), "without a query": ("",)}

pytestmark = pytest.mark.anyio


def keys(value, path=""):
    if path:
        yield f"{path.removeprefix('.')} {JSON_TYPES[type(value)]}"
    if isinstance(value, dict):
        for key, child in value.items():
            yield from keys(child, f"{path}.{key}")
    elif isinstance(value, list):
        for child in value:
            yield from keys(child, f"{path}[]")


def assert_pinned(names, replies):
    """The replies have exactly the keys that are pinned for the calls with these names."""
    lines = (RELEASED / "reply-keys.txt").read_text().splitlines()
    pinned = {line for line in lines if line.startswith(names)}
    current = {f"{name}: {key}" for name, reply in replies for key in keys(reply)}
    assert pinned - current == set(), "this was released, and must keep working"
    assert current - pinned == set(), "add this to reply-keys.txt: it becomes a promise"


@pytest.fixture
def entries(repo):
    """Ids of entries that, between them, give every optional key of a reply."""
    shutil.copytree(RELEASED / "format-1/repomem", repo.path / ".repomem", dirs_exist_ok=True)
    repo.entry("popular", "## Why\n\nBecause.", related_paths="[gone/**]")
    for number in range(51):  # One more than a reply lists.
        repo.entry(f"linking-{number}", "[[popular]]")
    repo.raw("unreadable", "---\ntitle: Never closed")
    repo.commit()
    return "new", "old", "popular"


@pytest.fixture
def conversation(repo, home):
    """A transcript that is longer than one page, with every kind of line that is skipped."""

    def said(role, content):
        record = {"type": role, "cwd": str(repo.path), "message": {"content": content}}
        return json.dumps(record | {"timestamp": "2026-01-15T10:00:00Z"})

    edit = {"type": "tool_use", "name": "Edit", "input": {"file_path": str(repo.path / "pool.py")}}
    lines = [
        said("user", "Why does the pool leak?"),
        said("assistant", [edit, {"type": "text", "text": "The pool's cursors stay open."}]),
        *(said("user", f"Request {number}: {'more ' * 100}") for number in range(60)),
        "not JSON",
        json.dumps({"type": "from-the-future"}),
        "x" * (9 << 20),
        '{"half written',
    ]
    folder = home / ".claude/projects/shop"
    (folder / "unreadable.jsonl").mkdir(parents=True)
    (folder / "s1.jsonl").write_text("\n".join(lines))
    repo.write(".git/repomem-sessions/handoff-damaged.json", "{")
    return "s1"


async def test_get_memory(repo, entries):
    replies = []
    async with serving(repo.path) as client:
        for entry in entries:
            for mode in ENTRY_MODES:
                reply = await call(client, "get_memory", id=entry, mode=mode)
                replies.append((f"tool get_memory {mode}", reply))
        reply = await call(client, "get_memory", id="old", section="Why")
        replies.append(("tool get_memory section", reply))
    assert_pinned("tool get_memory ", replies)


def test_show(repo, entries):
    replies = [
        (f"command show {mode}", repo.json("show", entry, "--mode", mode))
        for entry in entries
        for mode in ENTRY_MODES
    ]
    replies.append(("command show section", repo.json("show", "old", "--section", "Why")))
    assert_pinned("command show ", replies)


async def test_the_session_tools(repo, conversation):
    replies = []
    async with serving(repo.path, "--sessions") as client:

        async def ask(tool, case="", **arguments):
            reply = await call(client, tool, **arguments)
            replies.append((f"tool {tool} {case}".strip(), reply))
            return reply

        capture = await ask("capture_session")
        notes = {
            name: ["A note"] for name in ("decisions", "open_loops", "constraints", "warnings")
        }
        handoff = await ask("save_handoff", checkpoint="Fixed", next_focus="Retries", **notes)
        for case, queries in SEARCHES.items():
            for query in queries:
                await ask("search_sessions", case, query=query)
        kinds = {"transcript": conversation, "capture": capture["id"], "handoff": handoff["id"]}
        for kind, session in kinds.items():
            for mode in SESSION_MODES:
                for offset in 0, 60:  # The first page and the last.
                    await ask(
                        "read_session", f"{kind} {mode}", id=session, mode=mode, offset=offset
                    )
    tools = "capture_session", "save_handoff", "search_sessions", "read_session"
    assert_pinned(tuple(f"tool {tool}" for tool in tools), replies)


def test_the_session_commands(repo, conversation):
    replies = []

    def ask(command, *arguments, case=""):
        reply = repo.json("sessions", command, *arguments)
        replies.append((f"command sessions {command} {case}".strip(), reply))
        return reply

    capture = ask("capture")
    flags = "decision", "open-loop", "constraint", "warning", "next-focus"
    handoff = ask("handoff", "Fixed", *(f"--{flag}=A note" for flag in flags))
    for case, queries in SEARCHES.items():
        for query in queries:
            ask("search", *query.split(), case=case)
    # Each kind of row has keys of its own, which one list of them all would not tell apart.
    rows = ask("list")["results"]
    replies.extend((f"command sessions list {row['kind']} row", row) for row in rows)
    kinds = {"transcript": conversation, "capture": capture["id"], "handoff": handoff["id"]}
    for kind, session in kinds.items():
        for mode in SESSION_MODES:
            for offset in 0, 60:  # The first page and the last.
                ask("show", session, f"--mode={mode}", f"--offset={offset}", case=f"{kind} {mode}")
    ask("prune", "--older-than=0")
    assert_pinned("command sessions ", replies)


def test_doctor(repo, home, monkeypatch):
    repo.entry("small-pool")
    replies = [("command doctor before setup", repo.json("doctor"))]
    repo.run("setup", "--agent", "claude-code")
    payload = json.dumps({"session_id": "s1", "cwd": str(repo.path)}).encode()
    repo.spawn("hook", "session-start", "--agent", "claude-code", input=payload)
    replies.append(("command doctor after a hook ran", repo.json("doctor")))
    monkeypatch.chdir(home)
    replies.append(("command doctor outside a repository", repo.json("doctor")))
    assert_pinned("command doctor ", replies)
