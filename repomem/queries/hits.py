"""What every look-up shares: its filters, and the shape of its reply."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from repomem import results
from repomem.base.text import did_you_mean, one_line
from repomem.entries.model import STATUSES, TYPES, Entry, Record
from repomem.errors import UsageError
from repomem.lint.claims import warnings
from repomem.results import Hit, Hits
from repomem.store.search.snippet import snippet
from repomem.store.view import View

RETIRED = "(status = 'deprecated' OR replaced_by NOT NULL)"


class Filter(NamedTuple):
    type: str | None = None
    tags: Sequence[str] = ()
    scope: str | None = None
    status: str | None = None
    """By default, whatever is live. Superseded entries count as deprecated."""

    library: str | None = None

    def sql(self, view: View) -> tuple[str, list[str]]:
        """A condition on the `entries` table, and its parameters."""
        conditions, parameters = [f"NOT {RETIRED}"], []
        if self.status:
            status = choice("status", self.status, (*STATUSES, "all"))
            if status in ("all", "deprecated"):
                conditions = ["1" if status == "all" else RETIRED]
            else:
                conditions.append("status = ?")
                parameters.append(status)
        if self.type:
            conditions.append("type = ?")
            parameters.append(choice("type", self.type, TYPES))
        if self.library:
            conditions.append("library = ?")
            parameters.append(view.libraries.named(self.library).name)
        if self.scope:
            conditions.append("scope = ?")
            parameters.append(self.scope.encode(errors="replace").decode())
        if self.tags:
            wanted = "SELECT value FROM json_each(?)"
            conditions.append(f"EXISTS (SELECT 1 FROM json_each(tags) WHERE value IN ({wanted}))")
            tags = [self.tags] if isinstance(self.tags, str) else self.tags
            parameters.append(json.dumps([tag.strip().lower() for tag in tags]))
        return " AND ".join(conditions), parameters


def choice(name: str, value: str, choices: Sequence[str]) -> str:
    if (chosen := value.strip().lower()) not in choices:
        hint = did_you_mean(value, choices) or f"use one of {', '.join(choices)}"
        raise UsageError(f"{name} cannot be `{one_line(value, 60)}`; {hint}")
    return chosen


def window(limit: int, offset: int = 0) -> slice:
    if limit < 1 or offset < 0:
        raise UsageError("limit must be at least 1, and offset at least 0")
    return slice(offset, offset + limit)


def reply(
    view: View, files: list[int], total: int, offset: int = 0, terms: Sequence[str] = ()
) -> Hits:
    """The reply that shows the given files, which are some of `total` from `offset` on."""
    shown = [_hit(view, record, terms) for record in view.files(files) if record.entry]
    hits: Hits = {"count": len(shown), "total": total, "results": shown}
    if not view.location.root.is_dir():
        root = view.location.folder
        add_message(hits, f"There is no memory folder at {root} yet; `repomem init` creates it.")
    elif offset + len(shown) < total:
        more = "Narrow the query or raise limit" if terms else f"Pass offset {offset + len(shown)}"
        add_message(hits, f"Showing {len(shown)} of {total:,}. {more} for more.")
    return {**hits, **results.skipped(view.set_aside())}


def add_message(hits: Hits, message: str) -> None:
    hits["message"] = f"{hits.get('message', '')} {message}".lstrip()


def replaced_by(view: View, entry: Entry) -> str | None:
    """The accepted entry that has superseded this one, if any."""
    query = "SELECT max(replaced_by) FROM entries WHERE id = ?"
    newer: str | None = view.db.execute(query, (entry.id,)).fetchone()[0]
    return newer


def _hit(view: View, record: Record, terms: Sequence[str]) -> Hit:
    entry = record.entry
    assert entry
    hit: Hit = {
        "id": entry.id,
        "type": entry.type,
        "title": entry.title if len(entry.title) <= 300 else one_line(entry.title, 300),
        "status": entry.status,
        "snippet": snippet(entry.body, terms),
    }
    if entry.when:
        hit["when"] = one_line(entry.when)
    if newer := replaced_by(view, entry):
        hit["superseded_by"] = newer
    if found := warnings.of(view, record):
        hit["warnings"] = found
    return hit
