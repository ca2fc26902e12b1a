"""Search, list and prune past sessions."""

import re
import sqlite3
import time
from collections import Counter
from typing import Any

from repomem.base.text import one_line
from repomem.errors import UsageError
from repomem.repo.location import Location
from repomem.sessions import archive, storage
from repomem.sessions.transcripts import AGENTS
from repomem.store import database
from repomem.store.search import index
from repomem.store.search.snippet import snippet

_EXCERPT_CHARACTERS = 300


def search(
    location: Location, query: str = "", since: str = "", agent: str = "", limit: int = 10
) -> dict[str, Any]:
    """Ranked turns with their neighbours. With no query, the latest sessions."""
    if agent and agent not in AGENTS:
        raise UsageError(f"the agent must be one of {', '.join(AGENTS)}")
    filters = {"since": _parse_since(since) if since else "", "agent": agent}
    condition = "time >= :since AND :agent IN ('', agent)" if since or agent else "1"

    def ask(db: sqlite3.Connection, skipped: Counter[str]) -> dict[str, Any]:
        if query.strip():
            found = _hits(db, query, condition, filters, limit)
        else:
            found = _latest(db, condition, filters, limit)
        return {"count": len(found["results"]), **found, "skipped": dict(skipped)}

    return archive.query(location, ask)


def _parse_since(since: str) -> str:
    if span := re.fullmatch(r"(\d{1,4}) ?([hdw])[a-z]*", since.strip().lower()):
        hours = int(span[1]) * {"h": 1, "d": 24, "w": 168}[span[2]]
        return storage.timestamp(max(0, time.time() - hours * 3600))
    from repomem.entries import dates

    try:
        return dates.parse(since)
    except dates.DateError:
        raise UsageError("`since` must be a date, or a span such as 12h, 7d or 2w") from None


def _hits(
    db: sqlite3.Connection, query: str, condition: str, filters: dict[str, str], limit: int
) -> dict[str, Any]:
    prepared = index.prepare(db, query)
    if not prepared.expression:
        return {"total": 0, "results": []}
    joined = "" if condition == "1" else "JOIN turns ON number = terms.rowid"
    matches = f"FROM terms {joined} WHERE terms MATCH :match AND {condition}"
    parameters = {**filters, "match": prepared.expression, "limit": limit}
    best = (
        f"SELECT terms.rowid {matches} ORDER BY {index.SCORE} DESC, terms.rowid DESC LIMIT :limit"
    )
    rows = db.execute(best, parameters).fetchall()
    return {
        "total": db.execute(f"SELECT count(*) {matches}", parameters).fetchone()[0],
        "results": [_hit(db, number, prepared.terms) for (number,) in rows],
        **({"corrections": prepared.corrections} if prepared.corrections else {}),
        **({"message": " ".join(prepared.notes)} if prepared.notes else {}),
    }


def _hit(db: sqlite3.Connection, number: int, terms: list[str]) -> dict[str, Any]:
    turn = "SELECT session, agent, time, role, text FROM turns WHERE number = ?"
    session, agent, moment, role, text = db.execute(turn, (number,)).fetchone()

    def neighbours(side: str) -> list[dict[str, str]]:
        rows = db.execute(
            f"SELECT role, text FROM turns WHERE session = ? AND {side} LIMIT 1", (session, number)
        )
        return [{"role": role, "text": one_line(text, _EXCERPT_CHARACTERS)} for role, text in rows]

    earlier = "SELECT count(*) FROM turns WHERE session = ? AND number < ?"
    return {
        "id": session,
        "agent": agent,
        "time": moment,
        "role": role,
        "offset": db.execute(earlier, (session, number)).fetchone()[0],
        "snippet": snippet(text, terms, _EXCERPT_CHARACTERS),
        "before": neighbours("number < ? ORDER BY number DESC"),
        "after": neighbours("number > ? ORDER BY number"),
    }


def _latest(
    db: sqlite3.Connection, condition: str, filters: dict[str, str], limit: int
) -> dict[str, Any]:
    sessions = db.execute(
        f"SELECT session, agent, max(time), count(*), min(number) FROM turns WHERE {condition}"
        " GROUP BY session ORDER BY 3 DESC",
        filters,
    ).fetchall()
    opening = "SELECT text FROM turns WHERE number = ?"
    results = [
        {"id": session, "agent": agent, "time": moment, "messages": count}
        | {"snippet": one_line(db.execute(opening, (first,)).fetchone()[0])}
        for session, agent, moment, count, first in sessions[:limit]
    ]
    return {"total": len(sessions), "results": results}


def inventory(location: Location, limit: int) -> dict[str, Any]:
    """Transcripts, captures and handoffs together, newest first."""
    found = search(location, limit=limit)
    rows = [{"kind": "transcript", **row} for row in found["results"]]
    notes = {kind: list(storage.notes(location, kind)) for kind in storage.KINDS}
    rows += [
        {"kind": kind, **{key: note[key] for key in ("id", "time", "branch")}}
        | {"snippet": one_line(note.get("checkpoint") or note["turns"][0]["text"])}
        for kind in notes
        for note in notes[kind]
    ]
    rows = sorted(rows, key=lambda row: row["time"], reverse=True)[:limit]
    skipped = found["skipped"] | +Counter(unreadable_notes=storage.unreadable(location))
    total = found["total"] + sum(map(len, notes.values()))
    return {"count": len(rows), "total": total, "results": rows, "skipped": skipped}


def prune(location: Location, days: int) -> dict[str, int]:
    cutoff = storage.timestamp(max(0, time.time() - days * 86400))
    removed = {}
    for kind in storage.KINDS:
        old = [note for note in storage.notes(location, kind) if note["time"] <= cutoff]
        for note in old:
            storage.remove(location, note)
        removed[f"{kind}s"] = len(old)

    def forget(db: sqlite3.Connection, _skipped: Counter[str]) -> int:
        with database.transaction(db):
            count = archive.forget(db, cutoff)
        if count:  # Otherwise the text would linger in the index and in free pages.
            index.compact(db)
            db.execute("VACUUM")
        return count

    return removed | {"messages": archive.query(location, forget)}
