"""List entries."""

from repomem.entries.model import Entry
from repomem.queries import hits
from repomem.queries.hits import Filter
from repomem.results import Listing
from repomem.store.view import View

ORDERS = {
    "newest": "date DESC, id",
    "title": "title COLLATE NOCASE, id",
    "timeline": "date, replaced_by IS NULL, id",
}
MAX_TAGS = 30


def listing(view: View, where: Filter, order: str, limit: int, offset: int) -> Listing:
    order = hits.choice("order", order, list(ORDERS))
    if order == "timeline":  # How a theme evolved includes what was given up.
        where = where._replace(status=where.status or "all")
    files = select(view, where, order)
    reply = hits.reply(view, files[hits.window(limit, offset)], len(files), offset)
    if order == "timeline":
        date_of = "SELECT min(date) FROM entries WHERE id = ?"
        for hit in reply["results"]:
            (hit["date"],) = view.db.execute(date_of, (hit["id"],)).fetchone()
    tags = tag_counts(view, where)
    if len(tags) > MAX_TAGS:
        hits.add_message(reply, f"Only the {MAX_TAGS} commonest of {len(tags):,} tags are counted.")
    return {**reply, "tags": dict(tags[:MAX_TAGS]), "libraries": library_sizes(view)}


def select(view: View, where: Filter, order: str = "newest") -> list[int]:
    condition, parameters = where.sql(view)
    query = f"SELECT file FROM entries WHERE {condition} ORDER BY {ORDERS[order]}"
    return [file for (file,) in view.db.execute(query, parameters)]


def entries(view: View, where: Filter) -> list[Entry]:
    return [record.entry for record in view.files(select(view, where)) if record.entry]


def tag_counts(view: View, where: Filter) -> list[tuple[str, int]]:
    condition, parameters = where.sql(view)
    return view.db.execute(
        f"SELECT substr(value, 1, 80), count(*) FROM (SELECT tags FROM entries WHERE {condition}),"
        " json_each(tags) GROUP BY value ORDER BY count(*) DESC, value",
        parameters,
    ).fetchall()


def library_sizes(view: View) -> dict[str, int]:
    sizes = dict(view.db.execute("SELECT library, count(*) FROM entries GROUP BY 1"))
    return {library.name: sizes.get(library.name, 0) for library in view.libraries.present}
