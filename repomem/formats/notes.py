"""What agents note down about a project: Serena's memories, and memory banks."""

import re

from repomem.formats.source import Item, Source

PLACES = r"\.serena/memories/.*\.md$|\.?memory[-_]bank/.*\.md$"


def claims(path: str) -> bool:
    return bool(re.search(f"(?:^|/)(?:{PLACES})", path))


def read(source: Source) -> list[Item]:
    heading, body = source.heading()
    title = heading or source.text("title", "name") or source.name_as_title()
    return [Item("context", title, body, when=source.text("description"))]
