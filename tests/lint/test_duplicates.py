"""Entries that say nearly the same."""

import random

import pytest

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


@pytest.mark.parametrize(
    ("one", "other", "is_a_copy"),
    [
        ("Install packages with pnpm.", "Install packages with pnpm.", True),
        ("Install packages with pnpm.", "- install the packages with **`pnpm`**", True),
        ("使用这个工具安装所有的依赖。", "使用这个工具安装所有的依赖。", True),
        ("Always retry a failed call to billing.", "Never retry a failed call to billing.", False),
        ("A call to the billing API waits 30.", "A call to the billing API waits 60.", False),
        ("Keep the pool size >= 3.", "Keep the pool size <= 3.", False),
        ("See the README.", "See the README.", False),
    ],
)
def test_a_short_entry_is_a_copy_only_with_the_same_words(repo, one, other, is_a_copy):
    repo.entry("one", one)
    repo.entry("other", other)
    assert repo.rules() == ["duplicate-content"] * is_a_copy
