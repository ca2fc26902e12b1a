"""Near-copies, found without comparing every pair."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from repomem.entries import likeness
from repomem.entries.model import Record
from repomem.findings import Finding
from repomem.lint.corpus import Corpus
from repomem.lint.rule import Example, rule
from repomem.store import memos

ALIKE = 0.7

_BUCKETS = 4
# A phrase from a template can put every entry in one bucket, where copies still sort together.
_NEIGHBOURS = 8
_SAMPLE = (
    "Retry a failed request three times, wait twice as long each time, and never retry a payment."
)


@rule("duplicate-content", "warning", "memory", Example(_SAMPLE, other=_SAMPLE))
def duplicate_content(corpus: Corpus) -> Iterator[Finding]:
    """An entry is nearly a copy of another.

    Copies drift apart. Reported when two live entries share 70% of their three-word runs, unless
    one supersedes the other. An entry of 4 to 14 words is a copy only if it has the same words,
    apart from letter case, punctuation and articles.
    """
    reported, compared = set(), set()
    with memos.opened(corpus.view, "likeness") as memo:
        for pair in _likely_pairs(corpus):
            first, copy = sorted(pair, key=_age)
            if copy.path in reported or (first.path, copy.path) in compared:
                continue
            compared.add((first.path, copy.path))
            share = memo.get(first.digest + copy.digest, partial(_share, corpus, first, copy))
            if share >= ALIKE and not _replaces(first, copy):
                reported.add(copy.path)
                message = f"the text is {share:.0%} the same as `{first.id}`"
                hint = f"state it once, and embed it here with `![[{first.id}]]`"
                original = (first.place("title", "the older entry"),)
                yield copy.finding("title", message, hint, token=first.id or "", related=original)


def _share(corpus: Corpus, one: Record, other: Record) -> float:
    return likeness.similarity(corpus.body(one), corpus.body(other))


def _likely_pairs(corpus: Corpus) -> Iterator[tuple[Record, Record]]:
    """Live entries that share at least half of their sketches."""
    buckets: dict[int, list[Record]] = defaultdict(list)
    for record in (r for r in corpus.records if corpus.is_live(r) and not r.amends):
        for shingle in record.sketch[:_BUCKETS]:
            buckets[shingle].append(record)
    for bucket in (bucket for bucket in buckets.values() if len(bucket) > 1):
        bucket.sort(key=lambda record: record.sketch)
        for index, record in enumerate(bucket):
            sketch = set(record.sketch)
            for other in bucket[max(0, index - _NEIGHBOURS) : index]:
                if len(sketch.intersection(other.sketch)) * 2 >= len(sketch):
                    yield record, other


def _age(record: Record) -> tuple[bool, str, str]:
    assert record.entry
    return record.entry.status == "draft", record.entry.date, record.path


def _replaces(one: Record, other: Record) -> bool:
    pairs = (one, other), (other, one)
    return any(a.entry and b.id in (a.entry.supersedes, a.entry.superseded_by) for a, b in pairs)
