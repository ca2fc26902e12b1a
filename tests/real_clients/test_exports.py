"""Exported rules reach the model with no help from repomem."""

import pytest


@pytest.fixture(scope="module")
def model(project, client):
    repo = project.repo
    repo.write("db/main.py", "SIZE = 1\n")
    repo.entry("always", "BRIEFED", priority="high")
    repo.entry("db", "ABOUT-db", related_paths="[db/**]")
    repo.entry("unscoped", "ON-DEMAND")
    repo.entry("idea", "UNREVIEWED", status="draft", priority="high")
    project.set_up()  # Gemini CLI reads `AGENTS.md` only if its settings say so.
    project.run("repomem", "export", "--to", client.export)
    project.commit()
    project.uninstall_repomem()
    return project.play({"read": client.read(project.file("db/main.py"))})


def test_an_entry_of_high_priority_is_there_from_the_start(model):
    assert "BRIEFED" in model.turns[0]


@pytest.mark.only("claude-code", "copilot")
def test_a_rule_file_loads_with_the_files_that_it_governs(model):
    assert "ABOUT-db" not in model.before("read")
    assert "ABOUT-db" in model.after("read")


@pytest.mark.only("claude-code", "copilot")
def test_a_rule_file_without_globs_is_not_loaded_unasked(model):
    assert "ON-DEMAND" not in model.turns[-1]


@pytest.mark.only("codex", "gemini", "kimi", "opencode")
def test_agents_md_holds_the_scoped_entries_too(model):
    assert "ABOUT-db" in model.turns[0]


def test_a_draft_is_not_exported(model):
    assert "UNREVIEWED" not in str(model.requests)
