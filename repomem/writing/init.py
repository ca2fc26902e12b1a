"""Create the memory folder, and the gates around it."""

import os
from pathlib import Path

from repomem.entries.model import TYPES
from repomem.errors import UsageError
from repomem.formats import pre_commit as pre_commit_config
from repomem.formats import workflow
from repomem.repo import commit_hook, config, history, trees
from repomem.repo.location import DEFAULT_ROOT, Location, in_project
from repomem.writing import config_file, plan
from repomem.writing.plan import Change

ASSETS = Path(__file__).parent / "assets"
_WORKFLOW = ".github/workflows/repomem.yml"
_ABOUT_DOCUMENTS = (
    "`repomem init --documents` also checks and serves AGENTS.md, rule files and ADRs in place."
)


def run(location: Location, *, pre_commit: bool, github: bool, documents: bool) -> list[str]:
    """Add what is missing, and say what was done and what to do next."""
    location = in_project(location)
    if why := trees.why_left_out(location):
        raise UsageError(f"{location.folder} exists, but {why}")
    root, repo = location.root, location.repo
    wanted = {root / "README.md": (ASSETS / "README.md").read_bytes()}
    for name in TYPES:
        template = Path("templates", f"{name}.md")
        wanted[root / template] = (ASSETS / template).read_bytes()
        if not any((root / f"{name}s").glob("*")):
            wanted[root / f"{name}s" / ".gitkeep"] = b""  # Git keeps no empty folder.
    own_root = None if root == repo / DEFAULT_ROOT else location.folder
    advice = []
    if github:
        branch = history.default_branch(repo) if location.git_dir else None
        text, note = workflow.render(own_root, branch)
        wanted[repo / _WORKFLOW] = text.encode()
        if (existing := location.read(_WORKFLOW, config.MAX_BYTES)) is None:
            advice.append(note)
        elif b"merge_group" not in existing:
            advice.append(workflow.NO_MERGE_QUEUE.format(_WORKFLOW))
    planned = [
        Change(location.label(p), None, data)
        for p, data in wanted.items()
        if not os.path.lexists(p)
    ]
    if pre_commit:
        command = commit_hook.command(location)
        planned += _with_hook(location, command)
        if location.git_dir and not commit_hook.is_on(location):
            advice.append(commit_hook.other_manager(location) or commit_hook.INSTALL)
    if not config.load(location).documents:
        if documents:
            planned.append(config_file.with_documents(location))
        elif planned:
            advice.append(_ABOUT_DOCUMENTS)

    plan.carry_out(location, planned)
    done = [change.summary for change in sorted(planned)]
    if not done:
        return [f"{location.folder} is already set up.", *advice]
    return [*done, *advice, 'Next: repomem new decision "Your first decision" --path "src/**"']


def _with_hook(location: Location, command: str) -> list[Change]:
    file = location.repo / commit_hook.PRE_COMMIT_CONFIG
    before = file.read_bytes() if file.exists() else None
    source = workflow.installed_from()
    url = f"https://github.com/{source.repository}" if source else "URL"
    after = pre_commit_config.add_hook(before or b"", command, url)
    return [Change(file.name, before, after)] if after != before else []
