"""The four rules that hold an entry against the code."""

import re
from collections.abc import Iterator
from dataclasses import replace

from repomem.base import globs
from repomem.base.text import one_line
from repomem.findings import UNCOMMITTED, Finding
from repomem.lint.claims import evidence, quotes, vanished
from repomem.lint.claims.inspection import Inspection, Suspect
from repomem.lint.claims.names import Presence
from repomem.lint.claims.vanished import Claim, Removal

_LINGERS = {Presence.COMMENT: ", except in comments", Presence.TEST: ", except in tests"}


def findings(case: Inspection) -> Iterator[Finding]:
    for suspect in case.suspects["glob"]:
        yield from _dead_glob(case, suspect)
    for suspect in case.suspects["quote"]:
        yield _stale_quote(case, suspect)
    if case.head:
        missing = [f for s in case.suspects["path"] for f in _missing_path(case, s)]
        yield from missing
        places = {(f.path, f.line, f.column) for f in missing}
        yield from (f for f in _vanished(case) if (f.path, f.line, f.column) not in places)


def _dead_glob(case: Inspection, suspect: Suspect) -> Iterator[Finding]:
    glob = suspect.claim.text
    held = bool(case.at_base and case.at_base.matches(glob))
    if not held and case.now.may_match_in_submodule(glob):
        return
    hint = "correct it or remove it, unless the files are still to come"
    if re.search(r"[,;|]", re.sub(r"\{.*\}", "", glob)):
        hint = "split it into one list item for each glob"
    finding = _finding("dead-glob", suspect, f"`{one_line(glob, 80)}` matches no file", hint, held)
    if case.baseline(suspect):
        patterns = globs.patterns_of([glob])
        deleted = list(case.deleted.matching(patterns))
        folder = key.strip("/") if (key := globs.anchor(patterns[0])).startswith("/") else ""
        moved = folder if folder in glob and not case.now.has(folder) else ""
        if not moved and deleted == [glob]:
            moved = glob
        finding = evidence.of_deletion(case, finding, deleted, moved)
    yield finding


def _missing_path(case: Inspection, suspect: Suspect) -> Iterator[Finding]:
    path, baseline = suspect.claim.text, case.baseline(suspect)
    if not baseline:
        return
    namesakes = case.deleted.by_anchor.get(path.rpartition("/")[2], ())
    exact = [file for file in namesakes if f"{file}/".startswith(f"{path}/")]
    existed = [file for file in exact if case.timeline.existed(file, baseline)]
    if not existed and not case.now.has_ending(path):
        ending = (file for file in namesakes if f"/{path}/" in f"/{file}/")
        existed = [file for file in ending if case.timeline.existed(file, baseline)]
    base = case.at_base
    held = bool(base and (base.has(path) or any(map(base.has, existed))))
    held = held and case.named_at_base(suspect)
    if existed or held:
        files = existed or exact
        whole = f"/{files[0]}/".partition(f"/{path}/")[0][1:] if files else ""
        hint = "update the entry, or deprecate it"
        finding = _finding("missing-path", suspect, f"`{path}` no longer exists", hint, held)
        yield evidence.of_deletion(case, finding, exact or files, f"{whole}/{path}".lstrip("/"))


def _stale_quote(case: Inspection, suspect: Suspect) -> Finding:
    quote = suspect.claim
    exists = quote.text in case.tree.versions
    message = quotes.complaint(quote.text, exists=exists)
    hint = "check that the entry is still true, then copy the lines again"
    finding = _finding("stale-quote", suspect, message, hint, quote not in case.broken_at_base)
    changes = case.timeline.by_path.get(quote.text, []) if case.baseline(suspect) else []
    if not exists:
        return evidence.of_deletion(case, finding, [quote.text] if changes else [], quote.text)
    before = {(c.path, c.old): index for index, c in changes if c.old}
    newest_first = sorted(before, key=lambda version: -before[version])
    for version, data in case.tree.read_versions(newest_first, quotes.MAX_SOURCE_BYTES):
        if quotes.holds(data, quote.detail):
            commit = case.timeline.commits[before[version]]
            return evidence.of_new_home(case, finding, quote, commit)
    return finding


def _vanished(case: Inspection) -> Iterator[Finding]:
    suspects = [suspect for suspect in case.suspects["name"] if case.baseline(suspect)]
    removals = _removals(case, {(case.baseline(s), s.claim.text) for s in suspects})
    for suspect in suspects:
        name = suspect.claim.text
        if removal := removals.get((case.baseline(suspect), name)):
            message = (
                f"`{name}` is no longer in the code{_LINGERS.get(case.faint[name], '')}: "
                f"removed from `{removal.path}` in {removal.label}"
            )
            hint = f"update the entry, or run `repomem verify {suspect.record.id}` if it holds"
            if removal.successor:
                hint = f"it may now be `{removal.successor}`; {hint}"
            finding = _finding("vanished-symbol", suspect, message, hint, held=False)
            yield replace(finding, commit=removal.commit or UNCOMMITTED)


def _removals(case: Inspection, claims: set[Claim]) -> dict[Claim, Removal]:
    """A name's fate never changes once it is committed, so it is remembered."""
    if not claims:
        return {}
    keys = {
        (baseline, name): f"{baseline} {name} {case.faint[name]:d}" for baseline, name in claims
    }
    stored = case.view.recall("fates") or {}
    fates = {key: Removal(*fields) if fields else None for key, fields in stored.items()}
    if unknown := {claim for claim in claims if keys[claim] not in fates}:
        found = vanished.removals(case.timeline, unknown, case.faint)
        fates |= {keys[claim]: found.get(claim) for claim in unknown}
        lasting = {key: fate for key, fate in fates.items() if not fate or fate.commit}
        case.view.remember("fates", lasting)
    return {claim: fate for claim in claims if (fate := fates[keys[claim]])}


def _finding(rule: str, suspect: Suspect, message: str, hint: str, held: bool) -> Finding:
    """What held at the base was broken by this very change, which is an error."""
    severity = "error" if held else "warning"
    claim = suspect.claim
    return suspect.record.finding(rule, claim, message, hint, token=claim.text, severity=severity)
