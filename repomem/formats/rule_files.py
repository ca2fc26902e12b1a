"""Path-scoped rule files: Cursor, Copilot, Claude Code and Kiro. Only their frontmatter differs."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from repomem.base import globs
from repomem.entries.frontmatter import unquote
from repomem.formats.source import Item, Source

_Scope = tuple[list[str], bool]
"""The globs, and whether the rule is always on."""


def split(written: str) -> Iterator[str]:
    """Globs are separated by `,`, `;` or `|`, but not inside braces."""
    written = re.sub(r"""^\[(\s*["'*].*|[^,]*,.*|\s*)\]$""", r"\1", written.strip())
    depth, start = 0, 0
    for index, character in enumerate(written + ","):
        depth = max(0, depth + (character in "{(") - (character in "})"))
        if character in ",;|" and (not depth or index == len(written)):
            if glob := unquote(written[start:index]):
                # `@(a|b)` is the shell's way to write `{a,b}`.
                yield re.sub(
                    r"@\(([^()]*)\)", lambda found: "{" + found[1].replace("|", ",") + "}", glob
                )
            start = index + 1


def _globs(source: Source, *keys: str) -> list[str]:
    return [glob for key in keys for text in source.texts(key) for glob in split(text)]


def _cursor(source: Source) -> _Scope:
    is_always = source.text("alwaysapply").lower() == "true" or source.path.endswith(".cursorrules")
    return _globs(source, "globs"), is_always


def _copilot(source: Source) -> _Scope:
    found = _globs(source, "applyto")
    is_general = source.path.endswith("copilot-instructions.md")
    return found, is_general or bool({"*", "**", "**/*"} & set(found))


def _claude(source: Source) -> _Scope:
    found = _globs(source, "paths", "globs")
    return found, not found


def _kiro(source: Source) -> _Scope:
    inclusion = source.text("inclusion").lower() or "always"
    found = _globs(source, "filematchpattern") if inclusion == "filematch" else []
    return found, inclusion == "always"


class Format(NamedTuple):
    path_pattern: str
    """Matches a rule file's path. The part before the match is the folder that it applies to."""
    scope: Callable[[Source], _Scope]

    def claims(self, path: str) -> bool:
        return bool(re.search(f"(?:^|/){self.path_pattern}", path))

    def read(self, source: Source) -> list[Item]:
        found, always = self.scope(source)
        nested = re.search(rf"/(?=\.){self.path_pattern}", source.path)
        if nested and not source.path.startswith("/"):
            folder = source.path[: nested.start()]
            if always and not found:
                found = ["**"]
            found, always = [globs.within(folder, glob) for glob in found], False
        heading, body = source.heading()
        title = heading or source.text("title", "name") or source.name_as_title()
        when = source.text("description")
        return [Item("convention", title, body, globs=tuple(found), always=always, when=when)]


CURSOR = Format(r"(?:\.cursor/rules/.*\.mdc?|\.cursorrules|[^/]*\.mdc)$", _cursor)
COPILOT = Format(r"(?:\.github/(?:instructions/.*\.|copilot-)|[^/]*\.)instructions\.md$", _copilot)
CLAUDE = Format(r"\.claude/rules/.*\.md$", _claude)
KIRO = Format(r"\.kiro/steering/.*\.md$", _kiro)
