"""Rules about where an entry stands in review."""

from collections.abc import Iterator

from repomem.entries import ids
from repomem.findings import Finding
from repomem.lint.corpus import Corpus
from repomem.repo import trees


def draft(corpus: Corpus) -> Iterator[Finding]:
    if "draft" in corpus.config.severities:
        excused: set[str | None] = set()
    elif corpus.base:
        location = corpus.view.location
        at_base = trees.of_commit(location.repo, corpus.base).versions
        excused = {ids.id_of(path) for path in at_base if location.in_memory(path)}
    else:
        return
    for record, entry in corpus.entries:
        if entry.status == "draft" and entry.id not in excused:
            hint = f"run `repomem accept {entry.id}` or `repomem discard {entry.id}`"
            yield record.finding("draft", "status", "this draft is waiting for review", hint)
