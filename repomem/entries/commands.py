"""Find the tasks and package managers that a line of shell runs."""

import re
from collections.abc import Iterator

# For each tool, the words that come before the name of a task. "" is for none at all.
_BEFORE_A_TASK = {
    "make": ("",),
    "just": ("",),
    "task": ("",),
    "mise": ("run", "r", ""),
    "npm": ("run", "run-script"),
    "pnpm": ("run", ""),
    "yarn": ("run", ""),
    "bun": ("run", ""),
    "composer": ("run", "run-script", ""),
    "deno": ("task",),
}
MANAGERS = ("npm", "pnpm", "yarn", "bun", "poetry", "pipenv", "pdm", "uv")
TOOLS = {*_BEFORE_A_TASK, *MANAGERS, "node", "python", "go", "java"}

# These work on the project's own packages, unlike `npm publish` or `uv tool`.
_USES_THE_LOCK_FILE = {
    "install",
    "i",
    "ci",
    "add",
    "sync",
    "lock",
    "run",
    "test",
    "start",
    "dev",
    "build",
}
_BUILT_IN = {
    "install",
    "i",
    "add",
    "remove",
    "update",
    "exec",
    "dlx",
    "x",
    "publish",
    "audit",
    "use",
}
_TAKE_A_VALUE = {
    "-C",
    "-f",
    "-d",
    "-F",
    "--filter",
    "--dir",
    "--cwd",
    "--prefix",
    "--workspace",
    "workspace",
}
_START = rb"(?:^|(?<=[;&|(`])) *+(?:[$>] +)?(?:[A-Z_]+=\S* +){0,5}"
_COMMAND = re.compile(
    _START + rb"((%b)((?: +[^\s;&|#`()]+){1,12}))" % "|".join(sorted(TOOLS)).encode()
)
_WORD = rb"[a-z][a-z0-9-]++(?![^\s`])"
_SUBCOMMANDS = re.compile(_START + rb"(?:\w+ run |\./)?(%b) (%b)(?: (%b))?" % (_WORD, _WORD, _WORD))
_EVERYDAY = {*TOOLS, "cargo", "cd", "docker", "echo", "gh", "git", "kubectl", "npx", "pip"}


def subcommands(text: bytes, start: int, end: int) -> Iterator[tuple[tuple[int, int], str, str]]:
    """The range of each word that follows a program which may be the project's own, and both."""
    for found in _SUBCOMMANDS.finditer(text[start:end]):
        for group in (2, 3) if (program := found[1].decode()) not in _EVERYDAY else ():
            if found[group]:
                yield (
                    (start + found.start(group), start + found.end(group)),
                    found[group].decode(),
                    program,
                )


def find(text: bytes, start: int, end: int) -> Iterator[tuple[tuple[int, int], str]]:
    """The range of each command, with `tool` for a package manager and `tool task` for a task."""
    for found in _COMMAND.finditer(text[start:end]):
        span = start + found.start(1), start + found.end(1)
        tool, arguments = found[2].decode(), found[3].decode(errors="replace").split()
        words = [
            word
            for before, word in zip(["", *arguments], arguments, strict=False)
            if not {before, word} & _TAKE_A_VALUE and word[0] != "-" and "=" not in word
        ]
        if not words or {"-g", "--global", "global"} & set(arguments):
            continue
        if tool in MANAGERS and words[0] in _USES_THE_LOCK_FILE:
            yield span, tool
        yield from (
            (span, f"{tool} {t}") for t in _tasks(tool, words) if re.fullmatch(r"\w[\w:./-]*", t)
        )


def _tasks(tool: str, words: list[str]) -> list[str]:
    before = _BEFORE_A_TASK.get(tool, ())
    if words[0] in before:
        return words[1:2]
    if tool in ("make", "just", "task"):
        return words if tool == "make" else words[:1]
    if (tool, words[0]) == ("bun", "test"):  # It is bun's own test runner.
        return []
    is_shorthand = words[0] in ("test", "start") if tool == "npm" else "" in before
    return words[:1] if is_shorthand and words[0] not in _BUILT_IN else []
