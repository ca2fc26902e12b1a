"""What a change is compared with, however it arrives: by `--base`, a commit, a merge or a range."""

import os
from collections.abc import Mapping
from typing import NamedTuple

from repomem.errors import UsageError
from repomem.repo import git
from repomem.repo.location import Location

SHALLOW = "this clone is shallow; check out with `fetch-depth: 0`, or run `git fetch --unshallow`"


class Target(NamedTuple):
    """The branch that a change goes into."""

    base: str | None = None
    """Its merge base with HEAD."""
    tip: str = ""
    skipped: Mapping[str, str] = {}
    """By option, why it could not be followed."""


def target(location: Location, ref: str | None, *, staged: bool) -> Target:
    """With `staged` and no `ref`, that of the range that pre-commit or prek was given, if any."""
    repo = location.repo
    if staged and ref is None and (ref := os.environ.get("PRE_COMMIT_FROM_REF") or None):
        end = os.environ.get("PRE_COMMIT_TO_REF") or "HEAD"
        commit = git.resolve(repo, end)
        if not commit or git.merge_base(repo, commit) != commit:
            return Target(skipped={"--to-ref": f"`{end}` is not checked out"})
    if ref is None:
        return Target()
    tip = git.resolve(repo, ref) or ""
    if base := tip and git.merge_base(repo, tip):
        return Target(base, tip)
    if location.is_shallow:
        return Target(None, tip, {"--base": SHALLOW})
    problem = "shares no history with HEAD" if tip else "is not a commit here; fetch it first"
    raise UsageError(f"the base `{ref}` {problem}")


def parents(location: Location) -> tuple[str, ...]:
    """Those that the next commit will have. Before the first commit, one that is empty."""
    assert location.git_dir
    file = location.git_dir / "MERGE_HEAD"
    # A merge without conflicts runs its hook before it writes that file, and sets these variables.
    merged = [name.removeprefix("GITHEAD_") for name in os.environ if name.startswith("GITHEAD_")]
    merged += file.read_text().split() if file.exists() else []
    commits = filter(None, (git.resolve(location.repo, name) for name in merged))
    return tuple(dict.fromkeys([git.resolve(location.repo, "HEAD") or "", *commits]))
