"""What each page shows."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from repomem.base import globs
from repomem.entries import superseding
from repomem.entries.model import DOCUMENTS, STATUSES, TYPES
from repomem.errors import NotFoundError, RefusedError
from repomem.lint.claims import survey
from repomem.lint.corpus import Corpus
from repomem.queries import by_filter, by_id, by_words, embeds, hits, log, warnings
from repomem.repo import git, trees
from repomem.results import Hits
from repomem.store import selection
from repomem.store.selection import Filter
from repomem.store.view import View
from repomem.web import markup

PAGE_SIZE = 40
_FILES_SHOWN = 30
_LARGEST_IMAGE = 20 << 20


def search(view: View, asked: dict[str, str]) -> dict[str, Any]:
    tags = [asked["tag"]] if asked.get("tag") else []
    where = Filter(asked.get("type"), tags, None, asked.get("status"), asked.get("library"))
    shown = asked.get("limit", "")
    limit = min(int(shown), 2000) if shown.isdecimal() and len(shown) < 9 else PAGE_SIZE
    found: Hits
    if query := asked.get("q", "").strip():
        where = where._replace(has_documents=True)
        found = by_words.search(view, query, where, limit, wait=False, is_unfinished=True)
    else:
        found = by_filter.listing(view, where, "newest", limit, 0)
    libraries = [name for name, size in selection.library_sizes(view).items() if size]
    return {
        "asked": asked,
        "found": found,
        "more": "/?" + urlencode(asked | {"limit": limit + PAGE_SIZE}),
        "is_empty": not libraries,
        "choices": {
            "type": TYPES,
            "status": (*STATUSES, "all"),
            "tag": sorted({*dict(selection.tag_counts(view, Filter(status="all"))[:200]), *tags}),
            "library": libraries,
        },
    }


def _survey(view: View) -> survey.Survey:
    documents = view.records(DOCUMENTS) if view.libraries.documents else []
    in_force = (record for record in documents if record.status in ("accepted", "draft"))
    return survey.survey(view, [*Corpus(view, view.config, view.records()).live, *in_force])


def entry(view: View, asked: dict[str, str]) -> dict[str, Any]:
    _survey(view)
    fields = by_id.get(view, asked["id"], None, "raw", None)
    found = view.find(asked["id"]).entry
    assert found
    body, life = found.body, None
    if not (is_document := view.is_document(found.path)):
        with suppress(RefusedError):
            body = embeds.expand(view, found)
    with suppress(git.GitError):
        life = log.log(view, found.id)
    files = []
    if patterns := globs.patterns_of(found.related_paths):
        files = sorted(globs.FileSet(trees.paths_in(view.location, "")).matching(patterns))
    return {
        "entry": fields,
        "is_document": is_document,
        "extra": found.extra,
        "body": markup.render(view, found, body),
        "files": files[:_FILES_SHOWN],
        "more_files": len(files[_FILES_SHOWN:]),
        "life": life,
    }


def queue(view: View, _asked: dict[str, str]) -> dict[str, Any]:
    skipped = _survey(view).skipped
    drafts = selection.select(view, selection.DRAFTS)
    live = selection.select(view, selection.IN_FORCE_WITH_DOCUMENTS)
    stale = [file for file, r in zip(live, view.files(live), strict=False) if warnings.of(view, r)]
    return {
        "drafts": hits.reply(view, drafts, len(drafts))["results"],
        "stale": hits.reply(view, stale, len(stale))["results"],
        "set_aside": view.set_aside(),
        "skipped": skipped,
    }


def graph(view: View, asked: dict[str, str]) -> dict[str, Any]:
    nodes = selection.nodes(view)
    edges = [(*pair, "link") for pair in selection.links(view)]
    edges += [(*pair[:2], "supersedes") for pair in superseding.pairs(view.relations())]
    index = {node[0]: number for number, node in enumerate(nodes)}
    # One line to a pair. Superseding comes last, and so wins.
    pairs = {
        frozenset((a, b)): (index[a], index[b], kind)
        for a, b, kind in edges
        if a != b and a in index and b in index
    }
    data = {"nodes": nodes, "edges": list(pairs.values())}
    return {"graph": data, "focus": asked.get("focus", ""), "types": TYPES}


def image(view: View, path: str) -> tuple[bytes, str]:
    """Only an image that some entry shows, so that this is no way to read the repository."""
    media_type = markup.image_type(path)
    is_shown = selection.linking_to(view, path)
    if not media_type or not is_shown or (data := view.location.read(path, _LARGEST_IMAGE)) is None:
        raise NotFoundError("there is no such image")
    return data, media_type
