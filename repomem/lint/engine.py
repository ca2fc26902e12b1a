"""Run the rules, and weigh what they find."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from repomem.base.text import did_you_mean
from repomem.entries.model import Ignores, Mention
from repomem.errors import UsageError
from repomem.findings import Finding
from repomem.lint import corpus as corpora
from repomem.lint.corpus import Corpus
from repomem.lint.rules import RULES
from repomem.results import Report
from repomem.store.view import View

# An entry that cannot be read is not served, and no comment may make that look like success.
_REASONS_TO_SET_ASIDE = ("frontmatter", "schema", "too-large")


@dataclass(frozen=True)
class Options:
    files: Sequence[str | os.PathLike[str]] = ()
    staged: bool = False
    base: str | None = None
    strict: bool = False
    no_drafts: bool = False


def validate(view: View, options: Options) -> Report:
    corpus = corpora.load(view, staged=options.staged, base=options.base)
    if options.no_drafts:
        severities = {**corpus.config.severities, "draft": "error"}
        corpus = replace(corpus, config=replace(corpus.config, severities=severities))
    chosen = _chosen_paths(corpus, options.files)
    findings = [finding for finding in check(corpus) if finding.path in chosen]
    return Report(
        ok=not any(options.strict or finding.severity == "error" for finding in findings),
        checked=sum(record.id is not None for record in corpus.records if record.path in chosen),
        findings=tuple(findings),
        skipped_checks=corpus.skipped_checks,
    )


def check(corpus: Corpus, only: Iterable[str] = RULES) -> list[Finding]:
    """What the rules find and no comment silences, with the team's severities, in file order."""
    severities = corpus.config.severities
    active = {rule for rule in only if severities.get(rule) != "off"}
    found = [f for record in corpus.records for f in record.findings if f.rule in active]
    for rule in RULES.values():
        if rule.check and rule.id in active:
            found += rule.check(corpus)

    kept, used = [], set()
    ignores = {path: Ignores(corpus.by_path[path]) for path in {f.path for f in found}}
    for finding in found:
        record = corpus.by_path[finding.path]
        ignore = ignores[finding.path].silencing(finding)
        if ignore and not (record.set_aside and finding.rule in _REASONS_TO_SET_ASIDE):
            used.add((record.path, ignore))
        else:
            kept.append(finding)
    if "unused-ignore" in active:
        asleep = {
            rule.id for rule in RULES.values() if severities.get(rule.id, rule.severity) == "off"
        }
        kept += _unused_ignores(corpus, used, asleep | corpus.skipped.keys())
    weighed = (_weigh(finding, severities.get(finding.rule)) for finding in kept)
    return sorted(weighed, key=lambda f: (f.path, f.line, f.column, f.rule, f.message))


def _weigh(finding: Finding, configured: str | None) -> Finding:
    """The team's choice stands. Otherwise a rule may raise one finding above its default."""
    is_error = "error" in (finding.severity, RULES[finding.rule].severity)
    if configured:
        is_error = configured == "error"
    return replace(finding, severity="error" if is_error else "warning")


def _unused_ignores(
    corpus: Corpus, used: set[tuple[str, Mention]], not_run: set[str]
) -> Iterator[Finding]:
    for record in corpus.records:
        for ignore in record.mentioned("ignore"):
            if ignore.text not in RULES:
                hint = did_you_mean(ignore.text, RULES) or "`repomem rules` lists them"
                message = f"there is no rule `{ignore.text}` to ignore"
                yield record.finding("unused-ignore", ignore, message, hint)
            elif (record.path, ignore) not in used and ignore.text not in not_run:
                message = f"this comment silences no `{ignore.text}` finding"
                yield record.finding("unused-ignore", ignore, message, "remove it")


def _chosen_paths(corpus: Corpus, files: Sequence[str | os.PathLike[str]]) -> set[str]:
    """Every rule sees the whole folder, but only these files' findings are reported."""
    every = set(corpus.by_path)
    location = corpus.view.location
    chosen = set()
    for file in files:
        absolute = Path(os.path.realpath(os.path.dirname(file)), os.path.basename(file))
        label = location.label(Path(os.path.normpath(absolute)))
        prefix = "" if label == "." else f"{label}/"
        matched = {label} & every or {path for path in every if path.startswith(prefix)}
        if not matched and not absolute.is_dir():
            raise UsageError(f"{os.fspath(file)} is not a Markdown file in {location.folder}")
        chosen |= matched
    return chosen if files else every
