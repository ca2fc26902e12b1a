"""Find names in source files, telling real use from a mention that merely lingers."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from string import ascii_letters, digits
from typing import Any

from repomem.repo.trees import Tree
from repomem.store.view import View

MAX_FILE_BYTES = 4 << 20


class Presence(IntEnum):
    NONE = 0
    COMMENT = 1
    TEST = 2
    CODE = 3


_NOT_CODE_ENDINGS = (
    *(".md", ".mdx", ".mdc", ".markdown", ".rst", ".adoc", ".asciidoc", ".org", ".po"),
    *("changelog", "changelog.txt", "changes", "changes.txt", "readme", "readme.txt", "license"),
    *(".lock", "-lock.json", "-lock.yaml", ".map", ".min.js"),
    *(".png", ".jpg", ".jpeg", ".gif", ".ico", ".svg", ".webp", ".pdf", ".woff", ".woff2", ".ttf"),
    *(".zip", ".gz", ".jar", ".mp3", ".mp4", ".bin", ".so", ".dll", ".exe"),
)
_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|specs?|e2e|fixtures?|test_?data|snapshots|examples?)/"
    r"|(?:^|/)(?:test_|conftest\.|tests?\.)[^/]*$|[._-](?:tests?|spec|test-d)\.\w+$"
)
# No lexer: a mistake must never hide code. So a block comment has to open its line, and a
# docstring has to open its file or follow a colon.
_STRING = rb"""("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`\n]*+`)"""
_DOCSTRING = rb'''(?:\A|(?<=:\n))\s*+r?"""[\s\S]*?"""'''
_COMMENTS = {
    "py pyi": _DOCSTRING + rb"|(?<!\S)#.*",
    "sh bash zsh rb pl r yml yaml toml cfg ini tf ex exs": rb"(?<!\S)#.*",
    "c h cc cpp hpp cs go java js jsx mjs cjs ts tsx kt rs scala swift php dart proto css scss": (
        rb"(?<!\S)//.*|^[ \t]*/\*[\s\S]*?\*/"
    ),
    "sql lua hs": rb"(?<!\S)--\s.*",
}
_COMMENT_OF = {suffix: pattern for names, pattern in _COMMENTS.items() for suffix in names.split()}


def _spacing_out(kept: str) -> bytes:
    return bytes(byte if chr(byte) in kept else 32 for byte in range(256))


_TO_WORDS = _spacing_out(ascii_letters + digits + "_")
_TO_HYPHENATED = _spacing_out(ascii_letters + digits + "_-")


def is_code(path: str) -> bool:
    path = "/" + path.lower()
    return not (
        path.endswith(_NOT_CODE_ENDINGS)
        or path.startswith(("/doc/", "/docs/", "/documentation/", "/website/"))
        or "/.repomem/" in path
        or "/node_modules/" in path
    )


def is_product(path: str) -> bool:
    return is_code(path) and not _TEST.search(path)


def _plain_words(data: bytes) -> set[bytes]:
    return set(data.translate(_TO_WORDS).split())


def words(data: bytes) -> set[bytes]:
    """`a-b_c` gives `a`, `b_c` and itself; `--a-b` gives `a-b` too."""
    hyphenated = {word for word in set(data.translate(_TO_HYPHENATED).split()) if b"-" in word}
    return {*_plain_words(data), *hyphenated, *(w.strip(b"-") for w in hyphenated)}


class Search:
    """Looks for many names at once, in one pass over each file."""

    def __init__(self, names: Iterable[str]) -> None:
        self.wanted = {name.encode() for name in names}
        # A file that has a hyphenated name has its longest part, and most files have neither.
        self._parts = {max(name.split(b"-"), key=len) for name in self.wanted if b"-" in name}
        self._clues = self.wanted | self._parts

    def stop_for(self, name: str) -> None:
        self.wanted.remove(name.encode())
        self._clues -= {name.encode()} - self._parts

    def sight(self, path: str, data: bytes) -> dict[str, Presence]:
        """How a file holds each of the wanted names that it holds at all."""
        if b"\0" in data[:1024] or self._clues.isdisjoint(data.translate(_TO_WORDS).split()):
            return {}
        split = words if self._parts else _plain_words
        if not (found := self.wanted & split(data)):
            return {}
        comments = _comments(path.rpartition(".")[2].lower())
        used = split(comments.sub(rb"\1", data.replace(b"\r\n", b"\n"))) if comments else found
        role = Presence.TEST if _TEST.search(path) else Presence.CODE
        return {name.decode(): role if name in used else Presence.COMMENT for name in found}


@lru_cache(maxsize=64)
def _comments(suffix: str) -> re.Pattern[bytes] | None:
    pattern = _COMMENT_OF.get(suffix)
    return re.compile(pattern + b"|" + _STRING, re.MULTILINE) if pattern else None


def presence(view: View, tree: Tree, names: set[str]) -> dict[str, Presence]:
    """How a tree holds each name. Each answer is remembered with the file that proves it."""
    if not names:
        return {}
    memo = view.recall("names") or {"versions": {}, "seen": {}}
    before: dict[str, Any] = memo["seen"]
    differing = tree.versions.items() ^ memo["versions"].items() if before else ()
    changed = {path for path, _ in differing if is_code(path)}
    seen = {name: (0, "") if at[1] in changed else at for name, at in before.items()}
    _search(tree, changed, before, seen)
    # A name that lost its proof may still be in a file that did not change.
    seen = {name: at for name, at in seen.items() if at[0] >= before[name][0]}
    if unknown := names - seen.keys():
        seen |= dict.fromkeys(unknown, (0, ""))
        _search(tree, filter(is_code, tree.versions), unknown, seen)
    if changed or unknown:
        view.remember("names", {"versions": tree.versions, "seen": seen})
    return {name: Presence(seen[name][0]) for name in names}


def _search(tree: Tree, paths: Iterable[str], names: Iterable[str], seen: dict[str, Any]) -> None:
    search = Search(name for name in names if seen[name][0] < Presence.CODE)
    for path, data in tree.read(paths if search.wanted else (), MAX_FILE_BYTES):
        for name, found in search.sight(path, data).items():
            if found > seen[name][0]:
                seen[name] = found, path
            if found is Presence.CODE:
                search.stop_for(name)
        if not search.wanted:
            return
