"""Recall@5 and MRR@10 on labelled queries.

    python -m benchmarks.search_quality DATA [--semantic]

DATA holds `entries.jsonl` (id, title, body) and `queries.jsonl` (query, kind, relevant).
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.harness import REPOMEM, command, git
from repomem import Memory


def read(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def build(repo, entries, is_semantic):
    git(repo, "init", "--quiet")
    folder = repo / ".repomem/memory/decisions"
    folder.mkdir(parents=True)
    for entry in entries:
        fields = f"type: decision\ntitle: {json.dumps(entry['title'])}\ndate: 2026-01-01"
        text = f"---\n{fields}\nstatus: accepted\n---\n{entry['body']}"
        (folder / f"{entry['id']}.md").write_text(text, encoding="utf-8")
    if is_semantic:
        (repo / ".repomem/config.toml").write_text("[search]\nsemantic = true\n")
        command(repo, REPOMEM, "search", "indexes everything first", "--json")()


def main(data, *flags):
    scores, weak = defaultdict(list), defaultdict(list)
    with TemporaryDirectory() as scratch:
        build(Path(scratch), read(Path(data, "entries.jsonl")), "--semantic" in flags)
        with Memory(scratch) as memory:
            for case in read(Path(data, "queries.jsonl")):
                reply = memory.search(case["query"])
                weak[bool(case["relevant"])].append(reply.get("weak", not reply["count"]))
                if relevant := case["relevant"]:
                    ranks = [
                        n for n, hit in enumerate(reply["results"], 1) if hit["id"] in relevant
                    ]
                    score = (
                        sum(rank <= 5 for rank in ranks) / len(relevant),
                        1 / ranks[0] if ranks else 0,
                    )
                    scores[case["kind"]].append(score)
    for kind, rows in [
        *sorted(scores.items()),
        ("all", [row for group in scores.values() for row in group]),
    ]:
        recall, reciprocal = map(mean, zip(*rows, strict=True))
        print(f"{kind:<12}{len(rows):4} queries  Recall@5 {recall:.3f}  MRR@10 {reciprocal:.3f}")
    for is_answerable, called_weak in sorted(weak.items()):
        label = "answerable" if is_answerable else "unanswerable"
        print(f"Called weak or empty: {sum(called_weak)} of {len(called_weak)} {label} queries")


if __name__ == "__main__":
    main(*sys.argv[1:])
