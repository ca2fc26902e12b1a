"""The Markdown that entries are written in."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import pyromark

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_MATH
)
PARSER = pyromark.Markdown(options=OPTIONS)


@lru_cache(maxsize=2)  # Reading an entry goes over its events several times.
def events(markdown: str) -> Sequence[tuple[Any, Any]]:
    """Each of the parser's events, with the `start` and `end` of its bytes."""
    return tuple(PARSER.events_with_range(markdown, merge_text=True))


def replace_spans(body: str, changes: Iterable[tuple[tuple[int, int], str | None]]) -> str:
    """Put text in the place of byte ranges, given in order. None, or an overlap, is skipped."""
    source, parts, passed = body.encode(), [], 0
    for (start, end), text in changes:
        if text is not None and start >= passed:
            parts += [source[passed:start], text.encode()]
            passed = end
    return b"".join([*parts, source[passed:]]).decode()
