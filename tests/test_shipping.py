"""What other tools consume: the pre-commit hook and the workflows."""

import shutil
import subprocess

import pytest
import yaml

from tests.support import PROJECT


def commit(repo, *arguments):
    command = ["git", "commit", "--message", "Try", *arguments]
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True, check=False)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("source", ["init", "published"])
def test_pre_commit_blocks_a_broken_entry_and_a_deletion(repo, source):
    if source == "init":
        repo.run("init", "--pre-commit")
    else:  # The published definition, run with the repomem under test in place of a fresh install.
        hook = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_bytes())[0]
        config = {"repos": [{"repo": "local", "hooks": [hook | {"language": "system"}]}]}
        repo.write(".pre-commit-config.yaml", yaml.safe_dump(config))
    old = repo.entry("old", status="deprecated")
    repo.entry("new", supersedes="old")
    subprocess.run([shutil.which("pre-commit"), "install"], check=True, capture_output=True)
    repo.commit()

    broken = repo.entry("broken", date="never")
    assert commit(repo, "--allow-empty")[0] == 0  # Untracked, so not part of the commit.
    repo.git("add", "--all")
    code, output = commit(repo)
    assert code == 1
    assert "`never` is not a date" in output

    repo.git("rm", "--force", str(broken))
    old.unlink()
    code, output = commit(repo, "--all")
    assert code == 1
    assert "dangling-supersedes" in output


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_accepts_our_workflows_and_the_one_that_init_writes(repo):
    repo.run("init", "--github")
    for folder in PROJECT, repo.path:
        done = subprocess.run(
            ["actionlint"], cwd=folder, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0
        assert done.stdout == ""
