"""Tell new breaches from old ones that have only been moved or reformatted.

There is no baseline file. Each breach is paired with one that the base had, if there is one left
whose statement reads the same once layout is taken out of it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import NamedTuple

from repomem.lint.checks.content import Breach, Content

_LAYOUT = re.compile(r"""[\s"'`,;()\\]+""")
_REMARK = re.compile(r"(?<=\S)[ \t]+(?:#|//) .*")
_REACH = 600
_MOST_COMPARED = 200


class Placed(NamedTuple):
    path: str
    breach: Breach
    before: str
    """What its line has before it."""
    after: str
    """Its statement from it on: to the end of the line on which its brackets close."""
    above: str
    """All that leads up to it, for some way."""
    below: str


def place(content: Content, breach: Breach) -> Placed:
    above = content.text[max(0, breach.offset - _REACH) : breach.offset]
    below = content.text[breach.offset : breach.offset + _REACH]
    lines, depth = [], 0
    for line in _REMARK.sub("", below).split("\n"):
        lines.append(line)
        if (depth := depth + sum(map(line.count, "([")) - sum(map(line.count, ")]"))) <= 0:
            break
    parts = (
        above.rpartition("\n")[2],
        "".join(lines),
        _REMARK.sub("", above),
        _REMARK.sub("", below),
    )
    before, after, above, below = (_LAYOUT.sub("", part) for part in parts)
    return Placed(content.path, breach, before[-100:], after[:100], above[-100:], below[:100])


# From the surest sign that two are the same to the weakest, so that the right one is left over.
_SAME: tuple[Callable[[Placed], Hashable], ...] = (
    lambda p: (p.path, p.above, p.below),
    lambda p: (p.above, p.below),
    lambda p: (p.path, p.before, p.after, p.above[-40:]),
    lambda p: (p.path, p.before, p.after, p.below[:60]),
    lambda p: (p.path, p.before, p.after),
    lambda p: (p.before, p.after),
)


def new(now: list[Placed], before: list[Placed]) -> list[Placed]:
    for key in _SAME:
        waiting = defaultdict(list)
        for old in before:
            waiting[key(old)].append(old)
        now = [
            placed for placed in now if not (waiting[key(placed)] and waiting[key(placed)].pop())
        ]
        before = [old for group in waiting.values() for old in group]
    left = []
    for placed in now:
        if same := next(
            (old for old in before[:_MOST_COMPARED] if _is_rewrapped(placed, old)), None
        ):
            before.remove(same)
        else:
            left.append(placed)
    return left


def _is_rewrapped(one: Placed, other: Placed) -> bool:
    """Whether each one's line is found around the other, as when a line is split or joined."""
    pairs = (one, other), (other, one)
    return all(b.below.startswith(a.after) and b.above.endswith(a.before) for a, b in pairs)
