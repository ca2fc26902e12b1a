"""Which entries others have replaced.

Superseding takes effect once the newer entry is accepted, whichever of the two declares it. It
lasts when that entry is superseded in turn, and ends when it is only deprecated.

A replaced entry is *retired*, as a deprecated one is, whatever its own status says. An accepted
entry that is not retired is *in force*.

An amendment only ever takes effect through its original. If it is marked as accepted, the original
stands in its place, and what it says about superseding counts for nothing until it is folded in.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Relations(NamedTuple):
    id: str
    status: str
    supersedes: str | None
    superseded_by: str | None
    amends: str | None = None


def pairs(entries: Iterable[Relations]) -> Iterable[tuple[str, str, str]]:
    """The newer id, the older id, and the field that says so."""
    for entry in (entry for entry in entries if not entry.amends):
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
    accepted = [entry for entry in entries if entry.status == "accepted"]
    replacing = sorted(e.id for e in accepted if e.id in older_ones and not e.amends)

    found = {entry.id: entry.amends for entry in accepted if entry.amends}
    for newer in replacing:  # The loop appends to this list, so it follows whole chains.
        for older in older_ones.pop(newer, ()):
            found.setdefault(older, newer)
            if older in deprecated:
                replacing.append(older)
    return found
