"""List entries."""

from repomem.base.text import choice
from repomem.queries import hits
from repomem.results import Listing
from repomem.store.selection import ORDERS, Filter, library_sizes, select, tag_counts
from repomem.store.view import View

MAX_TAGS = 30


def listing(view: View, where: Filter, order: str, limit: int, offset: int) -> Listing:
    order = choice("order", order, list(ORDERS))
    if order == "timeline":  # A timeline shows deprecated entries too.
        where = where._replace(status=where.status or "all")
    files = select(view, where, order)
    reply = hits.reply(view, files[hits.window(limit, offset)], len(files), offset)
    if order == "timeline":
        for hit in reply["results"]:
            hit["date"] = min(r.entry.date for r in view.named(hit["id"]) if r.entry)
    tags = tag_counts(view, where)
    if len(tags) > MAX_TAGS:
        hits.add_message(reply, f"Only the {MAX_TAGS} commonest of {len(tags):,} tags are counted.")
    return {**reply, "tags": dict(tags[:MAX_TAGS]), "libraries": library_sizes(view)}
