"""Where a decision record states a fact about itself: a field, a section, a label or a table."""

import re
from collections.abc import Iterator

from repomem.base.text import without_comments
from repomem.entries import sections
from repomem.formats import adr_words
from repomem.formats.source import Source

_OPENING_LINES = 25
_LABEL = re.compile(r"[\W_]*?([^\W\d_][\w /().-]{0,40}?)[*_ ]*[:：](?:[*_]+(?=\s|$)|\*\*)?(.*)")
_BETWEEN_LABELS = r" [|·•] +(?=[*_]{2}|\w+: )|<br ?/?>| (?=\*\*[\w ]+(?::\*\*|\*\*:))"
_MOST_SECTIONS = 100  # Of one name. Each is held against the whole outline.


class Labels:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._prose = without_comments(sections.without_code(source.body))
        self._outline = sections.outline(self._prose)
        self.preamble = self._prose.encode()[: self._first_section()].decode()
        """What stands above the first section."""
        self.opening = list(_pairs(self._opening_lines()))
        """Each label of the opening lines, with its value."""

    def get(self, names: str) -> str:
        return next(self.all(names), "")

    def all(self, names: str) -> Iterator[str]:
        """The values under any name that matches, the most deliberate statement first."""
        for key in self._source.fields:
            if is_named(key, names) and (texts := self._source.texts(key)):
                yield ", ".join(texts)
        labelled = [value for name, value in self.opening if is_named(name, names) and value]
        # Further down, a "Status" may be that of one option, or of the work.
        yield from (value for value in labelled if value.partition("\n")[0] in self.preamble)
        named = [section for section in self._outline if is_named(section.heading, names)]
        for section in named[:_MOST_SECTIONS]:
            if self._is_top(section):
                text = section.text(self._prose).strip()
                yield re.sub(r"^#+ ", "", text).partition("\n#")[0]
        yield from labelled

    def _is_top(self, section: sections.Section) -> bool:
        around = (s for s in self._outline if s.start < section.start < s.end and s.level > 1)
        return all(is_named(s.heading, r"meta ?\w*|decision(?: outcome)?") for s in around)

    def _first_section(self) -> int | None:
        return self._outline[0].start if self._outline else None

    def _opening_lines(self) -> list[str]:
        """Up to where the record's argument begins, in which "Status:" may be anything's."""
        argument = r"(?:context|kontext|decision|options|alternatives|considered|consequences).*"
        starts = (
            section.start
            for section in self._outline
            if is_named(section.heading, argument) and not re.search("[:：]", section.heading)
        )
        text = self._prose.encode()[: next(starts, None)].decode()
        lines = [line[:1000] for line in text.split("\n")]
        filled = [number for number, line in enumerate(lines) if line.strip()]
        return lines[: filled[_OPENING_LINES]] if len(filled) > _OPENING_LINES else lines


def is_named(label: str, names: str) -> bool:
    """Whatever its number, emoji and emphasis, and in either language if it is given in two."""
    parts = (re.sub(r"[\W\d_]+", " ", part).strip() for part in re.split("[/(（]", label.lower()))
    return any(re.fullmatch(names, part) for part in parts)


def _pairs(lines: list[str]) -> Iterator[tuple[str, str]]:
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if line.lstrip().startswith("|"):
            continue
        for part in re.split(_BETWEEN_LABELS, line):
            if found := _LABEL.fullmatch(part):
                name, value = found[1], found[2].strip()
                is_wrapped = re.match(r"\s*(?:[\w\[(]|\*\*\w)", following) and not (
                    _LABEL.match(following.partition("](")[0]) or not line.endswith(part)
                )
                yield name, f"{value}\n{following.strip()}".strip() if is_wrapped else value
    yield from _table([line.strip() for line in lines if re.match(r"\s*\|.*\w", line)])


def _table(lines: list[str]) -> Iterator[tuple[str, str]]:
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    known = f"{adr_words.STATUS}|{adr_words.DATE}|authors?|deciders?"
    if len(rows) > 1 and any(is_named(cell, known) for cell in rows[0][1:]):
        # Several rows under such a head are a history, or are about other things.
        for name, *values in zip(*rows, strict=False):
            yield name, "\n\n".join(values)
    else:
        yield from ((row[0], row[1]) for row in rows if len(row) > 1)
