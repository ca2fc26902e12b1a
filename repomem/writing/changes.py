"""A planned change to one file: how it is made, checked and carried out."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

from repomem.base import files, secrets
from repomem.base.text import apply_edits, blob_id, decode
from repomem.entries import emit, frontmatter
from repomem.entries.model import MAX_ENTRY_BYTES, Entry, Record
from repomem.entries.nodes import ReadError
from repomem.errors import RefusedError, UsageError
from repomem.findings import Finding
from repomem.lint import engine
from repomem.lint.corpus import Corpus
from repomem.repo.libraries import OWN, PERSONAL, Library
from repomem.repo.location import Location
from repomem.store.store import Store
from repomem.store.view import View

P = ParamSpec("P")
T = TypeVar("T")

_ALWAYS_ON = ("secret", "hidden-text")
_GRAPH_RULES = ("dangling-supersedes", "supersedes-cycle", "embed-cycle")


class Change(NamedTuple):
    path: str
    before: bytes | None
    """None creates the file."""
    after: bytes | None
    """None deletes it."""
    moved_to: str | None = None


Plan = tuple[list[Change], T]
"""What to write, and what to reply once it is written."""


def commit(
    store: Store, plan: Callable[Concatenate[View, P], Plan[T]], *args: P.args, **kwargs: P.kwargs
) -> T:
    """Plan and write under one lock, so that what was checked is still true when it is written."""
    location = store.location
    with files.lock(location.root, location.cache_dir):
        changes, reply = store.run(_checked, lambda view: plan(view, *args, **kwargs))
        for change in changes:
            _carry_out(location, change)
    return reply


def _checked(view: View, plan: Callable[[View], Plan[T]]) -> Plan[T]:
    changes, reply = plan(view)
    for path in (change.moved_to or change.path for change in changes):
        boundary = view.libraries.holding(path).boundary
        if not (view.location.repo / path).resolve().is_relative_to(boundary):
            raise RefusedError(f"{path} leads out of the repository through a symlink")
    return changes, reply


def writable(library: Library) -> Library:
    if library.name not in (OWN, PERSONAL):
        raise RefusedError(
            f"the library `{library.name}` is read-only here; change it at its source"
        )
    return library


def _carry_out(location: Location, change: Change) -> None:
    file = location.repo / change.path
    if change.after is None:
        files.delete(file, change.before)
    elif change.after != change.before:
        files.write(file, change.after, replacing=change.before, scratch=location.cache_dir)
    if change.moved_to:
        files.move(file, location.repo / change.moved_to)


def editable(view: View, entry_id: str) -> tuple[Record, Entry]:
    record = view.find(entry_id)
    assert record.entry
    writable(view.libraries.holding(record.path))
    if len(namesakes := view.named(record.entry.id)) > 1:
        paths = " and ".join(other.path for other in namesakes)
        raise RefusedError(f"{paths} share the id `{record.id}`; rename one of them first")
    return record, record.entry


def content(view: View, record: Record) -> bytes:
    """The bytes that a record was read from."""
    with open(view.location.repo / record.path, "rb") as stream:
        data = stream.read(MAX_ENTRY_BYTES + 1)
    if blob_id(data) != record.digest:
        raise RefusedError(f"{record.path} was changed by someone else meanwhile; try again")
    return data


def edit(
    view: View, record: Record, fields: Mapping[str, emit.Value | None], body: str | None = None
) -> Change:
    """Set fields (None removes one) and perhaps the body, changing no other line."""
    before = after = content(view, record)
    for name, value in fields.items():
        if name.startswith("supersede") and isinstance(value, str):
            value = view.libraries.holding(record.path).local(value)
        if (value or None) == (getattr(record.entry, name) or None) and name != "status":
            continue
        doc = frontmatter.parse(decode(after))
        if value is None:
            change = frontmatter.remove_field(doc, name)
        elif name in doc.fields and doc.fields[name][1].data() == value:
            continue
        else:
            change = frontmatter.set_field(doc, name, value)
        after = apply_edits(after, [change])
        if not _reads_back(after, name, value):
            raise RefusedError(f"cannot change `{name}` alone in {record.path}; edit it by hand")
    if body is not None:
        after = apply_edits(after, [frontmatter.set_body(frontmatter.parse(decode(after)), body)])
    return Change(record.path, before, after)


def _reads_back(data: bytes, name: str, value: emit.Value | None) -> bool:
    """Anchors and one-line mappings can make an edit mean something else."""
    try:
        field = frontmatter.parse(decode(data)).fields.get(name)
    except ReadError:
        return False
    meant = value if value is None or isinstance(value, str) else list(value)
    return bool((field[1].data() if field else None) == meant)


def check(view: View, change: Change, old: Record | None = None) -> tuple[Record, list[Finding]]:
    """Refuse a change that brings a new error. Give the record it makes, and its warnings."""
    assert change.after is not None
    path = change.moved_to or change.path
    new = view.parse(path, change.after)
    findings = findings_of(view, new, replacing=change.path)
    known = findings_of(view, old, replacing=old.path) if old else []
    excused = [(finding.rule, finding.message) for finding in known]
    errors = []
    for finding in findings:
        if (finding.rule, finding.message) in excused:
            excused.remove((finding.rule, finding.message))
        elif finding.severity == "error":
            errors.append(f"{finding.rule}: {finding.explanation}")
    if errors or not new.entry:
        raise RefusedError("nothing was written. " + ". ".join(errors[:5] or [new.set_aside]))
    return new, findings


def findings_of(view: View, record: Record, replacing: str) -> list[Finding]:
    """What `validate` would say of a record, were it in the folder."""
    # Nobody has reviewed new text, so its own comments cannot excuse it from these.
    inexcusable = (*_ALWAYS_ON, "bad-glob", *_GRAPH_RULES)
    mentions = [m for m in record.mentions if m.kind != "ignore" or m.text not in inexcusable]
    record = record._replace(mentions=tuple(mentions))
    severities = {k: v for k, v in view.config.severities.items() if k not in _ALWAYS_ON}
    settings = replace(view.config, severities=severities)
    rules = {finding.rule for finding in record.findings}
    others: list[Record] = []
    library = view.libraries.holding(record.path).name
    has_links = any(mention.kind in ("link", "embed") for mention in record.mentions)
    if record.entry and (record.entry.supersedes or record.entry.superseded_by or has_links):
        others = [
            other._replace(findings=())
            for other in view.records(library)
            if other.path != replacing
        ]
        rules.update(_GRAPH_RULES, ["broken-link"])
    found = engine.check(Corpus(view, settings, [record, *others]), rules)
    return [finding for finding in found if _concerns(finding, record)]


def _concerns(finding: Finding, record: Record) -> bool:
    """A circle is reported once, at whichever of its entries sorts first."""
    if finding.path == record.path:
        return True
    if not finding.rule.endswith("-cycle"):
        return False
    steps = finding.message.partition(": ")[2].split(" → ")
    return any(step.partition("#")[0] == record.id for step in steps)


def clean(name: str, text: str) -> str:
    """Text from a caller, as it will be stored."""
    try:
        text.encode()
    except UnicodeError:
        raise UsageError(f"{name} is not valid Unicode text") from None
    return text.strip()


def describe(findings: list[Finding]) -> list[str]:
    return [secrets.mask(f"{finding.rule}: {finding.explanation}") for finding in findings[:10]]
