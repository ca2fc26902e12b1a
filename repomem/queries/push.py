"""Entries as text for an agent that did not ask: accepted ones only, and briefly."""

import re
import zlib
from collections.abc import Sequence
from itertools import accumulate, chain, takewhile
from typing import NamedTuple

from repomem.base.text import one_line, plural, printable
from repomem.entries.model import Entry, Record
from repomem.queries import budget, by_path, warnings
from repomem.store.selection import IN_FORCE_WITH_DOCUMENTS
from repomem.store.view import View

BUDGET_BYTES = 4000
MOST_AT_ONCE = 6
MOST_CONSIDERED = 600

# Clients may take orders in hook output for an injection, so these are statements.
_OPENING = "The team's reviewed memory (repomem) has entries for the files in use."
_CUT_SHORT = "\n[Cut short; get_memory has the rest.]"
_SENTENCE_END = r"(?<=[.!?] )|(?<=[.!?]\n)|(?<=。)"
_WORD_END = r"(?<=[\s\u3040-\u9fff])"  # Chinese and Japanese have no spaces.


class Candidate(NamedTuple):
    entry: Entry
    passages: tuple[str, ...]
    warnings: list[str]
    version: str
    """Changes when the entry does, and when it goes stale in a new way."""


def candidates(view: View, paths: Sequence[str]) -> list[Candidate]:
    inside = filter(None, map(view.location.relative, paths))
    files = by_path.governing(view, by_path.expand(view, inside), IN_FORCE_WITH_DOCUMENTS)
    return load(view, files[:MOST_CONSIDERED])


def load(view: View, files: list[int]) -> list[Candidate]:
    return [_candidate(view, record, record.entry) for record in view.files(files) if record.entry]


def _candidate(view: View, record: Record, entry: Entry) -> Candidate:
    text = record.passages
    if any(record.mentioned("embed")):
        from repomem.entries import passages  # These two need the Markdown parser.
        from repomem.queries import embeds

        text = passages.of(embeds.reviewed(view, entry))
    found = warnings.findings(view, record)
    checksum, rules = zlib.crc32("".join(text).encode()), sorted({f.rule for f in found})
    version = " ".join([record.path, record.digest, str(checksum), *rules])
    return Candidate(entry, text, warnings.describe(found), version)


def compose(waiting: list[Candidate]) -> tuple[str, list[Candidate]]:
    """The text for the first of the entries, and which those are."""
    first, room = waiting[:MOST_AT_ONCE], BUDGET_BYTES - 250
    # What short bodies leave over is shared equally among the long ones.
    spare = room - sum(budget.as_json(part(c, 0).head) + 2 for c in first)
    sizes = sorted(budget.as_json("".join(candidate.passages)) + 2 for candidate in first)
    share = max(((spare - sum(sizes[:n])) // len(sizes[n:]) for n in range(len(sizes))), default=0)
    items = budget.fit([part(candidate, share) for candidate in first], room)
    text = "\n\n".join([_OPENING, *items])
    if len(waiting) > len(items):
        more = plural(len(waiting) - len(items), "further entry")
        text += f"\n\nAt least {more} did not fit; memory_for_path lists them all."
    return text if items else "", first[: len(items)]


def part(candidate: Candidate, body_bytes: int) -> budget.Part:
    entry = candidate.entry
    lines = [f"### {one_line(entry.title, 160)} ({entry.type} `{entry.id}`)"]
    lines += [f"Possibly out of date: {one_line(text, 240)}" for text in candidate.warnings[:2]]
    return budget.Part(
        printable("\n".join(lines)), lambda room: _body(candidate.passages, min(room, body_bytes))
    )


def _body(passages: tuple[str, ...], limit: int) -> str:
    """As much of a body as fits, with a note if it was cut."""
    if budget.as_json(whole := f"\n{''.join(passages).strip()}".rstrip()) <= limit:
        return whole
    # A first paragraph that is too long by itself ends after a sentence, or else after a word.
    opening = "".join(passages[:1])
    ends = () if re.search("```|~~~", opening) else (_SENTENCE_END, _WORD_END)
    for pieces in chain([passages], (re.split(end, opening.strip()) for end in ends)):
        cuts = (f"\n{text.strip()}{_CUT_SHORT}" for text in accumulate(pieces))
        if fitting := list(takewhile(lambda text: budget.as_json(text) <= limit, cuts)):
            return fitting[-1]
    return _CUT_SHORT if budget.as_json(_CUT_SHORT) <= limit else ""
