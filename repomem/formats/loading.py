"""Which instruction files each agent client loads by itself."""

from typing import NamedTuple


class Loads(NamedTuple):
    """The instruction files of one client. A tuple of names is in order of preference."""

    everywhere: tuple[str, ...] = ()
    """Loaded from any folder in which the agent touches a file."""
    above: tuple[str, ...] = ()
    """Loaded only from the folder that the client started in, and those above it."""
    rules: str = "(?!)"
    """Matches the path of its rule files."""
    export: str = ""
    """The path of an entry's exported rule file, with `{}` for its id."""
    takes_first_only: bool = False
    """Whether a name counts only where no earlier one exists."""
    follows_imports: bool = False
    agents_md_if_named_in: str = ""
    """A settings file that can add `AGENTS.md` to the names that it loads everywhere."""


LOADS = {
    "claude-code": Loads(
        everywhere=("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"),
        rules=r"\.claude/rules/.+\.md",
        export=".claude/rules/repomem-{}.md",
        takes_first_only=True,
        follows_imports=True,
    ),
    "codex": Loads(above=("AGENTS.override.md", "AGENTS.md"), takes_first_only=True),
    "copilot": Loads(
        everywhere=("AGENTS.md",),
        above=("CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"),
        rules=r"\.github/instructions/.+\.instructions\.md",
        export=".github/instructions/repomem-{}.instructions.md",
    ),
    "cursor": Loads(
        everywhere=("AGENTS.md",),
        above=("CLAUDE.md", ".cursorrules"),
        rules=r"\.cursor/rules/.+\.mdc",
        export=".cursor/rules/repomem-{}.mdc",
    ),
    "gemini": Loads(
        everywhere=("GEMINI.md",),
        follows_imports=True,
        agents_md_if_named_in=".gemini/settings.json",
    ),
    "kimi": Loads(above=("AGENTS.md",)),
    "kiro": Loads(
        above=("AGENTS.md",), rules=r"\.kiro/steering/.+\.md", export=".kiro/steering/repomem-{}.md"
    ),
    "opencode": Loads(everywhere=("AGENTS.md", "CLAUDE.md"), takes_first_only=True),
}
