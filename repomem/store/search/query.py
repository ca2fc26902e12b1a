"""Read a query as plain text. Nothing in it is syntax, except a pair of double quotes."""

import re
from typing import NamedTuple

from repomem.store.search import words

MAX_CHARACTERS = 2000
MAX_TERMS = 48
CUT = f"Only the first {MAX_TERMS} words of the query, in {MAX_CHARACTERS:,} characters, were used."

_STOP_WORDS = frozenset(
    """
    a about after all also am an and any are as at be because been before being but by can could
    d did do does for from had has have he her here him his how i if in into is it its ll m me my
    of on or our re s shall she should so some such t than that the their them then there these
    they this those to us ve was we were what when where which while who why will with would you
    your
    """.split()  # noqa: SIM905 (a list of 100 quoted words reads worse)
)


class Query(NamedTuple):
    words: list[str]
    """Any may match."""
    compounds: list[str]
    """Names like `ADR-016` and `maxPoolSize`, as phrases and as single words. Any may match."""
    phrases: list[str]
    """What stood in quotes. All must match."""
    is_cut: bool


def parse(text: str) -> Query:
    is_long = len(text.rstrip()) > MAX_CHARACTERS
    text = re.sub("[“”„]", '"', text[:MAX_CHARACTERS])
    quoted = (" ".join(words.split(phrase)) for phrase in re.findall(r'"([^"]*)"', text))
    phrases = [phrase for phrase in quoted if phrase]
    loose = re.sub(r'"[^"]*"', " ", text)
    every = words.split(loose)
    meaningful = [word for word in every if word not in _STOP_WORDS]
    compounds = [
        spelling
        for name in loose.split()
        if name.isascii() and "'" not in name and len(parts := words.split(name)) > 1
        for spelling in (" ".join(parts), "".join(parts))
    ]
    chosen = meaningful if meaningful or phrases else every
    is_cut = is_long or max(len(set(chosen)), len(set(phrases))) > MAX_TERMS
    return Query(
        _first_distinct(chosen), _first_distinct(compounds), _first_distinct(phrases), is_cut
    )


def meaningful(text: str) -> list[str]:
    """The words of a text of any length, without the commonest."""
    return [word for word in words.split(text) if word not in _STOP_WORDS]


def _first_distinct(terms: list[str]) -> list[str]:
    return list(dict.fromkeys(terms))[:MAX_TERMS]
