"""Tell which files of two versions of a memory folder are the same entry."""

from collections.abc import Callable, Iterable

from repomem.entries.model import Record

_SAME: tuple[Callable[[Record], str | None], ...] = (
    lambda record: record.path,
    lambda record: record.id,
    lambda record: record.entry.title if record.entry and not record.amends else None,
)


def pair(before: Iterable[Record], after: Iterable[Record]) -> dict[str, Record]:
    """By path, what each file was before: the one with its path, else its id, else its title."""
    paired: dict[str, Record] = {}
    gone, added = list(before), list(after)
    for key in _SAME:
        waiting = {key(record): record for record in gone if key(record)}
        paired |= {r.path: waiting.pop(key(r)) for r in added if key(r) in waiting}
        taken = {record.path for record in paired.values()}
        gone = [record for record in gone if record.path not in taken]
        added = [record for record in added if record.path not in paired]
    return paired
