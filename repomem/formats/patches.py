"""The `apply_patch` format, in which Codex and other clients of GPT models edit files."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HEADER = re.compile(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)\n?(?:\*\*\* Move to: (.+)\n?)?")
_END = re.compile(r"(?m)^\*\*\* End Patch")


class FilePatch(NamedTuple):
    action: str
    """Add, Update or Delete."""
    path: str
    moved_to: str
    lines: list[str]


def parse(text: str) -> Iterator[FilePatch]:
    _, *pieces = _HEADER.split(_END.split(text.replace("\r\n", "\n"), maxsplit=1)[0])
    for start in range(0, len(pieces), 4):
        action, path, moved_to, body = pieces[start : start + 4]
        lines = body.removesuffix("\n").split("\n") if body else []
        yield FilePatch(action, path.strip(), (moved_to or "").strip(), lines)


def apply(patch: FilePatch, before: str | None) -> str | None:
    """The file's new text, or None if it is deleted. Raises `ValueError` if a hunk does not fit."""
    if patch.action == "Delete":
        return None
    if patch.action == "Add":
        return "".join(f"{line[1:]}\n" for line in patch.lines if line.startswith("+"))
    if before is None:
        raise ValueError(f"{patch.path} does not exist")
    old = before.removesuffix("\n").split("\n") if before else []
    # The clients forgive a difference in the blanks around a line, so they are left out of both.
    haystack = _joined(old)
    new: list[str] = []
    appended: list[str] = []
    done = offset = line = 0
    for anchor, hunk in _hunks(patch.lines):
        if anchor:
            found = haystack.index(_joined([anchor]), offset)
            line, offset = line + haystack.count("\n", offset, found), found
        if not (expected := [text[1:] for text in hunk if text[:1] in ("", " ", "-")]):
            appended += [text[1:] for text in hunk if text.startswith("+")]
            continue
        needle = _joined(expected)
        is_at_end = hunk[-1].startswith("*** End of File")
        found = (haystack.rindex if is_at_end else haystack.index)(needle, offset)
        line += haystack.count("\n", offset, found)
        new += old[done:line]
        for text in hunk:
            new += [text[1:]] if text[:1] == "+" else [old[line]] if text[:1] in ("", " ") else []
            line += text[:1] in ("", " ", "-")
        done, offset = line, found + len(needle) - 1
    return "".join(f"{text}\n" for text in [*new, *old[done:], *appended])


def _joined(lines: list[str]) -> str:
    return "".join(f"\n{line.strip()}" for line in lines) + "\n"


def _hunks(lines: list[str]) -> list[tuple[str, list[str]]]:
    """Each hunk's lines, with the earlier line that its `@@` names, if any."""
    hunks: list[tuple[str, list[str]]] = [("", [])]
    for line in lines:
        if line.startswith("@@"):
            hunks.append((line[2:].strip(), []))
        else:
            hunks[-1][1].append(line)
    for _, hunk in hunks:
        while hunk and not hunk[-1]:  # A blank line between hunks is no part of either.
            hunk.pop()
    return hunks
