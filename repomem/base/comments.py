"""Tell a program's comments and docstrings from its code, with Pygments."""

import re
import time
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

TIMEOUT_SECONDS = 10.0

# Names that Pygments does not know, or takes for a rarer language.
_LANGUAGES = {"cts": "ts", "mts": "ts", "jsonc": "json", "pl": "perl", "r": "r", "svelte": "html"}
_INTERPRETER = re.compile(r"#!\S*/(?:env +(?:-\S+ +)*)?([a-z]+)")
_COMMENT_LINE = r"(?m)^[ \t]*(?:#+ |//|/\*|\* |-- |<!--|\{#|<%#).*"
_WITHOUT_LEXER = {
    "Markdown": r"(?s)<!--.*?(?:-->|\Z)",
    "Text only": r"(?m)^# .*",  # As in `requirements.txt`.
}

_Piece = tuple[int, int, bool]
"""Where a piece of the text starts and ends, and whether it is a comment."""


class Comments:
    """Answers `offset in comments`. The text is read once, and only as far as is asked."""

    def __init__(self, path: str, text: str) -> None:
        self._pieces = _pieces(path.rpartition("/")[2], text)
        self._edges: list[int] = []
        self._read, self._seconds = 0, 0.0

    def __contains__(self, offset: int) -> bool:
        """Raises `TimeoutError`, as some lexers take quadratic time on some texts."""
        started = time.thread_time() - self._seconds
        while self._read <= offset:
            if self._seconds > TIMEOUT_SECONDS:
                raise TimeoutError(f"finding its comments takes over {TIMEOUT_SECONDS:g} seconds")
            if not (piece := next(self._pieces, None)):
                break
            start, self._read, is_comment = piece
            self._edges += (start, self._read) if is_comment else ()
            self._seconds = time.thread_time() - started
        return bisect_right(self._edges, offset) % 2 == 1


def _pieces(name: str, text: str) -> Iterator[_Piece]:
    """In a language that Pygments does not know, a comment has to open its line."""
    script = _INTERPRETER.match(text)
    lexer = _lexer(name, script[1] if script else "")
    if pattern := _WITHOUT_LEXER.get(lexer.name) if lexer else _COMMENT_LINE:
        yield from ((*found.span(), True) for found in re.finditer(pattern, text))
    else:
        yield from _lexed(lexer, text)


def _lexed(lexer: Any, text: str) -> Iterator[_Piece]:
    from pygments.token import Comment, Name, Punctuation, String

    end, previous, depth = 0, "", 0
    for _, kind, value in lexer.get_tokens_unprocessed(text + "\n"):
        if kind in String.Doc:  # Pygments calls any string that opens a line a docstring.
            is_comment = value[:1] == "/" or (depth <= 0 and previous not in ("=", "\\"))
        elif kind is Name.Constant and lexer.name == "YAML":  # A line of a script, under `run: |`.
            is_comment = value.lstrip().startswith("# ")
        else:  # And it calls `#include` a comment.
            is_directive = kind in (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang)
            is_comment = kind in Comment and not is_directive
        yield end, end + len(value), is_comment
        end += len(value)
        if kind is Punctuation:
            depth += sum(map(value.count, "([{")) - sum(map(value.count, ")]}"))
        if not is_comment and kind not in String.Affix:
            previous = value.strip()[-1:] or previous


@lru_cache(maxsize=256)
def _lexer(name: str, interpreter: str) -> Any:
    from pygments import lexers, util

    language = _LANGUAGES.get(name.rpartition(".")[2].lower(), "")
    by_name = (lexers.find_lexer_class_for_filename(one) for one in (name, name.lower()))
    if not language and (lexer := next(filter(None, by_name), None)):
        return lexer()
    try:
        return lexers.get_lexer_by_name(language or interpreter)
    except util.ClassNotFound:
        return None
