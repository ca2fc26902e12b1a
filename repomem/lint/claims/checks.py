"""The four rules that hold an entry against the code."""

import re
from collections.abc import Iterator
from dataclasses import replace

from repomem.base import globs
from repomem.base.text import one_line
from repomem.findings import UNCOMMITTED, Finding, Related
from repomem.lint.claims import evidence, quotes, vanished
from repomem.lint.claims.inspection import Failing, Inspection
from repomem.lint.claims.names import Presence
from repomem.lint.claims.vanished import Claim, Removal

_LINGERS = {Presence.COMMENT: ", except in comments", Presence.TEST: ", except in tests"}


def findings(inspection: Inspection) -> Iterator[Finding]:
    for failed in inspection.failing["glob"]:
        yield from _dead_glob(inspection, failed)
    for failed in inspection.failing["quote"]:
        yield _stale_quote(inspection, failed)
    if inspection.head:
        missing = [f for s in inspection.failing["path"] for f in _missing_path(inspection, s)]
        yield from missing
        places = {(f.path, f.line, f.column) for f in missing}
        yield from (f for f in _vanished(inspection) if (f.path, f.line, f.column) not in places)


def _dead_glob(inspection: Inspection, failed: Failing) -> Iterator[Finding]:
    glob = failed.claim.text
    held = bool(inspection.at_base and inspection.at_base.matches(glob))
    if not held and inspection.now.may_match_in_submodule(glob):
        return
    hint = "correct it or remove it, unless the files are still to come"
    if re.search(r"[,;|]", re.sub(r"\{.*\}", "", glob)):
        hint = "split it into one list item for each glob"
    finding = _finding("dead-glob", failed, f"`{one_line(glob, 80)}` matches no file", hint, held)
    if inspection.baseline(failed):
        patterns = globs.patterns_of([glob])
        deleted = list(inspection.deleted.matching(patterns))
        folder = key.strip("/") if (key := globs.anchor(patterns[0])).startswith("/") else ""
        moved = folder if folder in glob and not inspection.now.has(folder) else ""
        if not moved and deleted == [glob]:
            moved = glob
        finding = evidence.of_deletion(inspection, finding, deleted, moved)
    yield finding


def _missing_path(inspection: Inspection, failed: Failing) -> Iterator[Finding]:
    path, baseline = failed.claim.text, inspection.baseline(failed)
    if not baseline:
        return
    namesakes = inspection.deleted.by_anchor.get(path.rpartition("/")[2], ())
    exact = [file for file in namesakes if f"{file}/".startswith(f"{path}/")]
    existed = [file for file in exact if inspection.timeline.existed(file, baseline)]
    if not existed and not inspection.now.has_ending(path):
        ending = (file for file in namesakes if f"/{path}/" in f"/{file}/")
        existed = [file for file in ending if inspection.timeline.existed(file, baseline)]
    base = inspection.at_base
    held = bool(base and (base.has(path) or any(map(base.has, existed))))
    held = held and inspection.named_at_base(failed)
    if existed or held:
        files = existed or exact
        whole = f"/{files[0]}/".partition(f"/{path}/")[0][1:] if files else ""
        hint = "update the entry, or deprecate it"
        finding = _finding("missing-path", failed, f"`{path}` no longer exists", hint, held)
        yield evidence.of_deletion(
            inspection, finding, exact or files, f"{whole}/{path}".lstrip("/")
        )


def _stale_quote(inspection: Inspection, failed: Failing) -> Finding:
    quote = failed.claim
    exists = quote.text in inspection.tree.versions
    message = quotes.complaint(quote.text, exists=exists)
    hint = "check that the entry is still true, then copy the lines again"
    finding = _finding("stale-quote", failed, message, hint, quote not in inspection.broken_at_base)
    changes = inspection.timeline.by_path.get(quote.text, []) if inspection.baseline(failed) else []
    if not exists:
        return evidence.of_deletion(
            inspection, finding, [quote.text] if changes else [], quote.text
        )
    before = {(c.path, c.old): index for index, c in changes if c.old}
    newest_first = sorted(before, key=lambda version: -before[version])
    for version, data in inspection.tree.read_versions(newest_first, quotes.MAX_SOURCE_BYTES):
        if quotes.holds(data, quote.detail):
            commit = inspection.timeline.commits[before[version]]
            return evidence.of_new_home(inspection, finding, quote, commit)
    return finding


def _vanished(inspection: Inspection) -> Iterator[Finding]:
    failing = [failed for failed in inspection.failing["name"] if inspection.baseline(failed)]
    removals = _removals(inspection, {(inspection.baseline(s), s.claim.text) for s in failing})
    for failed in failing:
        name = failed.claim.text
        if removal := removals.get((inspection.baseline(failed), name)):
            message = (
                f"`{name}` is no longer in the code{_LINGERS.get(inspection.unused[name], '')}: "
                f"removed from `{removal.path}` in {removal.label}"
            )
            hint = f"update the entry, or run `repomem verify {failed.record.id}` if it holds"
            if removal.successor:
                hint = f"it may now be `{removal.successor}`; {hint}"
            finding = _finding(
                "vanished-symbol", failed, message, hint, inspection.is_new(removal.commit)
            )
            source = Related(removal.path, 1, f"`{name}` was here")
            yield replace(finding, commit=removal.commit or UNCOMMITTED, related=(source,))


def _removals(inspection: Inspection, claims: set[Claim]) -> dict[Claim, Removal]:
    """A name's fate never changes once it is committed, so it is remembered."""
    if not claims:
        return {}
    keys = {
        (baseline, name): f"{baseline} {name} {inspection.unused[name]:d}"
        for baseline, name in claims
    }
    stored = inspection.view.recall("removals") or {}
    removals = {key: Removal(*fields) if fields else None for key, fields in stored.items()}
    if unknown := {claim for claim in claims if keys[claim] not in removals}:
        found = vanished.removals(inspection.timeline, unknown, inspection.unused)
        removals |= {keys[claim]: found.get(claim) for claim in unknown}
        lasting = {key: fate for key, fate in removals.items() if not fate or fate.commit}
        inspection.view.remember("removals", lasting)
    return {claim: fate for claim in claims if (fate := removals[keys[claim]])}


def _finding(rule: str, failed: Failing, message: str, hint: str, held: bool) -> Finding:
    """What held at the base was broken by this very change."""
    claim = failed.claim
    return failed.record.finding(claim, message, hint, rule=rule, token=claim.text, is_new=held)
