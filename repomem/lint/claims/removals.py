"""Whether a fact that is gone held as its line was written, and which commit took it out.

Such a fact was in a version of a file that has since been replaced, so only those are read.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from repomem.lint.claims import facts, sources
from repomem.lint.claims.facts import MAX_FILE_BYTES, Kind, Presence, Search
from repomem.lint.claims.inspection import Claim, Inspection
from repomem.repo.history import Change
from repomem.repo.trees import Tree

_Version = tuple[str, str]
"""A path and a blob."""
_Moment = tuple[int, str]
"""A fact just before the commit with this index in the timeline."""


class Removal(NamedTuple):
    at: int
    """The index of the commit in the timeline."""
    change: Change
    is_new: bool = False


def contents(tree: Tree, removals: Iterable[Removal]) -> dict[Change, tuple[bytes, bytes]]:
    """Each file before and after. One that was deleted has nothing to show, and is not read."""
    changes = {removal.change for removal in removals}
    versions = [(c.path, blob) for c in changes if c.old and c.new for blob in (c.old, c.new)]
    found = dict(tree.read_versions(versions, MAX_FILE_BYTES))
    return {
        c: (found.get((c.path, c.old or ""), b""), found.get((c.path, c.new or ""), b""))
        for c in changes
    }


def find(
    inspection: Inspection, kind: Kind, claims: list[tuple[Claim, str]], now: dict[str, Presence]
) -> Iterator[tuple[Claim, str, Removal]]:
    """Of claims with their facts, those that held as their line was written, and how they ended."""
    asked = {(baseline, fact) for claim, fact in claims for baseline in inspection.baselines(claim)}
    if not asked:
        return
    past = _Past(inspection, kind, now)
    held = past.held(asked)
    ends = past.ends({fact: paths for (_, fact), paths in held.items()})
    at_base = _at_base(inspection, kind, ends)
    for claim, fact in claims:
        was_true = any((baseline, fact) in held for baseline in inspection.baselines(claim))
        if was_true and fact in ends and inspection.came_after(claim, ends[fact].at):
            is_new = at_base[fact] > now[fact] and inspection.was_made_at_base(claim)
            yield claim, fact, ends[fact]._replace(is_new=is_new)


class _Past:
    """A commit never changes, so what is found here is remembered under commits' ids."""

    def __init__(self, inspection: Inspection, kind: Kind, now: dict[str, Presence]) -> None:
        self.inspection, self.timeline, self.kind, self.now = (
            inspection,
            inspection.timeline,
            kind,
            now,
        )
        self.replaced = list(self.timeline.replaced(kind.reads))

    def held(self, asked: set[tuple[str, str]]) -> dict[tuple[str, str], list[str]]:
        """For each pair of baseline and fact that held, the files that it came from."""
        view, start = self.inspection.view, self.timeline.start
        keys = {
            (baseline, fact): f"{baseline} {self.now[fact]:d} {fact}" for baseline, fact in asked
        }
        known = view.recall(memo := f"{self.kind.name} held") or {}
        if unknown := {pair for pair in asked if keys[pair] not in known}:
            found = self._holders({(start(b), fact) for b, fact in unknown}, only_ours=True)
            known |= {keys[b, fact]: found.get((start(b), fact), []) for b, fact in unknown}
            view.remember(memo, known)
        return {pair: known[keys[pair]] for pair in asked if known[keys[pair]]}

    def ends(self, first_seen: dict[str, list[str]]) -> dict[str, Removal]:
        view, timeline = self.inspection.view, self.timeline
        known = view.recall(memo := f"{self.kind.name} ended") or {}
        keys = {fact: f"{self.now[fact]:d} {fact}" for fact in first_seen}
        last, checked = {}, {}
        for fact, key in keys.items():
            if key in known and all(map(timeline.has, known[key])):
                ended, checked[fact] = map(timeline.start, known[key])
                last[fact] = ended - 1
        # It may have come back and gone again since.
        since = min(checked.values(), default=len(timeline.commits))
        watched = set(checked)
        last |= self._last(
            {_version(c): watched for _, at, c in self.replaced if at >= since}, since
        )
        last |= self._follow(
            {fact: paths for fact, paths in first_seen.items() if fact not in checked}
        )
        ids = {
            keys[fact]: [timeline.commits[at].id, self.inspection.head] for fact, at in last.items()
        }
        if lasting := {
            key: pair for key, pair in ids.items() if pair[0] and pair != known.get(key)
        }:
            view.remember(memo, known | lasting)
        return self._removals(last)

    def _follow(self, paths: dict[str, list[str]]) -> dict[str, int]:
        """The commit that took each fact from its files, and then from any other that had it."""
        last: dict[str, int] = {}
        while paths:
            wanted = defaultdict(set)
            for fact, files in paths.items():
                for file in files:
                    wanted[file].add(fact)
            versions = {
                _version(c): wanted[c.path] for _, _, c in self.replaced if c.path in wanted
            }
            last |= (found := self._last(versions))
            elsewhere = self._holders({(at + 1, fact) for fact, at in found.items()})
            paths = {fact: files for (_, fact), files in elsewhere.items()}
        return last

    def _last(self, wanted: dict[_Version, set[str]], since: int = 0) -> dict[str, int]:
        """For each fact, the last commit that replaced one of the versions while it held it."""
        ended = {
            _version(c): at for _, at, c in self.replaced if at >= since and _version(c) in wanted
        }
        last: dict[str, int] = {}
        facts = {fact for some in wanted.values() for fact in some}
        for version, fact, _ in self._sightings(wanted, facts):
            if fact in wanted[version]:
                last[fact] = max(ended[version], last.get(fact, 0))
        return last

    def _holders(self, asked: set[_Moment], *, only_ours: bool = False) -> dict[_Moment, list[str]]:
        starts = defaultdict(list)
        for start, fact in asked:
            starts[fact].append(start)
        every = sorted({start for start, _ in asked})
        lives = defaultdict(list)
        for born, ended, change in self.replaced:
            if bisect_right(every, born) < bisect_right(every, ended):
                lives[_version(change)].append(range(born + 1, ended + 1))
        found = defaultdict(list)
        for version, fact, data in self._sightings(lives, starts):
            within = [start for start in starts[fact] if any(start in r for r in lives[version])]
            if within and (not only_ours or self.kind.is_ours(fact, version[0], data)):
                for start in within:
                    found[start, fact].append(version[0])
        return found

    def _removals(self, last: dict[str, int]) -> dict[str, Removal]:
        """Of the files from which a commit took a fact, the one that it came from."""
        changes = {
            (_version(change), at): change
            for at in set(last.values())
            for change in self.timeline.commits[at].changes
            if change.old and self.kind.reads(change.path)
        }
        choices = defaultdict(list)
        for version, fact, data in self._sightings((version for version, _ in changes), last):
            if change := changes.get((version, last[fact])):
                is_only_used = not self.kind.is_ours(fact, version[0], data)
                choices[fact].append((is_only_used, sources.is_test(version[0]), version, change))
        return {fact: Removal(last[fact], min(files)[-1]) for fact, files in choices.items()}

    def _sightings(
        self, versions: Iterable[_Version], facts: Iterable[str]
    ) -> Iterator[tuple[_Version, str, bytes]]:
        """Each time that a version holds one of the facts better than the tree now does."""
        search = Search(self.kind, facts)
        wanted = dict.fromkeys(versions) if search else ()
        for version, data in self.timeline.tree.read_versions(wanted, MAX_FILE_BYTES):
            for fact, then in search.sight(version[0], data).items():
                if then > self.now[fact]:
                    yield version, fact, data


def _version(change: Change) -> _Version:
    return change.path, change.old or ""


def _at_base(inspection: Inspection, kind: Kind, gone: Iterable[str]) -> dict[str, int]:
    """How the base holds facts that are gone now. Only a file that has changed can have them."""
    seen: dict[str, Any] = dict.fromkeys(gone, (0, ""))
    if seen and inspection.at_base:
        base = inspection.at_base.tree
        changed = (path for path, _ in base.versions.items() - inspection.tree.versions.items())
        facts.look(base, kind, filter(kind.reads, changed), seen, list(seen))
    return {fact: found for fact, (found, _) in seen.items()}
