"""Answers that are slow to work out, kept in the cache from one run to the next."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from repomem.store.view import View

T = TypeVar("T")
FEW_FILES = 20
"""So many changed files are read again sooner than a memo of a whole tree is written."""
_MOST_UNUSED = 1000


class Memo:
    def __init__(self, known: dict[str, Any]) -> None:
        self.known = known
        self.used: dict[str, Any] = {}

    def get(self, key: str, work_out: Callable[[], T]) -> T:
        """The key must stand for all that the answer depends on, and JSON must keep the answer."""
        if key not in self.used:
            self.used[key] = self.known[key] if key in self.known else work_out()
        answer: T = self.used[key]
        return answer


@contextmanager
def opened(view: View, name: str) -> Iterator[Memo]:
    yield (memo := Memo(view.recall(name) or {}))
    if not memo.used.keys() <= memo.known.keys():
        # The work tree, the index and a base take turns, so some of what went unused is kept.
        unused = [item for item in memo.known.items() if item[0] not in memo.used]
        view.remember(name, dict(unused[-_MOST_UNUSED:]) | memo.used)


def each(
    view: View,
    name: str,
    keys: Mapping[str, str],
    work_out: Callable[[list[str]], Iterable[tuple[str, T]]],
) -> dict[str, T]:
    """`keys` has a key for each path. The paths whose keys are new are worked out together."""
    with opened(view, name) as memo:
        memo.used = {key: memo.known[key] for key in keys.values() if key in memo.known}
        if new := [path for path, key in keys.items() if key not in memo.known]:
            memo.used |= {keys[path]: answer for path, answer in work_out(new)}
    return {path: memo.used[key] for path, key in keys.items() if key in memo.used}
