"""What reaches the model after `repomem setup`."""

import pytest

from tests.support import ROOT

NO_CONTEXT = "Kimi Code drops what a hook prints after a tool call"


@pytest.fixture(scope="module")
def model(project, client):
    repo = project.repo
    repo.entry("always", "BRIEFED", priority="high")
    repo.entry("zeppelins", "SEARCHED")
    repo.entry("idea", "UNREVIEWED", status="draft", priority="high", related_paths="[db/**]")
    for folder in "db", "cli", "api", "docs":
        repo.write(f"{folder}/main.py", "SIZE = 1\n")
        repo.entry(folder, f"ABOUT-{folder}", related_paths=f"[{folder}/**]")
    project.set_up()
    project.commit()
    proposal = {"type": "learning", "title": "Proposed", "body": "It was learned today."}
    return project.play(
        {
            "read": client.read(project.file("db/main.py")),
            "edit": client.edit(project.file("db/main.py"), "SIZE = 1", "SIZE = 2"),
            "cat": client.shell("cat cli/main.py"),
            "create": client.write(project.file("api/new.py"), "SIZE = 3\n"),
            **client.find_tools(),
            "search": client.tool("search_memory", query="zeppelins"),
            "propose": client.tool("propose_memory", **proposal),
        }
    )


def test_a_search_is_answered(model):
    assert "SEARCHED" not in model.before("search")
    assert "SEARCHED" in model.after("search")


def test_a_proposal_becomes_a_draft(model, project):
    assert "status: draft" in project.repo.read(f"{ROOT}/learnings/proposed.md")


def test_the_briefing_is_in_the_first_request(model):
    assert model.turns[0].count("BRIEFED") == 1


@pytest.mark.parametrize("skill", ["repomem-memory", "repomem-distill"])
def test_the_skills_are_offered(model, skill):
    assert skill in model.turns[0]


@pytest.mark.cannot("kimi", NO_CONTEXT)
@pytest.mark.parametrize(("step", "folder"), [("read", "db"), ("cat", "cli"), ("create", "api")])
def test_an_entry_arrives_with_its_file_and_only_once(model, step, folder):
    assert f"ABOUT-{folder}" not in model.before(step)
    assert f"ABOUT-{folder}" in model.after(step)
    assert model.turns[-1].count(f"ABOUT-{folder}") == 1


def test_an_entry_for_other_files_stays_away(model):
    assert "ABOUT-docs" not in model.turns[-1]


def test_a_draft_is_never_pushed(model):
    assert "UNREVIEWED" not in str(model.requests)
