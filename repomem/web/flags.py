"""Mark the lines that are out of date, where they stand in a rendered body.

A character of a private Unicode plane stands for each flag while the Markdown is rendered.
"""

import re
from collections import Counter
from collections.abc import Sequence

from markupsafe import Markup

from repomem.base import secrets
from repomem.findings import Finding

_FIRST = 0xF0000
_FLAG = Markup('<span class="flag" title="{}">out of date</span>')


def planted(body: str, file: str, findings: Sequence[Finding]) -> str:
    """Findings count the lines of the file, of which the body is a part, so texts are matched."""
    in_file = [line.strip() for line in secrets.mask(file).split("\n")]
    lines = body.split("\n")
    places, seen = {}, Counter[str]()
    for index, line in enumerate(lines):
        seen[line.strip()] += 1
        places[line.strip(), seen[line.strip()]] = index
    for number, finding in sorted(enumerate(findings), key=lambda pair: -pair[1].end_column):
        above = in_file[: finding.line]
        place = places.get((above[-1], above.count(above[-1])))
        if place is not None and finding.end_line == finding.line:
            line, at = lines[place], finding.end_column - 1
            lines[place] = line[:at] + chr(_FIRST + number) + line[at:]
    return "\n".join(lines)


def shown(html: Markup, findings: Sequence[Finding]) -> Markup:
    def flag(found: re.Match[str]) -> str:
        if not found[1] or (number := ord(found[1]) - _FIRST) >= len(findings):
            return found[0]
        return _FLAG.format(findings[number].message)

    return Markup(re.sub("<[^>]*>|([\U000f0000-\U000ffffd])", flag, html))
