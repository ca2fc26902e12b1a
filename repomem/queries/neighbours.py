"""The entries that speak of the same things as a given one."""

from dataclasses import replace

from repomem.entries.model import Record
from repomem.lint.claims.present import Present
from repomem.queries import by_words
from repomem.results import Hit
from repomem.store import selection
from repomem.store.search import query
from repomem.store.view import View


def of(view: View, present: Present, record: Record) -> list[Hit]:
    """Of the best matches for the title, those that share much of their own title with it."""
    entry = record.entry
    assert entry
    own = _stems(entry.title)
    by_words_alone = view._replace(config=replace(view.config, semantic_model=None))
    found = by_words.search(by_words_alone, entry.title.replace('"', " "), selection.Filter(), 5)

    def is_close(hit: Hit) -> bool:
        other = _stems(hit["title"])
        says_it_all = len(own) > 1 and own <= other | _stems(hit["snippet"])
        return says_it_all or 5 * len(own & other) >= len(own) + len(other)

    itself = (entry.id, record.amends)
    return [hit for hit in found["results"] if hit["id"] not in itself and is_close(hit)][:3]


def _stems(text: str) -> set[str]:
    return {word[:5] for word in query.parse(text.replace('"', " ")).words if len(word) > 3}
