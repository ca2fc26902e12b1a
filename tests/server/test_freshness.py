"""A server that runs for long, while the code, its cache and repomem itself change under it."""

import json
import shutil

import anyio
import pytest

from tests.support import PROJECT, call, refusal, serving

pytestmark = pytest.mark.anyio


@pytest.fixture
def project(repo):
    repo.write("src/a.py", "def open_pool(): ...")
    repo.write("src/b.py")
    repo.entry("a", "Use `open_pool`.", related_paths="[src/**]")
    repo.commit()
    return repo


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """A copy of the package, which servers run and a test may change."""
    for folder in "repomem", "schemas":
        shutil.copytree(PROJECT / folder, tmp_path / "site" / folder)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    return tmp_path / "site/repomem"


async def rules_in_a_list(client):
    (hit,) = (await call(client, "memory_for_path", path="src/b.py"))["results"]
    return [warning.partition(":")[0] for warning in hit.get("warnings", ())]


async def test_getting_an_entry_sees_an_edit_that_git_was_not_told_of(project):
    async with serving(project.path) as client:
        assert (await call(client, "get_memory", id="a"))["warnings"] == []
        project.write("src/a.py", "def connect(): ...")
        (warning,) = (await call(client, "get_memory", id="a"))["warnings"]
    assert warning.startswith("vanished-symbol: `open_pool`")


async def test_the_call_after_the_cache_is_deleted_is_right(project):
    async with serving(project.path) as client:
        assert await rules_in_a_list(client) == []
        shutil.rmtree(project.path / ".git/repomem", ignore_errors=True)
        project.git("rm", "src/a.py")
        assert await rules_in_a_list(client) == ["vanished-symbol"]


async def test_the_call_after_an_upgrade_is_right(project, installed):
    async with serving(project.path) as client:
        assert await rules_in_a_list(client) == []
        (installed / "added_by_the_upgrade.py").touch()
        project.git("rm", "src/a.py")
        assert await rules_in_a_list(client) == ["vanished-symbol"]


async def test_an_upgrade_that_the_server_cannot_follow_is_named(project, installed):
    async with serving(project.path) as client:
        (installed / "writing/lifecycle.py").write_text("from repomem.errors import AddedLater")
        said = await refusal(client, "deprecate_memory", id="a", reason="b")
    assert said == "repomem was upgraded while this server ran; restart the server"


async def test_an_idle_server_keeps_findings_fresh_for_hooks(project):
    def pushed(session):
        payload = {"session_id": str(session), "tool_input": {"file_path": "src/b.py"}}
        arguments = ("hook", "file", "--agent", "claude-code")
        return project.spawn(*arguments, input=json.dumps(payload).encode()).stdout.decode()

    async with serving(project.path):
        project.git("rm", "src/a.py")
        with anyio.fail_after(120):
            while "vanished-symbol" not in pushed(anyio.current_time()):
                await anyio.sleep(0.5)
