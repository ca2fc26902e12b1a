"""The team's own instructions reach the model once: from the client, or else from us."""

import json

import pytest

from tests.real_clients.project import PROMPT


@pytest.fixture(scope="module")
def model(project, client):
    repo = project.repo
    repo.config("[documents]\nenabled = true\n")
    repo.write("AGENTS.md", "ROOT-RULE\n")
    repo.write("db/AGENTS.md", "NESTED-RULE\n")
    repo.write("db/main.py", "SIZE = 1\n")
    project.set_up()
    project.commit()
    read = client.read(project.file("db/main.py"))
    return project.play({"read": read, "go on": client.shell("true")})


def test_the_client_loads_agents_md_itself(model):
    assert model.turns[-1].count("ROOT-RULE") == 1


@pytest.mark.cannot("kimi", "Kimi Code drops what a hook prints after a tool call")
def test_nested_instructions_arrive_once(model):
    assert model.turns[-1].count("NESTED-RULE") == 1


@pytest.mark.only("claude-code", "codex", "kimi")
@pytest.mark.usefixtures("model")
def test_its_transcript_is_understood_whole(project):
    found = json.loads(project.run("repomem", "sessions", "search", PROMPT, "--json"))
    assert found["count"]
    assert "unknown_records" not in str(found)
