"""Add our hook to a pre-commit config, keeping every line that is there."""

from repomem.base.text import append, apply_edits, decode, position, splice
from repomem.entries import nodes
from repomem.entries.nodes import Node, ReadError
from repomem.errors import RefusedError
from repomem.findings import Edit

HOOK_ID = "repomem-validate"

# A local hook runs the repomem that the team already has, and installs nothing by name. It goes
# through a git alias because git has a shell on every system, and Windows has none on PATH.
_HOOK = """\
- repo: local
  hooks:
    - id: {id}
      name: repomem validate
      # Runs the last line, or says how to install repomem.
      entry: >-
        git -c 'alias.repomem=!command -v repomem >/dev/null || {{
        echo "repomem is not on PATH. Install it from its git repository, never by name:";
        echo "pipx install git+{url}"; exit 1; }}; repomem'
        {command}
      language: system
      always_run: true
      pass_filenames: false
      stages: [pre-commit, pre-merge-commit, manual]"""


def add_hook(config: bytes, command: str, url: str) -> bytes:
    """`url` is that of repomem's source."""
    hook = _HOOK.format(id=HOOK_ID, command=command, url=url).split("\n")
    try:
        text = decode(config)
        if HOOK_ID in _hook_ids(text):
            return config
        updated = apply_edits(config, [_insertion(text, hook)])
        if HOOK_ID in _hook_ids(decode(updated)):
            return updated
    except (ReadError, ValueError, AttributeError, TypeError):
        pass
    raise RefusedError(
        ".pre-commit-config.yaml is not in a form that can be extended safely, so nothing was "
        "changed; add this under `repos:` by hand:\n" + "\n".join(hook)
    )


def _hook_ids(text: str) -> list[str]:
    repos = nodes.compose(text).data().get("repos") or []
    return [hook.get("id") for repo in repos for hook in repo.get("hooks", ())]


def _insertion(text: str, hook: list[str]) -> Edit:
    root = nodes.compose(text).value
    repos: Node | None = root["repos"][1] if isinstance(root, dict) and "repos" in root else None
    indented = [f"  {line}" for line in hook]
    if repos is None:
        return append(text, ["repos:", *indented])
    if not repos.value:
        after_colon = text.rindex(":", 0, repos.start) + 1
        edit = splice(text, after_colon, repos.end, "")
        return edit._replace(lines=(*edit.lines, *indented))
    margin = " " * (position(text, repos.start)[1] - 1)
    return Edit(position(text, repos.end)[0] + 1, 0, tuple(margin + line for line in hook))
