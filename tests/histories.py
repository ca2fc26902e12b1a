"""Random steps in the life of a small repository, whose few names come and go all the time."""

import shutil
import subprocess

from tests.support import ROOT, Repo, entry_text

ENTRIES = ("a", "b", "c")
_BRANCHES = ("main", "one", "two")
_SOURCES = ("src/pool.py", "src/db/query.py", "lib/pool.py", "lib/util.py", "tests/test_pool.py")
_CODE = (
    "def open_pool(): ...",
    "def close_pool(): ...",
    "# open_pool",
    "close_pool()",
    "MAX_POOL = 10",
    "MAX_POOL = 20",
    "print(1)",
    "print(2)  # repomem-ignore: a for the demo",
)
_OTHER_FILES = {
    "Makefile": ("lint:\n\ttrue", "test:\n\ttrue"),
    ".gitignore": ("lib/", "*.log"),
    ".python-version": ("3.11", "3.13"),
}
_CLAIMS = (
    "Call `open_pool` first.",
    "Afterwards comes `close_pool`.",
    "It is in `src/pool.py`.",
    "Queries live in `src/db/` today.",
    "Helpers go in `util.py`.",
    "Read `db/query.py` and lib/pool.py too.",
    "The limit is `MAX_POOL = 10`.",
    "Run `make lint`.",
    "We use Python 3.11.",
    "```python source=src/pool.py\ndef open_pool(): ...\n```",
)
_FIELDS = (
    {"related_paths": "[src/**]"},
    {"related_paths": "[lib/util.py, '**/vendored.py']"},
    {"checks": "[{forbid: 'print\\(', example: 'print(1)', message: Log it.}]"},
    {"checks": "[{require: MAX_POOL, example: MAX_POOL, message: Limit it., paths: [lib/**]}]"},
    {"last_verified": "2026-02-01"},
    {"supersedes": "c"},
    {"status": "draft"},
)


class History:
    def __init__(self, repo, random):
        self.repo, self.random = repo, random
        self.library = Repo.create(repo.path.with_name("library"))
        self.library.write("vendored.py", "def open_pool(): ...\n")
        self.library.commit()
        repo.config("[documents]\nenabled = true\n")
        repo.write(f"{ROOT}/README.md")
        for path in _SOURCES:
            repo.write(path, self._some(_CODE, 3))
        for path, choices in _OTHER_FILES.items():
            repo.write(path, choices[path == ".gitignore"])
        for name in ENTRIES:
            repo.raw(name, entry_text(self._some(_CLAIMS, 4), title=name, **random.choice(_FIELDS)))
        repo.write("AGENTS.md", self._some(_CLAIMS, 3))
        repo.commit()
        for branch in _BRANCHES[1:]:
            repo.git("branch", branch)

    def step(self):
        """Take one, and give its name."""
        edits = [self.edit_code] * 4 + [self.edit_memory] * 2 + [self.delete, self.move]
        commits = [self.commit] * 5 + [self.amend, self.stage, self.reset, self.revert]
        branching = [self.switch, self.switch, self.merge, self.merge, self.rebase]
        others = [self.edit_other_file, self.submodule, self.delete_cache]
        others += [self.edit_unrelated] * 3
        step = self.random.choice(edits + commits + branching + others)
        step()
        return step.__name__

    def _some(self, lines, most):
        return "\n\n".join(self.random.sample(lines, self.random.randint(1, most))) + "\n"

    def _try(self, *arguments):
        """Git refuses some steps, and whatever it leaves behind is a state like any other."""
        command = ["git", "-c", "protocol.file.allow=always", *arguments]
        done = subprocess.run(command, cwd=self.repo.path, capture_output=True, check=False)
        return done.returncode == 0

    def _branch(self):
        return self.random.choice(_BRANCHES)

    def edit_code(self):
        self.repo.write(self.random.choice(_SOURCES), self._some(_CODE, 2))

    def edit_other_file(self):
        path = self.random.choice(list(_OTHER_FILES))
        self.repo.write(path, self.random.choice(_OTHER_FILES[path]))

    def edit_unrelated(self):
        """Old findings are kept through this."""
        self.repo.write(f"src/other{self.random.randrange(3)}.py", str(self.random.random()))

    def edit_memory(self):
        name, claims = self.random.choice(ENTRIES), self._some(_CLAIMS, 3)
        path = self.random.choice([f"{ROOT}/decisions/{name}.md"] * 3 + ["AGENTS.md"])
        if path == "AGENTS.md" or self.random.random() < 0.5:
            self.repo.write(path, self.repo.read(path) + f"\n{claims}")
        else:
            self.repo.write(path, entry_text(claims, title=name, **self.random.choice(_FIELDS)))

    def delete(self):
        (self.repo.path / self.random.choice(_SOURCES)).unlink(missing_ok=True)

    def move(self):
        self._try("mv", *self.random.sample(self.random.choice([_SOURCES, ("src", "app")]), 2))

    def stage(self):
        self._try("add", self.random.choice(["--all", "--intent-to-add"]), ".")

    def commit(self):
        self.repo.commit(f"Change {self.random.randrange(1000)}")

    def amend(self):
        message = f"Amend {self.random.randrange(1000)}"
        if self._try("rev-parse", "HEAD^"):  # Another first commit would leave no merge base.
            self._try("commit", "--all", "--amend", "--message", message)

    def reset(self):
        how = self.random.choice(["--hard", "--soft", "--mixed"])
        self._try("reset", how, self.random.choice(["HEAD", "HEAD^", "HEAD~2", self._branch()]))

    def revert(self):
        self._try("checkout", self.random.choice(["HEAD^", "HEAD~3"]), "--", "src", "lib")

    def switch(self):
        self.commit()
        self._try("switch", self._branch())

    def merge(self):
        self.commit()
        how = self.random.choice(["--ff", "--no-ff", "--no-commit", "--squash"])
        if not self._try("merge", "--no-edit", "-Xtheirs", how, self._branch()):
            self._try("reset", "--hard")

    def rebase(self):
        self.commit()
        if not self._try("rebase", "-Xtheirs", self._branch()):
            self._try("rebase", "--abort")

    def submodule(self):
        """Add it, or else empty it or check it out again."""
        if not self._try("submodule", "add", self.library.path.as_uri(), "vendor"):
            is_there = (self.repo.path / "vendor/.git").exists()
            self._try(
                "submodule", *(("deinit", "-f", "--all") if is_there else ("update", "--init"))
            )

    def delete_cache(self):
        shutil.rmtree(self.repo.path / ".git/repomem", ignore_errors=True)
