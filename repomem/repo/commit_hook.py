"""Whether git runs repomem before a commit in this clone, and how to have it do so."""

import os
import re
import shlex
from pathlib import Path

from repomem.repo import git
from repomem.repo.location import DEFAULT_ROOT, Location

PRE_COMMIT_CONFIG = ".pre-commit-config.yaml"
INSTALL = "Run `pre-commit install` to switch the hook on in this clone."
_HUSKY = ".husky/pre-commit"
_LEFTHOOK = [
    f"{start}lefthook.{suffix}"
    for start in ("", ".", ".config/")
    for suffix in ("yml", "yaml", "toml", "json")
]
_RUNS_US = r"\brepomem(?:-memory)?[ -](?:validate|audit)\b"
_RUNS_PRE_COMMIT = r"\b(?:pre[-_]commit|prek)(?:\.exe)? run\b|\bhook-impl\b"


def command(location: Location) -> str:
    is_default = location.root == location.repo / DEFAULT_ROOT
    root = [] if is_default else ["--root", location.folder]
    return shlex.join(["repomem", "validate", "--staged", "--libraries", *root])


def is_asked_for(location: Location) -> bool:
    """Whether the team's files say that repomem is to run before a commit."""
    files = (location.repo / name for name in (PRE_COMMIT_CONFIG, _HUSKY, *_LEFTHOOK))
    return any(re.search(_RUNS_US, _code(file)) for file in files)


def is_on(location: Location) -> bool:
    """Follows git's hook to the files of whichever manager it starts."""
    repo, hook = location.repo, _hook(location)
    code = _code(hook) if os.access(hook, os.X_OK) else ""
    if code and hook.parent.parent.name == ".husky":
        code += _code(hook.parent.parent / hook.name)
    if "lefthook" in code:
        code += "".join(_code(repo / name) for name in _LEFTHOOK)
    if re.search(_RUNS_PRE_COMMIT, code):
        code += _code(repo / PRE_COMMIT_CONFIG)
    return bool(re.search(_RUNS_US, code))


def other_manager(location: Location) -> str:
    """What to do where `pre-commit install` would refuse, or be undone. Elsewhere, nothing."""
    repo, ours = location.repo, command(location)
    if (repo / ".husky").is_dir():
        return f"Husky runs the hooks here: put `{ours}` in {_HUSKY}, and run `npx husky`."
    if config := next((name for name in _LEFTHOOK if (repo / name).exists()), None):
        return (
            f"Lefthook runs the hooks here: put a pre-commit job with `run: {ours}` "
            f"in {config}, and run `lefthook install`."
        )
    if git.run(repo, "config", "--default=", "core.hooksPath").strip():
        hook = location.label(_hook(location))
        return f"core.hooksPath is set here: put `{ours}` in {hook}, and make that executable."
    return ""


def _hook(location: Location) -> Path:
    path = git.run(location.repo, "rev-parse", "--git-path", "hooks/pre-commit")
    return location.repo / os.fsdecode(path).rstrip("\n")


def _code(file: Path) -> str:
    """A script or a config without its comment lines."""
    text = file.read_text("utf-8", "replace") if file.is_file() else ""
    return re.sub(r"(?m)^[ \t]*#.*", "", text)
