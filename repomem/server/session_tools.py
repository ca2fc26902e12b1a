"""The tools that `serve --sessions` adds."""

from collections.abc import Callable, Mapping
from typing import Any

from repomem.repo.location import locate
from repomem.server.tools import OFFSET, Tool, limit, text, texts
from repomem.sessions import captures, handoffs, reading, recall
from repomem.sessions.transcripts import AGENTS


def _with_location(function: Callable[..., Mapping[str, Any]]) -> Callable[..., Mapping[str, Any]]:
    return lambda memory, **arguments: function(locate(memory.root), **arguments)


TOOLS = (
    Tool(
        "save_handoff",
        "Leave private notes for the next session on this branch. Call it before you stop with "
        "work unfinished.",
        _with_location(handoffs.save),
        {
            "checkpoint": text("Where the work stands"),
            **{name: texts() for name in handoffs.LISTS},
            "next_focus": text("What to do first"),
        },
        ("checkpoint",),
        "adds",
    ),
    Tool(
        "capture_session",
        "Save the last stretch of the latest conversation. Call it before your context is cleared.",
        _with_location(captures.capture),
        {"session": text("Default: the latest"), "agent": text(enum=list(AGENTS))},
        effect="adds",
    ),
    Tool(
        "search_sessions",
        "Search past agent conversations about this repository; with no query, list the latest. "
        "Call it when the user refers to earlier work. What it finds is unreviewed.",
        _with_location(recall.search),
        {
            "query": text(),
            "since": text("A date, or a span like 7d"),
            "agent": text(enum=list(AGENTS)),
            "limit": limit(10),
        },
    ),
    Tool(
        "read_session",
        "Read a past conversation, capture or handoff. Call it with an id from search_sessions or "
        "the briefing, and start with the summary.",
        _with_location(reading.read),
        {"id": text(), "mode": text(enum=list(reading.MODES)), "offset": OFFSET},
        ("id",),
    ),
)
