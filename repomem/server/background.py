"""Keep staleness findings fresh while an agent works, so that no look-up waits for git.

`repomem validate` does the work and leaves its findings in the cache. It runs as a process: a
thread would hold the GIL, and look-ups would wait for it after each `stat`.
"""

import atexit
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress

from repomem.errors import RepomemError
from repomem.repo.location import Location, locate

_REST_FACTOR = 9
_POLL_SECONDS = 3


class BackgroundValidator:
    """Validates on request and when git's index changes, for at most a tenth of the time.

    It starts without a request, since hooks show its findings to agents that call no tool.
    """

    def __init__(self, root: str | None) -> None:
        self._root = root
        self._requested = threading.Event()
        threading.Thread(target=self._work, name="repomem validate", daemon=True).start()

    def request(self) -> None:
        self._requested.set()

    def _work(self) -> None:
        validated = None
        while True:
            if is_requested := self._requested.wait(_POLL_SECONDS):
                self._requested.clear()
            started = time.monotonic()
            with suppress(RepomemError, OSError):  # The tools report what is wrong.
                location = locate(self._root)
                if (stamp := _index_stamp(location)) != validated or is_requested:
                    validated = stamp
                    _validate(location)
            time.sleep(_REST_FACTOR * (time.monotonic() - started))


def _index_stamp(location: Location) -> int | None:
    with suppress(FileNotFoundError):
        return (location.git_dir / "index").stat().st_mtime_ns if location.git_dir else None
    return None


def _validate(location: Location) -> None:
    if not location.git_dir or not os.access(location.git_dir, os.W_OK):
        return  # The findings could not be cached.
    if not location.root.is_dir():
        return
    command = [sys.executable, "-P", "-m", "repomem", "validate", f"--root={location.root}"]
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere) as process:
        atexit.register(process.kill)
    atexit.unregister(process.kill)
