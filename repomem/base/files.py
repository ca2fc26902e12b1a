"""Writes that are atomic, safe across processes, and never overwrite someone else's work."""

import errno
import os
import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from repomem.errors import RefusedError, UsageError

LOCK_TIMEOUT_SECONDS = 60
# On Windows, a file cannot be replaced or deleted while an editor or a virus scanner has it open.
_WAITS = (0.01, 0.05, 0.1, 0.25, 0.5, 1.0) if sys.platform == "win32" else ()


@contextmanager
def lock(subject: Path, folder: Path | None) -> Iterator[None]:
    """Keep other repomem processes from writing to `subject`. The lock file goes in `folder`."""
    import filelock  # Slow to import, and only writers need it.

    name = f"repomem-{zlib.crc32(os.fsencode(subject)):08x}.lock"
    if not folder or not _is_writable(folder):
        folder = Path(tempfile.gettempdir())
    try:
        with filelock.FileLock(folder / name, timeout=LOCK_TIMEOUT_SECONDS):
            yield
    except filelock.Timeout:
        raise UsageError("another repomem process is still writing; try again") from None


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
    return os.access(folder, os.W_OK)


def write(
    path: Path,
    data: bytes,
    *,
    replacing: bytes | None = None,
    scratch: Path | None = None,
    mode: int = 0o666,
) -> None:
    """Create a file, or replace one that still holds exactly `replacing`.

    The data is staged in `scratch` where possible, so that even a killed process leaves no
    partial file in the work tree.
    """

    def publish(staged: Path) -> None:
        if replacing is None:
            _move(staged, path)
        else:
            _check_unchanged(path, replacing)
            if sys.platform != "win32":  # There it could only make the staged file undeletable.
                shutil.copymode(path, staged)
            os.replace(staged, path.resolve())

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if scratch and _is_writable(scratch):
            try:
                return _stage(scratch, data, mode, publish)
            except OSError as error:
                if error.errno != errno.EXDEV:
                    raise
        return _stage(path.parent, data, mode, publish)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from error


def delete(path: Path, holding: bytes | None) -> None:
    def unlink() -> None:
        _check_unchanged(path, holding)
        path.unlink()

    _patiently(unlink)


def _patiently(step: Callable[[], None]) -> None:
    for seconds in _WAITS:
        with suppress(PermissionError):
            return step()
        time.sleep(seconds)
    return step()


def _check_unchanged(path: Path, expected: bytes | None) -> None:
    if not path.exists() or path.read_bytes() != expected:
        raise RefusedError(f"{path.name} was changed by someone else meanwhile; try again")


def _move(source: Path, target: Path) -> None:
    """Put a staged file in place, unless the target exists."""
    try:
        os.link(source, target)
    except OSError:
        if os.path.lexists(target):
            raise RefusedError(f"{target.name} already exists, and was left as it is") from None
        source.rename(target)  # This file system has no hard links.


def _stage(folder: Path, data: bytes, mode: int, publish: Callable[[Path], None]) -> None:
    for left in folder.glob(".repomem-*.tmp"):  # By a process that was killed.
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > LOCK_TIMEOUT_SECONDS:
                left.unlink()
    staged = folder / f".repomem-{os.urandom(8).hex()}.tmp"
    try:
        with open(staged, "xb", opener=lambda file, flags: os.open(file, flags, mode)) as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        _patiently(lambda: publish(staged))
    finally:
        _patiently(lambda: staged.unlink(missing_ok=True))
