"""What an agent's tool call names, and what it would do. Nothing is expanded or run."""

import os
import re
import shlex
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from repomem.formats import patches

LONGEST_TEXT = 20_000
"""How much of a command or a prompt is searched for paths."""

_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file")
_COMMAND_KEYS = ("command", "cmd", "input", "patchText", "patch")
_CONTENT_KEYS = ("content", "contents", "file_text")
_EDIT_KEYS = (("old_string", "new_string"), ("oldString", "newString"), ("old_str", "new_str"))
_EVERYWHERE_KEYS = ("replace_all", "replaceAll", "allow_multiple", "expected_replacements")
_SHELL_TOOL = r"(?i)^$|bash|shell|terminal|exec"
# A patch by itself, or given to the `apply_patch` command.
_PATCH = (
    r"""\s*(?:(?:cd\s+(\S+)\s*&&\s*)?apply_?patch\s*(?:<<.*\n|(?:<<<\s*\$?)?["'])\s*)?"""
    r"\*\*\* Begin Patch"
)

Texts = dict[str, str | None]
"""By absolute path, a file's text, or None where there is no file."""


class ToolCall(NamedTuple):
    tool: str
    arguments: dict[str, Any]
    cwd: str

    def paths(self) -> Iterator[str]:
        """The files in its arguments, its patch or its shell command."""
        yield from filter(None, [self._path])
        for folder, patch in self._patches():
            yield from (os.path.join(folder, p) for p in (patch.path, patch.moved_to) if p)
        for script in self._scripts():
            if not re.match(_PATCH, script):
                # On Windows, a backslash parts folders and escapes nothing.
                for spelling in dict.fromkeys([script, script.replace("\\", "/")]):
                    yield from _shell_paths(spelling, self._folder)

    def command(self) -> str:
        """What it would run in a shell, if anything."""
        scripts = self._scripts() if re.search(_SHELL_TOOL, self.tool) else []
        if len(scripts) == 3 and scripts[1] in ("-c", "-lc", "-Command"):
            scripts = scripts[2:]
        return "" if self._path or any(self._patches()) else " ".join(scripts)

    def outcome(self, read: Callable[[str], str | None]) -> Texts:
        """The files that it would change. Raises `ValueError` where that cannot be told."""
        texts: Texts = {}
        for folder, patch in self._patches():
            path = os.path.join(folder, patch.path)
            text = patches.apply(patch, texts[path] if path in texts else read(path))
            texts |= {path: None, os.path.join(folder, patch.moved_to or patch.path): text}
        if not (path := self._path) or "mcp" in self.tool.lower():
            return texts
        content = _text(self.arguments, *_CONTENT_KEYS)
        if self.tool.lower() in ("delete", "delete_file"):
            texts[path] = None
        elif content is not None:
            is_added = self.arguments.get("mode") == "append"
            texts[path] = (read(path) or "") + content if is_added else content
        else:
            for old, new, is_everywhere in self._edits():
                texts[path] = _edited(texts.get(path) or read(path) or "", old, new, is_everywhere)
        return texts

    @property
    def _folder(self) -> str:
        return os.path.join(self.cwd, _text(self.arguments, "workdir", "dir_path") or "")

    @property
    def _path(self) -> str:
        path = _text(self.arguments, *_PATH_KEYS)
        return os.path.join(self.cwd, path.replace("\\", "/")) if path else ""

    def _scripts(self) -> list[str]:
        command = next(filter(None, map(self.arguments.get, _COMMAND_KEYS)), None)
        words = command if isinstance(command, list) else [command]
        return [word for word in words if isinstance(word, str)]

    def _patches(self) -> Iterator[tuple[str, patches.FilePatch]]:
        for script in self._scripts():
            if opening := re.match(_PATCH, script):
                folder = os.path.join(self._folder, (opening[1] or "").strip("\"'"))
                yield from ((folder, patch) for patch in patches.parse(script))

    def _edits(self) -> Iterator[tuple[str, str, bool]]:
        several = self.arguments.get("edits")
        for edit in several if isinstance(several, list) else [self.arguments]:
            for keys in _EDIT_KEYS if isinstance(edit, dict) else ():
                old, new = (_text(edit, key) for key in keys)
                if old is not None and new is not None:
                    yield old, new, any(map(edit.get, _EVERYWHERE_KEYS))


def _text(arguments: dict[str, Any], *keys: str) -> str | None:
    values = (arguments.get(key) for key in keys)
    return next((v.replace("\r\n", "\n") for v in values if isinstance(v, str)), None)


def _edited(text: str, old: str, new: str, is_everywhere: bool) -> str:
    if not old and not text:
        return new
    count = text.count(old) if old else 0
    if count != 1 and not (count and is_everywhere):
        raise ValueError("the edit does not fit its file")
    return text.replace(old, new)


def _shell_paths(script: str, cwd: str) -> Iterator[str]:
    """The words that name a file."""
    lexer = shlex.shlex(script[:LONGEST_TEXT], posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    previous = ""
    with suppress(ValueError):
        for word in lexer:
            if previous == "cd":
                cwd = os.path.join(cwd, word)
            elif previous in ("-c", "-lc", "-Command") and " " in word:
                yield from _shell_paths(word, cwd)
            elif os.path.isfile(path := os.path.join(cwd, word)):
                yield path
            previous = word
