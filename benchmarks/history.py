"""Write a repository with a long history, quickly."""

import random
import time

from benchmarks import corpus
from benchmarks.harness import git

CONFIG = {".repomem/config.toml": "[documents]\nenabled = true\n"}


def write(repo, commits):
    """Each commit maps paths to their new text, or to None to delete them."""
    stream = []
    for index, files in enumerate(commits):
        moment = 1_700_000_000 + index * 3600
        stream.append(f"commit refs/heads/main\ncommitter B <b@example.com> {moment} +0000\n")
        stream.append("data 1\nx\n")
        stream += [
            f"D {path}\n" if text is None else f"M 644 inline {path}\ndata {len(text)}\n{text}\n"
            for path, text in files.items()
        ]
    repo.mkdir(parents=True, exist_ok=True)
    git(repo, "init", "--quiet", "--initial-branch=main")
    git(repo, "fast-import", "--quiet", input="".join(stream).encode())
    git(repo, "repack", "-adfq")  # As a clone would have it.
    git(repo, "reset", "--quiet", "--hard")
    settle(repo)


def settle(repo):
    time.sleep(1.1)  # Until then git itself distrusts the index, and `git status` is slow.
    git(repo, "status")


def lived_in(files, commits, entries, checks):
    """Each commit edits three sources, and one in five deletes another. Entries come all along."""
    rng = random.Random(0)
    alive = list(range(files))
    documents = {"AGENTS.md": corpus.instructions(rng.sample(alive, 100))} | {
        f"src/area{n // 200}/AGENTS.md": corpus.instructions(range(n, n + 200, 10))
        for n in range(0, files, 1000)
    }
    yield {corpus.source_path(n): corpus.source(n) for n in alive} | documents | CONFIG
    for index in range(1, commits):
        changed = {corpus.source_path(n): corpus.source(n, index) for n in rng.sample(alive, 3)}
        if index % 5 == 0:
            changed[corpus.source_path(alive.pop(rng.randrange(1, len(alive))))] = None
        first, last = (step * entries // (commits - 1) for step in (index - 1, index))
        for n in range(first, last):
            turn, remainder = divmod(n, entries // checks)
            changed.update([corpus.entry_file(n, files, "" if remainder else corpus.check(turn))])
        yield changed
