"""A report, for machines."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from urllib.parse import quote

from repomem.base.text import blob_id, plural, printable
from repomem.findings import Finding
from repomem.lint.rules import RULES
from repomem.results import Report


def summary(report: Report) -> str:
    errors = sum(finding.severity == "error" for finding in report.findings)
    counts = {"error": errors, "warning": len(report.findings) - errors}
    problems = ", ".join(plural(count, noun) for noun, count in counts.items() if count)
    return f"Checked {plural(report.checked, 'entry')}: {problems or 'no problems'}."


def as_json(report: Report) -> str:
    return json.dumps(report.to_json(), indent=2)


def as_github(report: Report) -> str:
    """Workflow commands. GitHub shows only the first ten of each severity."""
    lines = [
        f"::{f.severity} file={_property(f.path)},line={f.line},col={f.column},"
        f"title={_property(f'repomem {f.rule}')}::{_data(f.explanation)}"
        for f in report.findings
    ]
    lines += [f"::notice title=repomem::Skipped {_data(why)}" for why in report.skipped_checks]
    return "\n".join([*lines, summary(report)])


def _data(text: str) -> str:
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


def as_sarif(report: Report) -> str:
    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.explanation},
            "help": {"text": rule.explanation},
        }
        for rule in RULES.values()
    ]
    results = [
        {
            "ruleId": finding.rule,
            "level": finding.severity,
            "message": {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", finding.explanation)},
            "locations": [{"physicalLocation": _physical_location(finding)}],
            "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        }
        for finding, fingerprint in _fingerprinted(report)
    ]
    run = {"tool": {"driver": {"name": "repomem", "rules": rules}}, "results": results}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _physical_location(finding: Finding) -> dict[str, object]:
    start = {"startLine": finding.line, "startColumn": finding.column}
    end = {"endLine": finding.line, "endColumn": finding.column + 1}
    return {"artifactLocation": {"uri": quote(finding.path)}, "region": start | end}


def as_gitlab(report: Report) -> str:
    issues = [
        {
            "description": finding.explanation,
            "check_name": finding.rule,
            "fingerprint": fingerprint,
            "severity": "major" if finding.severity == "error" else "minor",
            "location": {"path": finding.path, "lines": {"begin": finding.line}},
        }
        for finding, fingerprint in _fingerprinted(report)
    ]
    return json.dumps(issues, indent=2)


def _fingerprinted(report: Report) -> Iterator[tuple[Finding, str]]:
    """Fingerprints stay the same when lines move, and differ between repeats of one finding."""
    seen: Counter[tuple[str, str, str]] = Counter()
    for finding in report.findings:
        identity = finding.rule, finding.path, finding.token or finding.message
        seen[identity] += 1
        yield finding, blob_id(ascii((identity, seen[identity])).encode())


FORMATS: dict[str, Callable[[Report], str]] = {
    "json": as_json,
    "github": as_github,
    "sarif": as_sarif,
    "gitlab": as_gitlab,
}
