"""Which files to import, and as what."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from repomem.errors import UsageError
from repomem.formats import adr, instructions, kimi, rule_files
from repomem.formats.source import Item, Source
from repomem.repo import trees
from repomem.repo.location import Location


class Format(Protocol):
    def claims(self, path: str) -> bool: ...
    def read(self, source: Source) -> list[Item]: ...


# The first format that claims a file reads it.
FORMATS: dict[str, Format] = {
    **rule_files.FORMATS,
    "agentsmd": instructions,
    "kimi": kimi,
    "adr": adr,
}

_TEXT_SUFFIXES = (".md", ".markdown", ".mdx", ".mdc", ".adoc", ".rst")
_VENDORED = re.compile(r"(?:^|/)(?:node_modules|vendor|third_party|\.venv|site-packages)/")


def discover(
    location: Location, paths: Sequence[str], kind: str | None
) -> dict[str, Format | None]:
    """By path, its format, or None where that cannot be told."""
    found: dict[str, Format | None] = {}
    for place in [Path(os.path.abspath(path)) for path in paths] or [location.repo]:
        if not place.exists():
            raise UsageError(f"{place} does not exist")
        if place.is_dir():
            found |= _in_folder(location, place.resolve(), kind)
        else:
            label = location.label(place.parent.resolve() / place.name)
            found[label] = _format_of(label, kind) or (FORMATS[kind] if kind else None)
    return dict(sorted(found.items()))


def _in_folder(location: Location, folder: Path, kind: str | None) -> dict[str, Format | None]:
    files = list(_files(location, folder))
    formats = {path: _format_of(path, kind) for path in files}
    if kind == "adr" and folder != location.repo:  # Records can have any file name.
        return dict.fromkeys(files, adr)
    if folder == location.repo and (any(formats.values()) or not kind):
        return {path: format for path, format in formats.items() if format}
    # The user named the folder, so keep files of unknown format, to report why each is skipped.
    fallback = (
        FORMATS[kind] if kind and not any(formats.values()) and folder != location.repo else None
    )
    return {path: format or fallback for path, format in formats.items()}


def _files(location: Location, folder: Path) -> Iterator[str]:
    prefix = "" if folder == location.repo else location.label(folder) + "/"
    listed = trees.paths_in(location, prefix) if location.holds(folder) else []
    for path in dict.fromkeys(listed or (prefix + path for path in trees.walk(folder))):
        is_text = path.lower().endswith(_TEXT_SUFFIXES) or rule_files.is_loaded(path)
        is_memory = location.in_memory(path) or ".repomem/" in path
        if is_text and not is_memory and not _VENDORED.search(path[len(prefix) :]):
            yield path


def _format_of(path: str, kind: str | None) -> Format | None:
    if kind == "claude" and path.lower().rpartition("/")[2] == "claude.md":
        return instructions
    formats = [FORMATS[kind]] if kind else FORMATS.values()
    return next((format for format in formats if format.claims(path)), None)
