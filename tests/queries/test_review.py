"""`review`: what a branch does to memory."""

import re

import pyromark


def test_a_review_shows_everything_that_weakens_memory(change):
    review = change.json("review", "--base", "main")
    today = change.memory.get("verified")["last_verified"]
    assert {e["id"]: (e["change"], *e["flags"]) for e in review["entries"]} == {
        "accepted": ("accepted",),
        "added": ("added",),
        "deleted": ("deleted", "deletes an accepted entry"),
        "deprecated": ("deprecated", "deprecates it: Too slow"),
        "edited": ("edited", "changes accepted text"),
        "silenced": ("edited", "changes accepted text", "adds an ignore comment for dead-glob"),
        "verified": ("edited", f"sets last_verified to {today}"),
    }
    assert [(a["id"], a["files"]) for a in review["applies"]] == [
        ("governs", ["src/old.py", "src/pool.py"])
    ]
    assert [f["rule"] for f in review["findings"]] == ["vanished-symbol", "missing-path"]
    assert review["config_changes"] == [".repomem/config.toml"]
    assert '+unused-ignore = "off"' in change.run("review", "--base", "main").stdout
    markdown = change.run("review", "--base", "main").stdout
    for said in "The whole draft.", "-Because.\n+Because not.", "changes the configuration":
        assert said in markdown


def test_a_review_starts_at_the_merge_base(change):
    change.git("switch", "main")
    change.entry("on-main")
    change.commit()
    change.git("switch", "feature")
    assert "on-main" not in change.run("review", "--base", "main").stdout
    assert "touches no memory" in change.run("review", "--base", "HEAD").stdout


def test_entry_text_stays_text_in_a_review(repo):
    repo.commit()
    hostile = "</pre><img src=x> [a](http://e.example) @octocat ` ``` ##[error]x\n::error::x"
    repo.memory.propose("decision", hostile, hostile, related_paths=["`<b>@x`"])
    markdown = repo.run("review", "--base", "main").stdout
    html = pyromark.html(markdown)
    assert set(re.findall(r"<(\w+)", html)) == {"h2", "h3", "ul", "li", "strong", "code", "pre"}
    assert "@" not in re.sub(r"(?s)<(code|pre)>.*?</\1>", "", html)
    assert not re.search(r"::|##\[", markdown)


def test_a_review_names_a_rename(repo):
    repo.entry("old")
    repo.commit()
    repo.memory.rename("old", "new")
    assert "`new` (accepted, renamed from `old`)" in repo.run("review", "--base", "main").stdout
