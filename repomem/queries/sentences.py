"""Find the sentences of two texts that say the same but for a value or a negation.

This goes by words alone. An embedding would score "always" and "never" as near twins.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from repomem.base.text import one_line
from repomem.entries import parser
from repomem.store.search import query, words

_MOST_CLAUSES = 1000
_SENTENCE_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+|(?<=[。！？])")
_CLAUSE_END = re.compile(r";|\s(?:--?|–)\s|—|\b(?:because|since|so|but|otherwise)\b")
_NEGATES_WHAT_FOLLOWS = re.compile(
    r"(?i)\b(?:not|never|no|nor|cannot|avoid|instead of|rather than|\w+n['’]t"
    r"|nicht|nie|niemals|kein\w*|jamais|pas|nunca|não|не|никогда)\b"
)
_NEGATES_IT_ALL = re.compile(r"\b(?:is|are) (?:forbidden|banned|prohibited|disallowed)\b")
_NUMBER = re.compile(r"(?<![\w#./-])v?(\d+(?:[.,]\d+)*)(?![\d/-])")
# Records cite other pages, tickets and days without disagreeing.
_REFERENCE = re.compile(
    r"(?i)\bhttps?://\S+|\S{0,80}#\d+|\b(?:adr|rfc)[ -]?\d+|\b\d{1,4}([-/.])\d\d?\1\d{4}\b"
    r"|\b\d{4}[-/.]\d\d?[-/.]\d\d?\b"
)
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_EMPHASIS = frozenset(
    """
    always must may need needs use uses used using prefer allowed permitted ever every each longer
    please immer toujours ne siempre sempre всегда
    """.split()  # noqa: SIM905
)
_LIMITS = frozenset(("without", "unless", "except", "until", "only", "outside"))
"""Words that can make a "never" agree with an "always"."""


class _Clause(NamedTuple):
    sentence: str
    stems: tuple[str, ...]
    """What it speaks of, in order."""
    negated: frozenset[str]
    numbers: frozenset[str]
    limits: frozenset[str]


def differences(one: str, other: str) -> Iterator[tuple[str, str]]:
    """Pairs of a sentence from each Markdown text. What both texts say is no difference."""
    own, others = _clauses(one), _clauses(other)
    common = {clause[1:] for clause in own} & {clause[1:] for clause in others}
    by_stem = defaultdict(list)
    for clause in (clause for clause in others if clause[1:] not in common):
        for stem in set(clause.stems):
            by_stem[stem].append(clause)
    for clause in (clause for clause in own if clause[1:] not in common):
        near = Counter(c for stem in dict.fromkeys(clause.stems) for c in by_stem[stem])
        if rival := next((c for c, _ in near.most_common(10) if _differ(clause, c)), None):
            yield clause.sentence, rival.sentence


def _differ(one: _Clause, other: _Clause) -> bool:
    shared = set(one.stems) & set(other.stems)
    fewer, more = sorted(len(set(clause.stems)) for clause in (one, other))
    is_same_topic = len(shared) >= 0.75 * fewer and len(shared) >= 0.5 * more
    if one.limits != other.limits or len(shared) < min(2, more):
        return False
    if (one.negated or other.negated) and not one.negated & other.negated:
        negations = [clause.negated for clause in (one, other) if clause.negated]
        return is_same_topic and all(2 * len(n & shared) >= len(n) for n in negations)
    if one.numbers - other.numbers and other.numbers - one.numbers:
        return is_same_topic
    return not one.negated and _swaps_one_word(one.stems, other.stems)


def _swaps_one_word(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    if len(one) != len(other) or len(one) < 3:
        return False
    return sum(a != b for a, b in zip(one, other, strict=True)) == 1


@lru_cache(maxsize=256)
def _clauses(markdown: str) -> tuple[_Clause, ...]:
    found = (
        _clause(sentence, text)
        for block in _blocks(markdown)
        for sentence in _SENTENCE_END.split(block)
        if not sentence.endswith(("?", ":"))
        for text in _CLAUSE_END.split(sentence)
    )
    return tuple(clause for clause in found if clause.stems)[:_MOST_CLAUSES]


def _blocks(markdown: str) -> Iterator[str]:
    """The text of each paragraph, list item and table row. Headings and code state nothing."""
    text = ""
    for event, _ in parser.events(markdown):
        match event:
            case {"Text": str(part)}:
                text += part
            case {"Code": str(part)}:
                text += f"`{part}`"
            case "SoftBreak" | "HardBreak" | {"End": "TableCell"}:
                text += " "
            case {"End": "CodeBlock" | "TableHead" | {"Heading": _}}:
                text = ""
            case {"End": "Paragraph" | "Item" | "TableRow"} | {
                "Start": {"List": _} | {"CodeBlock": _}
            }:
                yield " ".join(text.split())
                text = ""


def _clause(sentence: str, text: str) -> _Clause:
    text = _REFERENCE.sub(" ", text)
    numbers = {number.replace(",", "") for number in _NUMBER.findall(text)}
    text, is_banned = _NEGATES_IT_ALL.subn("", _NUMBER.sub(" ", text))
    every = words.split(text)
    numbers |= {str(n) for n, word in enumerate(_NUMBER_WORDS) if word in every}
    stems, negated = [], set()
    # A negation reaches to the next comma: "never in tests, use a fake".
    for phrase in re.split(r"[,:()]", text):
        before, *after = _NEGATES_WHAT_FOLLOWS.split(phrase)
        said, denied = _stems(before), _stems(" ".join(after))
        stems += said + denied
        if is_banned or after:
            negated.update(denied or said)
    limits = _LIMITS.intersection(every)
    return _Clause(
        one_line(sentence, 300), tuple(stems), frozenset(negated), frozenset(numbers), limits
    )


def _stems(text: str) -> list[str]:
    meaningful = (
        w for w in query.meaningful(text) if w not in _EMPHASIS and w not in _NUMBER_WORDS
    )
    # Enough to make one of "retry", "retries" and "retried", and of "log" and "logging".
    bare = (re.sub(r"(?<=\w\w\w)(?:ie[sd]|ing|e[sd]|s|y|e)$", "", word) for word in meaningful)
    return [re.sub(r"(\D)\1$", r"\1", word)[:6] for word in bare]
