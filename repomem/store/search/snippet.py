"""The passage of a text that shows best why it was found."""

import re
from collections.abc import Iterable

from repomem.base.text import one_line
from repomem.store.search.words import with_signs

LENGTH = 200
_LEAD = 40
# Dropping a word's ending stands in for the stemming that found it.
_ENDING = r"(?<=\w{3})(?:ing|ed|ation|ion|er|ly|[eisy]){1,3}$"
_LABELS = re.compile(r"\s*(?:\||\W*(?:Date|Status|Changelog)\b)")
_LONGEST_SCAN = 50_000


def snippet(text: str, terms: Iterable[str] = (), length: int = LENGTH) -> str:
    """The stretch that holds the most of the terms, else the opening."""
    text = text[:_LONGEST_SCAN]
    lowered = text.lower()
    stems = [re.sub(_ENDING, "", with_signs(term)) for term in terms]
    places = [at for stem in stems if (at := lowered.find(stem)) >= 0]
    if not places:
        # Imported records open with tables and labels. A sentence says more.
        opening = re.search(r"(?m)^(?![#|<`-]|\* ).{60}", text[: length * 20])
        start = opening.start() if opening and _LABELS.match(text) else 0
        return one_line(_prose(text[start : start + length * 5]), length)

    def stems_near(at: int) -> int:
        passage = lowered[at : at + length - _LEAD]
        return sum(stem in passage for stem in stems)

    best = max(sorted(places), key=stems_near)
    line_start = text.rfind("\n", 0, best) + 1
    if best - line_start <= _LEAD * 2:
        return one_line(_prose(text[line_start : line_start + length * 2]), length)
    start = text.find(" ", best - _LEAD, best) + 1 or best - _LEAD
    return "…" + one_line(_prose(text[start : start + length * 2]), length - 1)


def _prose(markdown: str) -> str:
    """Without the markup that would only use up a snippet's room."""
    text = re.sub(r"(?m)^#{1,6} .*$|<!--[\s\S]*?-->|^```.*|^[ |:-]{5,}$|\*\*", "", markdown)
    return re.sub(r"!?\[([^\[\]]*)\]\([^()]*\)", r"\1", text).strip() or markdown
