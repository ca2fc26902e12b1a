"""A subagent starts with an empty context, so it is told everything again."""

import pytest

from tests.real_clients.project import PROMPT

pytestmark = pytest.mark.only("claude-code")


@pytest.fixture(scope="module")
def model(project, client):
    project.forbid_print()
    project.repo.entry("always", "BRIEFED", priority="high")
    project.repo.entry("db", "ABOUT-db", related_paths="[db/**]")
    project.repo.write("db/main.py", "SIZE = 1\n")
    project.set_up()
    project.commit()
    read = client.read(project.file("db/main.py"))
    return project.play(
        {
            "read": read,
            "delegate": client.delegate("Look at the database code."),
            "subagent reads": read,
            "subagent writes": client.write(project.file("src/bad.py"), "print(1)\n"),
            "subagent finishes": "I have looked.",
        }
    )


def test_it_gets_the_briefing(model):
    assert PROMPT not in model.before("subagent reads")
    assert "BRIEFED" in model.before("subagent reads")


def test_it_gets_an_entry_that_its_parent_has_had(model):
    assert "ABOUT-db" in model.after("read")
    assert "ABOUT-db" not in model.before("subagent reads")
    assert "ABOUT-db" in model.after("subagent reads")


def test_it_is_guarded(model, project):
    assert "USE-THE-LOG" in model.after("subagent writes")
    assert not (project.repo.path / "src/bad.py").exists()
