"""One entry's history: the commits that changed it, and its chain of superseding entries."""

from collections.abc import Iterator

from repomem.base import secrets
from repomem.entries import superseding
from repomem.entries.model import MAX_ENTRY_BYTES, Record
from repomem.queries import difference
from repomem.repo import git, history
from repomem.results import Event, Log
from repomem.store.view import View


def log(view: View, entry_id: str) -> Log:
    record = view.find(entry_id)
    assert record.id
    pairs = [pair[:2] for pair in superseding.pairs(view.relations())]
    older, newer = _follow(record.id, pairs), _follow(record.id, [pair[::-1] for pair in pairs])
    chain = dict.fromkeys([*reversed(older), record.id, *newer])
    every = list(_events(view, record))
    # The oldest commit of a shallow clone seems to add every file, whoever wrote it.
    events = [event for event in every if event["commit"] not in view.location.shallow_commits]
    reply: Log = {"id": record.id, "events": events, "chain": list(chain)}
    if events != every:
        reply["message"] = (
            "This clone is shallow; `git fetch --unshallow` brings the earlier history."
        )
    return reply


def _follow(start: str, steps: list[tuple[str, str]]) -> list[str]:
    found = [start]
    for entry_id in found:  # The loop appends to this list, so it follows whole chains.
        found += sorted({to for origin, to in steps if origin == entry_id}.difference(found))
    return found[1:]


def _events(view: View, current: Record) -> Iterator[Event]:
    location = view.location
    is_tracked = location.git_dir and view.is_shared(current.path)
    head = is_tracked and git.resolve(location.repo, "HEAD")
    commits = history.of_file(location.repo, head, current.path) if head else []
    blobs = dict(
        git.blobs(location.repo, {c.changes[0].new or "" for c in commits}, MAX_ENTRY_BYTES)
    )
    previous = None
    for commit in commits:
        change = commit.changes[0]
        record = view.parse(current.path, blobs.get(change.new or "", b""))
        is_only_moved = change.renamed_from and change.old == change.new
        action = "renamed" if is_only_moved else _action(previous, record)
        subject = secrets.mask(commit.subject)
        yield Event(
            action=action, commit=commit.id, date=commit.date, author=commit.author, subject=subject
        )
        previous = record
    if not previous or (previous.entry, previous.set_aside) != (current.entry, current.set_aside):
        yield Event(action=_action(previous, current), commit="", date="", author="", subject="")


def _action(old: Record | None, new: Record) -> str:
    if not old:
        return "proposed" if new.status == "draft" else "added"
    if old.entry and new.entry and old.entry.last_verified != new.entry.last_verified:
        return kind if (kind := difference.kind(old, new)) != "edited" else "verified"
    return difference.kind(old, new)
