"""Rules about the form of one entry."""

import posixpath
from collections.abc import Iterator

from repomem.base.text import did_you_mean
from repomem.entries import ids
from repomem.entries.model import TYPES, Record
from repomem.findings import Finding
from repomem.lint.rule import Example, rule

_FOLDERS = [f"{name}s" for name in TYPES]


@rule("frontmatter", "error", "file", Example(field="title: Pools: keep them small"))
def frontmatter(record: Record) -> Iterator[Finding]:
    """The frontmatter is missing, or is not YAML with one meaning.

    An entry starts with `---`, its fields, and `---`, and is saved as UTF-8. A key given twice, an
    open quote or a fence that never closes sets the entry aside. A value that only lacks quotes,
    like `title: Cache: use Redis` or `- *.py`, is served as meant, and `--fix` quotes it. A
    second block of fields at the top of the body is only a warning.
    """
    yield from record.flaws_for("frontmatter")


@rule("schema", "error", "file", Example(field="related_path: [src/**]"))
def schema(record: Record) -> Iterator[Finding]:
    """A field is missing, unknown or invalid.

    The fields must meet the entry schema, and the team's own if the config names one. A bad `type`,
    `title`, `date` or `status` sets the entry aside; with any other bad field it is served without
    that field. Fields of your own start with `x-`.
    """
    yield from record.flaws_for("schema")


@rule("bad-glob", "error", "file", Example(field="related_paths: [../src/**]"))
def bad_glob(record: Record) -> Iterator[Finding]:
    """A `related_paths` pattern cannot work.

    Patterns are gitignore patterns from the repository root, plus `{a,b}`. They may not be empty,
    leave the repository, exclude before anything is included, or have so many wildcards that
    matching would stall.
    """
    yield from record.flaws_for("bad-glob")


@rule("too-large", "error", "file", Example("‹over 1 MiB of text›"))
def too_large(record: Record) -> Iterator[Finding]:
    """The entry is over a limit.

    The limits are 1 MiB an entry, 64 KiB of frontmatter, 20 levels of nesting, bounded YAML
    aliases, and 1,000 globs once braces are expanded. The entry is set aside.
    """
    yield from record.flaws_for("too-large")


@rule("non-canonical", "warning", "file", Example(field="tags: db, speed"))
def non_canonical(record: Record) -> Iterator[Finding]:
    """A field is understood, but spelt unusually.

    Capitals in a key or an enum, a string for a list, an empty optional field and any other
    spelling of a date are all read as meant. Other tools may not, so `--fix` rewrites them.
    """
    yield from record.flaws_for("non-canonical")


@rule("empty-body", "warning", "file", Example("## Why"))
def empty_body(record: Record) -> Iterator[Finding]:
    """The entry has no text.

    Headings and comments left from a template do not count.
    """
    if record.is_empty and not record.is_document:
        hint = "say what holds and why; a title alone gives an agent little"
        yield record.finding("title", "the entry has no text", hint)


@rule("misplaced", "error", "file", Example(field="type: learning"))
def misplaced(record: Record) -> Iterator[Finding]:
    """The file is not where its type belongs.

    A decision lives under `decisions/`, and so on for each type, with a file name that is legal on
    Linux, macOS and Windows. A symlink out of the repository is not followed.
    """
    yield from record.flaws_for("misplaced")
    if not record.id or not any(record.mentioned("field")):
        return
    folder, entry_type = record.folder, record.field("type").detail
    if entry_type and folder != f"{entry_type}s":
        where = f"`{folder}/`" if folder else "the top of the memory folder"
        otherwise = ", or change its type" if folder in _FOLDERS else ""
        hint = f"move it to `{entry_type}s/`{otherwise}"
        yield record.finding("type", f"this {entry_type} is in {where}", hint)
    elif folder and folder not in _FOLDERS:
        hint = did_you_mean(folder, _FOLDERS) or f"use one of {', '.join(_FOLDERS)}"
        yield record.finding("type", f"`{folder}/` is not a folder for entries", hint)
    if not ids.is_legal((name := posixpath.basename(record.path))[:-3]):
        message = f"`{name}` is not a legal file name on every system"
        yield record.finding("type", message, "use letters, digits and hyphens")
