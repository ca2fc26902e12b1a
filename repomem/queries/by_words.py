"""Search entries."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

from repomem.base import progress
from repomem.queries import by_filter, hits
from repomem.queries.hits import Filter
from repomem.results import SearchHits
from repomem.store import database, records
from repomem.store.search import index
from repomem.store.view import View

# Small enough to decide only between matches that are nearly equal.
_STANDING = "(1 + 0.06 * (status = 'accepted') + 0.03 * (1 - priority))"


# Set on the labelled queries of `benchmarks/search_quality.py`.
_WORDS_WEIGHT = 0.4
_NEAR_IN_MEANING = 0.3
_MOST_BY_MEANING = 20


def search(
    view: View,
    query: str,
    where: Filter,
    limit: int,
    *,
    wait: bool = True,
    is_unfinished: bool = False,
) -> SearchHits:
    shown = hits.window(limit)
    condition, parameters = where.sql(view)
    _catch_up(view)
    plan = index.plan(view.db, query, is_unfinished=is_unfinished)
    if not plan.expression:
        reply = cast(SearchHits, hits.reply(view, [], 0))
        hits.add_message(reply, "The query has no words to search for.")
        return reply
    scores = dict(
        view.db.execute(
            f"SELECT file, {index.SCORE} * {_STANDING} AS score FROM terms JOIN entries"
            f" ON file = terms.rowid WHERE terms MATCH ? AND {condition} ORDER BY score DESC, id",
            [plan.expression, *parameters],
        )
    )
    ranked, notes = list(scores), []
    coverage = index.coverage(view.db, plan, ranked[0]) if ranked else 0.0
    is_weak = coverage < index.WEAK_COVERAGE
    if view.config.semantic_model:
        from repomem.queries import by_meaning

        meant = re.sub(r"\w+", lambda word: plan.corrections.get(word[0].lower(), word[0]), query)
        try:
            cosines = by_meaning.closeness(view, meant, wait=wait)
        except by_meaning.NotReadyError as reason:
            notes.append(f"Answered from words alone: {reason}.")
        else:
            allowed = ranked if plan.has_phrases else by_filter.select(view, where)
            ranked = _mix(scores, {file: cosines.get(file, 0.0) for file in allowed}, coverage)
            is_near = any(cosines.get(file, 0) >= _NEAR_IN_MEANING for file in ranked[:1])
            is_weak = coverage < 0.75 and not is_near

    reply = cast(SearchHits, hits.reply(view, ranked[shown], len(ranked), terms=plan.terms))
    if plan.corrections:
        reply["corrections"] = plan.corrections
        swaps = ", ".join(f"`{new}` for `{old}`" for old, new in plan.corrections.items())
        notes.append(f"Searched {swaps}.")
    if ranked and is_weak:
        reply["weak"] = True
        notes.append("Even the best hit is weak: memory may hold nothing on this.")
    for note in notes:
        hits.add_message(reply, note)
    return reply


def _mix(scores: dict[int, float], cosines: dict[int, float], coverage: float) -> list[int]:
    """Words count for less the less of the query their best hit has, as with a paraphrase."""
    if not cosines:
        return []
    nearest = sorted(cosines, key=cosines.__getitem__, reverse=True)
    low, high = min(0.0, cosines[nearest[-1]]), cosines[nearest[0]]
    weight, best = _WORDS_WEIGHT * coverage**2, max(scores.values(), default=1.0)

    def mixed(file: int) -> float:
        meaning = (cosines.get(file, low) - low) / (high - low or 1)
        return weight * scores.get(file, 0) / best + (1 - weight) * meaning

    floor = max(high, _NEAR_IN_MEANING) / 2
    near = [file for file in nearest[:_MOST_BY_MEANING] if cosines[file] >= floor]
    return sorted(dict.fromkeys([*scores, *near]), key=mixed, reverse=True)


def _catch_up(view: View) -> None:
    """Index what changed. This waits for a search, so hooks and `validate` never pay for it."""
    db = view.db
    state = list(db.execute("SELECT max(file), count(*) FROM entries").fetchone())
    if view.recall("indexed") == state:
        return
    with database.transaction(db):
        index.create(db)
        gone = "SELECT id FROM terms_docsize WHERE id NOT IN (SELECT file FROM entries)"
        index.remove(db, [file for (file,) in db.execute(gone)])
    new = db.execute("SELECT file FROM entries WHERE file NOT IN (SELECT id FROM terms_docsize)")
    for batch in progress.batches(sorted(file for (file,) in new), "Indexing entries"):
        with database.transaction(db):
            index.add(db, _documents(view, batch))
    view.remember("indexed", state)


def _documents(view: View, files: Sequence[int]) -> Iterator[tuple[int, str, str, str]]:
    # Another process may have indexed or replaced some of them meanwhile.
    rows = view.db.execute(
        "SELECT file, record, body FROM files WHERE file BETWEEN ? AND ?"
        " AND file NOT IN (SELECT id FROM terms_docsize)",
        (files[0], files[-1]),
    )
    for file, encoded, body in rows.fetchall():
        if entry := records.decode(encoded).entry:
            yield file, entry.title, "\n".join([*entry.tags, entry.when or ""]), body
