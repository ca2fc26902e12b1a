"""Which entries others have replaced.

Superseding takes effect once the newer entry is accepted, whichever of the two declares it. It
lasts when that entry is superseded in turn, and ends when it is only deprecated.

A replaced entry is *retired*, as a deprecated one is, whatever its own status says. An accepted
entry that is not retired is *in force*.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Relations(NamedTuple):
    id: str
    status: str
    supersedes: str | None
    superseded_by: str | None


def pairs(entries: Iterable[Relations]) -> Iterable[tuple[str, str, str]]:
    """The newer id, the older id, and the field that says so."""
    for entry in entries:
        if entry.supersedes:
            yield entry.id, entry.supersedes, "supersedes"
        if entry.superseded_by:
            yield entry.superseded_by, entry.id, "superseded_by"


def successors(entries: Sequence[Relations]) -> dict[str, str]:
    """For each replaced entry, the entry that replaced it."""
    older_ones = defaultdict(list)
    for newer, older, _ in pairs(entries):
        if older != newer:
            older_ones[newer].append(older)
    deprecated = {entry.id for entry in entries if entry.status == "deprecated"}
    replacing = sorted(e.id for e in entries if e.status == "accepted" and e.id in older_ones)

    found: dict[str, str] = {}
    for newer in replacing:  # The loop appends to this list, so it follows whole chains.
        for older in older_ones.pop(newer, ()):
            found.setdefault(older, newer)
            if older in deprecated:
                replacing.append(older)
    return found
