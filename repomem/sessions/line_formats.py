"""What one line of a client's transcript says. The three formats' record types do not overlap."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from repomem.sessions import storage

_INJECTED = (
    "<command-",
    "<local-command-",
    "<system-reminder>",
    "<bash-std",
    "<ide_",
    "<task-notification>",
)
_OUTPUT = re.compile(rb'"type": ?"(tool_result|response_item)"')


class Content(NamedTuple):
    role: str = ""
    text: str = ""
    files: tuple[str, ...] = ()
    cwd: str = ""
    """The working directory for this record and those after it."""
    session: str = ""
    group: object = None
    """Consecutive records with the same group are parts of one turn."""


class UnknownRecordError(Exception):
    pass


def read(record: Any) -> Content:
    """Raises `UnknownRecordError` for a type, or a shape, that is not known here."""
    try:
        kind = record["type"]
        content = Content() if kind.startswith(_IGNORED_TYPES) else _READERS[kind](record)
        if all(
            isinstance(text, str)
            for text in (content.text, content.cwd, content.session, *content.files)
        ):
            return content
    except (AttributeError, LookupError, TypeError):
        pass
    raise UnknownRecordError


def time_of(record: dict[str, Any]) -> str:
    try:
        if "time" in record:
            return storage.timestamp(record["time"] / 1000)
        return storage.timestamp(datetime.fromisoformat(record["timestamp"]).timestamp())
    except (LookupError, OSError, OverflowError, TypeError, ValueError):
        return ""


def is_only_tool_output(line: bytes) -> bool:
    """Tool output is most of a transcript's bytes, so it is recognised without parsing."""
    if not (found := _OUTPUT.search(line, 0, 1000)):
        return False
    return found[1] == b"response_item" or b'"text"' not in line


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in content if block.get("type", "").lower() == "text")


def _claude(record: dict[str, Any]) -> Content:
    cwd = record.get("cwd", "")
    if any(record.get(flag) for flag in ("isMeta", "isCompactSummary", "isSidechain")):
        return Content(cwd=cwd)
    content = record["message"]["content"]
    calls = [b["input"] for b in content if isinstance(b, dict) and b.get("type") == "tool_use"]
    paths = filter(None, (call.get("file_path") or call.get("notebook_path") for call in calls))
    blocks = [content] if isinstance(content, str) else [_text([block]) for block in content]
    spoken = (text for text in blocks if text and not text.lstrip().startswith(_INJECTED))
    return Content(record["type"], "\n".join(spoken), tuple(paths), cwd)


def _claude_attachment(record: dict[str, Any]) -> Content:
    """What the user types while Claude is at work is kept only here."""
    attachment = record.get("attachment", {})
    if attachment.get("type") != "queued_command":
        return Content()
    return _claude(record | {"type": "user", "message": {"content": attachment["prompt"]}})


def _codex_context(record: dict[str, Any]) -> Content:
    payload = record["payload"]
    session = payload.get("id", "") if record["type"] == "session_meta" else ""
    return Content(cwd=payload.get("cwd", ""), session=session)


def _codex_event(record: dict[str, Any]) -> Content:
    payload = record["payload"]
    item = payload["item"] if payload["type"] == "item_completed" else payload
    match item["type"]:
        case "user_message" | "UserMessage":
            return Content("user", _text(item.get("message") or item.get("content", "")))
        case "agent_message" | "AgentMessage":
            return Content("assistant", _text(item.get("message") or item.get("content", "")))
        case "patch_apply_end" | "FileChange":
            return Content(files=tuple(item.get("changes", ())))
    return Content()


def _kimi_prompt(record: dict[str, Any]) -> Content:
    is_typed = record.get("origin", {}).get("kind", "user") == "user"
    return Content("user", _text(record["input"])) if is_typed else Content()


def _kimi_event(record: dict[str, Any]) -> Content:
    event = record["event"]
    if event["type"] == "content.part":
        return Content("assistant", _text([event["part"]]), group=event.get("turnId"))
    path = event["type"] == "tool.call" and event.get("args", {}).get("path")
    return Content(files=(path,) if path else ())


_READERS: dict[str, Callable[[dict[str, Any]], Content]] = {
    "user": _claude,
    "assistant": _claude,
    "attachment": _claude_attachment,
    "session_meta": _codex_context,
    "turn_context": _codex_context,
    "event_msg": _codex_event,
    "turn.prompt": _kimi_prompt,
    "turn.steer": _kimi_prompt,
    "context.append_loop_event": _kimi_event,
}
_IGNORED_TYPES = (
    # Claude Code's
    *("summary", "system", "progress", "file-history", "queue-", "last-prompt", "api-request"),
    *("atis-", "tools-used", "call-started", "cost-state"),
    # Codex's
    *("response_item", "compacted", "world_state", "token_usage"),
    # Kimi Code's. It records each message several times.
    *("metadata", "context.apply_compaction", "context.append_message", "usage", "config"),
    *("agent.", "runtime.", "profile.", "permission.", "plugin.", "llm.", "mcp.", "prompt."),
    *("token_counting.", "file_history.", "turn.ended"),
)
