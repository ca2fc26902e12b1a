"""Our globs in other tools' syntax, where patterns start at the root and name only files."""

import re
from collections.abc import Iterator, Sequence

from repomem.base import globs


def translate(
    written: Sequence[str], *, is_gitignore: bool, is_joined: bool
) -> tuple[list[str], list[str]]:
    """The patterns, and what could not be expressed. A pattern may widen, and never narrows."""
    patterns, losses = [], []
    for glob in written:
        for pattern in globs.patterns_of([glob]):
            if "{" in pattern and len(globs.expand(glob)) > 1:
                continue  # This one only matches the braces literally.
            if pattern.startswith("!"):
                losses.append(f"`{glob}` cannot be expressed, so the rule applies there too")
                continue
            if "\\[" in pattern:
                pattern = re.sub(r"\\\[", "[[]", pattern)
            if is_joined and re.search(r"[,;|]", pattern):
                losses.append(f"`{glob}` holds a separator, which is written as `?`")
                pattern = re.sub(r"[,;|]", "?", pattern)
            for spelt in _spellings(pattern.removeprefix("\\")):
                if "/" not in spelt and spelt != "**":
                    if is_gitignore:
                        spelt = f"/{spelt}"
                    else:
                        losses.append(f"`{glob}` cannot be tied to the root, and may match deeper")
                patterns.append(spelt)
    return list(dict.fromkeys(patterns)), list(dict.fromkeys(losses))


def _spellings(pattern: str) -> Iterator[str]:
    path = pattern.strip("/")
    if "/" not in pattern.rstrip("/") and path != "**":
        path = f"**/{path}"
    if not pattern.endswith("/"):
        yield path
    # A pattern covers whatever is under a folder that it names. One like `*.py` names files.
    if pattern.endswith("/") or not re.search(r"(?:^|/)\*\*$|\*[^/]*\.\w+$", path):
        yield f"{path}/**"
