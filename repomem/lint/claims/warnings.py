"""What a look-up says of an entry. It never waits for git.

Quotes are checked live. Everything else is what the last survey of the work tree found.
"""

import json
from collections.abc import Iterator

from repomem.entries.model import Ignores, Record
from repomem.findings import Finding
from repomem.lint.claims import quotes, review_due
from repomem.repo.libraries import OWN
from repomem.store import records
from repomem.store.view import View

MOST = 5


def of(view: View, record: Record) -> list[str]:
    if record.status in (None, "deprecated"):
        return []
    library = view.libraries.holding(record.path)
    if library.name != OWN and not library.base:  # Its quotes are not about this repository.
        return []
    ignores = Ignores(record)
    found = [
        f"{finding.rule}: {finding.explanation if finding.commit else finding.message}"
        for finding in _findings(view, record)
        if view.config.severities.get(finding.rule) != "off" and not ignores.silencing(finding)
    ]
    found = list(dict.fromkeys(found))
    if len(found) > MOST:
        found[MOST:] = [f"and {len(found) - MOST} more; validate lists them"]
    return found


def _findings(view: View, record: Record) -> Iterator[Finding]:
    query = "SELECT findings FROM stale WHERE slot = 'work' AND path = ? AND digest = ?"
    row = view.db.execute(query, (record.path, record.digest)).fetchone()
    surveyed = [records.decode_finding(fields) for fields in json.loads(row[0])] if row else []
    location = view.location
    if surveyed and view.recall("stale work")[0] != location.checkout:
        surveyed = []  # They were found on another branch.
    explained = {finding.line: finding for finding in surveyed if finding.rule == "stale-quote"}
    for quote in record.mentioned("quote"):
        source = location.read(quote.text, quotes.MAX_SOURCE_BYTES)
        if source is not None and quotes.holds(source, quote.detail):
            continue
        if quote.line in explained:
            yield explained[quote.line]
        elif source is not None or not location.may_be_left_out(quote.text):
            message = quotes.complaint(quote.text, exists=source is not None)
            yield record.finding("stale-quote", quote, message, "", token=quote.text)
    for finding in surveyed:
        is_back = finding.rule == "missing-path" and (location.repo / finding.token).is_file()
        if finding.rule != "stale-quote" and not is_back:
            yield finding
    yield from review_due.check(record, view.config.review_interval_days)
