"""Judge a change by the checks. Only the files that it touches are read."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from repomem.base import globs
from repomem.findings import Finding, Span
from repomem.lint.checks import content, pairing
from repomem.lint.checks.content import Content
from repomem.lint.checks.demand import Demand
from repomem.results import Waiver

_VERBS = {"add": "added", "edit": "edited", "delete": "deleted"}


class File(NamedTuple):
    """One side of it is None where the file is added or deleted."""

    path: str
    before: Content | None
    after: Content | None

    @property
    def kind(self) -> str:
        return "edit" if self.before and self.after else "add" if self.after else "delete"


@dataclass
class Verdict:
    findings: list[Finding] = field(default_factory=list)
    """Each says whether it is new."""
    waivers: list[Waiver] = field(default_factory=list)
    """Only new ones."""
    stalled: list[Finding] = field(default_factory=list)
    unread: dict[str, str] = field(default_factory=dict)
    """By path, why a file could not be checked."""


class Change(NamedTuple):
    files: Sequence[File]
    touched: Sequence[str] = ()
    """Every path that it touches, also those that are never checked."""
    origins: Callable[[], Mapping[str, str]] = dict
    """Gives, for each file that was moved, where it came from."""
    trailers: Callable[[], Mapping[str, str]] = dict
    """Gives, by entry id, the reason for which a commit waives it."""
    earlier_globs: Mapping[str, Sequence[str]] = {}
    """By entry id, what its checks applied to before the change, where that has changed."""
    is_partial: bool = False
    """Whether it is one commit of a branch, which the two kinds about changes judge as a whole."""


def file_of(path: str, before: bytes | None, after: bytes | None, verdict: Verdict) -> File | None:
    """None for a file that is never checked. One that is too large is named, and has no text."""
    texts = [None if data is None else content.text_of(data) for data in (before, after)]
    if texts[after is not None] is None:
        return None
    if max(len(before or b""), len(after or b"")) > content.MAX_BYTES:
        verdict.unread[path] = f"it is larger than {content.MAX_BYTES >> 20} MiB"
    sides = zip((before, after), texts, strict=True)
    return File(
        path, *(None if data is None else Content(path, text or "") for data, text in sides)
    )


def judge(demands: list[Demand], change: Change, verdict: Verdict) -> Verdict:
    by_path = {file.path: file for file in change.files}
    paths = globs.FileSet(by_path)
    for demand in demands:
        if files := [by_path[path] for path in paths.matching(demand.patterns)]:
            from repomem.base.patterns import PatternError

            if demand.check.pattern:
                files = [file for file in files if file.path not in verdict.unread]
            try:
                verdict.findings += list(_JUDGES[demand.check.kind](demand, files, change, verdict))
            except PatternError as error:
                verdict.stalled.append(demand.stalled(error))
    return verdict


def _before(demand: Demand, files: list[File], change: Change) -> list[Content]:
    """What the check applied to at the base. A folder may have moved, and its globs with it."""
    earlier = globs.patterns_of(change.earlier_globs.get(demand.id, ()))
    paths = {file.path for file in files}
    paths.update(globs.matching(earlier, [file.path for file in change.files]) if earlier else ())
    return [file.before for file in change.files if file.before and file.path in paths]


def _forbid(
    demand: Demand, files: list[File], change: Change, verdict: Verdict
) -> Iterator[Finding]:
    now = [
        pairing.place(f.after, breach)
        for f in files
        if f.after
        for breach in f.after.breaches(demand)
    ]
    sources = _before(demand, files, change) if now else ()
    old = [
        pairing.place(source, breach) for source in sources for breach in source.breaches(demand)
    ]
    waived = pairing.new([p for p in now if p.breach.reason], [p for p in old if p.breach.reason])
    verdict.waivers += [
        Waiver(id=demand.id, path=p.path, line=p.breach.at.line, reason=p.breach.reason)
        for p in waived
    ]
    now = [placed for placed in now if not placed.breach.reason]
    new = set(pairing.new(now, [placed for placed in old if not placed.breach.reason]))
    yield from (demand.finding(p.path, p.breach.at, is_new=True) for p in now if p in new)
    if debt := [(placed.path, placed.breach.at) for placed in now if placed not in new]:
        yield demand.summary(debt)


def _require(
    demand: Demand, files: list[File], change: Change, verdict: Verdict
) -> Iterator[Finding]:
    now = [(file, breach) for file in files if file.after for breach in file.after.breaches(demand)]
    sources = _before(demand, files, change) if now else ()
    old = {source.path: breach for source in sources for breach in source.breaches(demand)}
    for file, breach in now:
        earlier = old.get(
            file.path if file.before or not old else change.origins().get(file.path, "")
        )
        is_new = not earlier or bool(earlier.reason) != bool(breach.reason)
        if not breach.reason:
            yield demand.finding(
                file.path, breach.at, "this file lacks what is required", is_new=is_new
            )
        elif is_new:
            verdict.waivers.append(
                Waiver(id=demand.id, path=file.path, line=1, reason=breach.reason)
            )


def _forbid_change(
    demand: Demand, files: list[File], change: Change, verdict: Verdict
) -> Iterator[Finding]:
    for file in files:
        if file.kind in demand.check.fields["forbid_change"]:
            what = f"this file may not be {_VERBS[file.kind]}"
            yield from _unless_waived(demand, file, _first_difference(file), what, change, verdict)


def _changes_with(
    demand: Demand, files: list[File], change: Change, verdict: Verdict
) -> Iterator[Finding]:
    if any(globs.matching(globs.patterns_of(demand.check.companions), change.touched)):
        return
    what = f"this changed, and {', '.join(f'`{glob}`' for glob in demand.check.companions)} did not"
    for file in files:
        if (
            at := _changed_line(file, demand.check.pattern)
            if demand.check.pattern
            else _first_difference(file)
        ):
            yield from _unless_waived(demand, file, at, what, change, verdict)


def _unless_waived(
    demand: Demand, file: File, at: Span, what: str, change: Change, verdict: Verdict
) -> Iterator[Finding]:
    if reason := change.trailers().get(demand.id.casefold()):
        verdict.waivers.append(Waiver(id=demand.id, path=file.path, line=at.line, reason=reason))
    else:
        yield demand.finding(file.path, at, what, is_new=True, is_mild=change.is_partial)


def _first_difference(file: File) -> Span:
    old, new = (side.text.split("\n") if side else [] for side in (file.before, file.after))
    pairs = enumerate(zip(old, new, strict=False), 1)
    line = next((number for number, (one, other) in pairs if one != other), 1)
    return Span(line, 1, line, 2)


def _changed_line(file: File, pattern: str) -> Span | None:
    """The first line with a match that came, or the top of the file for one that only went."""
    from repomem.base import patterns

    def matching(side: Content | None) -> dict[int, str]:
        lines = side.text.split("\n") if side else []
        numbers = (
            (
                side.line_of(end - 1 if end > start else start)
                for start, end in patterns.spans(pattern, side.text, side.path)
            )
            if side
            else ()
        )
        return {number: "".join(lines[number - 1].split()) for number in numbers}

    old, new = Counter(matching(file.before).values()), matching(file.after)
    for number, line in new.items():
        old[line] -= 1
        if old[line] < 0:
            return Span(number, 1, number, 2)
    return Span() if +old else None


_JUDGES = {
    "forbid": _forbid,
    "require": _require,
    "forbid_change": _forbid_change,
    "changes_with": _changes_with,
}
