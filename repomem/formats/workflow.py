"""A GitHub workflow that runs repomem's own action.

The name `repomem` on the package index is someone else's, so the workflow can only point at a git
repository: the one that this copy was installed from, where the installer recorded that.
"""

import json
import re
from importlib import metadata

_WORKFLOW = """\
name: repomem

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

jobs:
  validate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
"""
_FROM_VARIABLE = """\
      - if: vars.REPOMEM_REPOSITORY == ''
        run: |
          echo "::error::Set the variable REPOMEM_REPOSITORY to the OWNER/NAME of repomem's source."
          exit 1
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.REPOMEM_REPOSITORY }}
          ref: ${{ vars.REPOMEM_REF }}
          path: .repomem-action
          persist-credentials: false
      - uses: ./.repomem-action
"""
_SET_THE_VARIABLE = (
    "On GitHub, set the Actions variable REPOMEM_REPOSITORY to the OWNER/NAME of repomem's source, "
    "and REPOMEM_REF to pin it."
)


def render(root: str | None) -> tuple[str, str]:
    """The workflow, and what is left for the user to do."""
    action = _installed_from()
    steps = f"      - uses: {action}\n" if action else _FROM_VARIABLE
    inputs = f"        with:\n          root: {json.dumps(root)}\n" if root else ""
    return _WORKFLOW + steps + inputs, "" if action else _SET_THE_VARIABLE


def _installed_from() -> str | None:
    try:
        origin = json.loads(
            metadata.distribution("repomem-memory").read_text("direct_url.json") or "{}"
        )
    except metadata.PackageNotFoundError:
        return None
    repository = re.search(
        r"[/@]github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?$", origin.get("url", "")
    )
    commit = origin.get("vcs_info", {}).get("commit_id")
    return f"{repository[1]}@{commit}" if repository and commit else None
