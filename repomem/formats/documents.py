"""Which of a repository's files are documents: agent instructions, and decision records."""

import re
from collections.abc import Iterable

from repomem.base import globs
from repomem.entries import markdown
from repomem.formats import (
    adr,
    adr_config,
    at_imports,
    document_reader,
    generated,
    markup,
    notes,
    rule_files,
    source,
)
from repomem.formats.document_reader import read
from repomem.formats.instructions import LOADED_NAMES
from repomem.repo.config import Config, Read

__all__ = ["MARKDOWN", "decisions", "instructions", "is_markdown", "read", "served", "taken_in"]

MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
_PLACES = (
    rule_files.LOADED,
    r"\.[\w-]+/skills?/(?!repomem-(?:memory|distill)/).+/SKILL\.md$",
    notes.PLACES,
    *(re.escape(name) + "$" for name in LOADED_NAMES),
)
_INSTRUCTION = re.compile(f"(?:^|/)(?:{'|'.join(_PLACES)})")
# What these folders hold is about some other project: a dependency, a test's, or one to be made.
_FOREIGN = re.compile(
    r"(?i)(?:^|/)(?:node_modules|vendor(?:ed)?|third[-_]?party|\.?venv|site-packages|\.repomem"
    r"|_*(?:[\w.]+[-_])?fixtures?_*|test[-_]?data|__snapshots__|_?templates?|[^/]*\{\{[^/]*)/"
)


def instructions(paths: Iterable[str], read: Read) -> list[str]:
    """The agent instructions among the paths. One that cannot be read is listed too."""
    paths = set(paths)

    def read_page(path: str) -> bytes | None:
        return read(path) if path in paths else None

    found = set(filter(_is_instruction, paths))
    for path in [path for path in found if path.endswith(LOADED_NAMES)]:
        found.update(p for p in taken_in(path, read_page) if p in paths and is_markdown(p))
    return sorted(path for path in found if not _is_generated(_text(read(path))))


def taken_in(path: str, read: Read) -> list[str]:
    """The files that one takes in by `@path`, and those that they do."""
    found = [path]
    for page in filter(is_markdown, found):  # The loop appends to the list.
        body = document_reader.split(page, _text(read(page)))[0].body
        targets = dict.fromkeys(mention.text for mention in at_imports.mentions(body, 1, page))
        found += [t for t in targets if t not in found and ".repomem/" not in t]
    return found[1:]


def decisions(paths: Iterable[str], read: Read) -> list[str]:
    """The architecture decision records among the paths."""
    paths = list(paths)
    folders = adr_config.folders(paths, read)
    pages = (path for path in paths if is_markdown(path) or markup.is_other(path))
    records = (p for p in pages if (adr.claims(p) or p.startswith(folders)) and adr.is_record(p))
    return sorted(p for p in records if not _FOREIGN.search(p) and not _is_instruction(p))


def served(paths: Iterable[str], read: Read, config: Config) -> list[str]:
    """The documents that `[documents]` asks for among the paths: none while it is off."""
    if not config.documents:
        return []
    paths = list(paths)
    excluded = globs.patterns_of(config.documents.exclude)
    candidates = {path for path in paths if is_markdown(path) or rule_files.is_loaded(path)}
    candidates -= set(globs.matching(excluded, candidates))
    included = globs.matching(globs.patterns_of(config.documents.include), candidates)
    records = set(decisions(paths, read))
    found = {*instructions(candidates, read), *records - set(globs.matching(excluded, records))}
    found.update(path for path in included if not _is_generated(_text(read(path))))
    return sorted(path for path in found if "/.repomem/" not in f"/{path}")


def _is_instruction(path: str) -> bool:
    could_be = path.endswith(".md") or path.startswith(".") or "/." in path  # Spares the regex.
    place = _INSTRUCTION.search(path) if could_be else None
    # Only the folders above count, since a rule or a skill may well be about templates.
    return place is not None and not _FOREIGN.search(path[: place.start() + 1])


def _text(data: bytes | None) -> str:
    try:
        return source.text_of(data or b"")
    except source.SkipError:
        return ""


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN)


def _is_generated(text: str) -> bool:
    rest = generated.without_blocks(text)
    return markdown.says_nothing(rest) if rest != text else generated.is_generated(text)
