"""A body's headings, and the text under each."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from repomem.entries import parser


class Section(NamedTuple):
    heading: str
    level: int
    start: int
    """Offsets count bytes, as the parser does."""
    text_start: int
    end: int
    """Where the next heading of the same or a higher level starts."""

    def whole(self, body: str) -> str:
        return body.encode()[self.start : self.end].decode().strip("\n")

    def text(self, body: str) -> str:
        return body.encode()[self.text_start : self.end].decode().strip("\n")


def outline(body: str) -> list[Section]:
    sections: list[Section] = []
    unclosed: list[int] = []
    words: list[str] = []
    size = len(body.encode())
    for event, span in parser.events(body):
        match event:
            case {"Start": {"Heading": _}}:
                words = []
            case {"Text": text} | {"Code": text} | {"InlineMath": text}:
                words.append(text)
            case {"End": {"Heading": name}}:
                level = int(name[1])
                while unclosed and sections[unclosed[-1]].level >= level:
                    index = unclosed.pop()
                    sections[index] = sections[index]._replace(end=span["start"])
                unclosed.append(len(sections))
                heading = "".join(words).strip()
                sections.append(Section(heading, level, span["start"], span["end"], size))
    return sections


def anchor(heading: str) -> str:
    """As GitHub makes them, so that `#Why not?` and `#why-not` name the same heading."""
    return re.sub(r"[^\w -]", "", heading.strip().lstrip("#").strip().lower()).replace(" ", "-")


def find(body: str, heading: str) -> Section | None:
    return by_anchor(body).get(anchor(heading))


def has_target(body: str, fragment: str) -> bool:
    """Whether a link to `#fragment` leads somewhere: to a heading, a custom id or a line."""
    name = re.escape(fragment.removeprefix("user-content-"))
    custom = rf"""\{{:? *#{name}[ }}]|\b(?:id|name)=["']?{name}["'\s>]"""
    is_built_in = re.fullmatch(r"(?i:top)|L\d[\dLC-]*", fragment)
    return bool(is_built_in or find(body, fragment) or re.search(custom, body))


@lru_cache(maxsize=16)  # Every link into a body would otherwise parse it again.
def by_anchor(body: str) -> Mapping[str, Section]:
    """A repeated heading is `name-1` the second time, as on GitHub."""
    found: dict[str, Section] = {}
    seen = Counter[str]()
    for section in outline(body):
        name = anchor(section.heading)
        if custom := re.fullmatch(r"(.*\S) *\{#([\w-]+)\}", section.heading):
            found |= {
                anchor(text): section for text in custom.groups() if anchor(text) not in found
            }
        found.setdefault(f"{name}-{seen[name]}" if seen[name] else name, section)
        seen[name] += 1
    return found


def text_of(body: str, heading: str) -> str | None:
    """One section with its heading, or with no heading given, the whole body."""
    if not heading:
        return body
    section = find(body, heading)
    return section.whole(body) if section else None


def without_code(body: str) -> str:
    """The body with its code blocks blanked out, byte for byte."""
    source = bytearray(body.encode())
    for event, span in parser.events(body):
        if event == {"End": "CodeBlock"}:
            start, end = span["start"], span["end"]
            source[start:end] = re.sub(rb"[^\n]", b" ", source[start:end])
    return source.decode()


def demoted(body: str) -> str:
    """The body with no heading above the fourth level, for text that goes under one of ours."""
    high = (section for section in outline(body) if section.level < 4)
    changes = (((s.start, s.text_start), f"#### {s.heading}\n") for s in high)
    return parser.replace_spans(body, changes).rstrip()
