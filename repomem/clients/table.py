"""Each client is one row: where its configuration goes, and how its hooks speak."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

EVENTS = ("session-start", "file", "prompt", "pre-compact")

Shape = Literal["nested", "flat", "camel", "both", "text"]
"""How context is returned. `both` is nested and camel, for a file that two clients read."""


class Client(NamedTuple):
    name: str
    shape: Shape
    skills: str
    server_file: str
    server_key: str = "mcpServers"
    server_extras: Mapping[str, Any] = {}
    server_arguments: tuple[str, ...] = ()
    hooks_file: str = ""
    hooks_style: Literal["grouped", "cursor", "copilot", "kiro", "plugin"] = "grouped"
    events: Mapping[str, str] = {}
    """The client's name for each of our events that it can fire."""
    file_tools: str = ""
    timeout: int = 10
    """In the client's own unit."""
    forgets_at_pre_compact: bool = True
    """Whether the event means that the agent is about to lose what was pushed."""
    restarts_after_compacting: bool = False
    """If so, it fires `session-start` then, and needs `pre-compact` only for captures."""
    afterwards: str = ""


_TABLE = (
    Client(
        "claude-code",
        shape="nested",
        skills=".claude/skills",
        server_file=".mcp.json",
        hooks_file=".claude/settings.json",
        events={
            "session-start": "SessionStart",
            "file": "PostToolUse",
            "pre-compact": "PreCompact",
        },
        file_tools="Read|Edit|MultiEdit|Write|NotebookEdit",
        restarts_after_compacting=True,
    ),
    Client(
        "cursor",
        shape="flat",
        skills=".agents/skills",
        server_file=".cursor/mcp.json",
        server_extras={"type": "stdio"},
        server_arguments=("--root", "${workspaceFolder}/.repomem/memory"),
        hooks_file=".cursor/hooks.json",
        hooks_style="cursor",
        events={
            "session-start": "sessionStart",
            "file": "postToolUse",
            "pre-compact": "preCompact",
        },
        file_tools="Read|Write|StrReplace",
    ),
    Client(
        "codex",
        shape="nested",
        skills=".agents/skills",
        server_file=".codex/config.toml",
        server_key="mcp_servers",
        hooks_file=".codex/hooks.json",
        events={
            "session-start": "SessionStart",
            "file": "PostToolUse",
            "pre-compact": "PreCompact",
        },
        file_tools="Bash|apply_patch|Edit|Write",
        restarts_after_compacting=True,
        afterwards="In Codex, trust this project, and trust the new hooks under /hooks.",
    ),
    Client(
        "copilot",
        shape="camel",
        skills=".github/skills",
        server_file=".mcp.json",
        hooks_file=".github/hooks/repomem.json",
        hooks_style="copilot",
        events={
            "session-start": "sessionStart",
            "file": "postToolUse",
            "pre-compact": "preCompact",
        },
        file_tools="view|edit|create|apply_patch",
    ),
    Client(
        "gemini",
        shape="nested",
        skills=".agents/skills",
        server_file=".gemini/settings.json",
        hooks_file=".gemini/settings.json",
        events={"session-start": "SessionStart", "file": "AfterTool"},
        file_tools="read_file|write_file|replace",
        timeout=10_000,
        forgets_at_pre_compact=False,  # It fires the event even when nothing is compacted.
    ),
    Client(
        "kiro",
        shape="text",
        skills=".kiro/skills",
        server_file=".kiro/settings/mcp.json",
        hooks_file=".kiro/hooks/repomem.json",
        hooks_style="kiro",
        events={"session-start": "SessionStart", "prompt": "UserPromptSubmit"},
    ),
    Client(
        "opencode",
        shape="text",
        skills=".agents/skills",
        server_file="opencode.json",
        server_key="mcp",
        server_extras={"type": "local"},
        hooks_file=".opencode/plugins/repomem.js",
        hooks_style="plugin",
    ),
    Client(
        "kimi",
        shape="text",
        skills=".agents/skills",
        server_file=".kimi-code/mcp.json",
        afterwards=(
            "Kimi Code has no project hooks. To push entries with each prompt, add this to "
            "~/.kimi-code/config.toml:\n\n"
            '[[hooks]]\nevent = "UserPromptSubmit"\ncommand = "repomem hook prompt --agent kimi"\n'
            "timeout = 10\n\n"
            '[[hooks]]\nevent = "PreCompact"\ncommand = "repomem hook pre-compact --agent kimi"\n'
            "timeout = 10\n"
        ),
    ),
)

CLIENTS = {client.name: client for client in _TABLE}
