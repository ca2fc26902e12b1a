"""Entries that say nearly the same."""

import random

from repomem.entries import likeness


def test_near_copies_are_found_without_comparing_all_pairs(repo, monkeypatch):
    def words(seed):
        return [f"word{n}" for n in random.Random(seed).choices(range(5000), k=80)]

    for number in range(200):
        repo.entry(f"entry-{number}", "This is the template's opening. " + " ".join(words(number)))
    repo.entry("copy", " ".join([*words(7)[:40], "changed", *words(7)[41:]]), date="2026-02-01")
    repo.entry("successor", " ".join(words(9)), supersedes="entry-9", status="draft")
    compared, similarity = [], likeness.similarity
    monkeypatch.setattr(
        likeness, "similarity", lambda *pair: compared.append(1) or similarity(*pair)
    )
    assert [(f.path[-7:], f.token) for f in repo.findings()] == [("copy.md", "entry-7")]
    assert len(compared) < 10
