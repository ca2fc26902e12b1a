"""Overviews for people: `review`, `status`, `log`, and what CI shows."""

import json
import os
import re
import shutil
import subprocess

import pyromark
import pytest
import yaml

from tests.support import PROJECT, ROOT, posix_only


@pytest.fixture
def change(repo):
    """A branch that does one of everything."""
    repo.write("src/pool.py", "def open_pool(): ...\n")
    repo.write("src/old.py")
    for name in "edited", "deprecated", "deleted", "verified", "silenced":
        repo.entry(name)
    repo.entry("accepted", status="draft")
    repo.entry("governs", "Use `open_pool` and `src/old.py`.", related_paths="[src/**]")
    repo.entry("old-debt", related_paths="[gone/**]")
    repo.commit()
    repo.git("switch", "--create", "feature")
    repo.entry("added", "The whole draft.", status="draft", related_paths="[src/**]")
    repo.entry("edited", "Because not.")
    repo.entry("silenced", "Because.\n<!-- repomem-ignore: dead-glob -->")
    repo.git("rm", f"{ROOT}/decisions/deleted.md", "src/old.py")
    repo.memory.accept("accepted")
    repo.memory.deprecate("deprecated", "Too slow")
    repo.memory.verify("verified")
    repo.config('[rules]\nunused-ignore = "off"')
    repo.write("src/pool.py", "def connect(): ...\n")
    repo.commit()
    return repo


def test_a_review_shows_everything_that_weakens_memory(change):
    review = change.json("review", "--base", "main")
    today = change.memory.get("verified")["last_verified"]
    assert {e["id"]: (e["change"], *e["flags"]) for e in review["entries"]} == {
        "accepted": ("accepted",),
        "added": ("added",),
        "deleted": ("deleted", "deletes an accepted entry"),
        "deprecated": ("deprecated", "deprecates it: Too slow"),
        "edited": ("edited", "changes accepted text"),
        "silenced": ("edited", "changes accepted text", "adds an ignore comment for dead-glob"),
        "verified": ("edited", f"sets last_verified to {today}"),
    }
    assert [(a["id"], a["files"]) for a in review["applies"]] == [
        ("governs", ["src/old.py", "src/pool.py"])
    ]
    assert [f["rule"] for f in review["findings"]] == ["vanished-symbol", "missing-path"]
    assert review["config_changes"] == [".repomem/config.toml"]
    assert '+unused-ignore = "off"' in change.run("review", "--base", "main").stdout
    markdown = change.run("review", "--base", "main").stdout
    for said in "The whole draft.", "-Because.\n+Because not.", "changes the configuration":
        assert said in markdown


def test_a_review_starts_at_the_merge_base(change):
    change.git("switch", "main")
    change.entry("on-main")
    change.commit()
    change.git("switch", "feature")
    assert "on-main" not in change.run("review", "--base", "main").stdout
    assert "touches no memory" in change.run("review", "--base", "HEAD").stdout


def test_entry_text_stays_text_in_a_review(repo):
    repo.commit()
    hostile = "</pre><img src=x> [a](http://e.example) @octocat ` ``` ##[error]x\n::error::x"
    repo.memory.propose("decision", hostile, hostile, related_paths=["`<b>@x`"])
    markdown = repo.run("review", "--base", "main").stdout
    html = pyromark.html(markdown)
    assert set(re.findall(r"<(\w+)", html)) == {"h2", "h3", "ul", "li", "strong", "code", "pre"}
    assert "@" not in re.sub(r"(?s)<(code|pre)>.*?</\1>", "", html)
    assert not re.search(r"::|##\[", markdown)


def test_sarif_and_gitlab_have_what_their_readers_require(change):
    change.entry("with space", "", status="nope")
    log = json.loads(change.run("validate", "--format", "sarif").stdout)
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert run["tool"]["driver"]["name"] == "repomem"
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    for result in run["results"]:
        rule = rules[result["ruleId"]]
        for part in "shortDescription", "fullDescription", "help":
            assert 0 < len(rule[part]["text"]) <= 1024
        place = result["locations"][0]["physicalLocation"]
        assert re.fullmatch(r"\.repomem/[\w/%.-]+", place["artifactLocation"]["uri"])
        assert place["region"].keys() == {"startLine", "startColumn", "endLine", "endColumn"}
        assert result["message"]["text"]
    issues = json.loads(change.run("validate", "--format", "gitlab").stdout)
    hashes = {result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}
    assert {issue["fingerprint"] for issue in issues} == hashes
    assert len(issues) == len(hashes) == 5
    assert {issue["severity"] for issue in issues} == {"major", "minor"}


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


def test_status(change):
    for number in range(2):
        change.write("billing/a.py", str(number))
        change.commit()
    change.entry("fresh", type="learning")
    report = change.json("status")
    assert report["types"] == {"decision": 8, "learning": 1}
    assert report["statuses"] == {"accepted": 7, "draft": 1, "deprecated": 1}
    assert report["drafts"] == ["added"]
    assert report["uncommitted"] == ["fresh"]
    assert [entry["id"] for entry in report["stale"]] == ["governs", "old-debt"]
    assert report["churn"] == [{"id": "governs", "commits": 1}]
    assert report["uncovered"] == [{"folder": "billing", "commits": 2}]
    assert "billing/  2 commits" in change.run("status").stdout
    change.memory.verify("governs")
    assert change.json("status")["churn"] == []


def test_log(repo):
    repo.entry("first")
    repo.commit()
    file = repo.entry("2nd", status="draft", supersedes="first")
    repo.commit()
    file.rename(file.with_name("second.md"))
    repo.commit()
    repo.git("config", "user.name", "Reviewer")
    repo.memory.accept("second")
    repo.commit()
    repo.entry("third", supersedes="second")
    repo.memory.accept("third")
    life = repo.json("log", "second")
    assert [(event["action"], event["author"]) for event in life["events"]] == [
        ("proposed", "Tester"),
        ("renamed", "Tester"),
        ("accepted", "Reviewer"),
        ("deprecated", ""),
    ]
    assert "  first\n  second\n  third\n" in repo.run("log", "second").stdout


def test_a_review_names_a_rename(repo):
    repo.entry("old")
    repo.commit()
    repo.memory.rename("old", "new")
    assert "`new` (accepted, renamed from `old`)" in repo.run("review", "--base", "main").stdout
