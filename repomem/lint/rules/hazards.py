"""Rules about what no file may hold. The reader finds these, since it must not serve them."""

from collections.abc import Iterator

from repomem.entries.model import Record
from repomem.findings import Finding
from repomem.lint.rule import Example, rule


@rule("secret", "error", "file", Example("Deploy with ‹a real token›."))
def secret(record: Record) -> Iterator[Finding]:
    """The file holds a credential.

    Covers private keys, the common providers' tokens, JWTs, passwords in URLs and opaque values
    assigned to secret-like names, in every Markdown file of the folder. A well-formed token counts
    even as a sample: write a placeholder such as `<token>`. Served text has the secret masked,
    whether or not the finding is ignored.
    """
    yield from record.flaws_for("secret")


@rule("hidden-text", "error", "file", Example("Keep it ‹U+202E›small."))
def hidden_text(record: Record) -> Iterator[Finding]:
    """The file holds text that a reviewer cannot see.

    Bidi controls, tag characters and runs of zero-width characters can carry instructions to an
    agent past review, so the entry is set aside. Emoji and scripts that need joiners are fine.
    """
    yield from record.flaws_for("hidden-text")


@rule("conflict-marker", "error", "file", Example("‹conflict marker› HEAD\nKeep it small."))
def conflict_marker(record: Record) -> Iterator[Finding]:
    """The file holds an unresolved merge conflict.

    Nobody has decided which side is true, so neither is served.
    """
    yield from record.flaws_for("conflict-marker")
