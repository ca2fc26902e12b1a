"""Add to a finding the commit behind it, where the thing went, and the fix if that is certain."""

import re
from dataclasses import replace

from repomem.base.text import decode
from repomem.entries.model import MAX_ENTRY_BYTES, Mention
from repomem.findings import UNCOMMITTED, Edit, Finding
from repomem.lint.claims import quotes
from repomem.lint.claims.inspection import Inspection
from repomem.lint.claims.moves import Move
from repomem.repo.history import Commit


def of_deletion(
    inspection: Inspection, finding: Finding, deleted: list[str], moved: str
) -> Finding:
    """Name the commit that deleted the last of the files, and follow the path `moved`."""
    if not deleted or (index := inspection.timeline.last_deletion(deleted)) is None:
        return finding
    commit = inspection.timeline.commits[index]
    if not moved or not (move := inspection.timeline.whereabouts(moved, inspection.now.has)):
        return _blame(finding, "removed", commit)
    hint = f"`{moved}` {'is' if move.is_exact else 'seems to be'} now `{move.to}`"
    fix = _fix(inspection, finding, moved, move)
    return _blame(replace(finding, hint=hint, fix=fix), "moved", commit)


def _fix(inspection: Inspection, finding: Finding, old: str, move: Move) -> Edit | None:
    # A name that needs no quoting is safe in YAML, in a code span and in an info string.
    if not move.is_exact or not re.fullmatch(r"[\w-]*[./][\w./-]+", move.to):
        return None
    data = inspection.tree.content(finding.path, MAX_ENTRY_BYTES) or b""
    line = "".join(decode(data, "replace").split("\n")[finding.line - 1 : finding.line])
    new = move.to
    if old not in line and (short := inspection.as_written(old)) != old and short in line:
        if (new := inspection.as_written(new)) == move.to:  # It has left the package.
            return None
        old = short
    old = old if old in finding.token else finding.token
    start = line.find(old, finding.column - 1)
    if start < 0:
        return None
    return Edit(finding.line, 1, (line[:start] + new + line[start + len(old) :],))


def of_new_home(
    inspection: Inspection, finding: Finding, quote: Mention, commit: Commit
) -> Finding:
    touched = [c.path for c in commit.changes[:200] if not inspection.location.in_memory(c.path)]
    for path, data in inspection.tree.read(touched, quotes.MAX_SOURCE_BYTES):
        if quotes.holds(data, quote.detail):
            return _blame(replace(finding, hint=f"the lines are now in `{path}`"), "moved", commit)
    return _blame(finding, "changed", commit)


def _blame(finding: Finding, verb: str, commit: Commit) -> Finding:
    message = f"{finding.message}: {verb} in {commit.label}"
    return replace(finding, message=message, commit=commit.id or UNCOMMITTED)
