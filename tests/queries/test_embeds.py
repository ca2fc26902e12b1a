"""Reading an entry: its sections, its backlinks and what it embeds."""

import pytest

from repomem import NotFoundError, RefusedError

LIMITS = "Opening.\n\n## Rate limits\n\nTen a second.\n\n### Bursts\n\nFifty.\n\n## Other\n\nRest."


def test_modes_sections_and_backlinks(repo):
    repo.entry("limits", LIMITS)
    repo.entry("a", "Mind this:\n\n![[limits#rate-limits]]")
    repo.entry("b", "[See](limits.md)", status="draft")
    section = "## Rate limits\n\nTen a second.\n\n### Bursts\n\nFifty."
    assert repo.memory.get("a")["body"] == f"Mind this:\n\n{section}"
    assert repo.memory.get("a", mode="raw")["body"].endswith("![[limits#rate-limits]]")
    assert repo.json("show", "limits", "--section", "rate limits")["body"] == section
    reply = repo.memory.get("limits", mode="outline")
    assert reply["outline"][0] == {"heading": "Rate limits", "level": 2, "size": len(section)}
    assert [(link["id"], link["status"]) for link in reply["backlinks"]] == [
        ("a", "accepted"),
        ("b", "draft"),
    ]
    with pytest.raises(NotFoundError, match="did you mean `Bursts`"):
        repo.memory.get("limits", section="Burst")


def test_an_embed_carries_no_draft_into_what_is_pushed_or_exported(repo):
    repo.entry("host", "![[middle]]", priority="high")
    repo.entry("middle", "Reviewed. ![[draft]]", date="2020-01-01")
    repo.entry("draft", "Smuggled.", status="draft")
    repo.run("export", "--to", "agents-md")
    for text in repo.memory.brief()["briefing"], repo.read("AGENTS.md"):
        assert "Reviewed." in text
        assert "Smuggled." not in text
    assert "(From the draft entry [[draft]]:)\n\nSmuggled." in repo.memory.get("host")["body"]


def test_cycles_chains_and_blow_ups_end_cleanly(repo):
    repo.entry("a", "## One\n\n![[b#Two]]\n\n## Two\n\nA.")
    repo.entry("b", "## One\n\n![[a#Two]]\n\n## Two\n\nB.")
    assert repo.rules() == []
    repo.entry("b", "## Two\n\n![[a]]")
    assert [f.message.partition(": ")[2] for f in repo.findings()] == ["a → b#two → a"]
    assert "a circle" in repo.memory.get("a")["body"]
    for number in range(30):
        repo.entry(f"chain-{number}", f"![[chain-{number + 1}]]")
        repo.entry(f"bomb-{number}", f"![[bomb-{number + 1}]] " * 9, priority="high")
    assert "too deep" in repo.memory.get("chain-0")["body"]
    with pytest.raises(RefusedError, match="outline"):
        repo.memory.get("bomb-0")


def test_what_is_no_longer_in_force_is_not_pushed_through_an_embed(repo):
    repo.entry("host", "![[repo:old]]", priority="high")
    repo.entry("old", "Outdated.")
    repo.entry("new", supersedes="old")
    assert "not embedded: it is superseded" in repo.memory.brief()["briefing"]
    repo.memory.accept("new")
    assert repo.rules() == ["broken-link"]
