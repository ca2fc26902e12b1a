"""`validate --fix`."""

from collections import defaultdict
from dataclasses import replace

from repomem.base.text import apply_edits
from repomem.entries.model import Record
from repomem.findings import Finding
from repomem.lint import engine
from repomem.results import Report
from repomem.store.store import Store
from repomem.store.view import View
from repomem.writing import changes, plan
from repomem.writing.plan import Change, Plan

# A line takes one fix at a time, so a line with several needs several rounds.
_MAX_ROUNDS = 20


def fix(store: Store, options: engine.Options) -> Report:
    """Fix the work tree, then report what is left. Staging the fixes is up to the user."""
    report = store.run(engine.validate, options)
    fixable = {finding.path for finding in report.findings if finding.fixable}
    fixed: set[str] = set()
    for _ in range(_MAX_ROUNDS):
        if not fixable or not (paths := plan.commit(store, _plan, options, fixable)):
            break
        fixed.update(paths)
    if fixed:
        report = store.run(engine.validate, options)
    return replace(report, fixed=tuple(sorted(fixed)))


def _plan(view: View, options: engine.Options, paths: set[str]) -> Plan[list[str]]:
    by_path: dict[str, list[Finding]] = defaultdict(list)
    for finding in engine.validate(view, replace(options, staged=False, files=())).findings:
        if finding.fix and finding.path in paths:
            by_path[finding.path].append(finding)
    planned = [
        change
        for record in view.records()
        if record.path in by_path and (change := _fix_file(view, record, by_path[record.path]))
    ]
    return planned, [change.path for change in planned]


def _fix_file(view: View, record: Record, findings: list[Finding]) -> Change | None:
    before = changes.content(view, record)
    # Respelling must keep the meaning exactly, so it has rounds apart from following renames.
    respellings = [finding for finding in findings if not finding.commit]
    for chosen in respellings, [finding for finding in findings if finding.commit]:
        after = apply_edits(before, [finding.fix for finding in chosen if finding.fix])
        old, new = (view.parse(record.path, d) for d in (before, after))
        keeps_meaning = old.entry == new.entry or chosen is not respellings
        if after != before and keeps_meaning and old.set_aside == new.set_aside:
            return Change(record.path, before, after)
    return None
