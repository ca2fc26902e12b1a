"""A progress bar for long work, shown only on a terminal."""

import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

BATCH = 1000


def batches(items: Sequence[T], description: str, size: int = BATCH) -> Iterator[Sequence[T]]:
    """The items a batch at a time, with a progress bar when there are several batches."""
    chunks = [items[start : start + size] for start in range(0, len(items), size)]
    if len(chunks) < 3 or not sys.stderr.isatty():
        yield from chunks
        return
    import click

    with click.progressbar(chunks, label=description, file=sys.stderr) as bar:
        yield from bar
