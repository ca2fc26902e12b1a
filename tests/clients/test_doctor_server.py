"""What the doctor says of a configured server that is not repomem's."""

import json
import sys

import pytest

from repomem.clients import doctor

SERVE = "import sys; from repomem.__main__ import main; sys.argv[1:] = ['serve']; main()"


@pytest.mark.parametrize(
    ("script", "timeout"),
    [
        pytest.param("pass", 30, id="exits"),
        pytest.param("import sys; sys.stdin.read()", 0.5, id="never answers"),
        pytest.param(f"print('Welcome', flush=True); {SERVE}", 30, id="prints a banner first"),
    ],
)
def test_a_server_that_does_not_answer_properly(repo, monkeypatch, script, timeout):
    monkeypatch.setattr(doctor, "TIMEOUT_SECONDS", timeout)
    server = {"command": sys.executable, "args": ["-c", script]}
    repo.write(".mcp.json", json.dumps({"mcpServers": {"repomem": server}}))
    details = {check["name"]: check["detail"] for check in repo.json("doctor")["checks"]}
    assert details["server in .mcp.json"] == "did not answer as repomem's server does"
