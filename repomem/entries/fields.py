"""Turn the frontmatter, however it is spelt, into the values that were meant."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from repomem.base import schemas
from repomem.base.text import splice
from repomem.entries import checks, dates, emit, frontmatter
from repomem.entries.frontmatter import ParsedFile
from repomem.entries.nodes import Node
from repomem.findings import Edit

_CANONICAL_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)


class Respelling(NamedTuple):
    """A form that is understood, but is not the one that other tools expect."""

    node: Node
    message: str
    hint: str
    fix: Edit


def read(file: ParsedFile) -> tuple[dict[str, Any], list[Respelling]]:
    """The values by field. What is not understood is kept as written, for the schema to judge."""
    schema = schemas.load("entry")
    values: dict[str, Any] = {}
    respellings: list[Respelling] = []
    for name, (key, node) in file.fields.items():
        field = schema["properties"].get(name)
        is_own = name.startswith("x-")
        if key.value != name and (field or is_own):
            fix = splice(file.text, key.start, key.end, emit.scalar(name))
            message = f"`{key.value}` is not in lower case"
            respellings.append(Respelling(key, message, f"write `{name}`", fix))
        if not field:
            values[name] = node.data(typed=is_own)
        elif name not in schema["required"] and (node.is_null or not str(node.value).strip()):
            fix = frontmatter.remove_field(file, name)
            respellings.append(Respelling(key, f"`{name}` is empty", "remove it", fix))
        else:
            values[name] = _meant(name, node, field)
            respellings += _respellings(file, name, values[name])
    return values, respellings


def _meant(name: str, node: Node, field: dict[str, Any]) -> Any:
    if name == "checks":
        return checks.meant(node.data())
    if not isinstance(node.value, str):
        return node.data()
    text = node.value.strip()
    if field.get("type") == "array":
        # A glob can hold commas, so a string is never more than one.
        items = text.split(",") if name == "tags" else [text]
        return [item.strip() for item in items if item.strip()]
    if text.lower() in field.get("enum", ()):
        return text.lower()
    if field.get("format") == "date" and not _CANONICAL_DATE.fullmatch(text):
        with suppress(dates.DateError):
            return dates.parse(text)
    return text


def _respellings(file: ParsedFile, name: str, meant: Any) -> Iterator[Respelling]:
    node = file.fields[name][1]
    if isinstance(node.value, str) and node.value.strip() != meant:
        problem = "is not a list" if isinstance(meant, list) else "is spelt unusually"
        fix = frontmatter.set_field(file, name, meant)
        yield Respelling(node, f"`{name}` {problem}", f"write `{emit.flow(meant)}`", fix)
