"""Paths that did not exist when their line was written.

Most are examples, build output or other projects' files. So they are reported only while somebody
is still writing the line, or when they are plainly a slip.
"""

import posixpath
import re
from collections.abc import Iterator

from repomem.entries import tokens
from repomem.findings import Finding
from repomem.lint.claims.inspection import Claim, Inspection
from repomem.lint.claims.present import Present

_PLACEHOLDER = re.compile(
    r"(?i)(?:^|[/_.-])(?:foo|bar|baz|xxx?|my|your|some|examples?|sample|name|file|path/to|new)(?:$|[/_.-])"
    r"|\.\.\.|[\s\[(@$]|(?-i:NN|XX|YYYY|(?:^|/)(?:My|Your|Foo|Xxx)[A-Z.])"
)
_ELSEWHERE = re.compile(
    r"\.git/|[\w-]+(?:\.[\w-]+)+/|(?:.*/)?(?:node_modules|dist|build|target|out|tmp)/"
)
_FILE = re.compile(rf"\.(?:{tokens.SUFFIXES})$")
_SOURCE = re.compile(rf"[a-z_][\w-]*\.(?!js$|[chmr]$)(?:{tokens.SOURCE_SUFFIXES})")


def explain(inspection: Inspection, claim: Claim, places: list[str]) -> Iterator[Finding]:
    now, (record, mention) = inspection.now, claim
    path = mention.text
    if now.has_ending(path) or _PLACEHOLDER.search(path) or _ELSEWHERE.match(path):
        return
    is_being_written = record.status == "draft" and not record.is_document
    is_being_written |= inspection.is_on_a_new_line(claim)
    near = _near_matches(now, places)
    if not (len(near) == 1 or (is_being_written and _is_plainly_a_path(now, claim, places))):
        return
    if not mention.is_example and not any(map(now.ignores, places)):
        hint = (
            f"did you mean `{near[0]}`?"
            if len(near) == 1
            else "correct it, unless it is still to come"
        )
        yield claim.finding(
            "unknown-reference",
            f"`{path}` does not exist",
            hint,
            is_new=inspection.is_on_a_new_line(claim),
        )


def _is_plainly_a_path(now: Present, claim: Claim, places: list[str]) -> bool:
    """As opposed to a route, a module, a branch or a media type, which look much the same."""
    path = claim.mention.text
    if "/" not in path:
        is_used_here = f"*.{path.rpartition('.')[2]}" in now.files.by_anchor
        return claim.mention.kind == "path" and is_used_here and bool(_SOURCE.fullmatch(path))
    rest = path.partition("/")[2]
    starts_here = any(now.has(place.removesuffix(f"/{rest}")) for place in places)
    return starts_here or (claim.mention.kind == "path" and bool(_FILE.search(path)))


def _near_matches(now: Present, places: list[str]) -> list[str]:
    """Files in the same folder whose name differs by a slip of the pen."""
    from rapidfuzz.distance import OSA

    found = set()
    for folder, name in map(posixpath.split, places):
        slips = 0 if len(name) < 7 or re.search(r"\d", name) else 1
        for other in now.children.get(folder, ()) if _FILE.search(name) else ():
            if OSA.distance(name.lower(), other.lower(), score_cutoff=slips) <= slips:
                found.add(posixpath.join(folder, other))
    return sorted(found)
