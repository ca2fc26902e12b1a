"""Rules about how entries name each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from repomem.base.text import did_you_mean
from repomem.entries.model import Record
from repomem.findings import Finding
from repomem.lint.corpus import Corpus


def duplicate_id(corpus: Corpus) -> Iterator[Finding]:
    namesakes: dict[str, list[Record]] = defaultdict(list)
    for record in corpus.records:
        if record.id:  # Ids that differ only in case are one file on macOS and Windows.
            namesakes[record.id.casefold()].append(record)
    for records in (records for records in namesakes.values() if len(records) > 1):
        for record in records:
            other = records[1] if record is records[0] else records[0]
            message = f"{record.path} and {other.path} share the id `{record.id}`"
            yield Finding("duplicate-id", record.path, 1, 1, message, "rename one of the files")


def dangling_supersedes(corpus: Corpus) -> Iterator[Finding]:
    restore = "restore it (deprecate entries rather than delete them), or drop this"
    for record, entry in corpus.entries:
        claims = {"supersedes": entry.supersedes, "superseded_by": entry.superseded_by}
        for field, target in claims.items():
            if target and target not in corpus.by_id and not _is_in_a_library(corpus, target):
                message = f"`{field}` names `{target}`, which is not an entry"
                hint = did_you_mean(target, corpus.by_id.keys() - {entry.id}) or restore
                yield record.finding("dangling-supersedes", field, message, hint, token=target)


def _is_in_a_library(corpus: Corpus, entry_id: str) -> bool:
    return ":" in entry_id and bool(
        corpus.named(entry_id) or corpus.may_be_in_a_missing_library(entry_id)
    )


def supersedes_cycle(corpus: Corpus) -> Iterator[Finding]:
    declared = {claim[:2]: claim[2:] for claim in _superseding(corpus)}
    older_ones: dict[str, set[str]] = defaultdict(set)
    for newer, older in declared:
        older_ones[newer].add(older)
    for cycle in cycles(older_ones):
        record, field = declared[cycle[0], cycle[1]]
        message = "entries supersede each other in a circle: " + " → ".join(cycle)
        yield record.finding("supersedes-cycle", field, message, "keep only the newer one's claim")


def superseded_still_live(corpus: Corpus) -> Iterator[Finding]:
    for newer_id, older_id in dict.fromkeys(claim[:2] for claim in _superseding(corpus)):
        newer, record = corpus.by_id[newer_id].entry, corpus.by_id[older_id]
        if not newer or newer_id == older_id or record.status in (None, "deprecated"):
            continue
        message = f"`{newer_id}` supersedes this entry, which is not deprecated"
        if newer.status == "accepted":
            hint = f"run `repomem accept {newer_id}` to retire it"
        elif newer.status == "deprecated" and newer.superseded_by:
            hint = f"run `repomem deprecate {older_id} --superseded-by {newer_id} --reason …`"
        else:
            continue
        yield record.finding("superseded-still-live", "status", message, hint)


def _superseding(corpus: Corpus) -> Iterator[tuple[str, str, Record, str]]:
    """The newer id, the older id, and the record and field that say so."""
    for record, entry in corpus.entries:
        if entry.supersedes and entry.supersedes in corpus.by_id:
            yield entry.id, entry.supersedes, record, "supersedes"
        if entry.superseded_by and entry.superseded_by in corpus.by_id:
            yield entry.superseded_by, entry.id, record, "superseded_by"


def cycles(edges: Mapping[str, Iterable[str]]) -> Iterator[list[str]]:
    """Circles that share no node, each from its least node round to that node again."""
    graph = {node: sorted(targets) for node, targets in sorted(edges.items())}
    for _ in range(100):  # Each search starts afresh, and nobody mends more in one go.
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            nodes = error.args[1][:0:-1]
        start = nodes.index(min(nodes))
        yield nodes[start:] + nodes[: start + 1]
        for node in nodes:
            del graph[node]
