"""Rules about entries that the code has left behind."""

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING

from repomem.entries.model import Record
from repomem.findings import Finding
from repomem.lint.rule import Example, rule

if TYPE_CHECKING:  # Look-ups need these rules, and not the engine.
    from repomem.lint.corpus import Corpus


@rule(
    "dead-glob",
    "error-if-new",
    "repository",
    Example(field="related_paths: [src/**]", then="git mv src lib"),
)
def dead_glob(corpus: "Corpus") -> Iterator[Finding]:
    """A `related_paths` pattern matches no file.

    Agents never get the entry by path. It is an error when the pattern matched at `--base` (or at
    HEAD, with `--staged`), because then this change broke it. `--fix` follows exact renames.
    """
    yield from (finding for finding in corpus.stale if finding.rule == "dead-glob")


@rule(
    "missing-path",
    "error-if-new",
    "repository",
    Example("See `src/pool.py`.", then="git rm -q src/pool.py"),
)
def missing_path(corpus: "Corpus") -> Iterator[Finding]:
    """A backticked path has gone since the entry first named it.

    A path that never existed is not reported. It is an error when this change removed it. `--fix`
    follows exact renames; `repomem verify` does not clear it.
    """
    yield from (finding for finding in corpus.stale if finding.rule == "missing-path")


@rule(
    "vanished-symbol",
    "warning",
    "repository",
    Example("Raise `MAX_POOL` with care.", then="echo 'POOL_SIZE = 10' > src/pool.py"),
)
def vanished_symbol(corpus: "Corpus") -> Iterator[Finding]:
    """A backticked name has left the code since the entry first named it.

    Names are `snake_case`, `camelCase`, hyphenated or a `--flag`; of `a.b_c`, the last part. Docs
    do not count as code, and neither does lingering in a comment or a test. A name that never
    existed is not reported. If the entry still holds, `repomem verify` clears it.
    """
    yield from (finding for finding in corpus.stale if finding.rule == "vanished-symbol")


@rule(
    "stale-quote",
    "error-if-new",
    "repository",
    Example(
        "```python source=src/pool.py\nMAX_POOL = 10\n```",
        then="echo 'MAX_POOL = 50' > src/pool.py",
    ),
)
def stale_quote(corpus: "Corpus") -> Iterator[Finding]:
    """A file no longer holds the lines that an entry quotes.

    A fenced block with `source=path` in its info string claims that the file holds those lines.
    They may move, or be indented as a whole. It is an error if this change broke it.
    """
    yield from (finding for finding in corpus.stale if finding.rule == "stale-quote")


@rule("review-due", "off", "memory", Example(config="review_interval_days = 180"))
def review_due(corpus: "Corpus") -> Iterator[Finding]:
    """An accepted entry has not been verified within the review interval.

    A warning once the config sets `review_interval_days`. Age counts from `last_verified`, else
    from `date`.
    """
    for record in corpus.live:
        yield from overdue(record, corpus.config.review_interval_days)


def overdue(record: Record, interval_days: int | None) -> Iterator[Finding]:
    entry = record.entry
    if not interval_days or not entry or entry.status != "accepted":
        return
    age = (date.today() - date.fromisoformat(entry.last_verified or entry.date)).days
    if age > interval_days:
        field, verb = (
            ("last_verified", "last verified") if entry.last_verified else ("date", "written")
        )
        message = f"{verb} {age:,} days ago, and the review interval is {interval_days:,}"
        hint = f"check it against the code, then run `repomem verify {entry.id}`"
        yield record.finding(field, message, hint, rule="review-due")


RULES = {r.id: r for r in (dead_glob, missing_path, vanished_symbol, stale_quote, review_due)}
