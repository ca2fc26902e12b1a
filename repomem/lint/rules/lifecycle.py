"""Rules about drafts on their way through review."""

from collections.abc import Iterator

from repomem.errors import RefusedError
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


@rule("unfolded-amendment", "error", "memory", Example(field="amends: other", other="Keep it big."))
def unfolded_amendment(corpus: Corpus) -> Iterator[Finding]:
    """An amendment is marked as accepted, but is not folded into its original.

    Agents still get the original as it was, and never the amendment beside it. `--fix` folds it in,
    as `repomem accept` does.
    """
    view = corpus.view
    for record in (r for r in corpus.subjects if r.amends and r.status == "accepted"):
        from repomem.lint import amendments  # It loads the parsers, which a warm run does without.

        hint, is_foldable = f"run `repomem accept {record.id}`", False
        try:
            for on_disk in (r for r in view.at([record.path]) if r.digest == record.digest):
                amendments.folded(view, amendments.original_of(view, on_disk), [on_disk])
                is_foldable = True
        except RefusedError as refusal:
            hint = str(refusal)
        message = f"this amendment is marked as accepted, but is not folded into `{record.amends}`"
        yield record.finding("status", message, hint, is_foldable=is_foldable)
