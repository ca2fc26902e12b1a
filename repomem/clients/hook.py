"""`repomem hook`: answer a client's event with context, and never get in the agent's way.

Arguments are read by hand. Click exits 2 on a mistake, which most clients take as "block this
call", and importing it would add half again to a hook's time.
"""

import json
import os
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from repomem.clients import ledger, payload
from repomem.clients.ledger import Session
from repomem.clients.payload import Payload
from repomem.clients.table import CLIENTS, EVENTS, Client
from repomem.errors import RepomemError
from repomem.queries import push
from repomem.repo.location import Location, find_work_tree, locate
from repomem.sessions import storage
from repomem.store.store import Store

SAME_EVENT_SECONDS = 10

_GENERIC = Client("generic", shape="text", skills="", server_file="")
_USUAL_NAMES = {
    "session-start": "SessionStart",
    "file": "PostToolUse",
    "prompt": "UserPromptSubmit",
}


class _Call(NamedTuple):
    event: str
    client: Client
    payload: Payload
    root: str | None


def main(arguments: list[str]) -> None:
    words = list(_words(arguments))
    options = dict(pairwise(words))
    event = next((word for word in words if word in EVENTS), "")
    client = CLIENTS.get(options.get("--agent", ""), _GENERIC)
    context, received = "", Payload({})
    try:
        received = payload.parse(b"" if sys.stdin.isatty() else sys.stdin.buffer.read())
        if not event:
            raise ValueError(f"name an event: {', '.join(EVENTS)}")
        context = _context(_Call(event, client, received, options.get("--root")))
    except Exception as error:  # Whatever went wrong, the agent's work goes on.
        with suppress(OSError, ValueError):
            print(f"repomem hook: {ascii(str(error))[1:-1]}", file=sys.stderr)
    # Unbuffered, so that a client that stopped listening cannot fail us at exit.
    with suppress(OSError), open(1, "wb", closefd=False) as stdout:
        stdout.write(_reply(event, client, received, context).encode(errors="replace"))


def _words(arguments: list[str]) -> Iterator[str]:
    for argument in arguments:
        # cmd.exe does not end a command at `;`, and so passes on the one in `…; exit 0`.
        word = argument.rstrip(";")
        yield from word.split("=", 1) if word.startswith("--") else [word]


def _context(call: _Call) -> str:
    location = locate(call.root, Path(call.payload.cwd))
    if not location.root.is_dir() and not storage.existing(location):
        return ""
    with closing(Store(location)) as store:
        answer = _ANSWERS[call.event](call, store)

    def record(session: Session) -> str:
        text, note = answer(session)
        if not call.payload.data.get("repomem_doctor"):
            size = len(text.encode(errors="replace"))
            session.add_receipt(call.client.name, call.event, size, note)
        return text

    return ledger.with_session(location.cache_dir, call.payload.session, record)


# Each event does its slow work first, and returns the step that needs the ledger's lock.
_Step = Callable[[Session], tuple[str, str]]


def _session_start(call: _Call, store: Store) -> _Step:
    from repomem.queries import briefing

    text = store.run(briefing.brief, (), call.payload.session)["briefing"]
    source = call.payload.text("source").replace("new", "startup") or "startup"
    # JSON can spell a lone surrogate, which the ledger could not store.
    item = f"briefing {source!a} {zlib.crc32(text.encode())}"

    def step(session: Session) -> tuple[str, str]:
        last, at = next(reversed(session.pushed().items()), ("", 0.0))
        if last == item and time.time() - at < SAME_EVENT_SECONDS:
            return "", "already pushed"
        if source != "resume":
            session.forget()
        session.mark([item])
        return text, "briefing"

    return step


def _paths(call: _Call, store: Store) -> _Step:
    paths = call.payload.touched_paths() if call.event == "file" else call.payload.prompt_paths()
    paths = [_from_its_work_tree(path, store.location) for path in paths]
    candidates = store.run(push.candidates, paths) if paths else []

    def step(session: Session) -> tuple[str, str]:
        pushed = session.pushed()
        text, shown = push.compose([c for c in candidates if c.version not in pushed])
        session.mark([candidate.version for candidate in shown])
        return text, " ".join(candidate.entry.id for candidate in shown)

    return step


def _from_its_work_tree(path: str, here: Location) -> str:
    """An agent may work in a linked worktree without moving there."""
    with suppress(OSError, ValueError):
        real = os.path.realpath(path)
        if found := find_work_tree(Path(real)):
            there = Location(here.root, *found, reason="")
            if there.repo != here.repo and there.common_dir == here.common_dir:
                return os.path.relpath(real, there.repo)
    return path


def _pre_compact(call: _Call, store: Store) -> _Step:
    from repomem.sessions import captures

    note, payload = "", call.payload
    transcript = payload.text("transcript_path", "transcriptPath")
    if storage.existing(store.location) and (transcript or payload.session):
        try:
            note = captures.capture(
                store.location,
                session=payload.session,
                agent=call.client.name,
                transcript=transcript,
            )["id"]
        except RepomemError:
            note = "found nothing to capture"

    def step(session: Session) -> tuple[str, str]:
        if call.client.forgets_at_pre_compact:
            session.forget()
        return "", note

    return step


_ANSWERS = {
    "session-start": _session_start,
    "file": _paths,
    "prompt": _paths,
    "pre-compact": _pre_compact,
}


def _reply(event: str, client: Client, received: Payload, context: str) -> str:
    """Only ever context: no key here approves, blocks or rewrites a call."""
    shape = received.shape(client.shape)
    if shape == "text":
        return context and context + "\n"
    if not context:
        return "{}\n" if client.name == "gemini" else ""  # Given nothing, it reads stderr.
    name = received.text("hook_event_name", "hookEventName")
    name = name if name.isalpha() else client.events.get(event, _USUAL_NAMES[event])
    nested = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}
    camel = {"additionalContext": context}
    replies = {"nested": nested, "camel": camel, "both": {**nested, **camel}}
    return json.dumps(replies.get(shape, {"additional_context": context})) + "\n"
