"""Rules about links and embeds."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from repomem.base.text import did_you_mean, one_line
from repomem.entries import links, sections
from repomem.entries.model import Mention, Record
from repomem.findings import Finding
from repomem.lint.corpus import Corpus
from repomem.lint.references import cycles

_KINDS = ("link", "embed", "file")
_MOST_SUGGESTED_FROM = 100
_Problem = tuple[str, str]
"""A message and a hint."""


def _links(corpus: Corpus) -> Iterator[tuple[Record, Mention]]:
    return ((r, m) for r, _ in corpus.entries for m in r.mentions if m.kind in _KINDS)


def _target(corpus: Corpus, link: Mention) -> Record | None:
    return corpus.by_path.get(link.text) if link.kind == "file" else corpus.named(link.text)


def broken_link(corpus: Corpus) -> Iterator[Finding]:
    for record, link in _links(corpus):
        target = _target(corpus, link)
        problem = _bad_part(corpus, record, link, target) if target else _no_target(corpus, link)
        if problem:
            yield record.finding("broken-link", link, *problem, token=link.text)


def _bad_part(corpus: Corpus, host: Record, link: Mention, target: Record) -> _Problem | None:
    if link.detail and target.entry and not sections.find(corpus.body(target), link.detail):
        known = sections.by_anchor(corpus.body(target)).values()
        headings = (section.heading for section in islice(known, _MOST_SUGGESTED_FROM))
        hint = did_you_mean(link.detail, headings) or "link to the entry as a whole"
        return f"`{target.id}` has no heading `{one_line(link.detail, 80)}`", hint
    if link.kind == "embed" and (host.status, target.status) == ("accepted", "deprecated"):
        message = f"`{target.id}` is deprecated, so agents are no longer given its text"
        return message, "embed its successor"
    return None


def _no_target(corpus: Corpus, link: Mention) -> _Problem | None:
    shown = one_line(link.text, 120)
    if link.kind == "file" and not _exists(corpus, link.text):
        hint = _nearest_file(corpus, link.text) or "correct the link, or remove it"
        return f"there is no file `{shown}`", hint
    if link.kind != "file" and not corpus.may_be_in_a_missing_library(link.text):
        hint = did_you_mean(link.text, corpus.by_id) or "if it is no link, put it in backticks"
        return f"there is no entry `{shown}`", hint
    return None


def _exists(corpus: Corpus, path: str) -> bool:
    location = corpus.view.location
    if path.startswith("../"):
        return False
    if corpus.staged:
        files = corpus.staged.versions
        is_there = path in files or path == "." or any(f.startswith(f"{path}/") for f in files)
    else:
        is_there = os.path.exists(location.repo / path)
    return is_there or location.may_be_left_out(path)


def _nearest_file(corpus: Corpus, path: str) -> str:
    folder, name = posixpath.split(path)
    if entry := corpus.named(name.removesuffix(".md")):
        return f"did you mean `{entry.path}`?"
    with suppress(OSError, ValueError):
        if not path.startswith("../"):
            return did_you_mean(name, os.listdir(corpus.view.location.repo / folder))
    return ""


def embed_cycle(corpus: Corpus) -> Iterator[Finding]:
    edges, records = _embed_graph(corpus)
    for cycle in cycles(edges):
        record, following = records[cycle[0]], records[cycle[1]]
        if record.path in corpus.by_path:
            embeds = (m for m in record.mentioned("embed") if corpus.named(m.text) is following)
            message = "entries embed each other in a circle: " + " → ".join(cycle)
            hint = "make one of them a link"
            yield record.finding("embed-cycle", next(embeds, "title"), message, hint)


def _embed_graph(corpus: Corpus) -> tuple[dict[str, set[str]], dict[str, Record]]:
    """By embedded part, the parts that it embeds and its record.

    Parts are told apart, since two entries may each embed a section of the other.
    """
    edges: dict[str, set[str]] = {}
    records: dict[str, Record] = {}
    waiting: list[tuple[str, Record, str]] = []

    def visit(entry_id: str, heading: str) -> str | None:
        record = corpus.named(entry_id)
        if not record or not record.id:
            return None
        part = f"{record.id}#{sections.anchor(heading)}" if heading else record.id
        if part not in records:
            records[part] = record
            waiting.append((part, record, heading))
        return part

    for _, link in _links(corpus):
        if link.kind == "embed":
            visit(link.text, link.detail)
    while waiting:
        part, record, heading = waiting.pop()
        text = sections.text_of(corpus.body(record), heading) or ""
        embeds = (link for link in links.find(text) if link.kind == "embed")
        parts = (visit(*links.wiki_target(link, record.id or "")) for link in embeds)
        edges[part] = set(filter(None, parts))
    return edges, records


def orphan(corpus: Corpus) -> Iterator[Finding]:
    if "orphan" not in corpus.config.severities:
        return
    connected: set[str | None] = set()
    for record, link in _links(corpus):
        if (target := _target(corpus, link)) and target is not record:
            connected |= {record.id, target.id}
    for _, entry in corpus.entries:
        if entry.supersedes or entry.superseded_by:
            connected |= {entry.id, entry.supersedes, entry.superseded_by}
    for record, entry in corpus.entries:
        is_delivered = entry.related_paths or entry.priority == "high"
        if entry.id not in connected and not is_delivered and entry.status != "deprecated":
            message = "only a search can find this entry"
            hint = "give it `related_paths`, or link to it"
            yield record.finding("orphan", "title", message, hint)
