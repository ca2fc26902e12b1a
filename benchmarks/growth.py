"""Whether ten times the input takes more than ten times as long.

Start-up hides some of the growth, so a second figure leaves out the time of a tiny input.
"""

from benchmarks import corpus, history
from benchmarks.harness import REPOMEM, by_turns, command, drop_cache, git, report, scratch


def sources(count):
    return {corpus.source_path(n): corpus.source(n) for n in range(count)} | history.CONFIG


def folder_move(repo, files, *, is_edited):
    """Every source moves, and with it every path and glob of an entry for each 20 files."""
    entries = dict(corpus.entry_file(n, files) for n in range(files // 20))
    history.write(repo, [sources(files) | entries])
    git(repo, "mv", "src", "lib")
    for file in (repo / "lib").rglob("*.py") if is_edited else ():
        file.write_text(file.read_text() + "# Moved.\n")
    git(repo, "add", "--all")
    return "validate", "--staged"


def long_text(repo, files, *, path):
    """One text that names each source and one of its functions. Then half of them are deleted."""
    fields = "---\ntype: context\ntitle: All\nstatus: accepted\ndate: 2026-01-01\n---\n"
    text = {path: fields + corpus.instructions(range(files))}
    gone = dict.fromkeys(map(corpus.source_path, range(0, files, 2)))
    history.write(repo, [sources(files) | text | {".repomem/memory/README.md": "x"}, gone])
    return ("validate",)


CASES = {
    "a folder move": lambda repo, files: folder_move(repo, files, is_edited=False),
    "a folder move with edits": lambda repo, files: folder_move(repo, files, is_edited=True),
    "one long entry": lambda repo, n: long_text(repo, n, path=".repomem/memory/contexts/all.md"),
    "one long document": lambda repo, files: long_text(repo, files, path="AGENTS.md"),
}


def measurement(repo, case, files):
    arguments = case(repo, files)
    return command(repo, REPOMEM, *arguments, before=lambda: drop_cache(repo))


def main():
    for name, case in CASES.items():
        with scratch() as folder:
            runs = (measurement(folder / str(files), case, files) for files in (20, 500, 5000))
            tiny, small, large = by_turns(3, *runs)
            report(f"{name}: 5,000 files / 500", large, small, 10)
            print(f"  without the time of 20 files: {(large - tiny) / (small - tiny):.2f}x")


if __name__ == "__main__":
    main()
