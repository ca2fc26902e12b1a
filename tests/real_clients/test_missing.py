"""A teammate without repomem has the committed set-up, and must not be held up by it."""

import pytest


@pytest.fixture(scope="module")
def model(project, client):
    project.forbid_print()
    project.repo.write("src/old.py", "SIZE = 1\n")
    project.set_up()
    project.commit()
    project.uninstall_repomem()
    return project.play(
        {
            "read": client.read(project.file("src/old.py")),
            "edit": client.edit(project.file("src/old.py"), "SIZE = 1", "print(1)"),
            "write": client.write(project.file("src/new.py"), "print(2)\n"),
            "command": client.shell("touch forbidden"),
        }
    )


def test_every_call_goes_ahead(model, project):
    assert project.repo.read("src/old.py") == "print(1)\n"
    assert project.repo.read("src/new.py") == "print(2)\n"
    assert (project.repo.path / "forbidden").exists()


def test_the_agent_may_finish(model):
    assert model.after("command") is model.turns[-1]
