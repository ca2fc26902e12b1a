"""The scripts of the GitHub action, run as a runner would."""

import os
import shutil
import subprocess

import pytest
import yaml

from tests.support import PROJECT, ROOT, posix_only


def run_step(step_id, cwd, **environment):
    steps = yaml.safe_load((PROJECT / "action.yml").read_bytes())["runs"]["steps"]
    (script,) = [step["run"] for step in steps if step.get("id") == step_id]
    command = ["bash", "-eo", "pipefail", "-c", script]
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, check=False
    )


@posix_only
@pytest.mark.parametrize("is_shallow", [False, True])
def test_the_action_on_a_pull_request(change, tmp_path, is_shallow):
    change.git("switch", "--create", "merge", "main")
    change.git("merge", "--no-ff", "feature")
    change.git("clone", *["--depth=1"] * is_shallow, change.path.as_uri(), str(tmp_path / "runner"))
    summary = tmp_path / "summary"
    done = run_step(
        "validate",
        tmp_path / "runner",
        REPOMEM=shutil.which("repomem"),
        MEMORY_ROOT=ROOT,
        GITHUB_BASE_REF="main",
        RUNNER_TEMP=tmp_path,
        GITHUB_STEP_SUMMARY=summary,
        GITHUB_OUTPUT=tmp_path / "o",
    )
    if is_shallow:
        assert done.returncode == 0
        assert "fetch-depth: 0" in done.stdout
    else:
        assert done.returncode == 1
        assert f"::error file={ROOT}/decisions/governs.md" in done.stdout
        assert f"::warning file={ROOT}/decisions/added.md" in done.stdout
        assert "The whole draft." in summary.read_text()


@posix_only
@pytest.mark.parametrize(
    ("existing", "expected"),
    [("", "POST repos/o/r/issues/7/comments"), ("12", "PATCH repos/o/r/issues/comments/12")],
)
def test_the_action_keeps_one_comment(tmp_path, existing, expected):
    gh = tmp_path / "gh"
    gh.write_text(
        f'#!/bin/sh\nif [ "$2" = --paginate ]; then echo {existing}; else echo "$@"; fi\n'
    )
    gh.chmod(0o755)
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    done = run_step(
        "comment", tmp_path, PATH=path, GITHUB_REPOSITORY="o/r", NUMBER=7, REVIEW="r.md"
    )
    assert done.stdout == f"api --silent --method {expected} --field body=@r.md\n"


@posix_only
def test_the_action_audits_a_repository_with_no_memory_folder(repo, tmp_path):
    (repo.path / ROOT).rmdir()
    repo.write("src/a.py")
    repo.write("AGENTS.md", "See `src/a.py`.")
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit())
    repo.git("rm", "src/a.py")
    repo.commit()
    given = {"MEMORY_ROOT": ROOT, "GITHUB_BASE_REF": "main", "RUNNER_TEMP": tmp_path}
    done = run_step("validate", repo.path, REPOMEM=shutil.which("repomem"), **given)
    assert done.returncode == 1
    assert "::error file=AGENTS.md,line=1" in done.stdout
