"""Remove what was imported from its sources, so that the entries are the only copy."""

import os
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from repomem.base.text import apply_edits, decode, position
from repomem.entries import links
from repomem.entries.model import MAX_ENTRY_BYTES, Entry
from repomem.errors import RefusedError
from repomem.findings import Edit
from repomem.formats import at_imports, documents, generated
from repomem.repo import trees
from repomem.repo.location import Location
from repomem.store.view import View
from repomem.writing import changes
from repomem.writing.plan import Change


def plan(
    view: View, sources: Mapping[str, Sequence[Entry]], warn: Callable[[str], None]
) -> list[Change]:
    """Each source comes with the entries that an earlier import made of it."""
    location = view.location
    _refuse_uncommitted(location, sources)
    earlier = view.at([entry.path for entries in sources.values() for entry in entries])
    planned = [changes.edit(view, record, {"source": None}) for record in earlier]
    for path in sources:
        before = location.read(path, MAX_ENTRY_BYTES) or b""
        planned.append(Change(path, before, _what_stays(before)))
    gone = {change.path for change in planned if change.after is None}
    for page, target in _references(location, gone):
        warn(f"{page} still leads to {target}")
    return planned


def _refuse_uncommitted(location: Location, paths: Collection[str]) -> None:
    """What git does not have could not be brought back."""
    committed: set[str] = set()
    if location.git_dir:
        committed = set(trees.of_index(location.repo).versions)
        committed -= {path for _, path in trees.status(location.repo)}
    if others := [path for path in paths if path not in committed]:
        raise RefusedError(
            "nothing was changed: --move removes only what is committed in this repository, and "
            f"there are uncommitted changes in {', '.join(others)}"
        )


def _what_stays(data: bytes) -> bytes | None:
    """The block that export wrote, which was not imported."""
    text = decode(data)
    if not (blocks := generated.blocks(text)):
        return None
    first, last = position(text, blocks[0].start())[0], position(text, blocks[-1].end())[0]
    return apply_edits(data, [Edit(1, first - 1, ()), Edit(last + 1, text.count("\n"), ())])


def _references(location: Location, gone: set[str]) -> Iterator[tuple[str, str]]:
    """Each page that stays and leads to a file that goes, with one such file."""
    for page in trees.paths_in(location, ""):
        if page in gone or not documents.is_markdown(page):
            continue
        if os.path.islink(file := location.repo / page):
            targets = [location.label(file.resolve())]
        else:
            text = decode(location.read(page, MAX_ENTRY_BYTES) or b"", "replace")
            targets = [links.resolve(link.target, page)[0] for link in links.find(text)]
            targets += [mention.text for mention in at_imports.mentions(text, 1, page)]
        yield from [(page, target) for target in targets if target in gone][:1]
