"""Tell a program's comments and docstrings from its code, with Pygments."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Any


def among(path: str, text: str, offsets: Iterable[int]) -> set[int] | None:
    """Those of the offsets that lie in a comment. None if the language has no known comments."""
    from pygments.token import Comment, String

    if not (lexer := _lexer(path.rpartition("/")[2])):
        return None
    waiting, found = sorted(set(offsets), reverse=True), set()
    end, previous = 0, ""
    for _, kind, value in lexer.get_tokens_unprocessed(text + "\n") if waiting else ():
        end += len(value)
        # Pygments also calls `#include` a comment, and any string that opens a line a docstring.
        is_directive = kind in (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang)
        is_docstring = kind in String.Doc and (
            value[:1] == "/" or previous not in tuple("(,=[+%\\")
        )
        is_comment = is_docstring or (kind in Comment and not is_directive)
        while waiting and waiting[-1] < end:
            offset = waiting.pop()
            if is_comment:
                found.add(offset)
        if not waiting:
            break
        if not is_comment and kind not in String.Affix:
            previous = value.strip()[-1:] or previous
    return found


@lru_cache(maxsize=256)
def _lexer(name: str) -> Any:
    from pygments.lexers import find_lexer_class_for_filename

    lexer = find_lexer_class_for_filename(re.sub(r"\.[cm]ts$", ".ts", name))
    return lexer() if lexer and lexer.name not in ("Text only", "Markdown") else None
