"""Answers that are slow to work out, kept in the cache from one run to the next."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from repomem.store.view import View

T = TypeVar("T")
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
