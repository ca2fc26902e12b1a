"""The scripts of the GitHub action and the GitLab recipe, run as a runner would."""

import json
import os
import re
import shutil
import subprocess
from types import SimpleNamespace

import pytest
import yaml

from tests.support import PROJECT, ROOT, Repo, posix_only

pytestmark = posix_only

ACTION = yaml.safe_load((PROJECT / "action.yml").read_bytes())
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"]}
ZEROS = "0" * 40


def evaluate(expression, context):
    """A `${{ }}` that only names a value. One that is missing is empty, as on a runner."""
    for key in re.findall(r"[\w-]+", expression):
        try:
            context = context[int(key) if key.isdigit() else key]
        except LookupError:
            return ""
    return context if isinstance(context, str) else json.dumps(context)


def shell(script, cwd, environment):
    environment = os.environ | {name: str(value) for name, value in environment.items()}
    command = [shutil.which("bash"), "-eo", "pipefail", "-c", script]
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, check=False
    )


def run_step(step_id, cwd, event=(), inputs=(), **environment):
    defaults = {name: given["default"] for name, given in ACTION["inputs"].items()}
    context = {
        "inputs": defaults | dict(inputs),
        "github": {"event": {"repository": {"default_branch": "main"}, **dict(event)}},
        "steps": {"install": {"outputs": {"command": shutil.which("repomem")}}},
    }
    step, summary = STEPS[step_id], cwd.parent / "summary"
    summary.write_text("")
    files = {"GITHUB_STEP_SUMMARY": summary, "GITHUB_OUTPUT": cwd.parent / "output"}
    own = {name: evaluate(value, context) for name, value in step["env"].items()}
    done = shell(step["run"], cwd, {"RUNNER_TEMP": cwd.parent, **files, **environment, **own})
    errors = re.findall(r"(?m)^::error file=.*?([\w-]+\.md)", done.stdout)
    return SimpleNamespace(**vars(done), errors=errors, summary=summary.read_text())


def checkout(repo, *options):
    """Like a runner's, it has only what the branches reach."""
    runner = Repo(repo.path.parent / "runner")
    repo.git("clone", *options, repo.path.as_uri(), str(runner.path))
    return runner


def push(runner, branch, **event):
    names = {"GITHUB_EVENT_NAME": "push", "GITHUB_REF": f"refs/heads/{branch}"}
    return run_step("validate", runner.path, event, **names)


def breaks(repo, name):
    """Two commits, so that looking only at the last would miss it. Gives the first."""
    repo.git("rm", f"src/{name}.py")
    first = repo.commit(f"Remove {name}")
    repo.commit("Go on")
    return first


@pytest.fixture
def start(repo):
    """The tip of main, where the entry `debt` is stale, and `ours` and `theirs` hold."""
    for name in "debt", "ours", "theirs":
        repo.write(f"src/{name}.py", name)
        repo.entry(name, f"See `src/{name}.py`.")
    repo.commit()
    breaks(repo, "debt")
    return repo.git("rev-parse", "HEAD")


def test_a_pull_request_gets_annotations_and_a_review(change):
    change.git("switch", "--create", "merge", "main")
    change.git("merge", "--no-ff", "feature")
    done = run_step("validate", checkout(change).path, GITHUB_BASE_REF="main")
    assert done.returncode == 1
    assert done.errors == ["governs.md"]
    assert f"::warning file={ROOT}/decisions/added.md" in done.stdout
    assert "The whole draft." in done.summary


def test_a_merge_queue(repo, start):
    repo.git("switch", "--create", "gh-readonly-queue/main/pr-7")
    breaks(repo, "ours")
    event = {"merge_group": {"base_sha": start}}
    done = run_step("validate", checkout(repo).path, event, GITHUB_EVENT_NAME="merge_group")
    assert done.errors == ["ours.md"]


def test_a_push(repo, start):
    breaks(repo, "ours")
    done = push(checkout(repo), "main", before=start, forced=False)
    assert done.returncode == 1
    assert done.errors == ["ours.md"]


def test_the_push_of_a_new_branch(repo, start):
    repo.git("switch", "--create", "feature")
    breaks(repo, "ours")
    assert push(checkout(repo), "feature", before=ZEROS).errors == ["ours.md"]


def test_the_first_push_of_all(repo, start):
    done = push(checkout(repo), "main", before=ZEROS)
    assert done.returncode == 0
    assert "WARNING" not in done.summary


def test_a_rebased_branch_does_not_answer_for_the_default_one(repo, start):
    repo.git("switch", "--create", "feature")
    before = breaks(repo, "ours")
    repo.git("switch", "main")
    breaks(repo, "theirs")
    repo.git("rebase", "main", "feature")
    assert push(checkout(repo), "feature", before=before, forced=True).errors == ["ours.md"]


@pytest.mark.parametrize("can_fetch", [True, False])
def test_a_forced_push_to_the_default_branch(repo, start, can_fetch):
    before = repo.commit("To be replaced")
    repo.git("reset", "--hard", start)
    first = breaks(repo, "ours")
    runner = checkout(repo)
    if not can_fetch:
        runner.git("remote", "remove", "origin")
    commits = [] if can_fetch else [{"id": first}]
    assert push(runner, "main", before=before, forced=True, commits=commits).errors == ["ours.md"]


def test_a_push_with_no_base_says_so(repo, start):
    repo.git("checkout", "--orphan", "pages")
    repo.commit()
    done = push(checkout(repo), "pages", before=ZEROS)
    assert done.returncode == 0
    assert "nothing counts as new" in done.summary


@pytest.mark.parametrize(
    ("name", "ref"), [("push", "refs/tags/v1"), ("schedule", "refs/heads/main")]
)
def test_an_event_that_is_no_change_only_warns(repo, start, name, ref):
    done = run_step("validate", repo.path, GITHUB_EVENT_NAME=name, GITHUB_REF=ref)
    assert done.returncode == 0
    assert f"::warning file={ROOT}/decisions/debt.md" in done.stdout


def test_a_shallow_checkout_gets_a_warning_with_the_mend(change):
    done = run_step("validate", checkout(change, "--depth=1").path, GITHUB_BASE_REF="main")
    assert done.returncode == 0
    assert re.match(r"::warning .*fetch-depth: 0", done.stdout)
    assert re.match(r"> \[!WARNING\]\n> .*fetch-depth: 0", done.summary)


def test_a_checkout_that_another_user_owns(repo, start):
    breaks(repo, "ours")
    event = {"merge_group": {"base_sha": start}}
    done = run_step("validate", repo.path, event, GIT_TEST_ASSUME_DIFFERENT_OWNER=1)
    assert done.errors == ["ours.md"]


def test_the_actions_own_checkout_is_not_the_teams_code(repo, start):
    repo.entry("all", related_paths="['**']")
    event = {"merge_group": {"base_sha": repo.commit()}}
    Repo.create(repo.path / ".repomem-action").commit()
    assert ".repomem-action" not in run_step("validate", repo.path, event).summary


@pytest.mark.parametrize(("inputs", "expected"), [({}, "job.md"), ({"root": "input"}, "input.md")])
def test_the_root_is_the_input_or_else_the_jobs(repo, inputs, expected):
    for name in "job", "input":
        repo.write(f"{name}/decisions/{name}.md", "No frontmatter.")
    assert run_step("validate", repo.path, inputs=inputs, MEMORY_ROOT="job").errors == [expected]


def test_a_repository_with_no_memory_folder_is_audited(repo):
    (repo.path / ROOT).rmdir()
    repo.write("src/a.py")
    repo.write("AGENTS.md", "See `src/a.py`.")
    repo.git("update-ref", "refs/remotes/origin/main", repo.commit())
    breaks(repo, "a")
    done = run_step("validate", repo.path, GITHUB_BASE_REF="main")
    assert done.returncode == 1
    assert done.errors == ["AGENTS.md"]


def script(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(f"#!/bin/sh\n{text}\n")
    file.chmod(0o755)


@pytest.mark.skipif(not shutil.which("jq"), reason="jq is not installed")
@pytest.mark.parametrize(
    ("login", "expected"),
    [
        ("", "PATCH repos/o/r/issues/comments/2"),
        ("owner", "PATCH repos/o/r/issues/comments/3"),
        ("newcomer", "POST repos/o/r/issues/7/comments"),
    ],
)
def test_each_token_keeps_one_comment_of_its_own(home, login, expected):
    authors = [("other", "User"), ("actions", "Bot"), ("owner", "User")]
    comments = [
        {"id": number, "user": {"login": name, "type": kind}, "body": "<!-- repomem review -->"}
        for number, (name, kind) in enumerate(authors, 1)
    ]
    script(
        home / "gh",
        f"""case $2 in
        user) [ -n "{login}" ] && echo {login} ;;
        --paginate) echo '{json.dumps(comments)}' | jq "$5" ;;
        *) echo "$4 $5" ;;
        esac""",
    )
    path = f"{home}{os.pathsep}{os.environ['PATH']}"
    event = {"pull_request": {"number": 7}}
    done = run_step("comment", home, event, PATH=path, GITHUB_REPOSITORY="o/r")
    assert done.stdout == f"{expected}\n"


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="shellcheck is not installed")
@pytest.mark.parametrize("step", ["install", "validate", "comment"])
def test_shellcheck_accepts_the_script(step):
    subprocess.run(["shellcheck", "-s", "bash", "-"], input=STEPS[step]["run"].encode(), check=True)


def gitlab(runner, **variables):
    """The exit code, the entries that the report calls errors, and the log."""
    recipe = re.search(r"(?s)```yaml\n(repomem:.*?)```", (PROJECT / "docs/ci.md").read_text())[1]
    done = shell("\n".join(yaml.safe_load(recipe)["repomem"]["script"]), runner.path, variables)
    report = json.loads(runner.read("quality.json"))
    errors = [os.path.basename(i["location"]["path"]) for i in report if i["severity"] == "major"]
    return SimpleNamespace(**vars(done), errors=errors)


@pytest.mark.parametrize("variable", ["CI_MERGE_REQUEST_DIFF_BASE_SHA", "CI_COMMIT_BEFORE_SHA"])
def test_gitlab_on_a_merge_request_and_on_a_push(repo, start, variable):
    breaks(repo, "ours")
    done = gitlab(checkout(repo), **{"CI_COMMIT_BEFORE_SHA": ZEROS, variable: start})
    assert done.returncode == 1
    assert done.errors == ["ours.md"]
    assert "error[missing-path] `src/ours.py`" in done.stdout


def test_gitlab_on_merged_results(repo, start):
    repo.git("switch", "--create", "feature")
    breaks(repo, "ours")
    repo.git("switch", "main")
    breaks(repo, "theirs")
    bases = {"CI_MERGE_REQUEST_TARGET_BRANCH_SHA": repo.git("rev-parse", "HEAD")}
    repo.git("merge", "--no-edit", "feature")
    assert gitlab(repo, CI_MERGE_REQUEST_DIFF_BASE_SHA=start, **bases).errors == ["ours.md"]


def test_gitlab_on_a_forced_push(repo, start):
    before = repo.commit("To be replaced")
    repo.git("reset", "--hard", start)
    breaks(repo, "ours")
    assert gitlab(checkout(repo), CI_COMMIT_BEFORE_SHA=before).errors == ["ours.md"]


def test_gitlab_on_a_first_pipeline(repo, start):
    done = gitlab(repo, CI_COMMIT_BEFORE_SHA=ZEROS)
    assert done.returncode == 0
    assert "warning[missing-path]" in done.stdout
