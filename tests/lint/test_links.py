"""Links, embeds, sections and renames."""

import random

import pytest

from repomem import NotFoundError, RefusedError, UsageError
from repomem.base import files
from repomem.entries import likeness
from tests.support import ROOT, entry_text, ids

LIMITS = "Opening.\n\n## Rate limits\n\nTen a second.\n\n### Bursts\n\nFifty.\n\n## Other\n\nRest."


def test_broken_links_name_the_nearest_match_and_code_is_no_link(repo):
    repo.write("docs/guide.md")
    repo.entry("limits", LIMITS)
    repo.entry(
        "a",
        "[[limits#Rate limits|fine]] [x](limits.md#rate-limits) [d](/docs) <https://e.example>\n"
        "`[[ -f x ]]`\n\n```toml\n[[bin]]\n```\n\n"
        "é [[limts]] ![[limits#Rate limit]] [g](../../../docs/gide.md)",
    )
    assert [(f.line, f.column, f.hint) for f in repo.findings()] == [
        (15, 3, "did you mean `limits`?"),
        (15, 13, "did you mean `Rate limits`?"),
        (15, 36, "did you mean `guide.md`?"),
    ]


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


def test_a_proposal_may_not_close_a_circle(repo):
    repo.entry("a", "![[zebra]]")
    with pytest.raises(RefusedError, match="embed-cycle"):
        repo.memory.propose("decision", "Zebra", "![[a]]")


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


def test_orphans(repo):
    repo.entry("alone", "[[alone]]")
    repo.entry("linking", "[[linked]]")
    repo.entry("linked")
    repo.entry("always", priority="high")
    assert repo.rules() == []
    repo.config('[rules]\norphan = "warning"')
    assert [finding.path[-8:] for finding in repo.findings()] == ["alone.md"]


def test_a_timeline_includes_what_was_superseded(repo):
    repo.entry("new", tags="[db]", supersedes="old", date="2026-03-01")
    repo.entry("old", tags="[db]", status="deprecated", date="2024-01-01")
    repo.entry("other")
    assert ids(repo.memory.browse(tags=["db"], order="timeline")) == ["old", "new"]
    assert repo.run("list", "--tag", "db", "--order", "timeline").stdout.startswith(
        "2024-01-01  old"
    )


@pytest.fixture
def web(repo):
    repo.raw("deep/old", entry_text("## Why\n\n[[old#Why]] [up](../user.md)", supersedes="first"))
    repo.entry("first", status="deprecated", superseded_by="'old'  # why")
    body = "[[old|label]] ![[Old#Why]] [r](deep/old.md#why) `[[old]]` [[older]]"
    repo.raw("user", entry_text(body).replace("\n", "\r\n"))
    repo.entry("older")
    repo.write(f"{ROOT}/README.md", "Start at [this](decisions/deep/old.md).")
    assert repo.rules() == []
    repo.commit()
    return repo


def check_renamed(repo):
    assert repo.rules() == []
    body = "[[new|label]] ![[new#Why]] [r](../learnings/new.md#why) `[[old]]` [[older]]"
    assert repo.read(f"{ROOT}/decisions/user.md") == entry_text(body).replace("\n", "\r\n")
    assert "superseded_by: 'new'  # why" in repo.read(f"{ROOT}/decisions/first.md")
    assert repo.read(f"{ROOT}/README.md") == "Start at [this](learnings/new.md)."
    assert repo.memory.get("new", mode="raw")["body"].endswith(
        "[[new#Why]] [up](../decisions/user.md)"
    )
    assert "old" not in ids(repo.memory.browse(status="all"))


@pytest.mark.parametrize("writes_before_the_stop", [0, 1, 2, 3, None])
def test_a_rename_rewrites_every_reference_and_can_be_run_again(
    web, monkeypatch, writes_before_the_stop
):
    write, done = files.write, []

    def failing(*arguments, **options):
        if len(done) == writes_before_the_stop:
            raise KeyboardInterrupt
        done.append(write(*arguments, **options))

    if writes_before_the_stop is not None:
        with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):  # noqa: PT012
            patched.setattr(files, "write", failing)
            web.memory.rename("old", "new", type="learning")
        assert not {"broken-link", "dangling-supersedes"} & set(web.rules())
    web.memory.rename("old", "new", type="learning")
    check_renamed(web)


def test_a_rename_checks_first(web):
    for error, name in (RefusedError, "OLDER"), (UsageError, "../x"), (UsageError, "old"):
        with pytest.raises(error):
            web.memory.rename("old", name)
    assert web.git("status", "--porcelain") == ""
    web.raw("unreadable", "---\nsupersedes: old")
    with pytest.raises(RefusedError, match="mend that first"):
        web.memory.rename("old", "new")


def test_a_rename_does_not_clobber_a_concurrent_edit(web, monkeypatch):
    write = files.write

    def after_an_edit(*arguments, **options):
        web.entry("user", "Edited meanwhile. [[old]]")
        write(*arguments, **options)

    monkeypatch.setattr(files, "write", after_an_edit)
    with pytest.raises(RefusedError, match="meanwhile"):
        web.memory.rename("old", "new")
    assert "Edited meanwhile." in web.memory.get("user")["body"]


def test_what_is_no_longer_in_force_is_not_pushed_through_an_embed(repo):
    repo.entry("host", "![[repo:old]]", priority="high")
    repo.entry("old", "Outdated.")
    repo.entry("new", supersedes="old")
    assert "not embedded: it is superseded" in repo.memory.brief()["briefing"]
    repo.memory.accept("new")
    assert repo.rules() == ["broken-link"]
