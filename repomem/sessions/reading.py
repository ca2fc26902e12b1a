"""Read one transcript, capture or handoff, within a budget. Summaries quote its text."""

import re
import sqlite3
from typing import Any

from repomem.base.text import one_line, plural
from repomem.errors import NotFoundError
from repomem.repo.location import Location
from repomem.sessions import archive, storage
from repomem.sessions.transcripts import MAX_TURN_CHARACTERS

MODES = ("summary", "structured", "raw")
PAGE_CHARACTERS = MAX_TURN_CHARACTERS

_MAX_FILES = 60
_NOTEWORTHY = re.compile(
    r"(?i)\b(?:decid|because|instead|root cause|turns out|the fix|chose|never|must|workaround)"
)


def read(location: Location, id: str, mode: str = "summary", offset: int = 0) -> dict[str, Any]:
    session = _find(location, id.strip())
    if "turns" not in session:
        return {key: value for key, value in session.items() if key != "format"}
    turns, files = session["turns"], session["files"]
    head = {key: session[key] for key in ("id", "kind", "agent", "time")} | {"messages": len(turns)}
    requests = [turn["text"] for turn in turns if turn["role"] == "user"]
    replies = [turn["text"] for turn in turns if turn["role"] == "assistant"]
    if mode == "raw":
        return head | _page("turns", turns, offset)
    if mode == "summary":
        return head | {"summary": _summary(requests, replies, files)}
    return head | {
        **_page("requests", [one_line(request, 400) for request in requests], offset),
        "files": files[-_MAX_FILES:],
        "files_total": len(files),
        "last_state": one_line("".join(replies[-1:]), 2000),
    }


def _find(location: Location, wanted: str) -> dict[str, Any]:
    for kind in (kind for kind in storage.KINDS if wanted.startswith(f"{kind}-")):
        for note in storage.notes(location, kind):
            if note["id"] == wanted:
                storage.mark_read(location, note)
                return {"kind": kind, **note}
    return archive.query(location, lambda db, _skipped: _transcript(db, wanted))


def _transcript(db: sqlite3.Connection, wanted: str) -> dict[str, Any]:
    agents = dict(db.execute("SELECT session, agent FROM turns GROUP BY session"))
    matches = (
        [wanted] if wanted in agents else [s for s in agents if wanted and s.startswith(wanted)]
    )
    if len(matches) != 1:
        problem = "several sessions start with" if matches else "there is no session"
        raise NotFoundError(f"{problem} `{one_line(wanted, 80)}`; search or list to find its id")
    select = "SELECT role, text, time FROM turns WHERE session = ? ORDER BY number"
    turns = [
        {"role": role, "text": text, "time": at} for role, text, at in db.execute(select, matches)
    ]
    touched = db.execute("SELECT path FROM touched WHERE session = ? ORDER BY rowid", matches)
    about = {"id": matches[0], "kind": "transcript", "agent": agents[matches[0]]}
    return about | {"time": turns[-1]["time"], "turns": turns, "files": [p for (p,) in touched]}


def _page(name: str, items: list[Any], offset: int) -> dict[str, Any]:
    end, room = offset, PAGE_CHARACTERS
    for item in items[offset:]:
        room -= len(str(item))
        if room < 0 and end > offset:
            break
        end += 1
    return {name: items[offset:end], "next_offset": end if end < len(items) else None}


def _summary(requests: list[str], replies: list[str], files: list[str]) -> str:
    sentences = (s for reply in replies[:-1] for s in re.split(r"(?<=[.!?])\s+|\n", reply))
    noteworthy = list(dict.fromkeys(one_line(s) for s in sentences if _NOTEWORTHY.search(s)))
    shown = requests if len(requests) <= 5 else [requests[0], *requests[-4:]]
    lines = [f"Asked: {one_line(request, 300)}" for request in shown]
    if len(shown) < len(requests):
        lines.insert(1, f"({plural(len(requests) - len(shown), 'request')} left out)")
    lines += [f"Noted: {sentence}" for sentence in noteworthy[-6:]]
    if files:
        lines.append(f"Files: {one_line(', '.join(files[-15:]), 800)}")
    if replies:
        lines.append(f"Last reply: {one_line(replies[-1], 800)}")
    return "\n".join(lines)
