"""Create the memory folder, and the gates around it."""

import os
import shlex
from pathlib import Path

from repomem.entries.model import TYPES
from repomem.formats import pre_commit as pre_commit_config
from repomem.formats import workflow
from repomem.repo import config
from repomem.repo.location import DEFAULT_ROOT, Location, in_project
from repomem.writing import config_file, plan
from repomem.writing.plan import Change

ASSETS = Path(__file__).parent / "assets"
_ABOUT_DOCUMENTS = (
    "`repomem init --documents` also checks and serves AGENTS.md, rule files and ADRs in place."
)


def run(location: Location, *, pre_commit: bool, github: bool, documents: bool) -> list[str]:
    """Add what is missing, and say what was done and what to do next."""
    location = in_project(location)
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
        text, note = workflow.render(own_root)
        path = repo / ".github" / "workflows" / "repomem.yml"
        wanted[path] = text.encode()
        if note and not path.exists():
            advice.append(note)
    planned = [
        Change(location.label(p), None, data)
        for p, data in wanted.items()
        if not os.path.lexists(p)
    ]
    if pre_commit:
        path = repo / ".pre-commit-config.yaml"
        before = path.read_bytes() if path.exists() else None
        command = "repomem validate --staged"
        if own_root:
            command += f" --root {shlex.quote(own_root)}"
        if (after := pre_commit_config.add_hook(before or b"", command)) != before:
            planned.append(Change(path.name, before, after))
            advice.append("Run `pre-commit install` to switch the hook on in this clone.")
    if not config.load(location).documents:
        if documents:
            planned.append(config_file.with_documents(location))
        else:
            advice.append(_ABOUT_DOCUMENTS)

    plan.carry_out(location, planned)
    done = [change.summary for change in sorted(planned)]
    if not done:
        return [f"{location.folder} is already set up."]
    return [*done, *advice, 'Next: repomem new decision "Your first decision" --path "src/**"']
