"""What the guard cannot see is handed back when the agent means to finish."""

import pytest

pytestmark = pytest.mark.cannot("opencode", "`opencode run` ends without waiting for a plugin")


@pytest.fixture(scope="module")
def model(project, client):
    project.forbid_print()
    project.repo.write("src/old.py", "print('old debt')\n")
    project.set_up()
    project.commit()
    return project.play(
        {"break it": client.shell("echo 'print(1)' > src/new.py"), "finish": "I have finished."}
    )


def test_a_violation_made_in_the_shell_comes_back(model):
    assert "USE-THE-LOG" not in model.before("finish")
    assert "USE-THE-LOG" in model.after("finish")
    assert "src/new.py:1" in model.after("finish")
    assert "src/old.py:1" not in model.after("finish")


def test_it_comes_back_once_though_it_was_not_mended(model):
    assert model.after("finish") is model.turns[-1]
