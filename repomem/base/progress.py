"""A progress bar for long work, shown only on a terminal."""

import sys
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")

BATCH = 1000


def batches(items: Sequence[T], description: str, size: int = BATCH) -> Iterable[Sequence[T]]:
    """The items a batch at a time, with a progress bar when there are several batches."""
    chunks = [items[start : start + size] for start in range(0, len(items), size)]
    if len(chunks) < 3 or not sys.stderr.isatty():
        return chunks
    from rich.console import Console
    from rich.progress import track

    return track(chunks, description, console=Console(stderr=True), transient=True)
