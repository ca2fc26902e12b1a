"""Staleness findings for a whole folder, worked out only for what has changed since last time."""

import os
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from repomem.entries.model import Record
from repomem.findings import Finding
from repomem.repo import git, trees
from repomem.repo.location import DEFAULT_ROOT, Location, is_partial_clone
from repomem.repo.trees import Tree
from repomem.store import stale
from repomem.store.view import View

NEED_HISTORY = ("missing-path", "vanished-symbol")
RULES = ("dead-glob", "stale-quote", *NEED_HISTORY)
SHALLOW = "this clone is shallow; check out with `fetch-depth: 0`, or run `git fetch --unshallow`"

_CLAIMS = {"glob", "path", "name", "quote"}


class Survey(NamedTuple):
    findings: list[Finding]
    skipped: dict[str, str]
    """By rule, why it could not run in full."""


def survey(
    view: View, live: Iterable[Record], staged: Tree | None = None, bases: Sequence[str] = ()
) -> Survey:
    location = view.location
    subjects = [record for record in live if any(m.kind in _CLAIMS for m in record.mentions)]
    if not subjects:
        return Survey([], {})
    reason = "there is no git history here"
    if location.git_dir:
        try:
            return Survey(_against_all(view, subjects, staged, bases), _skipped(location))
        except git.GitError as error:
            if bases:  # A gate must not pass because it could not look.
                raise
            reason = str(error)
    if location.root != location.repo / DEFAULT_ROOT or location.is_sparse:
        return Survey([], dict.fromkeys(RULES, reason))
    tree = trees.of_work_tree(replace(location, git_dir=None), [])
    return Survey(_inspect(view, subjects, tree, None, None), dict.fromkeys(NEED_HISTORY, reason))


def _skipped(location: Location) -> dict[str, str]:
    skipped = dict.fromkeys(NEED_HISTORY if location.is_shallow else (), SHALLOW)
    if is_partial_clone(location.repo):
        skipped["vanished-symbol"] = "this clone is partial; clone without `--filter`"
    return skipped


def _against_all(
    view: View, subjects: list[Record], staged: Tree | None, bases: Sequence[str]
) -> list[Finding]:
    """A merge has two bases. What was already false on either side is not the merge's doing."""
    first, *others = (_against(view, subjects, staged, base) for base in bases or [""])
    old = {finding for found in others for finding in found if not finding.is_new}
    return [replace(finding, is_new=False) if finding in old else finding for finding in first]


def _against(view: View, subjects: list[Record], staged: Tree | None, base: str) -> list[Finding]:
    location, started = view.location, time.time()
    head = git.resolve(location.repo, "HEAD")
    changed = [] if staged else trees.status(location.repo)
    slot: stale.Slot = "gate" if staged or base else "work"
    state = f"{head} {base} {location.is_shallow} {_signature(location, staged, changed)}"
    known = stale.known(view, slot, state)
    if fresh := [record for record in subjects if (record.path, record.digest) not in known]:
        by_path = defaultdict(list)
        for finding in _inspect(
            view, fresh, staged or trees.of_work_tree(location, changed), head, base
        ):
            by_path[finding.path].append(finding)
        found = {(record.path, record.digest): by_path[record.path] for record in fresh}
        stale.keep(view, slot, state, started, found)
        known |= found
    return [finding for record in subjects for finding in known[record.path, record.digest]]


def _inspect(
    view: View, subjects: list[Record], tree: Tree, head: str | None, base: str | None
) -> list[Finding]:
    from repomem.lint.claims import checks, inspection

    return list(checks.findings(inspection.Inspection(view, subjects, tree, head, base)))


def _signature(location: Location, staged: Tree | None, changed: list[tuple[str, str]]) -> int:
    """Tells the tree from others with this HEAD. Editing an entry leaves it the same."""
    is_entry = location.in_memory
    if staged:
        parts = [p if is_entry(p) else p + v for p, v in staged.versions.items()]
    else:
        paths = [p for state, p in changed if not is_entry(p) or state.strip(" M")]
        stamps = trees.stamps(location.repo, paths)
        parts = [f"{p} {p in stamps if is_entry(p) else stamps.get(p)}" for p in paths]
    return zlib.crc32(os.fsencode("\0".join([str(bool(staged)), *parts]))) if parts else 0
