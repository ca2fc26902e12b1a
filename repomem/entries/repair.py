"""Quote the values that people write bare, and that YAML would reject or misread.

Only a whole value on one line of a known field is touched, and only when it can mean one thing.
"""

import re
from collections.abc import Iterator
from functools import cache

from repomem.base import schemas
from repomem.entries import emit, nodes

_PAIR = re.compile(r"(\w+)[ \t]*:(?:[ \t]+(.*[^ \t])?[ \t]*)?")
_ITEM = re.compile(r"[ \t]*-[ \t]+(.*[^ \t])?[ \t]*")
_PLAINLY_FINE = re.compile(r"""\w[^:#]*|"[^"\\]*"|'[^']*'|\[[\w ,./-]*\]|[|>][+-]?|""")
_FLOW_ITEM = re.compile(
    r"""(?<![^,])((?>(?:"[^"]*"|'[^']*'|\{[^{}]*\}|\[[^\[\]]*\]|[^,"'{}\[\]])+))(?:,|$)"""
)
_LONGEST_LINE = 4096


@cache
def _kinds() -> dict[str, str]:
    properties = schemas.load("entry")["properties"]
    plain = (
        name for name, field in properties.items() if "format" not in field and name != "checks"
    )
    return {name: properties[name].get("type") for name in plain}


def repairs(source: str) -> Iterator[tuple[int, int, str]]:
    """For each line that needs it: its 0-based number, the value's column, and the line quoted."""
    lines = source.split("\n")
    kind = None
    for number, line in enumerate(lines):
        if len(line) > _LONGEST_LINE:
            kind = None
            continue
        if found := _PAIR.fullmatch(line):
            kind, group = _kinds().get(found[1].lower()), 2
        elif kind == "array" and (found := _ITEM.fullmatch(line)):
            group = 1
        else:
            kind = kind if line[:1] in ("", " ", "\t", "#") else None
            continue
        value = found[group] or ""
        if not kind or _PLAINLY_FINE.fullmatch(value) or _continues(lines, number):
            continue
        is_whole_list = kind == "array" and group == 2
        if quoted := _quote(value, source, is_whole_list=is_whole_list, is_prose=kind == "string"):
            yield number, found.start(group) + 1, line[: found.start(group)] + quoted


def _continues(lines: list[str], number: int) -> bool:
    following = next((line for line in lines[number + 1 : number + 9] if line.strip()), "")
    if following.lstrip().startswith("#"):
        return False
    indent, next_indent = (len(text) - len(text.lstrip()) for text in (lines[number], following))
    return next_indent > indent or following.startswith(("]", "}"))


def _quote(value: str, source: str, *, is_whole_list: bool, is_prose: bool) -> str | None:
    # In prose, `#12` is text; only `# a remark`, with its space, starts a comment.
    comment = re.search(r"(?:^|(?<![ \t])[ \t]+)#" + (r"(?:[ \t#]|$)" if is_prose else ""), value)
    text, remark = (value[: comment.start()], value[comment.start() :]) if comment else (value, "")
    if not text or (text[0] == "*" and re.search(rf"&{re.escape(text[1:])}\s", source)):
        return None
    node = _parse(value)
    if text[0] in "\"'":
        closed_early = not node and text.count(text[0]) % 2 == 0 and text[-1] != text[0]
        backslashed = not node and re.fullmatch(r'"[^"]*\\[^"]*"', text) and not is_prose
        if backslashed:
            return emit.scalar(text[1:-1], "'") + remark
        return emit.scalar(text, '"') + remark if closed_early else None
    if text.count("[") != text.count("]") or text.count("{") != text.count("}"):
        if text[0] in "[{":
            return None
    elif is_whole_list and text[0] == "[" and text[-1] == "]":
        return None if node and "!" not in text else _quote_items(text[1:-1], remark)
    if node and (node.value == text or text[0] in "[&|>" or text[:2] == "!!" or ": " in text):
        return None
    return emit.scalar(text, '"') + remark


def _quote_items(inside: str, remark: str) -> str | None:
    matches = list(_FLOW_ITEM.finditer(inside))
    if "".join(match[0] for match in matches).strip() != inside.strip():
        return None
    items = [item for match in matches if (item := match[1].strip())]
    if all((node := _parse(f"[{item}]")) and _reads_as(item, node) for item in items):
        return None
    quoted = (item if item[0] in "\"'" else emit.scalar(item) for item in items)
    return f"[{', '.join(quoted)}]{remark}"


def _reads_as(item: str, node: nodes.Node) -> bool:
    return item[0] in "\"'" or node.data() == [item]


def _parse(value: str) -> nodes.Node | None:
    try:
        root = nodes.compose(f"key: {value}\n").value
    except nodes.ReadError:
        return None
    return root["key"][1] if isinstance(root, dict) else None
