"""The one type for every problem found in memory."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypedDict

Severity = Literal["error", "warning"]
UNCOMMITTED = "uncommitted"


class Edit(NamedTuple):
    """Replace `removed` whole lines, from the 1-based `line` on, with `lines`."""

    line: int
    removed: int
    lines: tuple[str, ...]


class FindingJson(TypedDict):
    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    message: str
    hint: str
    fixable: bool


@dataclass(frozen=True, slots=True)
class Finding:
    """A problem at a 1-based line and column of a file, whose path is from the repository root."""

    rule: str
    path: str
    line: int
    column: int
    message: str
    hint: str = ""
    severity: Severity = "warning"
    token: str = field(default="", repr=False)
    """What an ignore comment names to silence this finding alone."""
    fix: Edit | None = field(default=None, repr=False)
    commit: str = field(default="", repr=False)
    """The commit that made the entry stale, or UNCOMMITTED, if that is known."""

    @property
    def fixable(self) -> bool:
        return self.fix is not None

    @property
    def explanation(self) -> str:
        return f"{self.message}; {self.hint}" if self.hint else self.message

    def to_json(self) -> FindingJson:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "path": self.path,
            "line": self.line,
            "column": self.column,
            "message": self.message,
            "hint": self.hint,
            "fixable": self.fixable,
        }
