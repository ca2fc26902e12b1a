"""The repository's files at one moment: in a commit, in the index, or on disk."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from repomem.base.text import blob_id
from repomem.repo import git
from repomem.repo.location import Location, read_inside

SUBMODULE = "submodule"
EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
_LARGEST_HASHED = 8 << 20
_ON_DISK = "disk:"
SUBMODULE_MODE = "160000"


@dataclass(frozen=True)
class Tree:
    repo: Path
    versions: dict[str, str]
    """By path, what identifies the content: a blob id, a stamp of a file on disk, or SUBMODULE."""

    def read(self, paths: Iterable[str], limit: int) -> Iterator[tuple[str, bytes]]:
        """The first `limit` bytes of those of the files that exist."""
        versions = ((path, self.versions[path]) for path in paths if path in self.versions)
        return ((path, data) for (path, _), data in self.read_versions(versions, limit))

    def content(self, path: str, limit: int) -> bytes | None:
        """The first `limit` bytes of one file, or None if there is none."""
        return dict(self.read([path], limit)).get(path)

    def read_versions(
        self, versions: Iterable[tuple[str, str]], limit: int
    ) -> Iterator[tuple[tuple[str, str], bytes]]:
        """Given pairs of path and version, from any commit. Blobs come in the order given."""
        by_blob: dict[str, list[str]] = {}
        for path, version in versions:
            if version.startswith(_ON_DISK):
                if (data := read_inside(self.repo, path, limit)) is not None:
                    yield (path, version), data
            elif version != SUBMODULE:
                by_blob.setdefault(version, []).append(path)
        for blob, data in git.blobs(self.repo, by_blob, limit):
            for path in by_blob[blob]:
                yield (path, blob), data

    def blob_ids(self, versions: Mapping[str, str]) -> dict[str, str]:
        """The versions, with a blob id in place of each stamp of a file of reasonable size."""
        on_disk = [pair for pair in versions.items() if pair[1].startswith(_ON_DISK)]
        read = self.read_versions(on_disk, _LARGEST_HASHED)
        return {**versions, **{path: blob_id(data) for (path, _), data in read}}


def of_commit(repo: Path, commit: str) -> Tree:
    return Tree(repo, _versions(git.fields(repo, "ls-tree", "-r", "-z", commit), blob_column=2))


def of_index(repo: Path) -> Tree:
    return Tree(repo, _versions(git.fields(repo, "ls-files", "--stage", "-z"), blob_column=1))


def of_work_tree(location: Location, changed: list[tuple[str, str]]) -> Tree:
    """What `git add --all` would stage, given the `status`. A sparse checkout counts as whole."""
    repo = location.repo
    if not location.git_dir:
        return Tree(repo, stamps(repo, walk(repo)))
    versions = of_index(repo).versions
    paths = [path for _, path in changed if versions.get(path) != SUBMODULE]
    for path in paths:
        versions.pop(path, None)
    return Tree(repo, versions | stamps(repo, paths))


def paths_in(location: Location, prefix: str) -> list[str]:
    """The files in a folder that git does not ignore."""
    if location.git_dir:
        with suppress(git.GitError):
            listing = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
            return git.fields(location.repo, *listing, "--", prefix or ".")
    return [prefix + path for path in walk(location.repo / prefix)]


def status(repo: Path) -> list[tuple[str, str]]:
    """Git's two-letter state and the path of each file that is not as HEAD has it."""
    options = ("--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules=dirty")
    return [(line[:2], line[3:].rstrip("/")) for line in git.fields(repo, "status", *options)]


def _versions(listing: list[str], blob_column: int) -> dict[str, str]:
    versions = {}
    for line in listing:
        facts, _, path = line.partition("\t")
        is_submodule = facts.startswith(SUBMODULE_MODE)
        versions[path] = SUBMODULE if is_submodule else facts.split(" ")[blob_column]
    return versions


def stamps(repo: Path, paths: Iterable[str]) -> dict[str, str]:
    found = {}
    for path in paths:
        try:
            info = os.lstat(f"{repo}/{path}")
        except OSError:
            continue
        stamp = f"{_ON_DISK}{info.st_ino}:{info.st_size}:{info.st_mtime_ns}:{info.st_ctime_ns}"
        found[path] = SUBMODULE if stat.S_ISDIR(info.st_mode) else stamp
    return found


def walk(repo: Path) -> Iterator[str]:
    for folder, subfolders, names in os.walk(repo):
        subfolders[:] = [name for name in subfolders if name != ".git"]
        yield from (Path(folder, name).relative_to(repo).as_posix() for name in names)
