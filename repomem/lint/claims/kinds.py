"""Every kind of claim. Each module says which claims fail today, and then explains them."""

from collections.abc import Iterator
from typing import Protocol

from repomem.findings import Finding
from repomem.lint.claims import (
    dead_globs,
    names,
    originals,
    paths,
    stale_quotes,
    subcommands,
    tasks,
    values,
    versions,
)
from repomem.lint.claims.inspection import Claim, Inspection


class Kind(Protocol):
    def failing(self, inspection: Inspection) -> Iterator[Claim]: ...
    def explain(self, inspection: Inspection, claims: list[Claim]) -> Iterator[Finding]: ...


# Of two findings that start at one place, the one from the earlier kind is kept.
KINDS: tuple[Kind, ...] = (
    dead_globs,
    stale_quotes,
    paths,
    tasks,
    subcommands,
    versions,
    values,
    names,
    originals,
)


def findings(inspection: Inspection) -> list[Finding]:
    failing = [list(kind.failing(inspection)) for kind in KINDS]
    inspection.date([claim for claims in failing for claim in claims])
    found: dict[object, Finding] = {}
    for kind, claims in zip(KINDS, failing, strict=True):
        for finding in kind.explain(inspection, claims):
            found.setdefault(
                (
                    finding.path,
                    finding.line,
                    finding.column,
                    finding.rule == "dead-glob" and finding.token,
                ),
                finding,
            )
    return list(found.values())
