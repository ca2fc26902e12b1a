"""Keep staleness findings fresh while an agent works, so that no look-up waits for git.

The work is done by `repomem validate`, which leaves its findings in the cache. In a thread it
would hold the interpreter's lock, for which a look-up would then queue after each `stat`.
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


class Surveyor:
    """Surveys after a nudge, a commit or a checkout, but for no more than a tenth of the time.

    It does not wait for a first nudge, since hooks show its findings to agents that call no tool.
    """

    def __init__(self, root: str | None) -> None:
        self._root = root
        self._wanted = threading.Event()
        threading.Thread(target=self._work, name="repomem survey", daemon=True).start()

    def nudge(self) -> None:
        self._wanted.set()

    def _work(self) -> None:
        surveyed = None
        while True:
            if is_nudged := self._wanted.wait(_POLL_SECONDS):
                self._wanted.clear()
            started = time.monotonic()
            with suppress(RepomemError, OSError):  # The tools report what is wrong.
                location = locate(self._root)
                if (staged := _index_stamp(location)) != surveyed or is_nudged:
                    surveyed = staged
                    _survey(location)
            time.sleep(_REST_FACTOR * (time.monotonic() - started))


def _index_stamp(location: Location) -> int | None:
    with suppress(FileNotFoundError):
        return (location.git_dir / "index").stat().st_mtime_ns if location.git_dir else None
    return None


def _survey(location: Location) -> None:
    if not location.git_dir or not os.access(location.git_dir, os.W_OK):
        return  # Its findings could not be kept.
    if not location.root.is_dir():
        return
    command = [sys.executable, "-P", "-m", "repomem", "validate", f"--root={location.root}"]
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere) as process:
        atexit.register(process.kill)
    atexit.unregister(process.kill)
