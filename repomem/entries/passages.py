"""Prepare a body for hooks and briefings, split at the places where it may be cut short."""

from collections.abc import Iterator

from repomem.base.text import printable, without_comments
from repomem.entries import parser

MAX_CHARACTERS = 8000
"""No push has room for more."""

_BLOCKS = ("Paragraph", "Item", "CodeBlock", "TableRow", "Table", "HtmlBlock")


def of(body: str) -> tuple[str, ...]:
    """Joined, they are the body without its comments, and with no heading above level four."""
    source, passed, room = body.encode(), 0, MAX_CHARACTERS
    passages, passage = [], ""
    for start, end, replacement in _changes(body, source):
        if start < passed:
            continue
        passage += source[passed:start].decode() + (replacement or "")
        passed = end
        if replacement is None and passage.strip():
            passages.append(printable(passage[:MAX_CHARACTERS]))
            if (room := room - len(passage)) < 0:
                break
            passage = ""
    return tuple(passages)


def _changes(body: str, source: bytes) -> Iterator[tuple[int, int, str | None]]:
    """Byte ranges with the text to put in their place. None marks the end of a passage."""
    for event, span in parser.events(body):
        start, end = span["start"], span["end"]
        if "Text" in event:  # Most events, and cheaper to tell this way.
            continue
        match event:
            case {"End": block} if block in _BLOCKS:
                yield end, end, None
            case {"Start": "HtmlBlock"} | {"InlineHtml": _}:
                yield start, end, without_comments(source[start:end].decode())
            case {"Start": {"Heading": {"level": "H1" | "H2" | "H3"}}}:
                lines = without_comments(source[start:end].decode()).splitlines()
                yield start, end, f"#### {' '.join(lines[:-1]) or lines[0].lstrip('# ')}\n"
    yield len(source), len(source), None
