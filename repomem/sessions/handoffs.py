"""Notes from one agent session to the next on the same branch."""

from collections.abc import Iterator, Sequence
from typing import Any

from repomem.base import secrets
from repomem.base.text import one_line, printable
from repomem.errors import UsageError
from repomem.repo.location import Location
from repomem.sessions import storage

LISTS = {
    "open_loops": "Open",
    "warnings": "Warning",
    "constraints": "Constraint",
    "decisions": "Decided",
}
MAX_CHARACTERS = 50_000
BRIEFING_BYTES = 2500


def save(
    location: Location, checkpoint: str, next_focus: str = "", **lists: Sequence[str]
) -> dict[str, Any]:
    if not checkpoint.strip():
        raise UsageError("the checkpoint is empty; say where the work stands")
    texts = [checkpoint, next_focus, *(item for items in lists.values() for item in items)]
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise UsageError(f"a handoff holds at most {MAX_CHARACTERS:,} characters; shorten it")
    content: storage.Note = {"checkpoint": _masked(checkpoint), "next_focus": _masked(next_focus)}
    content |= {name: [_masked(item) for item in lists.get(name, ())] for name in LISTS}
    note = storage.save(location, "handoff", content)
    unread = [
        c["id"] for c in storage.notes(location, "capture") if not storage.was_read(location, c)
    ]
    message = (
        f"Saved. The next briefing on {note['branch']} opens with it. Handoffs are private and "
        "unreviewed: propose lasting decisions as drafts, with propose_memory."
    )
    if unread:
        message += f" Nobody has read these captures yet (read_session): {', '.join(unread[:5])}."
    return {
        "id": note["id"],
        "branch": note["branch"],
        "message": message,
        "unread_captures": unread[:20],
    }


def _masked(text: str) -> str:
    return secrets.mask(text.strip().encode(errors="replace").decode())


def for_briefing(location: Location, session: str = "") -> str:
    """The latest handoff on this branch, and a pointer to a capture made before compaction."""
    if not storage.existing(location):
        return ""
    branch = storage.branch(location)
    parts = []
    if note := next((n for n in storage.notes(location, "handoff") if n["branch"] == branch), None):
        lines = [
            f"# Handoff, saved {storage.age(note)} (unreviewed notes from an earlier session)\n"
        ]
        for line in _lines(note):
            if len("\n".join([*lines, line]).encode()) > BRIEFING_BYTES:
                lines.append(f"[Cut short; read_session has the rest, as `{note['id']}`.]")
                break
            lines.append(line)
        parts.append("\n".join(lines))
    for capture in storage.notes(location, "capture"):
        is_fresh = capture["branch"] == branch and storage.age_seconds(capture) < 86400
        if capture["session"] == session or (is_fresh and not storage.was_read(location, capture)):
            parts.append(
                f"A conversation was captured before compaction ({storage.age(capture)}). "
                f"read_session or `repomem sessions show` gives it, as `{capture['id']}`."
            )
            break
    return "\n\n".join(parts)


def _lines(note: storage.Note) -> Iterator[str]:
    yield printable(one_line(note["checkpoint"], 600))
    if note["next_focus"]:
        yield printable(f"- Next: {one_line(note['next_focus'])}")
    for name, label in LISTS.items():
        yield from (printable(f"- {label}: {one_line(item)}") for item in note[name])
