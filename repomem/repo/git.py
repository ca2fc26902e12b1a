"""The one module that runs git.

Git never inherits stdin, which under the server is the protocol stream; never runs without a
time-out; never reaches the network; and gets revisions only as object ids.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO

from repomem.errors import UsageError
from repomem.repo.location import find_work_tree, is_partial_clone

TIMEOUT_SECONDS = 60.0
OLDEST = (2, 31)  # The first with `--diff-merges=first-parent`.

_REPOSITORY_VARIABLES = {
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_WORK_TREE",
}


class GitError(UsageError):
    """Git is missing, hangs or fails."""


def run(repo: Path, *arguments: str, lines: Sequence[str] = ()) -> bytes:
    with _spawn(repo, arguments, lines) as output:
        return output.read()


def check_version(repo: Path) -> None:
    version = [int(number) for number in re.findall(rb"\d+", run(repo, "version"))[:2]]
    if version and version < [*OLDEST]:
        raise GitError(
            "git {}.{} is too old; repomem needs {}.{} or newer".format(*version, *OLDEST)
        )


def fields(repo: Path, *arguments: str) -> list[str]:
    """The output of a command that was given `-z`."""
    return decode(run(repo, *arguments)).split("\0")[:-1]


def decode(output: bytes) -> str:
    """A name that is not UTF-8 can still be opened. `os.fsdecode` refuses one on Windows."""
    return output.decode(sys.getfilesystemencoding(), "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(sys.getfilesystemencoding(), "surrogateescape")


def resolve(repo: Path, revision: str) -> str | None:
    """The id of the commit that a revision names, if any."""
    if "\n" in revision:
        return None
    with _spawn(repo, ["cat-file", "--batch-check"], [f"{revision}^{{commit}}"]) as output:
        answer = output.read().decode(errors="replace").split()
    return answer[0] if len(answer) == 3 and answer[1] == "commit" else None


def merge_base(repo: Path, commit: str) -> str | None:
    """The newest commit that HEAD shares with another, if any."""
    # Unlike `git merge-base`, this does not answer "none" by failing.
    ids = run(repo, "rev-parse", f"HEAD...{commit}").decode().split()
    return next((name[1:] for name in ids if name.startswith("^")), None)


def blobs(repo: Path, ids: Iterable[str], limit: int) -> Iterator[tuple[str, bytes]]:
    """Stream the first `limit` bytes of each blob. One that a partial clone lacks is left out."""
    wanted = list(ids)
    if wanted and is_partial_clone(repo):  # Some versions of git die on a blob they may not fetch.
        listing = ("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        local = set(run(repo, *listing).decode().split())
        wanted = [blob for blob in wanted if blob in local]
    if not wanted:
        return
    with _spawn(repo, ["cat-file", "--batch", "--buffer"], wanted) as output:
        while header := output.readline().split():
            if header[-1] == b"missing":
                continue
            size = int(header[2])
            data = output.read(min(size, limit))
            rest = size - len(data) + 1
            while rest and (skipped := output.read(min(rest, 1 << 20))):
                rest -= len(skipped)
            yield header[0].decode(), data


@contextmanager
def _spawn(repo: Path, arguments: Iterable[str], lines: Iterable[str] = ()) -> Iterator[IO[bytes]]:
    command = [_program(*os.get_exec_path()), "--literal-pathspecs", *arguments]
    # Files, not pipes: git can then never block on a pipe that nobody is serving.
    with tempfile.TemporaryFile() as requests, tempfile.TemporaryFile() as complaints:
        requests.write(encode("".join(f"{line}\n" for line in lines)))
        requests.seek(0)
        try:
            process = subprocess.Popen(
                command,
                bufsize=1 << 16,
                cwd=repo,
                env=_environment(repo),
                stdin=requests if lines else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=complaints,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise GitError(f"git cannot be run ({error.strerror}); is it on PATH?") from error
        timed_out = threading.Event()

        def give_up() -> None:
            timed_out.set()
            _kill(process)

        watchdog = threading.Timer(TIMEOUT_SECONDS, give_up)
        watchdog.daemon = True
        watchdog.start()
        with process:
            try:
                assert process.stdout is not None
                yield process.stdout
                process.wait()
            finally:
                watchdog.cancel()
                watchdog.join()  # While another thread runs, the store cannot fork.
                _kill(process)
        if timed_out.is_set():
            raise GitError(f"`git {command[2]}` gave no answer in {TIMEOUT_SECONDS:g} seconds")
        if process.returncode:
            complaints.seek(0)
            reason = complaints.read().decode(errors="replace").strip().partition("\n")[0]
            if command[2] != "version":
                check_version(repo)
            raise GitError(f"`git {command[2]}` failed: {reason}")


@cache
def _program(*folders: str) -> str:
    """Never one in the current folder, where Windows looks first, and a repository may have one."""
    name = "git.exe" if sys.platform == "win32" else "git"
    candidates = (os.path.join(folder.strip('"'), name) for folder in folders)
    if not (found := next(filter(shutil.which, filter(os.path.isabs, candidates)), None)):
        raise GitError("git cannot be run (not found); is it on PATH?")
    return found


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is not None:
        return
    try:
        os.killpg(process.pid, 9)  # A child of git's would otherwise hold the pipe open.
    except (AttributeError, OSError):
        process.kill()


def _environment(repo: Path) -> dict[str, str]:
    environment = {k: v for k, v in os.environ.items() if k not in _REPOSITORY_VARIABLES}
    # Inside `git commit -a`, what will be committed is in a temporary index.
    if index := os.environ.get("GIT_INDEX_FILE"):
        here = find_work_tree(Path.cwd().resolve())
        if here and here[0] == repo:
            environment["GIT_INDEX_FILE"] = str(repo / index)
    return environment | {
        "GIT_ALLOW_PROTOCOL": "none",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_OPTIONAL_LOCKS": "0",
        "LC_ALL": "C",
    }
