"""One marked block in AGENTS.md."""

from repomem.base.text import append, apply_edits, decode, one_line, plural, splice
from repomem.entries.model import Entry
from repomem.errors import RefusedError
from repomem.formats import generated

PATH = "AGENTS.md"
# Codex reads 32 KiB of AGENTS.md files in all, and the team's own text needs its share.
BUDGET_BYTES = 16_000


def head(entry: Entry) -> str:
    scope = ", ".join(f"`{one_line(glob)}`" for glob in entry.related_paths)
    about = f"Applies to {scope}. From" if scope else "From"
    return f"### {one_line(entry.title)}\n\n{about} `{entry.path}`."


def block(items: list[str], left_out: int) -> str:
    if left_out:
        more = plural(left_out, "further entry")
        items = [*items, f"{more} did not fit; `repomem list` shows all."]
    inside = "\n\n".join(["## Team memory", *items]).replace("<!-- repomem:", "<!-- repomem ")
    return f"{generated.BEGIN}\n\n{generated.unformatted(inside)}\n\n{generated.END}"


def merge(before: bytes, new_block: str) -> bytes:
    try:
        text = decode(before)
    except UnicodeError:
        raise RefusedError(f"{PATH} is not UTF-8 text, and was left as it is") from None
    blocks = generated.blocks(text)
    if len(blocks) > 1 or generated.markers(generated.without_blocks(text)):
        raise RefusedError(f"the repomem markers in {PATH} are not one pair; mend them first")
    if blocks:
        return apply_edits(before, [splice(text, *blocks[0].span(), new_block)])
    if not generated.blocks(f"{text}\n\n{new_block}"):
        raise RefusedError(f"{PATH} ends inside a block of code; close it first")
    addition = f"\n{new_block}" if text.strip() else new_block
    return apply_edits(before, [append(text, addition.split("\n"))])
