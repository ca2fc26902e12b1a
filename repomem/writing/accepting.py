"""Accept drafts: put entries in force, fold amendments in, and retire what they supersede."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from repomem.entries import amending, superseding
from repomem.entries.model import Record
from repomem.errors import RefusedError
from repomem.lint import amendments
from repomem.lint.policy import Policy, can_refuse_a_write
from repomem.lint.rules import RULES
from repomem.results import Changed
from repomem.store.view import View
from repomem.writing import changes, rename
from repomem.writing.plan import Change, Plan


@dataclass
class _Update:
    """All that is to happen to one entry, so that its file is written once."""

    fields: dict[str, Any] = field(default_factory=dict)
    body: str | None = None
    amendments: list[Record] = field(default_factory=list)


def accept(view: View, entry_ids: Sequence[str]) -> Plan[list[Changed]]:
    """If one cannot be accepted, none is. Run again after a crash, it finishes what is left."""
    found = (changes.editable(view, entry_id) for entry_id in entry_ids)
    chosen = list({entry.id: record for record, entry in found}.values())
    _check_acceptable(view, chosen)
    updates: dict[str, _Update] = defaultdict(_Update)
    for record in chosen:
        if record.amends:
            updates[amendments.original_of(view, record).id or ""].amendments.append(record)
        else:
            updates[record.id or ""].fields["status"] = "accepted"
    for entry_id, update in updates.items():
        if update.amendments:
            _fold(view, view.find(entry_id), update)
    for older, newer in list(_retired(view, updates)):
        updates[older].fields |= {"status": "deprecated", "superseded_by": newer}

    planned, replies = [], []
    for entry_id, update in updates.items():
        own, reply = _plan(view, entry_id, update)
        planned += own
        replies.append(reply)
    # Amendments go last: until everything else is written, they are the record of what is left.
    planned += [Change(r.path, view.content(r), None) for r in chosen if r.amends]
    for path, count in Counter(change.path for change in planned).items():
        if count > 1:
            raise RefusedError(f"two of these change {path}; accept them one at a time")
    return planned, replies


def _check_acceptable(view: View, records: list[Record]) -> None:
    for record in records:
        if record.status == "deprecated":
            raise RefusedError(f"`{record.id}` is deprecated; to bring it back, edit {record.path}")
    entries = [record for record in records if not record.amends]
    rules = filter(can_refuse_a_write, RULES.values())
    for error in changes.refusals(changes.findings_of(view, entries, Policy(view.config), rules)):
        raise RefusedError(f"mend {error.path} first. {error.rule}: {error.explanation}")


def _fold(view: View, original: Record, update: _Update) -> None:
    wording = amendments.folded(view, original, update.amendments)
    update.fields |= wording.changes_from(amending.read(view.content(original))[0])
    update.body = wording.body


def _retired(view: View, updates: dict[str, _Update]) -> Iterator[tuple[str, str]]:
    """The id of each entry that these supersede, and the id to record as its successor."""
    relations = view.relations()
    recorded = {relation.id: relation.superseded_by for relation in relations}
    for entry_id, update in updates.items():
        olders = [older for newer, older, _ in superseding.pairs(relations) if newer == entry_id]
        if update.amendments:
            home = view.libraries.holding(update.amendments[0].path)
            olders = [home.qualify(added)] if (added := update.fields.get("supersedes")) else []
        for older in olders:
            # Another library's entries are read-only.
            if view.named(older) and (":" not in older or entry_id.startswith("personal:")):
                yield older, recorded.get(older) or entry_id


def _plan(view: View, entry_id: str, update: _Update) -> tuple[list[Change], Changed]:
    record, entry = changes.editable(view, entry_id)
    if new_type := update.fields.get("type"):
        name = view.libraries.holding(record.path).local(entry_id)
        planned = rename.Move(view, record, name, new_type).plan(update.fields, update.body)
    else:
        planned = [changes.edit(view, record, update.fields, update.body)]
    change, status = planned[0], update.fields.get("status", entry.status)
    if update.amendments:
        changes.check(view, change, record, is_unreviewed=False)
        folded = ", ".join(amendment.id or "" for amendment in update.amendments)
        message = f"Folded {folded} into {entry_id}."
    elif change.after == change.before:
        message = f"{entry_id} is already {status}."
    else:
        message = f"Accepted {entry_id}."
    if change.after != change.before and (newer := update.fields.get("superseded_by")):
        message = f"Deprecated {entry_id}: {newer} supersedes it."
    return planned, Changed(status=status, id=entry_id, path=change.path, message=message)
