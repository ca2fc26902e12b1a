"""Rules about entries that the code has left behind."""

from collections.abc import Callable, Iterator

from repomem.findings import Finding
from repomem.lint.claims import review_due as review_interval
from repomem.lint.corpus import Corpus


def surveyed(rule: str) -> Callable[[Corpus], Iterator[Finding]]:
    """Four rules share one survey, so that git is asked once."""
    return lambda corpus: (finding for finding in corpus.stale if finding.rule == rule)


def review_due(corpus: Corpus) -> Iterator[Finding]:
    for record in corpus.records:
        yield from review_interval.check(record, corpus.config.review_interval_days)
