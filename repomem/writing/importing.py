"""Plan the entries for a set of sources: their ids, their links to each other, and their text."""

import datetime
import os
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from repomem.base import globs, secrets
from repomem.base.text import choice, one_line
from repomem.entries import frontmatter, hazards, ids, links
from repomem.entries.model import MAX_ENTRY_BYTES, Entry
from repomem.formats import discovery, generated, source
from repomem.formats.source import Item, SkipError
from repomem.lint import engine
from repomem.lint.corpus import Corpus
from repomem.lint.policy import Policy
from repomem.lint.rules import RULES, references
from repomem.repo import git, history
from repomem.repo.location import Location
from repomem.results import ImportReport
from repomem.store.view import View
from repomem.writing import changes
from repomem.writing.plan import Change, Plan

_EXTERNAL = "external:"
_Warn = Callable[[str], None]


class _Placed(NamedTuple):
    origin: str
    item: Item
    id: str
    path: str


@dataclass
class _Run:
    view: View
    report: ImportReport
    entries: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By source, the id and path of its entry, from this run or an earlier one."""
    missing_sources: dict[tuple[str, str], tuple[str, str]] = field(default_factory=dict)
    """The same for sources that are gone, by file name and title: they may only have moved."""

    def add_existing(self, entry: Entry, origin: str) -> None:
        self.entries.setdefault(origin, (entry.id, entry.path))
        is_external = origin.startswith(_EXTERNAL)
        if not is_external and not os.path.lexists(self.view.location.repo / origin):
            self.missing_sources[posixpath.basename(origin), entry.title] = entry.id, entry.path

    def warn(self, warning: str) -> None:
        self.report["warnings"].append(secrets.mask(warning))


def plan(
    view: View, paths: Sequence[str], kind: str | None, *, keep_status: bool, dry_run: bool
) -> Plan[ImportReport]:
    kind = kind and choice("the kind", kind, list(discovery.FORMATS))
    run = _Run(view, ImportReport(imported=[], skipped=[], warnings=[]))
    for record in view.records():
        if record.entry and record.entry.source:
            run.add_existing(record.entry, record.entry.source)
    placed = list(_place(run, discovery.discover(view.location, paths, kind)))
    dates = _commit_dates(view.location, [p.origin for p in placed if not p.item.date])
    relations = _relations(run, placed)
    planned = []
    for one in placed:
        fields = _fields(one, dates, keep_status, run.warn) | relations.get(one.id, {})
        body = one.item.body
        if not os.path.isabs(one.origin):
            body = links.moved(body, one.origin, one.path, lambda p: run.entries.get(p, (p, p))[1])
        planned.append(
            Change(one.path, None, frontmatter.render(fields, body.strip("\n")).encode())
        )
        run.report["imported"].append({"source": one.origin, "id": one.id})
    return [] if dry_run else planned, run.report


def _place(run: _Run, found: dict[str, discovery.Format | None]) -> Iterator[_Placed]:
    taken = {entry_id.lower() for entry_id in run.view.ids()}
    seen: dict[object, str] = {}
    for origin, format in found.items():
        try:
            items = _read(run.view.location, origin, format)
            content = tuple((tuple(item.body.split()), item.title, item.globs) for item in items)
            if (first := seen.setdefault(content, origin)) != origin:
                raise SkipError(f"it says the same as {first}")
            _refuse_repeat(run, origin, items[0])
            placed = [_place_item(run.view, origin, item, taken) for item in items]
        except SkipError as reason:
            run.report["skipped"].append({"source": origin, "reason": str(reason)})
        else:
            run.entries[origin] = placed[0].id, placed[0].path
            yield from placed


def _refuse_repeat(run: _Run, origin: str, item: Item) -> None:
    if moved := run.missing_sources.get((posixpath.basename(origin), one_line(item.title, 300))):
        run.entries.setdefault(_recorded(origin), moved)
    if not (earlier := run.entries.get(_recorded(origin))):
        return
    entry_id = earlier[0]
    if item.status == "deprecated" and run.view.find(entry_id).status != "deprecated":
        run.warn(f"{origin} has been retired since it was imported: deprecate `{entry_id}`")
    raise SkipError(f"it was already imported, as `{entry_id}`")


def _place_item(view: View, origin: str, item: Item, taken: set[str]) -> _Placed:
    """Take an id for an item. One that would not validate is refused."""
    entry_id = ids.for_title(item.title, taken)
    taken.add(entry_id)
    placed = _Placed(origin, item, entry_id, f"{view.location.prefix}{item.type}s/{entry_id}.md")
    fields = _fields(placed, {}, keep_status=False, warn=lambda _: None)
    record = view.parse(placed.path, frontmatter.render(fields, item.body).encode())
    rules = (rule for rule in RULES.values() if rule.needs == "file")
    found = engine.check(
        Corpus(view, view.config, [record]), Policy(view.config, is_unreviewed=True), rules
    )
    if (errors := changes.refusals(found)) or not record.entry:
        raise SkipError(". ".join(changes.describe(errors)) or record.set_aside)
    return placed


def _read(location: Location, origin: str, format: discovery.Format | None) -> list[Item]:
    file = location.repo / origin
    if not format:
        raise SkipError("its format cannot be told from its path; name one with --from")
    if origin.lower().endswith((".adoc", ".rst")):
        raise SkipError("it is not Markdown")
    if os.path.islink(file):
        raise SkipError("it is a symlink")
    try:
        if not file.is_file() or file.stat().st_size > MAX_ENTRY_BYTES:
            raise SkipError("it is not a file of at most 1 MiB")
        text = source.text_of(file.read_bytes())
    except OSError as error:
        raise SkipError(f"it cannot be read: {error.strerror}") from None
    if generated.is_generated(text):
        raise SkipError("`repomem export` generated it")
    if hazard := next(hazards.find(text), None):
        line = text.count("\n", 0, hazard.start) + 1
        raise SkipError(f"{hazard.rule} on line {line}: {hazard.message}")
    items = format.read(source.parse(origin, text))
    if not items or not any(item.body.strip() or item.when for item in items):
        raise SkipError("it has no text")
    return items


def _fields(one: _Placed, dates: dict[str, str], keep_status: bool, warn: _Warn) -> dict[str, Any]:
    item = one.item
    status = item.status if keep_status or item.status == "deprecated" else "draft"
    fields = {
        "type": item.type,
        "title": one_line(item.title, 300),
        "status": status,
        "date": item.date or dates.get(one.origin) or datetime.date.today().isoformat(),
        "tags": list(dict.fromkeys(filter(None, item.tags))),
        "related_paths": list(_usable_globs(one, warn)),
        "priority": "high" if item.always else "",
        "when": one_line(item.when, 1000),
        "deprecated_reason": item.reason if status == "deprecated" else "",
        "source": _recorded(one.origin),
    }
    return {name: value for name, value in fields.items() if value}


def _recorded(path: str) -> str:
    """A file outside the repository is named by its last parts, not by this machine's path."""
    return _EXTERNAL + "/".join(path.split("/")[-3:]) if os.path.isabs(path) else path


def _usable_globs(one: _Placed, warn: _Warn) -> Iterator[str]:
    for glob in dict.fromkeys(sorted(one.item.globs, key=lambda glob: glob.startswith("!"))):
        try:
            globs.expand(glob)
            if all(other.startswith("!") for other in one.item.globs):
                raise globs.GlobError("excludes from nothing", "")
        except globs.GlobError as error:
            warn(f"{one.origin}: left out `{glob}`, which {error}")
        else:
            yield glob


def _commit_dates(location: Location, paths: list[str]) -> dict[str, str]:
    inside = [path for path in paths if not os.path.isabs(path)]
    if inside and location.git_dir:
        with suppress(git.GitError):
            return history.first_added(location.repo, inside)
    return {}


def _relations(run: _Run, placed: list[_Placed]) -> dict[str, dict[str, str]]:
    """By id, the fields that carry superseding over. Either record's word for it is enough."""

    def named(origin: str, references: Sequence[str]) -> Iterator[str]:
        for reference in references:
            matches = [
                o for o in run.entries if o == reference or _has_number(o, origin, reference)
            ]
            yield from (run.entries[match][0] for match in matches if len(matches) == 1)

    newer_of: dict[str, str] = {}
    for one in placed:
        newer_of |= dict.fromkeys(named(one.origin, one.item.supersedes), one.id)
    for one in placed:
        for newer in named(one.origin, one.item.superseded_by):
            newer_of[one.id] = newer
    for cycle in list(references.cycles({older: [newer] for older, newer in newer_of.items()})):
        run.warn(f"left out superseding in a circle: {' → '.join(cycle)}")
        newer_of = {older: newer for older, newer in newer_of.items() if older not in cycle}

    statuses = {one.id: one.item.status for one in placed}
    relations: dict[str, dict[str, str]] = {one.id: {} for one in placed}
    for older, newer in newer_of.items():
        relations.get(newer, {}).setdefault("supersedes", older)
        if older in relations and (
            statuses[older] == "deprecated" or statuses.get(newer) == "accepted"
        ):
            relations[older] |= {"status": "deprecated", "superseded_by": newer}
    return relations


def _has_number(path: str, beside: str, number: str) -> bool:
    found = re.search(r"\d+", posixpath.basename(path))
    is_beside = posixpath.dirname(path) == posixpath.dirname(beside)
    return bool(is_beside and found and found[0].lstrip("0") == number.lstrip("0"))
