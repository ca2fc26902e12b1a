"""Entries as text for an agent that did not ask: accepted ones only, and briefly."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from repomem.base.text import one_line, plural, printable
from repomem.entries.model import Entry, Record
from repomem.lint.claims import warnings
from repomem.queries import by_path
from repomem.queries.hits import Filter
from repomem.store.view import View

ACCEPTED = Filter(status="accepted")
BUDGET_BYTES = 4000
MOST_AT_ONCE = 6
MOST_CONSIDERED = 600

# Clients may take orders in hook output for an injection, so these are statements.
_OPENING = "The team's reviewed memory (repomem) has entries for the files in use."


class Candidate(NamedTuple):
    entry: Entry
    warnings: list[str]
    version: str
    """Changes when the entry does, and when it goes stale in a new way."""


def candidates(view: View, paths: Sequence[str]) -> list[Candidate]:
    inside = filter(None, map(view.location.relative, paths))
    files = by_path.governing(view, by_path.expand(view, inside), ACCEPTED)
    return load(view, files[:MOST_CONSIDERED])


def load(view: View, files: list[int]) -> list[Candidate]:
    return [_candidate(view, record, record.entry) for record in view.files(files) if record.entry]


def _candidate(view: View, record: Record, entry: Entry) -> Candidate:
    if any(record.mentioned("embed")):
        from repomem.queries import embeds  # It needs the Markdown parser.

        entry = replace(entry, body=embeds.reviewed(view, entry))
    found = warnings.of(view, record)
    rules = sorted({warning.partition(":")[0] for warning in found})
    version = " ".join([record.path, record.digest, str(zlib.crc32(entry.body.encode())), *rules])
    return Candidate(entry, found, version)


def compose(waiting: list[Candidate]) -> tuple[str, list[Candidate]]:
    """The text for the first of the entries, and which those are."""
    shown, room = [], BUDGET_BYTES - 250
    for candidate in waiting[:MOST_AT_ONCE]:
        if (size := len(item(candidate, 0).encode()) + 2) > room:
            break
        shown.append(candidate)
        room -= size
    # Short bodies go first, so that what they leave over goes to the long ones.
    items = {}
    for placed, candidate in enumerate(sorted(shown, key=lambda c: len(c.entry.body))):
        items[candidate.version] = text = item(candidate, room // (len(shown) - placed))
        room -= len(text.encode()) - len(item(candidate, 0).encode())
    parts = [_OPENING, *(items[candidate.version] for candidate in shown)]
    if len(waiting) > len(shown):
        more = plural(len(waiting) - len(shown), "further entry")
        parts.append(f"At least {more} did not fit; memory_for_path lists them all.")
    return "\n\n".join(parts) if shown else "", shown


def item(candidate: Candidate, body_bytes: int) -> str:
    entry = candidate.entry
    lines = [f"### {one_line(entry.title, 160)} ({entry.type} `{entry.id}`)"]
    lines += [
        f"Possibly out of date: {one_line(warning, 240)}" for warning in candidate.warnings[:2]
    ]
    return printable("\n".join(lines)) + _body(entry.body, body_bytes)


def _body(markdown: str, limit: int) -> str:
    """As much of a body as fits, with a note if it was cut."""
    # Comments go and headings sink below ours, but not inside code. A parser is too slow to load.
    markup = r"(?ms)(^```.*?^```|^~~~.*?^~~~|`[^`\n]+`)|<!--.*?-->|(^#{1,3} )"
    opening = markdown[: limit * 4 + 2000]
    text = re.sub(markup, lambda found: "#### " if found[2] else found[1] or "", opening)
    text = printable(f"\n{text.strip()}").rstrip()
    if len(text.encode()) <= limit and opening == markdown:
        return text
    note = "\n[Cut short; get_memory has the rest.]"
    kept = text.encode()[: max(0, limit - len(note) - 5)].decode(errors="ignore")
    kept = kept.rpartition(" ")[0] if " " in kept[-40:] else kept
    if len(kept) <= 40:
        return ""
    is_inside_code = kept.count("\n```") % 2
    return f"{kept}\n```{note}" if is_inside_code else kept + note
