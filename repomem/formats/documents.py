"""Which of a repository's files are documents: agent instructions, and decision records."""

import re
from collections.abc import Iterable, Iterator

from repomem.base import globs
from repomem.entries import markdown
from repomem.formats import adr, at_imports, document_reader, generated, rule_files, source
from repomem.formats.document_reader import read
from repomem.formats.instructions import LOADED_NAMES
from repomem.repo.config import Config, Read

__all__ = ["decisions", "instructions", "read", "served"]

_MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
_PLACES = (
    rule_files.LOADED,
    r"\.[\w-]+/skills?/(?!repomem-(?:memory|distill)/).+/SKILL\.md$",
    r"\.serena/memories/.*\.md$",
    r"\.?memory[-_]bank/.*\.md$",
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
    waiting = [(path, path.endswith(LOADED_NAMES)) for path in paths if _is_instruction(path)]
    seen, found = set(waiting), set()
    while waiting:
        path, follows_imports = waiting.pop()
        text = _text(read(path))
        if _is_generated(text):
            continue
        found.add(path)
        for target in _imported(path, text) if follows_imports else ():
            if target in paths and (target, True) not in seen:
                seen.add((target, True))
                waiting.append((target, True))
    return sorted(found)


def decisions(paths: Iterable[str]) -> list[str]:
    """The architecture decision records among the paths."""
    pages = (path for path in paths if path.lower().endswith(_MARKDOWN))
    records = (path for path in pages if adr.is_record(path) and not _FOREIGN.search(path))
    return sorted(path for path in records if not _is_instruction(path))


def served(paths: Iterable[str], read: Read, config: Config) -> list[str]:
    """The documents that `[documents]` asks for among the paths: none while it is off."""
    if not config.documents:
        return []
    paths = list(paths)
    pages = [path for path in paths if path.lower().endswith(_MARKDOWN)]
    candidates = {*pages, *filter(rule_files.is_loaded, paths)}
    candidates -= set(globs.matching(globs.patterns_of(config.documents.exclude), candidates))
    included = globs.matching(globs.patterns_of(config.documents.include), candidates)
    found = {*instructions(candidates, read), *decisions(candidates)}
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


def _is_generated(text: str) -> bool:
    rest, blocks = generated.BLOCK.subn("", text)
    return markdown.says_nothing(rest) if blocks else generated.is_generated(text)


def _imported(path: str, text: str) -> Iterator[str]:
    body = document_reader.split(path, text)[0].body
    for mention in at_imports.mentions(body, 1, path):
        if mention.text.lower().endswith(_MARKDOWN) and ".repomem/" not in mention.text:
            yield mention.text
