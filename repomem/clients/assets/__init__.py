"""The texts that are given to agents: two skills, and OpenCode's plugin."""

from pathlib import Path

SKILLS = ("repomem-memory", "repomem-distill")


def read(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
