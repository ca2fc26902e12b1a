"""Which part of a source an imported entry is the copy of."""

from collections.abc import Sequence

from repomem.base.text import one_line
from repomem.entries.model import Entry
from repomem.formats import wording
from repomem.formats.source import Item


def title(item: Item) -> str:
    return one_line(item.title, 300)


def is_among(item: Item, entries: Sequence[Entry]) -> bool:
    """Whether one of the entries has all of the item's text."""
    words = wording.of(item.body)
    return any(words in wording.of(entry.body) for entry in entries)


def missing(items: Sequence[Item], entries: Sequence[Entry]) -> list[Item]:
    """Those of a file's sections that none of its entries stands for, though edited since."""
    unpaired, others = list(entries), []
    for item in items:
        if entry := next((entry for entry in unpaired if entry.title == title(item)), None):
            unpaired.remove(entry)
        else:
            others.append(item)
    # These have a new title, or hold a whole file that has since grown enough to be split.
    rest = "\n\n".join(entry.body for entry in unpaired)
    return [item for item in others if not wording.holds(rest, item.body)] if items[1:] else []
