"""Replay labelled tokens on real histories, beside a plain word-set detector.

    python -m benchmarks.staleness_accuracy CASES.jsonl CLONES

Each case has `repo` (owner/name), `old` and `new` (commits), `token`, and `stale` (the label).
CLONES holds a clone of each repository, in a folder named `owner+name`.
"""

import json
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.harness import git
from repomem import Memory
from repomem.entries import tokens
from repomem.repo import trees


def flagged_by_repomem(repo, old, new, texts):
    """One entry a token is committed on top of the old tree, and checked with the new one."""
    folder = repo / ".repomem/memory/learnings"
    folder.mkdir(parents=True)
    for number, text in enumerate(texts):
        fields = f"type: learning\ntitle: Case {number}\ndate: 2026-01-01"
        (folder / f"{number}.md").write_text(f"---\n{fields}\n---\nSee `{text}`.\n")
    head = old
    for commit in old, new:
        git(repo, "read-tree", commit)
        git(repo, "add", "--force", ".repomem")
        head = git(repo, "commit-tree", git(repo, "write-tree"), "-p", head, "-m", "Replay")
    git(repo, "update-ref", "HEAD", head)
    with Memory(folder.parent) as memory:
        findings = memory.validate(staged=True).findings
    return {texts[int(Path(f.path).stem)]: f.explanation for f in findings}


def flagged_by_word_sets(repo, old, new, texts):
    def known(commit):
        tree = trees.of_commit(repo, commit)
        code = [path for path in tree.versions if not re.search(r"^docs?/|\.(md|rst|adoc)$", path)]
        words = set()
        for _, data in tree.read(code, 1 << 22):
            words.update(re.findall(r"[\w-]+", data.decode(errors="replace")))
        paths = "\n".join(f"/{path}/" for path in tree.versions)
        return {t for t in texts if f"/{t}/" in paths or (tokens.is_code_shaped(t) and t in words)}

    return known(old) - known(new)


def main(cases_file, clones):
    groups = defaultdict(list)
    for line in Path(cases_file).read_text().splitlines():
        case = json.loads(line)
        groups[case["repo"], case["old"], case["new"]].append(case)
    outcomes = defaultdict(list)
    for (name, old, new), cases in groups.items():
        texts = [case["token"] for case in cases]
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
            for detector in flagged_by_repomem, flagged_by_word_sets:
                flagged = detector(repo, old, new, texts)
                outcomes[detector].extend(
                    (c["token"] in flagged, c["stale"], c["token"]) for c in cases
                )
    for detector, results in outcomes.items():
        true = sum(flag and stale for flag, stale, _ in results)
        flags, stale = (sum(result[column] for result in results) for column in (0, 1))
        print(f"{detector.__name__}: precision {true}/{flags} = {true / flags:.2f}, ", end="")
        print(f"recall {true}/{stale} = {true / stale:.2f}")
        print("  false alarms:", *(token for flag, stale, token in results if flag and not stale))
        print("  misses:", *(token for flag, stale, token in results if stale and not flag))


if __name__ == "__main__":
    main(*sys.argv[1:])
