"""Broken links, and entries that nothing links to."""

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


def test_orphans(repo):
    repo.entry("alone", "[[alone]]")
    repo.entry("linking", "[[linked]]")
    repo.entry("linked")
    repo.entry("always", priority="high")
    assert repo.rules() == []
    repo.config('[rules]\norphan = "warning"')
    assert [finding.path[-8:] for finding in repo.findings()] == ["alone.md"]
