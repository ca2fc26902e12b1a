"""What an entry's body mentions. Nothing inside code is markup."""

import posixpath
import re
from collections.abc import Iterator

from repomem.entries import links, parser, tokens
from repomem.entries.model import Mention
from repomem.findings import Span

# Neither the rule nor the token is read twice when a comment never closes.
_IGNORE = re.compile(
    rb"<!--\s*repomem-ignore:\s*(?>((?:(?!-->)[\w-])+))((?:(?!<!--)[\s\S]){0,1100}?)-->"
)


class _Cursor:
    """Turns the parser's byte offsets, given in rising order, into lines and columns."""

    def __init__(self, source: bytes, first_line: int) -> None:
        self.source, self.offset, self.line, self.column = source, 0, first_line, 1

    def span(self, start: int, end: int) -> Span:
        self.line, self.column = self._position(start)
        self.offset = start
        return Span(self.line, self.column, *self._position(end))

    def _position(self, offset: int) -> tuple[int, int]:
        text = self.source[self.offset : offset].decode()
        column = len(text) - text.rfind("\n") if "\n" in text else self.column + len(text)
        return self.line + text.count("\n"), column


def link_mentions(body: str, first_line: int, path: str, own_id: str) -> Iterator[Mention]:
    if not (found := links.find(body)):
        return
    at = _Cursor(body.encode(), first_line).span
    for link in sorted(found, key=lambda link: link.whole):
        is_file = link.kind == "file"
        name, heading = (
            links.resolve(link.target, path) if is_file else links.wiki_target(link, own_id)
        )
        yield Mention(link.kind, name, *at(*link.whole), heading)


def mentions(body: str, first_line: int = 1) -> Iterator[Mention]:
    source = body.encode()
    at = _Cursor(source, first_line).span
    events = iter(parser.events(body))
    for event, span in events:
        if "Text" in event or "End" in event:  # Most events, and cheaper to tell this way.
            continue
        match event:
            case {"Code": code}:
                for kind, token, package in tokens.claims(code):
                    yield Mention(kind, token, *at(span["start"], span["end"]), package)
            case {"Start": {"CodeBlock": {"Fenced": info}}} if source_path := _source(info):
                content = next(events)[0]
                yield Mention(
                    "quote", source_path, *at(span["start"], span["end"]), content.get("Text", "")
                )
            case {"Start": "HtmlBlock"} | {"InlineHtml": _}:
                for found in _IGNORE.finditer(source, span["start"], span["end"]):
                    rule, token = found[1].decode(), found[2].decode().strip().strip("`")
                    yield Mention("ignore", rule, *at(*found.span()), token)


def _source(info: str) -> str | None:
    found = re.search(r"""(?:^|[\s{,])source=(?:"([^"]+)"|'([^']+)'|([^\s}]+))""", info)
    if not found or "://" in found[0]:
        return None
    path = re.sub(r"(?::\d[\d-]*|#L\d[\dL-]*)$", "", found[found.lastindex or 0])
    return posixpath.normpath(path.replace("\\", "/")).lstrip("/")


def says_nothing(body: str) -> bool:
    """Whether there is only the scaffolding of a template: headings and comments."""
    scaffolding = r"(?>\s+|#{1,6}[ \t][^\n]*|<!--[\s\S]*?-->)*"
    return re.fullmatch(scaffolding, body) is not None
