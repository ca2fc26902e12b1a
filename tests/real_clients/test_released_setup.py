"""What the first release wrote, for all the clients at once, works as it stands."""

import json

import pytest

from tests.support import PROJECT

KIMI_HOOK = """\
[[hooks]]
event = "UserPromptSubmit"
command = "repomem hook prompt --agent kimi"
timeout = 10
"""


@pytest.fixture(scope="module")
def model(project, client):
    repo = project.repo
    for path, text in json.loads((PROJECT / "tests/released/setup-1.json").read_bytes()).items():
        repo.write(path, text)
    project.advice = KIMI_HOOK
    repo.write("db/main.py", "SIZE = 1\n")
    repo.entry("always", "BRIEFED", priority="high")
    repo.entry("db", "ABOUT-db", related_paths="[db/**]")
    repo.entry("zeppelins", "SEARCHED")
    project.commit()
    script = {
        "read": client.read(project.file("db/main.py")),
        "edit": client.edit(project.file("db/main.py"), "SIZE = 1", "SIZE = 2"),
        **client.find_tools(),
        "search": client.tool("search_memory", query="zeppelins"),
    }
    return project.play(script, prompt="Raise the size in db/main.py.")


@pytest.mark.cannot("kimi", "that release printed no hook for the briefing")
def test_the_briefing_arrives_once(model):
    assert model.turns[0].count("BRIEFED") == 1


def test_an_entry_arrives_once_before_its_file_is_edited(model, project):
    assert model.before("edit").count("ABOUT-db") == 1
    assert project.repo.read("db/main.py") == "SIZE = 2\n"


def test_a_search_is_answered(model):
    assert "SEARCHED" in model.after("search")
