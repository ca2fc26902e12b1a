"""What an agent should know before it starts, within what every client will pass on."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from repomem.base import globs
from repomem.base.text import one_line, plural, printable
from repomem.queries import by_filter, by_path, push
from repomem.queries.hits import RETIRED, Filter
from repomem.repo import git, history, trees
from repomem.results import Briefing
from repomem.sessions import handoffs
from repomem.store.view import View

MAX_BYTES = 8000
RECENT = 5

_RESERVED_BYTES = 400  # For section titles, the closing note, and the keys of the JSON form.
_MOST_THAT_COULD_FIT = 200


class _Section(NamedTuple):
    title: str
    body_bytes: int = 700


def brief(view: View, paths: Sequence[str], session: str = "") -> Briefing:
    opening = printable("\n".join(_opening(view)))
    if view.is_private and (notes := handoffs.for_briefing(view.location, session)):
        opening = f"{notes}\n\n{opening}"
    wanted = _wanted(view, paths)
    candidates = push.load(view, list(wanted)[:_MOST_THAT_COULD_FIT])
    sections = list(wanted.values())
    items = _fit(candidates, sections, MAX_BYTES - _RESERVED_BYTES - _size(opening))

    parts = [opening]
    for section, group in groupby(zip(sections, items, strict=False), key=itemgetter(0)):
        parts += [f"## {section.title}", *(item for _, item in group)]
    if dropped := len(wanted) - len(items):
        parts.append(
            f"{plural(dropped, 'entry')} dropped to fit. list_memory and memory_for_path "
            "(`repomem list`, `repomem for-path`) give them."
        )
    shown = [candidate.entry.id for candidate in candidates[: len(items)]]
    return {"briefing": "\n\n".join(parts), "entries": shown, "dropped": dropped}


def _fit(candidates: list[push.Candidate], sections: list[_Section], room: int) -> list[str]:
    """Titles are placed first, most important first. Bodies take what room is left."""
    items: list[str] = []
    for candidate in candidates:
        item = push.item(candidate, 0)
        if (size := _size(item) + _size(candidate.entry.id)) > room:
            break
        items.append(item)
        room -= size
    for index, item in enumerate(items):
        longer = push.item(candidates[index], sections[index].body_bytes)
        if (growth := _size(longer) - _size(item)) <= room:
            items[index] = longer
            room -= growth
    return items


def _size(text: str) -> int:
    """As JSON, the larger of the two forms in which a briefing travels, with its separator."""
    return len(json.dumps(text, ensure_ascii=False).encode()) + 2


def _wanted(view: View, paths: Sequence[str]) -> dict[int, _Section]:
    """The entries' files, most important first, each in the first section that it belongs to."""
    location = view.location
    changed, accepted_lately = [], []
    if location.git_dir:
        with suppress(git.GitError):
            changed = [path for _, path in trees.status(location.repo)]
            accepted_lately = history.lately_accepted(location.repo, location.folder)
    if paths:
        in_use = by_path.expand(view, filter(None, map(location.relative, paths)))
    else:
        in_use = globs.FileSet(path for path in changed if not location.in_memory(path))
    accepted = f"status = 'accepted' AND NOT {RETIRED}"
    high = view.db.execute(
        f"SELECT file FROM entries WHERE {accepted} AND priority = 0 ORDER BY date DESC, id"
    )
    recent = view.db.execute(
        "SELECT file FROM json_each(?) AS j JOIN files ON files.path = j.value"
        f" JOIN entries USING (file) WHERE {accepted} ORDER BY j.key",
        (json.dumps(accepted_lately),),
    )
    newest = [*(file for (file,) in recent), *by_filter.select(view, push.ACCEPTED)[:RECENT]]
    for_files = "For the given files" if paths else "For the files being changed"
    sections = {
        _Section("Always applies"): [file for (file,) in high],
        _Section(for_files): by_path.governing(view, in_use, push.ACCEPTED),
        _Section("Recently accepted", body_bytes=0): list(dict.fromkeys(newest))[:RECENT],
    }
    wanted: dict[int, _Section] = {}
    for section, files in sections.items():
        for file in files:
            wanted.setdefault(file, section)
    return wanted


def _opening(view: View) -> Iterator[str]:
    condition, parameters = push.ACCEPTED.sql(view)
    by_type = f"SELECT type, count(*) FROM entries WHERE {condition} GROUP BY 1 ORDER BY 2 DESC, 1"
    counts = dict(view.db.execute(by_type, parameters))
    total = plural(sum(counts.values()), "accepted entry")
    kinds = ", ".join(plural(count, name) for name, count in counts.items())
    yield "# Team memory (repomem)\n"
    yield f"This repository has {total}{f': {kinds}' if kinds else ''}."
    yield "memory_for_path gives those for a file, search_memory finds more, get_memory reads one."
    if tags := by_filter.tag_counts(view, push.ACCEPTED)[:8]:
        counted = ", ".join(f"{one_line(tag, 30)} ({count})" for tag, count in tags)
        yield f"Top tags: {counted}."
    if gaps := list(_gaps(view, has_context="context" in counts)):
        yield f"Gaps: {'; '.join(gaps)}."


def _gaps(view: View, *, has_context: bool) -> Iterator[str]:
    if not has_context:
        yield "no context entry says what this project is"
    if drafts := len(by_filter.select(view, Filter(status="draft"))):
        yield f"{plural(drafts, 'draft')} waiting for review"
    stale = view.db.execute(
        "SELECT file FROM stale JOIN files USING (path, digest)"
        " WHERE slot = 'work' AND findings != '[]'"
    ).fetchall()
    if count := sum(bool(c.warnings) for c in push.load(view, [file for (file,) in stale[:1000]])):
        yield f"{plural(count, 'entry')} may be stale (validate_memory says why)"
    if missing := len(view.libraries.problems):
        yield f"{plural(missing, 'library')} not available"
    if unreadable := [one_line(path, 120) for path, _ in view.set_aside()[missing:]]:
        named = ", ".join(unreadable[:3]) + (", …" if len(unreadable) > 3 else "")
        yield f"{plural(len(unreadable), 'file')} unreadable and set aside ({named})"
