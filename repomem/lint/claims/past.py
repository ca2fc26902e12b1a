"""When entries first said things, and what has happened to the code since."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from repomem.base.text import decode
from repomem.entries import frontmatter, renames
from repomem.entries.model import MAX_ENTRY_BYTES
from repomem.entries.nodes import ReadError
from repomem.lint.claims.moves import Move, pair_moves
from repomem.repo import history, trees
from repomem.repo.history import Change, Commit
from repomem.repo.trees import SUBMODULE, Tree
from repomem.store.view import View

_NAME_PART = re.compile(r"[\w-]")


class EntryHistory:
    """Every version of the given entries along the first-parent line, up to the tree at hand.

    That line is what makes a baseline survive: merged, squashed or rebased, an entry arrives on it
    in one commit, together with the code that it was written about.
    """

    def __init__(self, view: View, tree: Tree, head: str, paths: Iterable[str]) -> None:
        location = view.location
        commits = history.mainline_of(tree.repo, head, location.folder)
        self.order = {commit.id: index for index, commit in enumerate(commits)}
        self.pending = history.uncommitted(trees.of_commit(tree.repo, head), tree)
        inside = [c for c in self.pending.changes if location.in_memory(c.path)]
        commits.append(_pair_renames(tree, self.pending, inside))
        versions_of = history.versions_by_file(_pair_rewritten(view, tree, commits))
        wanted = {path: versions_of.get(path, []) for path in paths}
        self.paths_of = {path: {c.path for _, c in life} for path, life in wanted.items()}
        versions = [(path, c.new or "") for path, life in wanted.items() for _, c in life]
        texts = {
            key: decode(data, "replace")
            for key, data in tree.read_versions(versions, MAX_ENTRY_BYTES)
        }
        self._versions_of = {
            path: [(commit.id, texts.get((path, c.new or ""), "")) for commit, c in life]
            for path, life in wanted.items()
        }

    def first_with(self, path: str, token: str) -> str:
        """The commit in which the entry first had a token. Empty if that is not committed yet."""
        versions_of = self._versions_of[path]
        return next((commit for commit, text in versions_of if has_whole(text, token)), "")

    def last_verified(self, path: str) -> str:
        """The commit that last changed `last_verified`, else the one that added the entry."""
        latest, previous = "", None
        for commit, text in self._versions_of[path]:
            value = _last_verified(text)
            if previous is None or (value and value != previous):
                latest = commit
            previous = value
        return latest

    def later(self, one: str, other: str) -> str:
        return max(one, other, key=lambda commit: self.order.get(commit, len(self.order)))


def _last_verified(text: str) -> object:
    with suppress(ReadError, KeyError):
        if "last_verified" in text.lower():  # Most versions are not worth parsing.
            return frontmatter.parse(text).fields["last_verified"][1].value
    return ""


def has_whole(text: str, token: str) -> bool:
    """Whether the token stands in the text other than as part of a longer name."""
    pieces = text.replace("\\", "/").split(token.replace("\\", "/")) if token else []
    return any(not _NAME_PART.search(left[-1:] + right[:1]) for left, right in pairwise(pieces))


def _pair_renames(tree: Tree, commit: Commit, changes: list[Change]) -> Commit:
    """Git pairs renames only once they are committed."""
    moves = pair_moves(tree, changes, [change for change in changes if change.new is None])
    origins = {move.to: origin for origin, move in moves.items()}
    return _with_renames(commit._replace(changes=changes), origins)


def _pair_rewritten(view: View, tree: Tree, commits: list[Commit]) -> Iterator[Commit]:
    """An entry that is renamed and much rewritten at once looks to git like two files."""
    unpaired = [_unpaired(commit) for commit in commits]
    versions = (version for gone, added in unpaired for version in [*gone, *added])
    records = {
        v: view.parse(v[0], data) for v, data in tree.read_versions(versions, MAX_ENTRY_BYTES)
    }
    for commit, sides in zip(commits, unpaired, strict=True):
        gone, added = ([records[v] for v in side if v in records] for side in sides)
        origins = {path: old.path for path, old in renames.pair(gone, added).items()}
        yield _with_renames(commit, origins)


def _unpaired(commit: Commit) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The path and version of each file that a commit deleted and added, if it did both."""
    gone = [(c.path, c.old) for c in commit.changes if c.old and not c.new]
    added = [(c.path, c.new) for c in commit.changes if c.new and not c.old and not c.renamed_from]
    return (gone, added) if gone and added else ([], [])


def _with_renames(commit: Commit, origins: dict[str, str]) -> Commit:
    changes = [
        change._replace(renamed_from=origins[change.path]) if change.path in origins else change
        for change in commit.changes
    ]
    return commit._replace(changes=changes)


class Timeline:
    """Every change to the repository after one commit, with uncommitted work as the last."""

    def __init__(self, tree: Tree, head: str, since: str, pending: Commit) -> None:
        self.tree = tree
        self.commits = [*history.mainline(tree.repo, head, since), pending]
        self._starts = {since: 0} | {c.id: index + 1 for index, c in enumerate(self.commits)}
        self._moves: dict[tuple[int, tuple[str, ...]], dict[str, Move]] = {}

    @cached_property
    def by_path(self) -> dict[str, list[tuple[int, Change]]]:
        changes = defaultdict(list)
        for index, commit in enumerate(self.commits):
            for change in commit.changes:
                changes[change.path].append((index, change))
        return dict(changes)

    @cached_property
    def deleted(self) -> list[str]:
        return [path for path in self.by_path if path not in self.tree.versions]

    def start(self, baseline: str) -> int:
        """The index of the first commit after a baseline."""
        return self._starts[baseline]

    def existed(self, path: str, baseline: str) -> bool:
        """Whether a file that has changed since was there at the baseline."""
        start = self.start(baseline)
        return next((c.old is not None for i, c in self.by_path[path] if i >= start), False)

    def replaced(self) -> Iterator[tuple[int, int, Change]]:
        """Each version that is no more: the index of the commit that made it, and that ended it."""
        for changes in self.by_path.values():
            born = -1
            for index, change in changes:
                if change.old not in (None, SUBMODULE):
                    yield born, index, change
                born = index

    def added_submodule(self, baseline: str) -> bool:
        start = self.start(baseline)
        return any(index >= start for index in self._submodule_arrivals)

    @cached_property
    def _submodule_arrivals(self) -> list[int]:
        changes = (pair for changes in self.by_path.values() for pair in changes)
        return [index for index, c in changes if c.new == SUBMODULE and c.old != SUBMODULE]

    def last_deletion(self, paths: Iterable[str]) -> int | None:
        return max((self.by_path[path][-1][0] for path in paths), default=None)

    def whereabouts(self, path: str, exists: Callable[[str], bool]) -> Move | None:
        """Where a deleted file or folder seems to be now, through any number of renames."""
        is_exact = True
        for _ in range(20):
            files = [file for file in self.deleted if f"{file}/".startswith(f"{path}/")]
            if (index := self.last_deletion(files)) is None:
                return None
            files = [file for file in files if self.by_path[file][-1][0] == index]
            moves = self._moves_in(index, tuple(files))
            targets = Counter(
                move.to.removesuffix(file[len(path) :])
                for file, move in moves.items()
                if move.to.endswith(file[len(path) :])
            )
            if not targets:
                return None
            path, count = targets.most_common(1)[0]
            is_exact &= count == len(files) and all(move.is_exact for move in moves.values())
            if exists(path):
                return Move(path, is_exact)
        return None

    def _moves_in(self, index: int, files: tuple[str, ...]) -> dict[str, Move]:
        if (index, files) not in self._moves:
            gone = [self.by_path[file][-1][1] for file in files]
            self._moves[index, files] = pair_moves(self.tree, self.commits[index].changes, gone)
        return self._moves[index, files]
