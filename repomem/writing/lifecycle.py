"""Accept, deprecate and verify entries. Their text is never changed."""

import datetime
from collections.abc import Sequence

from repomem import results
from repomem.entries import superseding
from repomem.entries.model import Record
from repomem.errors import RefusedError, UsageError
from repomem.lint.policy import Policy, can_refuse_a_write
from repomem.lint.rules import RULES
from repomem.results import Changed
from repomem.store.view import View
from repomem.writing import changes
from repomem.writing.plan import Plan


def accept(view: View, entry_ids: Sequence[str]) -> Plan[list[Changed]]:
    """Accept entries and retire what they supersede. Run again, it finishes what is left."""
    found = [changes.editable(view, entry_id) for entry_id in entry_ids]
    chosen = {entry.id: (record, entry) for record, entry in found}
    updates: dict[str, dict[str, str]] = {entry_id: {"status": "accepted"} for entry_id in chosen}
    _check_acceptable(view, [record for record, _ in chosen.values()])
    relations = view.relations()
    for _, entry in chosen.values():
        for older in (o for newer, o, _ in superseding.pairs(relations) if newer == entry.id):
            recorded = next((r.superseded_by for r in relations if r.id == older), None)
            # Another library's entries are read-only.
            if view.named(older) and (":" not in older or entry.id.startswith("personal:")):
                updates[older] = {"status": "deprecated", "superseded_by": recorded or entry.id}

    planned, replies = [], []
    for entry_id, fields in updates.items():
        record, entry = changes.editable(view, entry_id)
        change = changes.edit(view, record, fields)
        status, newer = fields["status"], fields.get("superseded_by")
        if change.after == change.before:
            message = f"{entry_id} is already {status}."
        elif newer:
            message = f"Deprecated {entry_id}: {newer} supersedes it."
        else:
            message = f"Accepted {entry_id}."
        planned.append(change)
        replies.append(Changed(status=status, id=entry_id, path=entry.path, message=message))
    return planned, replies


def _check_acceptable(view: View, records: list[Record]) -> None:
    for record in records:
        if record.status == "deprecated":
            raise RefusedError(f"`{record.id}` is deprecated; to bring it back, edit {record.path}")
    rules = filter(can_refuse_a_write, RULES.values())
    for error in changes.refusals(changes.findings_of(view, records, Policy(view.config), rules)):
        raise RefusedError(f"mend {error.path} first. {error.rule}: {error.explanation}")


def deprecate(view: View, entry_id: str, reason: str, superseded_by: str | None) -> Plan[Changed]:
    record, entry = changes.editable(view, entry_id)
    fields = {"status": "deprecated", "deprecated_reason": changes.clean("the reason", reason)}
    if not fields["deprecated_reason"]:
        raise UsageError("the reason is empty; say why the entry no longer holds")
    if superseded_by:
        fields["superseded_by"] = changes.find_entry(view, superseded_by).id or ""
    overwrites = any(getattr(entry, name) not in (None, value) for name, value in fields.items())
    if entry.status == "deprecated" and overwrites:
        raise RefusedError(f"`{entry.id}` is already deprecated; to change why, edit {entry.path}")
    change = changes.edit(view, record, fields)
    changes.check(view, change, record)
    reply = Changed(
        status="deprecated", id=entry.id, path=entry.path, message=f"Deprecated {entry.id}."
    )
    return [change], {**reply, **results.skipped(view.set_aside())}


def verify(view: View, entry_ids: Sequence[str]) -> Plan[list[Changed]]:
    today = datetime.date.today().isoformat()
    planned, replies = [], []
    for record, entry in dict(changes.editable(view, entry_id) for entry_id in entry_ids).items():
        if entry.status == "deprecated":
            raise RefusedError(f"`{entry.id}` is deprecated, so there is nothing to verify")
        planned.append(changes.edit(view, record, {"last_verified": today}))
        message = f"Marked {entry.id} as verified on {today}."
        if entry.last_verified == today:
            message = (
                f"{entry.id} is already verified today, so nothing changed. To clear a name that "
                "went since, add `<!-- repomem-ignore: vanished-symbol NAME -->` to its text."
            )
        replies.append(Changed(status=entry.status, id=entry.id, path=entry.path, message=message))
    return planned, replies
