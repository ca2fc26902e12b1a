"""The map: how much of each folder memory governs."""

import posixpath
from collections import defaultdict
from itertools import accumulate
from typing import Any, NamedTuple

from repomem.queries import by_path
from repomem.repo import trees
from repomem.store.selection import IN_FORCE_WITH_DOCUMENTS, Filter
from repomem.store.view import View
from repomem.web import pages

_MOST_TILES = 600


class Tile(NamedTuple):
    name: str
    path: str
    is_folder: bool
    files: int
    covered: int
    entries: int

    @property
    def shade(self) -> int:
        """From 0 to 4. Only what is not covered at all gets 0."""
        return -(-4 * self.covered // self.files)


def page(view: View, asked: dict[str, str]) -> dict[str, Any]:
    location = view.location
    path = (location.relative(asked.get("path", "")) or ".").removesuffix(".")
    every = [file for file in trees.paths_in(location, "") if not file.startswith(".repomem/")]
    is_folder = not path or any(file.startswith(f"{path}/") for file in every)
    folder = path if is_folder else posixpath.dirname(path)
    prefix = f"{folder}/" if folder else ""
    files = [file for file in every if file.startswith(prefix)]
    governors = by_path.coverage(view, files, IN_FORCE_WITH_DOCUMENTS)
    children = defaultdict(list)
    for file in files:
        children[file.removeprefix(prefix).partition("/")[0]].append(file)
    tiles = [
        Tile(
            name,
            prefix + name,
            inside != [prefix + name],
            len(inside),
            sum(file in governors for file in inside),
            len({entry.id for file in inside for entry in governors.get(file, ())}),
        )
        for name, inside in children.items()
    ]
    tiles.sort(key=lambda tile: (not tile.is_folder, tile.name.lower()))
    found = by_path.for_paths(view, [path or "."], Filter(), 30, 0)
    return {
        "path": path,
        "trail": list(accumulate(folder.split("/"), "{}/{}".format)) if folder else [],
        "tiles": tiles[:_MOST_TILES],
        "more_tiles": len(tiles[_MOST_TILES:]),
        "files": len(files),
        "covered": len(governors),
        "found": pages.with_fresh_warnings(view, found),
    }
