"""Which names were in the code at their baseline, and which commit took them out."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from repomem.base import secrets
from repomem.entries import tokens
from repomem.lint.claims import names
from repomem.lint.claims.names import Presence
from repomem.lint.claims.past import Timeline
from repomem.repo.history import Change

Claim = tuple[str, str]
"""A baseline, and a name that an entry has had since."""


class Removal(NamedTuple):
    commit: str
    """Its id, which is empty for uncommitted work."""
    label: str
    path: str
    successor: str
    """The name that seems to have taken its place, if any."""


def removals(
    timeline: Timeline, claims: set[Claim], now: Mapping[str, Presence]
) -> dict[Claim, Removal]:
    """For each claim that held and no longer does, how it ended.

    A name that has faded was in a version of a file that has since been replaced, so only those
    versions are read, and each of them once for all baselines.
    """
    claims = {claim for claim in claims if not timeline.added_submodule(claim[0])}
    code = set(filter(names.is_code, timeline.by_path))
    replaced = [version for version in timeline.replaced() if version[2].path in code]
    held = _held_at_baseline(timeline, replaced, claims, now)
    ends = _last_sightings(timeline, replaced, {name: now[name] for _, name in held})
    return {claim: ends[claim[1]] for claim in held}


def _held_at_baseline(
    timeline: Timeline,
    replaced: list[tuple[int, int, Change]],
    claims: set[Claim],
    now: Mapping[str, Presence],
) -> set[Claim]:
    baselines: dict[str, list[str]] = defaultdict(list)
    for baseline, name in claims:
        baselines[name].append(baseline)
    starts = sorted({timeline.start(baseline) for baseline, _ in claims})
    spans = defaultdict(list)
    for born, ended, change in replaced:
        if bisect_right(starts, ended) > bisect_right(starts, born):
            spans[change.path, change.old or ""].append((born, ended))
    search = names.Search(baselines)
    return {
        (baseline, name)
        for version, data in timeline.tree.read_versions(spans, names.MAX_FILE_BYTES)
        for name, then in search.sight(version[0], data).items()
        if then > now[name]
        for baseline in baselines[name]
        if any(born < timeline.start(baseline) <= ended for born, ended in spans[version])
    }


def _last_sightings(
    timeline: Timeline, replaced: list[tuple[int, int, Change]], now: dict[str, Presence]
) -> dict[str, Removal]:
    search = names.Search(now)
    endings: dict[tuple[str, str], tuple[int, Change]] = {}
    for _, ended, change in sorted(replaced if now else (), key=lambda version: -version[1]):
        endings.setdefault((change.path, change.old or ""), (ended, change))
    last: dict[str, tuple[int, Change, bytes]] = {}
    for version, data in timeline.tree.read_versions(endings, names.MAX_FILE_BYTES):
        for name, then in search.sight(version[0], data).items():
            if then > now[name]:
                last[name] = (*endings[version], data)
                search.stop_for(name)
        if not search.wanted:
            break
    after = [(change.path, change.new) for _, change, _ in last.values() if change.new]
    new = dict(timeline.tree.read_versions(after, names.MAX_FILE_BYTES))
    ends = {}
    for name, (ended, change, old) in last.items():
        commit = timeline.commits[ended]
        successor = _successor(name, old, new.get((change.path, change.new or ""), b""))
        ends[name] = Removal(commit.id, commit.label, change.path, successor)
    return ends


def _successor(name: str, old: bytes, new: bytes) -> str:
    """A new name that stands where this one stood, else one that looks like it."""
    from rapidfuzz import fuzz, process

    # What replaced a name may be a credential, which must not end up in a message.
    added = (word.decode() for word in names.words(new) - names.words(old) if len(word) <= 60)
    arrived = {word for word in added if not secrets.find(f"secret: {word}")}
    for before, after in islice(_surroundings(name.encode(), old), 20):
        found = re.search(rb"%b([\w-]+)%b" % (re.escape(before), re.escape(after)), new)
        if found and found[1].decode() in arrived:
            return found[1].decode()
    shaped = sorted(filter(tokens.is_code_shaped, arrived))
    closest = process.extractOne(name, shaped, scorer=fuzz.ratio, score_cutoff=70)
    return closest[0] if closest else ""


def _surroundings(name: bytes, data: bytes) -> Iterator[tuple[bytes, bytes]]:
    for line in data.split(b"\n"):
        before, found, after = line.strip().partition(name)
        if found and len(before + after) > 3:
            yield before[-80:], after[:80]
