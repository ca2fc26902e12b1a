"""YAML as a tree of positioned text.

The tree is built from the C parser's events. Loading would turn `no` and `1.10` into other values
and drop repeated keys, and the C composer overflows its stack on deep nesting.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import yaml

MAX_DEPTH = 20
MAX_NODES = 50_000
MAX_CHARACTERS = 1 << 20

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CLOSERS = (yaml.SequenceEndEvent, yaml.MappingEndEvent)


class Node(NamedTuple):
    value: "str | list[Node] | dict[str, tuple[Node, Node]]"
    """A mapping holds, by the key's text, the nodes of the key and of its value."""
    start: int
    end: int
    style: str = ""
    """A scalar's quote or block sign, `[` for a flow collection, `*` for an alias."""

    @property
    def is_null(self) -> bool:
        return not self.style and self.value in ("", "~", "null", "Null", "NULL")

    def find(self, path: Sequence[str | int]) -> "tuple[Node, Node]":
        """The key and the value that a path leads to, or the last on its way that exist."""
        key = node = self
        for step in path:
            if isinstance(node.value, dict) and step in node.value:
                key, node = node.value[str(step)]
            elif isinstance(node.value, list) and isinstance(step, int):
                key = node = node.value[step]
        return key, node

    def data(self, *, typed: bool = False) -> Any:
        """Plain values. With `typed`, bare JSON literals are read if no spelling is lost."""
        if isinstance(self.value, list):
            return [item.data(typed=typed) for item in self.value]
        if isinstance(self.value, dict):
            return {key: node.data(typed=typed) for key, (_, node) in self.value.items()}
        literal = r"true|false|null|-?\d{1,15}(?:\.\d+)?"
        if typed and not self.style and re.fullmatch(literal, self.value, re.ASCII):
            with suppress(ValueError):
                if json.dumps(value := json.loads(self.value)) == self.value:
                    return value
        return self.value


class ReadError(Exception):
    """Text that cannot be read, or not in only one way."""

    def __init__(self, offset: int, message: str, hint: str, rule: str = "frontmatter") -> None:
        super().__init__(message)
        self.offset, self.hint, self.rule = offset, hint, rule


def compose(source: str, offset: int = 0) -> Node:
    """The tree of one YAML document that starts at `offset` of its file."""
    builder = _Builder(yaml.parse(source, _LOADER), source, offset)
    try:
        return builder.document()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in (error.problem or ""):  # The scanner reads ahead of our own count.
            _check_depth(MAX_DEPTH, offset)
        unclosed = error.context_mark and re.search("flow|quoted|simple key", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        raise ReadError(
            offset + (mark.index if mark else 0),
            f"the frontmatter is not valid YAML: {error.problem}",
            "close each quote and bracket, indent with spaces, and write `key: value`",
        ) from None
    except (yaml.YAMLError, UnicodeError):
        control = re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]", source)
        at = offset + (control.start() if control else 0)
        raise ReadError(at, "the frontmatter holds a control character", "remove it") from None


class _Builder:
    def __init__(self, events: Iterator[Any], source: str, offset: int) -> None:
        self.events, self.source, self.offset = events, source, offset
        self.anchors: dict[str, Node] = {}
        self.aliased_nodes = self.aliased_characters = 0

    def document(self) -> Node:
        next(self.events)
        if isinstance(next(self.events), yaml.StreamEndEvent):
            return Node({}, self.offset, self.offset)
        root = self.node(next(self.events), 0)
        next(self.events)
        if not isinstance(following := next(self.events), yaml.StreamEndEvent):
            at = self.offset + following.start_mark.index
            raise ReadError(at, "the frontmatter holds two YAML documents", "keep one")
        return root

    def node(self, event: Any, depth: int) -> Node:
        start, end = self.offset + event.start_mark.index, self.offset + event.end_mark.index
        if isinstance(event, yaml.ScalarEvent):
            if event.style in ("|", ">"):  # Their marks run on over the blank lines that follow.
                end = self.offset + len(self.source[: end - self.offset].rstrip())
            node = Node(event.value, start, end, event.style or "")
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise ReadError(start, "`*` starts an alias, which is undefined", "quote the value")
            self.count_expansion(self.anchors[event.anchor], depth, start)
            return Node(self.anchors[event.anchor].value, start, end, "*")
        else:
            node = self.collection(event, start, depth)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def collection(self, opener: Any, start: int, depth: int) -> Node:
        _check_depth(depth, start)
        items = []
        for event in self.events:
            if type(event) in _CLOSERS:
                break
            items.append(self.node(event, depth + 1))
        end = self.offset + event.end_mark.index if opener.flow_style else items[-1].end
        value = items if isinstance(opener, yaml.SequenceStartEvent) else _pairs(items)
        return Node(value, start, end, "[" if opener.flow_style else "")

    def count_expansion(self, node: Node, depth: int, at: int) -> None:
        """Refuse aliases that would expand to more than the limits."""
        self.aliased_nodes += 1
        if self.aliased_nodes > MAX_NODES or self.aliased_characters > MAX_CHARACTERS:
            raise ReadError(at, "YAML aliases expand too far", "write the values out", "too-large")
        if isinstance(node.value, str):
            self.aliased_characters += len(node.value)
            return
        _check_depth(depth, at)
        value = node.value
        for child in value if isinstance(value, list) else (n for p in value.values() for n in p):
            self.count_expansion(child, depth + 1, at)


def _check_depth(depth: int, at: int) -> None:
    if depth >= MAX_DEPTH:
        message = f"the frontmatter is nested more than {MAX_DEPTH} levels deep"
        raise ReadError(at, message, "flatten it", "too-large")


def _pairs(items: list[Node]) -> dict[str, tuple[Node, Node]]:
    pairs: dict[str, tuple[Node, Node]] = {}
    for key, value in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key.value, str):
            raise ReadError(key.start, "a key must be plain text", "quote the value")
        if key.value in pairs:
            raise repeated_key(key)
        pairs[key.value] = key, value
    return pairs


def repeated_key(key: Node) -> ReadError:
    return ReadError(key.start, f"`{key.value}` is given twice", "keep the one that is right")
