"""Replay labelled lines of agent instructions through `repomem audit`.

    python -m benchmarks.audit_accuracy CASES.jsonl CLONES

Each case has `repo` (owner/name), `file` and `token`. With `stale_at`, `line` and `stale`, the file
is audited at that commit. With `broke_and_fixed`, that commit is staged without its change to the
file. CLONES holds a clone of each repository, in a folder named `owner+name`.

A stale case is found, and a sound one flagged, when a finding's range overlaps its token.
"""

import json
import sys
import tempfile
from collections import Counter
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from benchmarks.harness import git
from repomem import Memory


def findings(repo, case):
    """The commit is put in the index alone, which spares a checkout."""
    commit = case.get("stale_at") or case["broke_and_fixed"]
    git(repo, "update-ref", "--no-deref", "HEAD", case.get("stale_at") or f"{commit}^")
    git(repo, "read-tree", commit)
    git(repo, "reset", "-q", "--no-refresh", "HEAD", "--", case["file"])
    with Memory(repo) as memory:
        return memory.audit(repo / case["file"], staged=True).findings


def verdict(case, lines, found):
    """Whether the token is flagged, and whether its line is."""
    numbers = [n for n, line in enumerate(lines, 1) if case["token"] in line]
    on_line = [f for f in found if f.line in ([case["line"]] if "line" in case else numbers)]
    flagged = (lines[f.line - 1][f.column - 1 : f.end_column - 1].strip("`*") for f in on_line)
    return any(case["token"] in text or text in case["token"] for text in flagged), bool(on_line)


def main(cases_file, clones):
    cases = [json.loads(line) for line in Path(cases_file).read_text().splitlines()]
    counts = Counter()
    for name, group in groupby(sorted(cases, key=itemgetter("repo")), itemgetter("repo")):
        with tempfile.TemporaryDirectory() as scratch:
            repo = Path(scratch).resolve()
            git(
                repo,
                "clone",
                "-qn",
                "--shared",
                Path(clones, name.replace("/", "+")).resolve(),
                ".",
            )
            for case in group:
                found = findings(repo, case)
                by_token, by_line = verdict(
                    case, git(repo, "show", f":{case['file']}").split("\n"), found
                )
                label = "stale" if case.get("stale", True) else "sound"
                counts.update({label: 1, f"{label} token": by_token, f"{label} line": by_line})
                if by_token != (label == "stale"):
                    print(
                        "missed" if label == "stale" else "false alarm",
                        name,
                        case["kind"],
                        case["token"],
                    )
    for label in filter(counts.get, ("stale", "sound")):
        token, line, total = counts[f"{label} token"], counts[f"{label} line"], counts[label]
        print(f"{label}: {token} of {total} flagged ({token / total:.0%}), on {line} flagged lines")


if __name__ == "__main__":
    main(*sys.argv[1:])
