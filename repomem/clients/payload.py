"""Read any client's hook payload. Clients run each other's hooks, so all spellings are tried."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from repomem.clients.table import Shape

MAX_PATHS = 50

_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file")
_COMMAND_KEYS = ("command", "cmd", "input", "patchText")
_PATH_LIKE = r"(?:[A-Za-z]:)?[\w./\\\[\]+-]+"
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$"
_LONGEST_TEXT = 20_000


class Payload(NamedTuple):
    data: dict[str, Any]

    def text(self, *keys: str) -> str:
        return next((v for key in keys if (v := self.data.get(key)) and isinstance(v, str)), "")

    @property
    def session(self) -> str:
        """A subagent has a context of its own, and so is a session of its own."""
        session = self.text("conversation_id", "session_id", "sessionId", "sessionID")
        return session and session + self.text("agent_id")

    @property
    def cwd(self) -> str:
        roots = self.data.get("workspace_roots")
        choices = [self.text("cwd"), *(roots[:1] if isinstance(roots, list) else ())]
        # Cursor on Windows spells a root as `/C:/work`.
        folders = (re.sub(r"^/(?=\w:)", "", c) for c in choices if isinstance(c, str))
        return next(filter(os.path.isdir, folders), os.getcwd())

    def shape(self, configured: Shape) -> Shape:
        """The shape for whoever sent this, which may not be whom the hook was written for."""
        if "cursor_version" in self.data:
            return "flat"
        if configured == "nested" and "toolName" in self.data:
            return "camel"
        names_its_event = self.text("hook_event_name", "hookEventName")
        return "both" if configured == "camel" and names_its_event else configured

    def touched_paths(self) -> list[str]:
        arguments = (
            self.data.get("tool_input") or self.data.get("toolArgs") or self.data.get("args")
        )
        return self._absolute(paths_in_call(arguments, self.cwd))

    def prompt_paths(self) -> list[str]:
        prompt = self.data.get("prompt") or os.environ.get("USER_PROMPT", "")
        if isinstance(prompt, list):
            prompt = " ".join(str(p.get("text", "") if isinstance(p, dict) else p) for p in prompt)
        text = str(prompt)[:_LONGEST_TEXT]
        found = [
            *re.findall(_PATH_LIKE, text),
            *re.findall(_PATH_LIKE, text, re.ASCII),  # Chinese puts no space around a path.
            *re.findall(r"`([^`\n]+)`", text),
        ]
        words = (word.rstrip(".") for word in dict.fromkeys(found) if not word.startswith("//"))
        return self._absolute(word for word in words if self._is_path(word))

    def _is_path(self, word: str) -> bool:
        """An existing file, an existing folder with a slash, or a new file with its folder."""
        place = os.path.join(self.cwd, word)
        if not re.search(r"\w[/\\]", word):
            return os.path.isfile(place)
        return os.path.exists(place) or bool(re.search(r"\.[A-Za-z]\w*$", word))

    def _absolute(self, paths: Iterator[str]) -> list[str]:
        cwd, distinct = self.cwd, list(dict.fromkeys(paths))[:MAX_PATHS]
        return [os.path.join(cwd, path.replace("\\", "/")) for path in distinct]


def parse(data: bytes) -> Payload:
    with suppress(ValueError, RecursionError):
        if isinstance(parsed := json.loads(data), dict):
            return Payload(parsed)
    return Payload({})


def paths_in_call(arguments: object, cwd: str) -> Iterator[str]:
    """The files that a tool call names: in its arguments, in a patch, or in a shell command."""
    if isinstance(arguments, str):
        arguments = parse(arguments.encode(errors="replace")).data or {"command": arguments}
    if not isinstance(arguments, dict):
        return
    yield from (p for key in _PATH_KEYS if isinstance(p := arguments.get(key), str) and p)
    command = next(filter(None, map(arguments.get, _COMMAND_KEYS)), "")
    for script in command if isinstance(command, list) else [command]:
        if isinstance(script, str):
            patched = re.findall(_PATCHED, script)
            yield from (path.strip() for path in patched) if patched else _shell_paths(script, cwd)


def _shell_paths(script: str, cwd: str) -> Iterator[str]:
    """Words that name a file. Nothing is expanded or run."""
    lexer = shlex.shlex(script[:_LONGEST_TEXT], posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    folder, previous = "", ""
    with suppress(ValueError):
        for word in lexer:
            if previous == "cd":
                folder = os.path.join(folder, word)
            elif previous in ("-c", "-lc") and " " in word:
                inner = _shell_paths(word, os.path.join(cwd, folder))
                yield from (os.path.join(folder, path) for path in inner)
            elif os.path.isfile(os.path.join(cwd, folder, word)):
                yield os.path.join(folder, word)
            previous = word
