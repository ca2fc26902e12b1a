"""Replay 200 commits of max-sixty/worktrunk through the gate, and let git confirm the violations.

    python -m benchmarks.checks_replay CLONE

The five conventions are from that project's `CLAUDE.md`. The second opinion shares no code with
repomem: it is what `git grep` finds on the lines that a commit's diff adds, less what it finds,
reading the same, on the lines that the diff removes.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from benchmarks.harness import REPOMEM, git, scratch

LAST, COMMITS = "7ee9c628fdfe1744c28f18cb913935ad17b7892a", 200
RUST = ["**/*.rs"]
CONVENTIONS = {
    "no-get-prefix": {"forbid": r"\bfn get_", "example": "fn get_name()", "paths": RUST},
    "no-dead-code": {"forbid": r"allow\(dead_code", "example": "allow(dead_code)", "paths": RUST},
    "plain-multiline-strings": {"forbid": r"\bconcat!\(|\\$", "example": "concat!(", "paths": RUST},
    "commands-go-through-cmd": {
        "forbid": r"\bCommand::new\(",
        "example": "Command::new(git)",
        "paths": ["src/**/*.rs", "!src/shell_exec.rs"],
    },
    "help-is-mirrored-in-docs": {"changes_with": ["docs/content/**"], "paths": ["src/cli/mod.rs"]},
}


def accept(repo, name, check):
    entry = repo / f".repomem/memory/conventions/{name}.md"
    entry.parent.mkdir(parents=True, exist_ok=True)
    fields = f"type: convention\ntitle: {name}\nstatus: accepted\ndate: 2026-01-15"
    entry.write_text(f"---\n{fields}\nchecks: {json.dumps([check])}\n---\n\nAs CLAUDE.md says.\n")


def by_gate(repo):
    """By convention, the places at which the gate fails the last commit."""
    command = (REPOMEM, "validate", "--base", "HEAD^", "--format", "json")
    done = subprocess.run(command, cwd=repo, stdout=subprocess.PIPE, check=False)
    report = json.loads(done.stdout)
    assert not report["skipped_checks"], report["skipped_checks"]
    errors = [finding for finding in report["findings"] if finding["severity"] == "error"]
    return {
        name: [(f["path"], f["line"]) for f in errors if f"{name} REASON" in f["hint"]]
        for name in CONVENTIONS
    }


def pathspecs(globs):
    return [f":(glob,exclude){glob[1:]}" if glob[0] == "!" else f":(glob){glob}" for glob in globs]


def changed_files(repo, globs):
    listing = git(repo, "diff", "--name-only", "--no-renames", "HEAD^", "HEAD", *pathspecs(globs))
    return listing.splitlines()


def brought(repo, old, new, path, pattern):
    """The number and text of each line with a match that `new` adds, outside `//` comments."""
    diff = git(repo, "diff", "--unified=0", "--no-renames", old, new, "--", path)
    hunks = re.findall(r"(?m)^@@ \S+ \+(\d+)(?:,(\d+))?", diff)
    added = {int(start) + step for start, count in hunks for step in range(int(count or 1))}
    grep = ("git", "grep", "-hnP", "--column", pattern, new, "--", path)
    for hit in subprocess.run(grep, cwd=repo, capture_output=True, check=False).stdout.splitlines():
        number, column, text = hit.split(b":", 2)
        if int(number) in added and not re.search(rb"(?:^|\s)//", text[: int(column)]):
            yield (path, int(number)), text.strip().decode()


def by_git(repo, check):
    """The places that the last commit adds, with their text, and the texts that it removes."""
    paths = changed_files(repo, check["paths"])
    if "changes_with" in check:
        alone = [] if changed_files(repo, check["changes_with"]) else paths
        return {(path, None): path for path in alone}, Counter()
    came, went = (
        dict(hit for path in paths for hit in brought(repo, old, new, path, check["forbid"]))
        for old, new in [("HEAD^", "HEAD"), ("HEAD", "HEAD^")]
    )
    return came, Counter(went.values())


def compare(repo, name, places):
    """Lines that read the same are not told apart, as a diff cannot say which of them moved."""
    came, went = by_git(repo, CONVENTIONS[name])
    expected = Counter(came.values()) - went
    found = Counter(came.get(at) or came.get((at[0], None)) or f"old: {at}" for at in set(places))
    disagreements = {"gate only": found - expected, "git only": expected - found}
    for kind, texts in disagreements.items():
        for text in texts.elements():
            print(git(repo, "rev-parse", "--short", "HEAD"), name, f"{kind}: {text}", flush=True)
    moved = Counter(came.values()) & went
    counted = {"confirmed": found & expected, "moved": moved} | disagreements
    return {kind: texts.total() for kind, texts in counted.items()}


def main(clone):
    counts, failed = {name: Counter() for name in CONVENTIONS}, 0
    with scratch() as home:
        git(home, "clone", "--quiet", "--no-checkout", "--shared", Path(clone).resolve(), "repo")
        repo = home / "repo"
        for name, check in CONVENTIONS.items():
            accept(repo, name, check)
        commits = git(repo, "rev-list", "--first-parent", "--reverse", f"-{COMMITS}", LAST).split()
        for commit in commits:
            git(repo, "checkout", "--quiet", commit)
            violations = by_gate(repo)
            failed += any(violations.values())
            for name, places in violations.items():
                counts[name].update(compare(repo, name, places))
    print(f"The gate fails {failed} of {len(commits)} commits.")
    for name, count in counts.items():
        print(f"{name:<28}", ", ".join(f"{number} {kind}" for kind, number in count.items()))


if __name__ == "__main__":
    main(*sys.argv[1:])
