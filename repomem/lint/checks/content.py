"""Where one file's content breaks a `forbid` or a `require`, and where that is waived."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, islice
from typing import NamedTuple

from repomem.base import secrets
from repomem.base.text import decode, one_line
from repomem.findings import Span
from repomem.lint.checks.demand import Demand
from repomem.store.view import View

MAX_BYTES = 2 << 20
KINDS = ("forbid", "require")

_WAIVER = re.compile(r"repomem-ignore:[ \t]*`?([^\s`,]+?)`?[,:]?(?![^ \t\n])(.*)")
_COMMENT_MARK = re.compile(r"#|//|/\*|<!--|--|;|^\s*\*")
_COMMENT_END = re.compile(r'\s*(?:\*/|-->|#\}|%>|""").*')


class Breach(NamedTuple):
    at: Span
    offset: int
    reason: str = ""
    """Why it is waived, if it is."""


def is_checked(view: View, path: str) -> bool:
    """Memory quotes what it forbids. Git holds a symlink as the name of its target."""
    prefixes = (library.prefix for library in view.libraries.present if not library.is_documents)
    is_memory = "/.repomem/" in f"/{path}" or path.startswith(tuple(filter(None, prefixes)))
    return not is_memory and not (view.location.repo / path).is_symlink()


def text_of(data: bytes) -> str | None:
    """None for a binary file or an export. Our block in `AGENTS.md` is blanked out."""
    if "\0" in (text := decode(data, "replace"))[:8000]:
        return None
    if "repomem export" not in text:
        return text
    from repomem.formats import generated

    if generated.is_generated(text):
        return None
    return generated.BLOCK.sub(lambda block: "\n" * block[0].count("\n"), text)


class Content:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n"))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def span(self, start: int, end: int) -> Span:
        end = max(end, start + 1)
        first, last = self.line_of(start), self.line_of(end - 1)
        starts = self._line_starts
        return Span(first, start - starts[first - 1] + 1, last, end - starts[last - 1] + 1)

    def breaches(self, demand: Demand) -> list[Breach]:
        """Raises `PatternError` for a pattern that stalls."""
        from repomem.base import patterns  # The guard needs `regex` only for a file with checks.

        spans = patterns.spans(demand.check.pattern, self.text, self.path)
        if demand.check.kind == "require":
            if list(islice(spans, 1)):
                return []
            return [Breach(Span(), 0, next(iter(self._waivers(demand).values()), ""))]
        # A match that opens with blanks, like one of `^\s*print`, starts where its text does.
        matches = {start + _blanks(self.text[start:end]): end for start, end in spans}
        if matches and not demand.check.fields.get("comments"):
            matches = {
                start: matches[start]
                for start in matches.keys() - (self._comments(list(matches)) or ())
            }
        waivers = self._waivers(demand) if matches else {}
        lines = set(map(self.line_of, matches))
        # A waiver beside one breach is not also for a breach on the next line.
        above = {line + 1: reason for line, reason in waivers.items() if line not in lines}
        found = (Breach(self.span(start, matches[start]), start) for start in sorted(matches))
        return [
            b._replace(reason=waivers.get(b.at.line) or above.get(b.at.line, "")) for b in found
        ]

    def _comments(self, offsets: list[int]) -> set[int] | None:
        from repomem.base import comments

        return comments.among(self.path, self.text, offsets)

    def _waivers(self, demand: Demand) -> dict[int, str]:
        """By line, the reason of each comment that waives the entry's checks and gives one."""
        if "repomem-ignore:" not in self.text:
            return {}
        given = dict(self._reasons(demand.id))
        inside = self._comments(list(given)) if given else None
        return {
            self.line_of(at): why
            for at, why in given.items()
            if at in (inside or ()) or self._is_marked(at, inside)
        }

    def _is_marked(self, offset: int, lexed: set[int] | None) -> bool:
        """In a language that Pygments does not know, any usual sign of a comment will do."""
        before = self.text[self._line_starts[self.line_of(offset) - 1] : offset]
        return lexed is None and bool(_COMMENT_MARK.search(before) or not before.strip())

    def _reasons(self, entry_id: str) -> Iterator[tuple[int, str]]:
        for waiver in _WAIVER.finditer(self.text):
            reason = _COMMENT_END.sub("", waiver[2]).strip(" \t-:—")
            if (
                waiver[1].casefold() == entry_id.casefold()
                and re.search(r"\w", reason)
                and reason != "REASON"
            ):
                yield waiver.start(), one_line(secrets.mask(reason))


def _blanks(text: str) -> int:
    return len(text) - len(text.lstrip()) if text.strip() else 0
