"""The rule about drafts that nobody has reviewed."""

from collections.abc import Iterator

from repomem.findings import Finding
from repomem.lint.corpus import Corpus
from repomem.lint.rule import Example, rule


@rule("draft", "off", "memory", Example(field="status: draft", config='rules.draft = "warning"'))
def draft(corpus: Corpus) -> Iterator[Finding]:
    """A draft has not been reviewed.

    Under `--base`, a draft that the change adds is a warning. With `--no-drafts`, every draft is an
    error.
    """
    for record in corpus.subjects:
        if record.status == "draft":
            hint = f"run `repomem accept {record.id}` or `repomem discard {record.id}`"
            yield record.finding("status", "this draft is waiting for review", hint)
