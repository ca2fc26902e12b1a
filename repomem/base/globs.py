"""Our globs: gitignore patterns from the repository root, plus `{a,b}`.

Compiling a pattern costs far more than a dictionary look-up, so every pattern has an *anchor*: a
string that can be derived from each path that it matches. Indexes by anchor find the few
candidates, and pathspec decides.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec.pattern import Pattern

MAX_GLOBS = 1000
MAX_LENGTH = 1000
MAX_STARS_IN_SEGMENT = 4
MAX_STARS = 8
MAX_GLOBSTARS = 4  # Each multiplies the ways in which a path could match.

_INNER_STAR = r"\[\^/\]\*((?:\[\^/\](?!\*)|[^/])+?)(?=\[\^/\]\*)"
_WILDCARD = re.compile(r"[*?\[\\]")


class GlobError(ValueError):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


@lru_cache(maxsize=16384)
def expand(glob: str) -> tuple[str, ...]:
    """The plain gitignore patterns that a glob stands for."""
    if len(glob) > MAX_LENGTH:
        raise GlobError(f"is longer than {MAX_LENGTH:,} characters", "shorten it")
    # A backslash parts folders, except where it escapes both brackets, as in `\[id\]`.
    glob = re.sub(r"\\\[([^\\/]*)\\\]", r"[\1]", glob.strip()).replace("\\", "/")
    sign = "!" if glob.startswith("!") else ""
    spellings = _brace_alternatives(glob[len(sign) :])
    patterns = [_normalise(spelling) for spelling in spellings]
    # Brackets may be part of a name, as in `[id].tsx`, so add each pattern with them escaped.
    literal = [pattern.replace("[", r"\[") for pattern in patterns if r"\[" not in pattern]
    return tuple(sign + pattern for pattern in dict.fromkeys(patterns + literal))


def _brace_alternatives(glob: str) -> list[str]:
    if "{" not in glob and "}" not in glob:
        return [glob]
    if glob.count("{") != glob.count("}"):
        raise GlobError(
            "has unbalanced braces", "close each `{`; inside `[a, b]`, put the glob in quotes"
        )
    import bracex

    try:
        return [*bracex.expand(re.sub(r",\s+", ",", glob), limit=MAX_GLOBS), glob]
    except (bracex.ExpansionLimitException, RecursionError):
        raise GlobError(
            f"expands to more than {MAX_GLOBS:,} globs", "use a wildcard in place of the braces"
        ) from None


def _normalise(pattern: str) -> str:
    if re.match(r"[A-Za-z]:/|~/|\w+://", pattern):
        raise GlobError("is not a path in the repository", "write it from the repository root")
    segments = pattern.strip().split("/")
    if ".." in segments:
        raise GlobError("has a `..` segment", "write it from the repository root")
    names = [segment for segment in segments if segment not in ("", ".")]
    if not names:
        if "." in segments:
            return "**"
        raise GlobError("names no file", "remove it, or write `**` for every file")
    _check_wildcards(names)
    path = "/".join(name if name == "**" else re.sub(r"\*+", "*", name) for name in names)
    if segments[0] in ("", "."):
        path = f"/{path}"
    if segments[-1] in ("", "."):
        path = f"{path}/"
    if path[0] in "#!":
        path = f"\\{path}"
    if "[" in path:
        try:
            _compile(path)
        except (ValueError, re.error):
            path = path.replace("[", r"\[")  # Not a valid character class, like `[user-id]`.
    return path


def _check_wildcards(names: list[str]) -> None:
    stars = [len(re.findall(r"\*+", name)) for name in names]
    if (
        max(stars) > MAX_STARS_IN_SEGMENT
        or sum(stars) > MAX_STARS
        or names.count("**") > MAX_GLOBSTARS
    ):
        raise GlobError(
            "has too many wildcards",
            f"the limit is {MAX_STARS_IN_SEGMENT} in a segment and {MAX_STARS} in all, "
            f"of which {MAX_GLOBSTARS} may be `**`",
        )


@lru_cache(maxsize=16384)
def _compile(pattern: str) -> "Pattern":
    import warnings

    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    regex, include = GitIgnoreSpecPattern.pattern_to_regex(pattern)
    # Make each star but the last in its segment lazy and atomic. The same paths match, without
    # backtracking that takes time exponential in the number of stars.
    regex = re.sub(_INNER_STAR, r"(?>[^/]*?\1)", regex or "(?!)")
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # Raised for `[[id]]`.
        return GitIgnoreSpecPattern(re.compile(regex), include)


def patterns_of(globs: Iterable[str]) -> tuple[str, ...]:
    """The patterns of an entry's globs, in order. Bad globs, which `validate` reports, drop out."""
    patterns: list[str] = []
    for glob in globs:
        try:
            patterns += expand(glob)
        except GlobError:
            continue
        if len(patterns) > 4 * MAX_GLOBS:
            break
    return tuple(patterns)


def matching(patterns: Iterable[str], paths: Iterable[str]) -> Iterator[str]:
    """The paths that the patterns select. The last pattern that matches a path decides."""
    from pathspec import PathSpec

    spec = PathSpec([_compile(pattern) for pattern in patterns], backend="simple")
    return (path for path in paths if spec.match_file(path))


def within(folder: str, glob: str) -> str:
    """Rewrite a glob that is relative to `folder` as relative to the repository root."""
    if not folder:
        return glob
    sign = "!" if glob.startswith("!") else ""
    path = glob.removeprefix("!").replace("\\", "/")
    is_anchored = "/" in path.rstrip("/") or path == "**"
    return f"{sign}{folder}/{'' if is_anchored else '**/'}{path.removeprefix('./').lstrip('/')}"


def narrowness(pattern: str) -> tuple[int, int]:
    """Orders patterns: more literal segments are narrower, then more literal characters."""
    segments = pattern.strip("/").split("/")
    return sum(not _WILDCARD.search(s) for s in segments), len(_WILDCARD.sub("", "".join(segments)))


def anchor(pattern: str) -> str:
    """Its literal leading folders as `/a/b/`, else a literal name, else `*.suffix`, else ""."""
    segments = pattern.strip("/").split("/")
    literal = [not _WILDCARD.search(segment) for segment in segments]
    if literal[0] and (len(segments) > 1 or pattern.startswith("/")):
        leading = literal.index(False) if False in literal else len(segments)
        return f"/{'/'.join(segments[:leading])}/"
    if True in literal:
        return segments[literal.index(True)]
    suffix = re.search(r"\.[^.*?\[\]\\]+$", segments[-1])
    return f"*{suffix[0]}" if suffix and "[" not in pattern else ""


def _anchors_of_last_segment(path: str) -> tuple[str, ...]:
    name = path.rpartition("/")[2]
    if "." not in name:
        return f"/{path}/", name
    return f"/{path}/", name, f"*.{name.rpartition('.')[2]}"


def _anchors_of_folder(folder: str) -> frozenset[str]:
    parents = accumulate(folder.split("/"), "{}/{}".format) if folder else ()
    return frozenset(["", *(key for parent in parents for key in _anchors_of_last_segment(parent))])


class FileSet:
    """Paths, indexed so that many globs can each be tried on a few of them."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.by_anchor: dict[str, list[str]] = defaultdict(list)
        by_folder = defaultdict(list)
        for path in paths:
            by_folder[path.rpartition("/")[0]].append(path)
        for folder, files in by_folder.items():
            shared = _anchors_of_folder(folder)
            for key in shared:
                self.by_anchor[key] += files
            for path in files:
                for key in _anchors_of_last_segment(path):
                    if key not in shared:
                        self.by_anchor[key].append(path)

    def matching(self, patterns: tuple[str, ...]) -> Iterator[str]:
        anchors = dict.fromkeys(anchor(p) for p in patterns if not p.startswith("!"))
        candidates = [paths for key in anchors if (paths := self.by_anchor.get(key))]
        if len(candidates) > 1:
            candidates = [list(dict.fromkeys(path for paths in candidates for path in paths))]
        return matching(patterns, candidates[0]) if candidates else iter(())

    def has_match(self, patterns: tuple[str, ...]) -> bool:
        """Most globs are a plain path or `folder/**`. For those, the index alone is the answer."""
        if len(patterns) == 1 and (key := anchor(patterns[0])).startswith("/"):
            written = "/" + patterns[0].lstrip("/")
            if written + "/" == key:
                return key in self.by_anchor
            if written in (key, key + "**"):
                return any(path != key[1:-1] for path in self.by_anchor.get(key, ()))
        return any(self.matching(patterns))
