"""Which files to import, and as what."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from repomem.base.text import decode
from repomem.entries.model import MAX_ENTRY_BYTES
from repomem.errors import UsageError
from repomem.formats import (
    adr,
    adr_config,
    documents,
    instructions,
    kimi,
    markup,
    notes,
    rule_files,
    source,
)
from repomem.formats.source import Item, Source
from repomem.repo import trees
from repomem.repo.location import Location


class Format(Protocol):
    def claims(self, path: str) -> bool: ...
    def read(self, source: Source) -> list[Item]: ...


class Found(NamedTuple):
    format: Format | None
    """None if the file is not to be read."""
    is_named: bool = False
    """Whether the user asked for this very file."""
    reason: str = "its format cannot be told from its path; name one with --from"


# What `--from` can name. Other clients' files are told by their paths alone.
FORMATS: dict[str, Format] = {
    **{client: rule_files.FORMATS[client] for client in ("claude", "kiro", "cursor", "copilot")},
    "agentsmd": instructions,
    "kimi": kimi,
    "adr": adr,
}
# The first that claims a file reads it.
_EVERY: tuple[Format, ...] = (*rule_files.FORMATS.values(), instructions, kimi, adr, notes)

_TEXT_SUFFIXES = (*documents.MARKDOWN, *markup.SUFFIXES)
_VENDORED = re.compile(r"(?:^|/)(?:node_modules|vendor|third_party|\.venv|site-packages)/")
_FOR_PEOPLE = r"(?i)(?:readme|contributing|changelog|security|code_of_conduct)\.\w+"


def discover(location: Location, paths: Sequence[str], kind: str | None) -> dict[str, Found]:
    read = partial(location.read, limit=MAX_ENTRY_BYTES + 1)
    adr_folders = adr_config.folders(trees.paths_in(location, ""), read)
    found: dict[str, Found] = {}
    for place in [Path(os.path.abspath(path)) for path in paths] or [location.repo]:
        if not place.exists():
            raise UsageError(f"{place} does not exist")
        if place.is_dir():
            formats = _in_folder(location, place.resolve(), kind, adr_folders)
            found = {path: Found(format) for path, format in formats.items()} | found
        else:
            label = location.label(place.parent.resolve() / place.name)
            format = format_of(label, kind, adr_folders) or (FORMATS[kind] if kind else None)
            found[label] = Found(format, is_named=True)
    # From the root down, so that a file which two take in gets the wider scope.
    for path in sorted(found, key=lambda path: path.count("/")):
        if found[path].format is instructions and not os.path.isabs(path):
            for target in documents.taken_in(path, read):
                if not (target in found and found[target].format) and read(target) is not None:
                    found[target] = _taken_in(target, path)
    return dict(sorted(found.items()))


def format_of(
    path: str, kind: str | None = None, adr_folders: tuple[str, ...] = ()
) -> Format | None:
    if kind == "claude" and path.lower().rpartition("/")[2] == "claude.md":
        return instructions
    formats = [FORMATS[kind]] if kind else _EVERY
    fallback = adr if kind in (None, "adr") and path.startswith(adr_folders) else None
    return next((format for format in formats if format.claims(path)), fallback)


def items_in(path: str, data: bytes) -> list[Item]:
    """What import would take from a file. One that was named with `--from` is read as a record."""
    try:
        return (format_of(path) or adr).read(source.parse(path, source.text_of(data)))
    except source.SkipError:
        return []


def _taken_in(path: str, by: str) -> Found:
    if not path.lower().endswith((*_TEXT_SUFFIXES, ".txt")):
        return Found(None, reason=f"{by} takes it in, but it is not prose")
    if re.fullmatch(_FOR_PEOPLE, posixpath.basename(path)):
        return Found(None, reason=f"{by} takes it in, but it is a page for people")
    return Found(format_of(path) or instructions.TakenIn(instructions.folder_of(by)))


def _in_folder(
    location: Location, folder: Path, kind: str | None, adr_folders: tuple[str, ...]
) -> dict[str, Format | None]:
    files = list(_files(location, folder))
    formats = {path: format_of(path, kind, adr_folders) for path in files}
    if kind == "adr" and folder != location.repo:  # Records can have any file name.
        return dict.fromkeys(files, adr)
    if kind in (None, "adr"):
        numbered = [path for path in files if not formats[path] and adr.is_numbered(path)]
        is_all_there_is = kind and not any(formats.values())
        formats |= {p: adr for p in numbered if is_all_there_is or _reads_like_an_adr(location, p)}
    if folder == location.repo and (any(formats.values()) or not kind):
        return {path: format for path, format in formats.items() if format}
    # The user named the folder, so keep files of unknown format, to report why each is skipped.
    fallback = (
        FORMATS[kind] if kind and not any(formats.values()) and folder != location.repo else None
    )
    return {path: format or fallback for path, format in formats.items()}


def _reads_like_an_adr(location: Location, path: str) -> bool:
    text = decode(location.read(path, MAX_ENTRY_BYTES) or b"", "replace")
    return adr.reads_like_one(source.parse(path, text))


def _files(location: Location, folder: Path) -> Iterator[str]:
    prefix = "" if folder == location.repo else location.label(folder) + "/"
    listed = trees.paths_in(location, prefix) if location.holds(folder) else []
    for path in dict.fromkeys(listed or (prefix + path for path in trees.walk(folder))):
        is_text = path.lower().endswith(_TEXT_SUFFIXES) or rule_files.is_loaded(path)
        is_memory = location.in_memory(path) or ".repomem/" in path
        is_there = os.path.lexists(location.repo / path)  # Git also lists what was just deleted.
        if is_text and is_there and not is_memory and not _VENDORED.search(path[len(prefix) :]):
            yield path
