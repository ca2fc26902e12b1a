"""What no file of the memory folder may hold: secrets, hidden text and conflict markers."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from repomem.base import secrets

_MOST_OF_A_KIND = 100

_INVISIBLE = re.compile(
    # Bidi controls and zero-width characters; variation selectors; fillers; tag characters.
    "[\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u206f\ufeff"
    "\u034f\ufe00-\ufe0f\U000e0100-\U000e01ef\u115f\u1160\u3164\uffa0\U000e0000-\U000e007f]+"
)
_ALWAYS_HIDDEN = re.compile("[\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]")
_REGION_FLAG = re.compile(
    "\U0001f3f4[\U000e0061-\U000e007a]{2}[\U000e0030-\U000e007a]{1,4}\U000e007f"
)
_EMOJI_JOINT = re.compile("\ufe0f\u200d|\u200d\ufe0f")
# Agents write edits between the same markers, under labels that git does not give.
_NO_EDIT_BLOCK = r"(?! (?:SEARCH|REPLACE|BEFORE|AFTER|ORIGINAL|UPDATED)\s*$)"


class Hazard(NamedTuple):
    rule: str
    start: int
    end: int
    message: str
    hint: str
    token: str = ""


def find(text: str) -> Iterator[Hazard]:
    for check in (_secrets, _hidden_text, _conflict_markers):
        yield from islice(check(text), _MOST_OF_A_KIND)


def _secrets(text: str) -> Iterator[Hazard]:
    for secret in secrets.find(text):
        hint = "remove it and name where it is kept; if it is real, revoke it"
        message = f"this looks like a secret ({secret.kind})"
        yield Hazard("secret", secret.start, secret.end, message, hint, secret.kind)


def _hidden_text(text: str) -> Iterator[Hazard]:
    if text.isascii():
        return
    for run in _INVISIBLE.finditer(text):
        if _is_hiding(run):
            first = f"U+{ord(run[0][0]):04X}"
            name = unicodedata.name(run[0][0], "unassigned").lower()
            others = f" and {len(run[0]) - 1} more" if len(run[0]) > 1 else ""
            message = f"invisible characters: {first} ({name}){others}"
            hint = "remove them, since an agent reads what a reviewer cannot see"
            yield Hazard("hidden-text", *run.span(), message, hint, first)


def _is_hiding(run: re.Match[str]) -> bool:
    """A lone joiner, mark or selector is how scripts and emoji are spelt. A run can carry data."""
    before = run.string[max(run.start() - 1, 0) : run.start()]
    if _REGION_FLAG.fullmatch(before + run[0]):
        return False
    if _ALWAYS_HIDDEN.search(run[0]):
        return True
    return len(run[0]) > 1 and not (_EMOJI_JOINT.fullmatch(run[0]) and not before.isascii())


def _conflict_markers(text: str) -> Iterator[Hazard]:
    # `=======` alone underlines a heading, and one conflict is reported once.
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return
    markers = list(re.finditer(rf"^<{{7}}{_NO_EDIT_BLOCK}(?: |$)", text, re.MULTILINE))
    for marker in markers or re.finditer(rf"^>{{7}}{_NO_EDIT_BLOCK} \S", text, re.MULTILINE):
        hint = "keep the side that is right, and remove the markers"
        yield Hazard("conflict-marker", *marker.span(), "unresolved merge conflict", hint)
