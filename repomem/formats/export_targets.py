"""Each tool's rule files: where they go, and the frontmatter that scopes them."""

from collections.abc import Callable
from typing import NamedTuple

from repomem.base.text import one_line
from repomem.entries import emit
from repomem.entries.model import Entry


class Target(NamedTuple):
    client: str
    folder: str
    suffix: str
    frontmatter: Callable[[Entry, list[str]], list[str] | None]
    """None where the tool has no way to load the entry only when it is wanted."""
    is_gitignore: bool = False
    is_joined: bool = False
    """Whether the globs are one comma-separated string."""


def _description(entry: Entry) -> str:
    return "description: " + emit.scalar(one_line(entry.when or entry.title, 500))


def _claude(entry: Entry, patterns: list[str]) -> list[str] | None:
    if patterns:
        return [f"paths:{emit.after_key(patterns)}"]
    return [] if entry.priority == "high" else None


def _cursor(entry: Entry, patterns: list[str]) -> list[str]:
    # Cursor reads this line as it stands, so quotes would become part of the globs.
    joined = ",".join(one_line(pattern, 2000) for pattern in patterns)
    always = "true" if entry.priority == "high" else "false"
    return [_description(entry), f"globs: {joined}".rstrip(), f"alwaysApply: {always}"]


def _copilot(entry: Entry, patterns: list[str]) -> list[str]:
    # Without `applyTo`, the file would be loaded in full into every session.
    joined = ",".join(patterns) or ("**" if entry.priority == "high" else entry.path)
    return [_description(entry), f"applyTo: {emit.scalar(joined)}"]


def _kiro(entry: Entry, patterns: list[str]) -> list[str]:
    if patterns:
        return ["inclusion: fileMatch", f"fileMatchPattern: {emit.flow(patterns)}"]
    if entry.priority == "high":
        return ["inclusion: always"]
    return ["inclusion: auto", f"name: {emit.scalar(entry.id)}", _description(entry)]


TARGETS = {
    "claude": Target("claude-code", ".claude/rules", ".md", _claude, is_gitignore=True),
    "cursor": Target("cursor", ".cursor/rules", ".mdc", _cursor, is_joined=True),
    "copilot": Target(
        "copilot", ".github/instructions", ".instructions.md", _copilot, is_joined=True
    ),
    "kiro": Target("kiro", ".kiro/steering", ".md", _kiro),
}
