"""A kimi-code-memory workspace."""

import re

from repomem.formats.source import Item, SkipError, Source

_TYPES = {
    "decisions": "decision",
    "rules": "convention",
    "knowledge": "context",
    "reference": "context",
}
_PATH = re.compile(rf"(?:^|(?<!\.repomem)/)memory/({'|'.join(_TYPES)})/.*\.md$")


def claims(path: str) -> bool:
    return bool(_PATH.search(path))


def read(source: Source) -> list[Item]:
    if not (found := _PATH.search(source.path)):
        raise SkipError(f"it is not in memory/{{{','.join(_TYPES)}}}")
    heading, body = source.heading()
    title = source.text("title") or heading or source.name_as_title()
    date = source.date("createdat", "updatedat")
    return [Item(_TYPES[found[1]], title, body, date=date, tags=tuple(source.texts("tags")))]
