"""Imported entries whose part of their `source` has changed or gone since.

Comparing takes every format's reader, so it is loaded only once an entry or its source has changed.
"""

from collections.abc import Iterator

from repomem.findings import Finding
from repomem.lint.claims.inspection import Claim, Inspection
from repomem.store import memos


def failing(inspection: Inspection) -> Iterator[Claim]:
    """A copy that differs from its original may have been edited itself. Only history can tell."""
    claims, versions = (
        inspection.claims("source") if inspection.head else [],
        inspection.tree.versions,
    )
    keys = {f"{c.record.path} {c.record.digest} {versions.get(c.mention.text)}": c for c in claims}
    with memos.opened(inspection.view, "exact copies") as memo:
        memo.used = {key: memo.known[key] for key in keys if key in memo.known}
        if unknown := {key: claim for key, claim in keys.items() if key not in memo.used}:
            from repomem.lint.claims import source_changes

            exact = source_changes.exact_copies(inspection, list(unknown.values()))
            memo.used |= {key: claim.record.path in exact for key, claim in unknown.items()}
    yield from (claim for key, claim in keys.items() if not memo.used[key])


def explain(inspection: Inspection, claims: list[Claim]) -> Iterator[Finding]:
    if claims:
        from repomem.lint.claims import source_changes

        yield from source_changes.explain(inspection, claims)
