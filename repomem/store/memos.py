"""Answers that are slow to work out, kept in the cache from one run to the next."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from repomem.repo.trees import Tree
from repomem.store.view import View

T = TypeVar("T")
_MOST_UNUSED = 1000
_MOST_BYTES = 4 << 20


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


def by_file(
    view: View, name: str, tree: Tree, paths: Iterable[str], parse: Callable[[str, bytes], T]
) -> dict[str, T]:
    """What each file gives. Only those are read whose version has not been seen."""
    keys = {path: f"{tree.versions[path]} {path}" for path in paths}
    with opened(view, name) as memo:
        unseen = (path for path, key in keys.items() if key not in memo.known)
        for path, data in tree.read(unseen, _MOST_BYTES):
            memo.used[keys[path]] = parse(path, data)
        memo.used |= {key: memo.known[key] for key in keys.values() if key in memo.known}
    return {path: memo.used[key] for path, key in keys.items() if key in memo.used}
