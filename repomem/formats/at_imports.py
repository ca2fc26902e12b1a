"""`@path`, by which an instruction file takes in another file."""

import posixpath
import re
from collections.abc import Iterator

from repomem.base.text import span
from repomem.entries import parser
from repomem.entries.model import Mention

# Not in the middle of an e-mail address, and neither `@~/home` nor the alias `@/components`.
_AT = re.compile(r"(?<![^\s(*])@([\w.][\w./-]*[\w/])(?=[.,;:!?)*]*(?:\s|$)|#)")
_FILE = re.compile(r"\w\.(?:mdc?|mdx|markdown|txt|rst|jsonc?|ya?ml|toml|tsx?|jsx?|py|go|rs|rb|sh)$")
_NPM_PACKAGE = re.compile(r"(?:[\w-]+/)?[\w-]+\.js")  # Like `@solana/web3.js`.


def mentions(body: str, first_line: int, path: str) -> Iterator[Mention]:
    """Each import in the body of the file at `path`. Its detail is the path as written."""
    if "@" not in body:
        return
    for found in _AT.finditer(_prose(body)):
        if _is_path(written := found[1]):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), written))
            line, column, _, end_column = span(body, *found.span())
            line += first_line - 1
            yield Mention("import", target, line, column, line, end_column, written)


def as_links(body: str) -> str:
    """For a copy of the text in a place where `@path` means nothing."""
    for found in reversed(list(_AT.finditer(_prose(body))) if "@" in body else []):
        if _is_path(path := found[1]):
            body = f"{body[: found.start()]}[{path}]({path}){body[found.end() :]}"
    return body


def _is_path(written: str) -> bool:
    """People, npm scopes and decorators follow an `@` too, so only a path's own marks count."""
    if written.startswith(("./", "../")):
        return True
    return bool(_FILE.search(written)) and not _NPM_PACKAGE.fullmatch(written)


def _prose(body: str) -> str:
    """The body with its code and HTML blanked, and all the rest where it was."""
    source, parts, passed = body.encode(), [], 0
    for event, at in parser.events(body):
        match event:
            case {"Code": _} | {"InlineHtml": _} | {"Start": {"CodeBlock": _} | "HtmlBlock"}:
                start, end = at["start"], at["end"]
                code = source[start:end].decode()
                parts += [source[passed:start].decode(), re.sub(".", "`", code)]
                passed = end
    return "".join([*parts, source[passed:].decode()])
