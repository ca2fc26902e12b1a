"""Which of entries' claims fail today, and for those alone, what history has to say."""

from functools import cached_property
from itertools import chain
from typing import NamedTuple

from repomem.base import globs
from repomem.base.text import decode
from repomem.entries.model import MAX_ENTRY_BYTES, Mention, Record
from repomem.lint.claims import names
from repomem.lint.claims.names import Presence
from repomem.lint.claims.past import EntryHistory, Timeline, has_whole
from repomem.lint.claims.present import Present
from repomem.repo import git, trees
from repomem.repo.location import is_partial_clone
from repomem.repo.trees import Tree
from repomem.store.view import View


class Failing(NamedTuple):
    record: Record
    claim: Mention


class Inspection:
    def __init__(
        self, view: View, records: list[Record], tree: Tree, head: str | None, base: str | None
    ) -> None:
        self.view, self.records, self.tree, self.head, self.base = view, records, tree, head, base
        self.location = view.location
        self.now = Present(tree)

    def as_written(self, path: str) -> str:
        """A package's entries write paths from the package. Their records have them in full."""
        base = self.view.libraries.named(None).base
        if not base or not path.startswith(f"{base}/"):
            return path
        return path.removeprefix(f"{base}/").removeprefix("**/")

    # What fails today.

    def _claims(self, kind: str) -> list[Failing]:
        return [Failing(r, m) for r in self.records for m in r.mentions if m.kind == kind]

    @cached_property
    def failing(self) -> dict[str, list[Failing]]:
        quoted = self._claims("quote")
        broken = self.now.broken_quotes(failed.claim for failed in quoted)
        return {
            "glob": [s for s in self._claims("glob") if self._is_dead(s.claim.text)],
            "quote": [s for s in quoted if s.claim in broken],
            "path": [s for s in self._claims("path") if self.head and self._is_gone(s.claim.text)],
            "name": [s for s in self._claims("name") if self._has_faded(s.claim)],
        }

    def _is_dead(self, glob: str) -> bool:
        patterns = globs.patterns_of([glob])
        return bool(patterns) and not patterns[0].startswith("!") and not self.now.matches(glob)

    def _is_gone(self, path: str) -> bool:
        """A path with folders that only ends another may have moved: history judges that."""
        return not (self.now.has(path) if "/" in path else self.now.has_ending(path))

    def _has_faded(self, name: Mention) -> bool:
        """Another project's name has not gone just because this one stopped using it."""
        package = name.detail
        return name.text in self.unused and (not package or self.now.has_module(package))

    @cached_property
    def unused(self) -> dict[str, Presence]:
        """The claimed names that the product's own code does not use."""
        claimed = {failed.claim.text for failed in self._claims("name")}
        if not claimed or not self.head or is_partial_clone(self.tree.repo):
            return {}
        found = names.presence(self.view, self.tree, claimed)
        return {n: p for n, p in found.items() if p < Presence.CODE and not self.now.has_module(n)}

    # What history says of it.

    @cached_property
    def _entry_history(self) -> EntryHistory:
        assert self.head
        paths = {s.record.path for failing in self.failing.values() for s in failing}
        return EntryHistory(self.view, self.tree, self.head, paths)

    @cached_property
    def _baselines(self) -> dict[tuple[str, Mention], str]:
        """Only for claims that are committed: what is not has had no time to go stale."""
        if not self.head:
            return {}
        baselines = {}
        for record, claim in chain.from_iterable(self.failing.values()):
            baseline = self._entry_history.first_with(record.path, self.as_written(claim.text))
            if claim.kind == "name":
                verified = self._entry_history.last_verified(record.path)
                baseline = self._entry_history.later(baseline, verified)
            if baseline:
                baselines[record.path, claim] = baseline
        return baselines

    def baseline(self, failed: Failing) -> str:
        return self._baselines.get((failed.record.path, failed.claim), "")

    @cached_property
    def timeline(self) -> Timeline:
        assert self.head
        oldest = min(self._baselines.values(), key=self._entry_history.order.__getitem__)
        return Timeline(self.tree, self.head, oldest, self._entry_history.pending)

    @cached_property
    def deleted(self) -> globs.FileSet:
        return globs.FileSet(self.timeline.deleted)

    @cached_property
    def at_base(self) -> Present | None:
        return Present(trees.of_commit(self.tree.repo, self.base)) if self.base else None

    @cached_property
    def broken_at_base(self) -> set[Mention]:
        claims = {failed.claim for failed in self.failing["quote"]}
        return self.at_base.broken_quotes(claims) if self.at_base else claims

    def is_new(self, commit: str) -> bool:
        """Whether a commit is part of the change under review, as uncommitted work is."""
        return bool(self.base) and (not commit or commit in self._new_commits)

    @cached_property
    def _new_commits(self) -> list[str]:
        return git.run(self.tree.repo, "rev-list", "HEAD", f"^{self.base}", "--").decode().split()

    def named_at_base(self, failed: Failing) -> bool:
        """If not, the entry is as new as the deletion, and may well be about it."""
        assert self.at_base
        tree, record = self.at_base.tree, failed.record
        paths = self._entry_history.paths_of[record.path]
        texts = (decode(data, "replace") for _, data in tree.read(paths, MAX_ENTRY_BYTES))
        return any(has_whole(text, failed.claim.text) for text in texts)
