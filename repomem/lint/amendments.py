"""What folding amendments into their original would give, or why it cannot be done."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from repomem.base import secrets
from repomem.entries import amending
from repomem.entries.amending import Wording
from repomem.entries.model import MAX_ENTRY_BYTES, Record
from repomem.entries.nodes import ReadError
from repomem.errors import RefusedError
from repomem.repo import git, history
from repomem.store.view import View


def original_of(view: View, amendment: Record) -> Record:
    original = next(iter(view.named(amendment.amends or "")), None)
    if not original or not original.entry:
        problem = "cannot be read" if original else "is not an entry"
    elif view.libraries.holding(original.path) != view.libraries.holding(amendment.path):
        problem = "is in another library"
    elif original.amends:
        problem = "is an amendment itself"
    elif view.is_retired(original.entry):
        problem = "has been retired"
    else:
        return original
    raise RefusedError(f"`{amendment.id}` amends `{amendment.amends}`, which {problem}")


def folded(view: View, original: Record, amendments: Sequence[Record]) -> Wording:
    """The original's wording with each amendment's changes, and with those made meanwhile."""
    result = current = amending.read(view.content(original))[0]
    for amendment in amendments:
        proposed, fingerprint = amending.read(view.content(amendment))
        proposed = proposed.moved(amendment.path, original.path)
        # One that was written by hand has no fingerprint, and is reviewed against today's text.
        wanted = fingerprint if fingerprint and proposed != current else current.fingerprint
        bases = chain(amending.possible_bases(current, proposed), _committed(view, original))
        if not (base := next((one for one in bases if one.fingerprint == wanted), None)):
            raise _would_undo(amendment, "")
        try:
            result = amending.merge(base, result, proposed)
        except amending.ConflictError as part:
            raise _would_undo(amendment, f", as both change {secrets.mask(str(part))}") from None
    return result


def _would_undo(amendment: Record, why: str) -> RefusedError:
    return RefusedError(
        f"`{amendment.id}` would undo a change made meanwhile to `{amendment.amends}`{why}; "
        "discard it, and amend the entry as it is now"
    )


def _committed(view: View, record: Record) -> Iterator[Wording]:
    """Only git has the base once both sides changed a part, be it alike, as `rename` does."""
    repo = view.location.repo
    head = view.location.git_dir and view.is_shared(record.path) and git.resolve(repo, "HEAD")
    commits = history.of_file(repo, head, record.path) if head else []
    for _, data in git.blobs(repo, {c.changes[0].new or "" for c in commits}, MAX_ENTRY_BYTES):
        with suppress(ReadError):
            yield amending.read(data)[0]
