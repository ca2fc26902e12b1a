"""Entries that nobody has checked for too long. Age comes from fields, never from a file."""

from collections.abc import Iterator
from datetime import date

from repomem.entries.model import Record
from repomem.findings import Finding


def check(record: Record, interval_days: int | None) -> Iterator[Finding]:
    entry = record.entry
    if not interval_days or not entry or entry.status != "accepted":
        return
    age = (date.today() - date.fromisoformat(entry.last_verified or entry.date)).days
    if age > interval_days:
        field = "last_verified" if entry.last_verified else "date"
        verb = "last verified" if entry.last_verified else "written"
        message = f"{verb} {age:,} days ago, and the review interval is {interval_days:,}"
        hint = f"check it against the code, then run `repomem verify {entry.id}`"
        yield record.finding("review-due", field, message, hint)
