"""The one reader of entries: bytes in, a `Record` out, and never an exception."""

import json
import posixpath
from collections.abc import Iterator, Mapping
from typing import Any

from repomem.base import globs, secrets
from repomem.base.schemas import Violation
from repomem.base.text import decode, did_you_mean, one_line, position
from repomem.entries import fields, frontmatter, hazards, ids, likeness, markdown, masking, schema
from repomem.entries.frontmatter import Document
from repomem.entries.model import MAX_ENTRY_BYTES, TYPES, Entry, Ignores, Mention, Record
from repomem.entries.nodes import ReadError
from repomem.findings import Finding

_ESSENTIAL_FIELDS = ("type", "title", "date", "status")
_UNSAFE_TO_SERVE = ("conflict-marker", "hidden-text")


def read(data: bytes, path: str, prefix: str, digest: str, schemas: Mapping[str, Any]) -> Record:
    """Read the file at `path`, whose memory folder's paths start with `prefix`."""
    inside = path.removeprefix(prefix)
    record = Record(path, digest, ids.id_of(inside))
    if len(data) > MAX_ENTRY_BYTES:
        message = f"the file is larger than {MAX_ENTRY_BYTES >> 20} MiB"
        return set_aside(record, Finding("too-large", path, 1, 1, message, "split it, or link out"))
    text = decode(data, "replace")
    found = [_hazard(path, text, hazard, hazard.offset) for hazard in hazards.find(text)]
    record = record._replace(findings=tuple(found))
    if record.id is None:
        ignores = (mention for mention in markdown.mentions(text) if mention.kind == "ignore")
        return record._replace(mentions=tuple(ignores))
    try:
        _check_encoding(data, text)
        doc = frontmatter.parse(text)
    except ReadError as error:
        if conflict := next((f for f in found if f.rule == "conflict-marker"), None):
            return record._replace(set_aside=conflict.message)
        at = position(text, error.offset)
        return masking.masked(
            set_aside(record, Finding(error.rule, path, *at, str(error), error.hint))
        )
    return _read_document(record, doc, inside, schemas)


def set_aside(record: Record, cause: Finding) -> Record:
    return record._replace(findings=(*record.findings, cause), set_aside=cause.message)


def _check_encoding(data: bytes, text: str) -> None:
    if "\0" in text[:200] or ("\ufffd" in text and text != decode(data, "ignore")):
        raise ReadError(max(text.find("\ufffd"), 0), "the file is not UTF-8", "save it as UTF-8")


def _hazard(path: str, text: str, hazard: hazards.Hazard, offset: int) -> Finding:
    at = position(text, offset)
    return Finding(hazard.rule, path, *at, hazard.message, hazard.hint, token=hazard.token)


def _read_document(
    record: Record, doc: Document, inside: str, schemas: Mapping[str, Any]
) -> Record:
    values, respellings = fields.read(doc)
    violations = list(schema.violations(values))
    invalid = {violation.path[0] for violation in violations}
    valid = {name: value for name, value in values.items() if name not in invalid}
    body_line = position(doc.text, doc.body_start)[0]
    mentions = (
        *_field_mentions(doc, valid),
        *markdown.mentions(doc.body, body_line),
        *markdown.link_mentions(doc.body, body_line, record.path, record.id or ""),
    )
    is_empty = markdown.says_nothing(doc.body)
    sketch = () if is_empty else likeness.sketch(doc.body)
    record = record._replace(mentions=mentions, sketch=sketch)

    findings = [
        *record.findings,
        *_escaped_hazards(record, doc),
        *_spelling(record.path, doc, respellings),
        *_violations(record.path, doc, [*violations, *schema.team_violations(values, schemas)]),
        *_misplaced(record, inside, valid.get("type")),
        *_bad_globs(record),
    ]
    if is_empty:
        hint = "say what holds and why; a title alone gives an agent little"
        findings.append(record.finding("empty-body", "title", "the entry has no text", hint))
    record = record._replace(findings=tuple(findings))

    ignores = Ignores(record)
    causes = [v.message for v in violations if v.path[0] in _ESSENTIAL_FIELDS]
    causes += [
        finding.message
        for finding in findings
        if finding.rule == "too-large"
        or (finding.rule in _UNSAFE_TO_SERVE and not ignores.silencing(finding))
    ]
    if causes:
        record = record._replace(set_aside=causes[0])
    else:
        record = record._replace(entry=_entry(record, valid, doc.body))
    return (
        masking.masked(record) if any(finding.rule == "secret" for finding in findings) else record
    )


def _entry(record: Record, values: dict[str, Any], body: str) -> Entry:
    known: dict[str, Any] = {"extra": {}}
    for name, value in values.items():
        if name.startswith("x-"):
            known["extra"][name] = value
        else:
            known[name] = tuple(value) if isinstance(value, list) else value
    return Entry(id=record.id or "", path=record.path, body=body.lstrip("\n").rstrip(), **known)


def _field_mentions(doc: Document, valid: dict[str, Any]) -> Iterator[Mention]:
    for name in ("type", "title", "status", "date", "last_verified", "supersedes", "superseded_by"):
        if name in doc.fields:
            yield Mention("field", name, *position(doc.text, doc.fields[name][1].start))
    if "related_paths" in valid:
        node = doc.fields["related_paths"][1]
        items = node.value if isinstance(node.value, list) else [node]
        for glob, item in zip(valid["related_paths"], items, strict=True):
            yield Mention("glob", glob, *position(doc.text, item.start))


def _escaped_hazards(record: Record, doc: Document) -> Iterator[Finding]:
    """YAML escapes can spell what the text as written does not show."""
    if "\\" not in doc.text[: doc.fence]:
        return
    known = {(finding.rule, finding.token) for finding in record.findings}
    for name, (key, node) in doc.fields.items():
        value = node.data()
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for hazard in hazards.find(f"{name} {text}"):
            if hazard.rule != "conflict-marker" and (hazard.rule, hazard.token) not in known:
                yield _hazard(record.path, doc.text, hazard, key.start)


def _spelling(path: str, doc: Document, respellings: list[fields.Respelling]) -> Iterator[Finding]:
    for column, fix in doc.repairs:
        message = "YAML would reject or misread this value without quotes"
        hint = f"write `{fix.lines[0].strip()}`"
        yield Finding("frontmatter", path, fix.line, column, message, hint, fix=fix)
    for offset, message, hint, fix in respellings:
        yield Finding("non-canonical", path, *position(doc.text, offset), message, hint, fix=fix)


def _violations(path: str, doc: Document, violations: list[Violation]) -> Iterator[Finding]:
    for where, message, hint in violations:
        name = str(where[0]) if where else ""
        offset = doc.text.index("---")
        if name in doc.fields:
            key, node = doc.fields[name]
            if isinstance(node.value, list) and where[1:] and isinstance(where[1], int):
                node = node.value[where[1]]
            offset = key.start if message.startswith("unknown") else node.start
        yield Finding("schema", path, *position(doc.text, offset), message, hint, token=name)


def _misplaced(record: Record, inside: str, entry_type: str | None) -> Iterator[Finding]:
    folder = inside.partition("/")[0] if "/" in inside else ""
    folders = [f"{name}s" for name in TYPES]
    if entry_type and folder != f"{entry_type}s":
        where = f"`{folder}/`" if folder else "the top of the memory folder"
        message = f"this {entry_type} is in {where}"
        hint = f"move it to `{entry_type}s/`"
        if folder in folders:
            hint += ", or change its type"
        yield record.finding("misplaced", "type", message, hint)
    elif folder and folder not in folders:
        message = f"`{folder}/` is not a folder for entries"
        hint = did_you_mean(folder, folders) or f"use one of {', '.join(folders)}"
        yield record.finding("misplaced", "type", message, hint)
    if not ids.is_legal(record.id or ""):
        message = f"`{posixpath.basename(inside)}` is not a legal file name on every system"
        yield record.finding("misplaced", "type", message, "use letters, digits and hyphens")


def _bad_globs(record: Record) -> Iterator[Finding]:
    count, included = 0, False
    for glob in record.mentioned("glob"):
        try:
            patterns = globs.expand(glob.text)
            if patterns[0].startswith("!") and not included:
                raise globs.GlobError("excludes from nothing", "put it after the glob it narrows")
        except globs.GlobError as error:
            message = f"`{one_line(secrets.mask(glob.text), 80)}` {error}"
            yield record.finding("bad-glob", glob, message, error.hint, token=glob.text)
            included = included or not glob.text.startswith("!")
            continue
        included = True
        # A pattern's literal spellings are extras that nobody wrote.
        count += sum("{" not in pattern and "\\[" not in pattern for pattern in patterns) or 1
        if count > globs.MAX_GLOBS:
            message = f"the entry has more than {globs.MAX_GLOBS:,} globs once braces are expanded"
            yield record.finding("too-large", glob, message, "use wildcards, or split the entry")
            return
