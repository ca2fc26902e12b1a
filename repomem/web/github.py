"""Respell Markdown so that our parser reads it as GitHub does, and drops none of its text."""

import re
from collections.abc import Iterator

from repomem.entries import parser, plain

_Change = tuple[tuple[int, int], str]
_URL = re.compile(
    r"(?<![^\s*_~(])(?:(?P<web>(?:https?://|www\.)[\w-][^\s<>]*)"
    r"|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)"
)
_MOST_ROUNDS = 20


def respelt(body: str) -> str:
    # A dollar sign or a tag that turns out to be text changes how what follows it is read.
    for _ in range(_MOST_ROUNDS):
        if not (changes := list(_mistaken_for_markup(body))):
            break
        body = parser.replace_spans(body, changes)
    return parser.replace_spans(body, _bare_urls(body))


def _mistaken_for_markup(body: str) -> Iterator[_Change]:
    source, closed = body.encode(), plain.closed_in(body)
    for event, span in parser.events(body):
        start, end = span["start"], span["end"]
        if "InlineMath" in event and not _is_maths(source, start, end):
            yield (start, start + 1), "&#36;"
        elif "InlineHtml" in event or event == {"Start": "HtmlBlock"}:
            html = source[start:end].decode()
            text = plain.TAG.sub(
                lambda tag: tag[0] if plain.is_markup(tag, closed) else f"&lt;{tag[0][1:]}", html
            )
            if text != html:
                yield (start, end), text


def _is_maths(source: bytes, start: int, end: int) -> bool:
    """Prices and shell variables, like `$5-$10` and `$HOME:$PATH`, touch the words around them."""
    is_quoted = source.startswith(b"$`", start) and source.endswith(b"`$", 0, end)
    stands_apart = source[max(start - 1, 0) : start] in b" \n\t(|*_>"
    return is_quoted or (stands_apart and not re.match(rb"[\w{(]", source[end : end + 1]))


def _bare_urls(body: str) -> Iterator[_Change]:
    source, depth = body.encode(), 0
    for event, span in parser.events(body):
        match event:
            case {"Start": {"Link": _} | {"Image": _} | {"CodeBlock": _}}:
                depth += 1
            case {"End": "Link" | "Image" | "CodeBlock"}:
                depth = max(depth - 1, 0)
            case {"InlineHtml": html} if re.match(r"(?i)</?(?:a|code)\b", html):
                depth = max(depth + (-1 if html[1] == "/" else 1), 0)
            case {"Text": _} if not depth:
                text = source[span["start"] : span["end"]].decode()
                yield (span["start"], span["end"]), _URL.sub(_linked, text)


def _linked(found: re.Match[str]) -> str:
    """Closing punctuation belongs to the sentence, as does a bracket that the URL did not open."""
    url = found[0].partition("&lt;")[0].rstrip("?!.,:;*_~'\"")
    for _ in range(url.count(")") - url.count("(")):
        url = url.removesuffix(")").rstrip("?!.,:;")
    link = f"[{url}](<http://{url}>)" if found["web"] and url.startswith("www.") else f"<{url}>"
    return link + found[0].removeprefix(url)
