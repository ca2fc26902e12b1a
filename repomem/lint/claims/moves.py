"""Where deleted files went: by content, else by name, else by the lines that they share."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from repomem.repo import trees
from repomem.repo.history import Change
from repomem.repo.trees import Tree

_LAYOUT = b" \t\r\"',;"


class Move(NamedTuple):
    to: str
    is_exact: bool


def pair_moves(
    tree: Tree, changes: list[Change], gone: list[Change], most: int = 20
) -> dict[str, Move]:
    """Pair deleted files with those that the same commit added, comparing `most` by their lines."""
    added = {c.path: c.new for c in changes if c.old is None and c.new and gone}
    by_content = defaultdict(list)
    for path, blob in tree.blob_ids(added).items():
        by_content[blob].append(path)
    by_name = defaultdict(list)
    for path in added:
        by_name[posixpath.basename(path)].append(path)
    moves, unpaired = {}, []
    for change in gone:
        twins = by_content.get(change.old or "", [])
        if len(twins) == 1 and change.old not in trees.EMPTY_BLOBS:
            moves[change.path] = Move(twins[0], is_exact=True)
        elif namesakes := _namesakes(
            change.path, twins or by_name[posixpath.basename(change.path)]
        ):
            moves[change.path] = Move(namesakes[0], is_exact=bool(twins))
        else:
            unpaired.append(change)
    return moves | _similar(tree, unpaired[:most], dict(list(added.items())[: most * 10]))


def _namesakes(path: str, others: Iterable[str]) -> list[str]:
    """Those with the same file name, if one of them shares the longest ending."""
    ending = path[::-1]
    shared = {
        o: len(posixpath.commonprefix([ending, o[::-1]]))
        for o in others
        if posixpath.basename(o) == posixpath.basename(path)
    }
    best = [other for other, length in shared.items() if length == max(shared.values())]
    return best if len(best) == 1 else []


def _similar(tree: Tree, gone: list[Change], added: dict[str, str]) -> dict[str, Move]:
    if not gone or not added:
        return {}
    versions = [*added.items(), *((change.path, change.old or "") for change in gone)]
    lines = {
        path: set(data.translate(None, _LAYOUT).split(b"\n")) - {b""}
        for (path, _), data in tree.read_versions(versions, 1 << 18)
    }

    def overlap(one: str, other: str) -> float:
        first, second = lines.get(one, set()), lines.get(other, set())
        return len(first & second) / (len(first | second) or 1)

    moves = {}
    for change in gone:
        shared, path = max((overlap(change.path, path), path) for path in added)
        if shared >= 0.5:
            moves[change.path] = Move(path, is_exact=False)
    return moves
