"""Staleness findings for a whole folder, worked out only for what has changed since last time."""

import json
import os
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from repomem.entries.model import Record
from repomem.findings import Finding
from repomem.repo import git, trees
from repomem.repo.location import DEFAULT_ROOT, Location, is_partial_clone
from repomem.repo.trees import Tree
from repomem.store import database, records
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
    view: View, every: Iterable[Record], staged: Tree | None = None, base: str | None = None
) -> Survey:
    location = view.location
    subjects = [
        record
        for record in every
        if record.status in ("draft", "accepted")
        and any(mention.kind in _CLAIMS for mention in record.mentions)
    ]
    if not subjects:
        return Survey([], {})
    reason = "there is no git history here"
    if location.git_dir:
        try:
            found = _with_git(view, subjects, staged, base)
            if staged and not base and (location.git_dir / "MERGE_HEAD").exists():
                return _less_merged_debt(view, subjects, staged, found)
            return found
        except git.GitError as error:
            if staged or base:  # A gate must not pass because it could not look.
                raise
            reason = str(error)
    if location.root != location.repo / DEFAULT_ROOT or location.is_sparse:
        return Survey([], dict.fromkeys(RULES, reason))
    tree = trees.of_work_tree(replace(location, git_dir=None), [])
    return Survey(_inspect(view, subjects, tree, None, None), dict.fromkeys(NEED_HISTORY, reason))


def _less_merged_debt(view: View, subjects: list[Record], staged: Tree, found: Survey) -> Survey:
    """A merge breaks only what held on both sides. The rest is debt that it brings along."""
    theirs = _with_git(view, subjects, staged, git.resolve(view.location.repo, "MERGE_HEAD"))
    on_both = set(theirs.findings)
    findings = [f if f in on_both else replace(f, severity="warning") for f in found.findings]
    return found._replace(findings=findings)


def _with_git(view: View, subjects: list[Record], staged: Tree | None, base: str | None) -> Survey:
    location = view.location
    head = git.resolve(location.repo, "HEAD")
    base = base or (head if staged else None)
    changed = [] if staged else trees.status(location.repo)
    # Look-ups show what was last found in the work tree, so a gate's view is kept apart.
    slot = "gate" if staged or base else "work"
    signature = _signature(location, staged, changed)
    state = [location.checkout, head, base, location.is_shallow, signature]
    known: dict[tuple[str, str], str] = {}
    if view.recall(f"stale {slot}") == state:
        rows = view.db.execute("SELECT path, digest, findings FROM stale WHERE slot = ?", (slot,))
        known = {(path, digest): findings for path, digest, findings in rows}

    if fresh := [record for record in subjects if (record.path, record.digest) not in known]:
        tree = staged or trees.of_work_tree(location, changed)
        by_path = defaultdict(list)
        for finding in _inspect(view, fresh, tree, head, base):
            by_path[finding.path].append(records.encode_finding(finding))
        found = {(r.path, r.digest): json.dumps(by_path[r.path]) for r in fresh}
        _remember(view, slot, state, found)
        known |= found
    findings = [
        records.decode_finding(fields)
        for record in subjects
        if (encoded := known[record.path, record.digest]) != "[]"
        for fields in json.loads(encoded)
    ]
    skipped = dict.fromkeys(NEED_HISTORY if location.is_shallow else (), SHALLOW)
    if is_partial_clone(location.repo):
        skipped["vanished-symbol"] = "this clone is partial; clone without `--filter`"
    return Survey(findings, skipped)


def _inspect(
    view: View, subjects: list[Record], tree: Tree, head: str | None, base: str | None
) -> list[Finding]:
    from repomem.lint.claims import (
        checks,
        inspection,  # Not needed while nothing changes.
    )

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


def _remember(view: View, slot: str, state: object, found: dict[tuple[str, str], str]) -> None:
    with database.transaction(view.db):
        if view.recall(f"stale {slot}") != state:
            view.db.execute("DELETE FROM stale WHERE slot = ?", (slot,))
            view.remember(f"stale {slot}", state)
        rows = [(slot, *key, findings) for key, findings in found.items()]
        view.db.executemany("REPLACE INTO stale VALUES (?, ?, ?, ?)", rows)
