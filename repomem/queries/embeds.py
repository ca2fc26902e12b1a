"""Put embedded text in the place of each `![[id]]`."""

from repomem.entries import links, sections
from repomem.entries.model import Entry
from repomem.errors import RefusedError
from repomem.store.view import View

MAX_CHARACTERS = 50_000
MAX_DEPTH = 10


def expand(view: View, entry: Entry, heading: str = "", *, reviewed_only: bool = False) -> str:
    """An entry's text, or one section's. With `reviewed_only`, only accepted text is taken in."""
    room = MAX_CHARACTERS

    def text_of(host: Entry, text: str, trail: tuple[tuple[str, str], ...]) -> str:
        nonlocal room
        if (room := room - len(text)) < 0:
            raise RefusedError(
                f"`{entry.id}` expands to more than {MAX_CHARACTERS:,} characters; "
                "get its outline (mode `outline`), and then one section"
            )
        return links.replace(
            text, lambda link: embedded(host, link, trail) if link.kind == "embed" else None
        )

    def embedded(host: Entry, link: links.Link, trail: tuple[tuple[str, str], ...]) -> str:
        name, part = links.wiki_target(link, host.id)
        library = view.libraries.holding(host.path)
        found = view.named(library.resolve(name))
        guest = found[0].entry if found else None
        text = sections.text_of(guest.body, part) if guest else None
        is_private = guest and view.is_shared(host.path) and not view.is_shared(guest.path)
        if not guest or text is None or is_private:
            return f"[[{link.target}]] (not embedded: it was not found)"
        if (step := (guest.id, sections.anchor(part))) in trail or len(trail) > MAX_DEPTH:
            return f"[[{link.target}]] (not embedded: a circle, or too deep)"
        state = "superseded" if view.successor(guest.id) else guest.status
        if state != "accepted" and reviewed_only:
            return f"[[{link.target}]] (not embedded: it is {state})"
        label = "" if state == "accepted" else f"(From the {state} entry [[{guest.id}]]:)\n\n"
        return label + links.moved(text_of(guest, text, (*trail, step)), guest.path, host.path)

    own = sections.text_of(entry.body, heading) or ""
    return text_of(entry, own, ((entry.id, sections.anchor(heading)),))


def reviewed(view: View, entry: Entry) -> str:
    """The body for pushing or exporting. One that would grow too large keeps its `![[…]]`."""
    try:
        return expand(view, entry, reviewed_only=True)
    except RefusedError:
        return entry.body
