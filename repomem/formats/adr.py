"""Architecture decision records: Nygard and adr-tools, MADR, log4brains, and their variations."""

import posixpath
import re
from collections.abc import Iterator

from repomem.base.text import one_line, without_comments
from repomem.entries import links, sections
from repomem.formats.source import Item, SkipError, Source, parse_date

_FOLDER = re.compile(
    r"(?i)(?:^|[/_.-])adrs?(?:[_-]\w+)?/|(?:^|[/_-])decisions?(?:[-_](?:records|log))?/"
)
_NUMBERED = re.compile(
    r"(?i)(?:^|[/_-])adr[-_]?(?:[a-z]+[-_])?\d[^/]*$|(?:^|/)architecture/\d{3,}[^/]*$"
)
_NUMBER = re.compile(
    r"(?i)^\W?(?:(?:m?adr|decision)[ -]?#?\d+\b[\])]?\s*[.:–—-]?"  # ADR-3:
    r"|\d+[\])]?\s*(?:[:–—]|[.](?!\d)|-\s)|0\d+[\s-])\s*"  # 3. or 0003
)
_RETIRED = (
    r"super[sc]e+ded|deprecated|rejected|declined|reverted|withdrawn|obsolete|abandoned|replaced"
)
_BARE_PATH = r"(?<![\w./-])[\w./-]+\.md\b"
_BARE_NUMBER = r"(?i)(?:^\W*|adr\W{0,2}|(?<=\d)(?:,| and) #?)(\d+)\b(?!-\d)"
_ACCEPTED = r"accepted|approved|adopted|implemented|decided|active|final|done"
_INDEXES = ("readme", "index", "toc", "summary", "contributing", "process")
_TEMPLATE = r"(?:.*adr|[\d_x-]*|.*\b0+|decision\w*)[-_.]?template(?:[-_](?:bare|minimal|full))*"


def claims(path: str) -> bool:
    return not path.endswith(".mdc") and bool(_FOLDER.search(path) or _NUMBERED.search(path))


def is_record(path: str) -> bool:
    """As far as its path tells: a folder of records also holds an index and a template."""
    if not claims(path):
        return False
    name = Source(path, {}, "").name.lower()
    return name.strip("_") not in _INDEXES and not re.fullmatch(_TEMPLATE, name)


def read(source: Source) -> list[Item]:
    heading, body = source.heading()
    title = source.text("title") or heading
    _skip_index_or_template(source, title)
    prose = _prose(body)
    status = _status(source, prose)
    relations = [status, *_relations(source, prose)]
    newer = tuple(_references(source, relations, r"(?:super[sc]e+ded|replaced)\s+by"))
    tag_lists = source.texts("tags") or [_label(prose, "tags")]
    item = Item(
        "decision",
        _NUMBER.sub("", title) or source.name_as_title(),
        body,
        status="deprecated" if newer else _classify_status(status),
        reason=f"Its source says: {one_line(_plain(status)) or 'superseded'}",
        date=_date(source, prose),
        tags=tuple(tag.strip() for text in tag_lists for tag in text.split(",")),
        supersedes=tuple(_references(source, relations, r"super[sc]edes|replaces")),
        superseded_by=newer,
    )
    return [item]


def has_status(source: Source) -> bool:
    return bool(_status(source, _prose(source.heading()[1])))


def _prose(body: str) -> str:
    return without_comments(sections.without_code(body))


def _status(source: Source, prose: str) -> str:
    """The status text, without struck-out words and unticked checkboxes."""
    status = source.text("status") or _section(prose, "status") or _label(prose, "status")
    return re.sub(r"~~[^~\n]*~~|(?m:^[-*] \[ \].*)|(?<=\[)[xX](?=\])", "", status).strip()


def _date(source: Source, prose: str) -> str | None:
    in_name = re.match(r"\d{4}-?\d\d-?\d\d(?!\d)", posixpath.basename(source.path))
    return (
        source.date("date", "accepted_date", "proposed_date", "created", "ms.date")
        or parse_date(_plain(_label(prose, "date") or _section(prose, "date")))
        or parse_date(in_name[0] if in_name else "")
    )


def _relations(source: Source, prose: str) -> Iterator[str]:
    """Text that may refer to other records. Fields and labels become "supersedes X" lines."""
    yield _section(prose, "links")
    preamble = prose.partition("\n#")[0]
    yield from re.findall(r"(?im)^[-*_ ]*(?:super[sc]edes|super[sc]e+ded by) .*", preamble)
    for older in *source.texts("supersedes"), _label(prose, "supersedes"):
        yield f"supersedes {older}"
    fields = [*source.texts("superseded-by"), *source.texts("superseded_by")]
    for newer in *fields, _label(prose, "superseded by"):
        yield f"superseded by {newer}"


def _skip_index_or_template(source: Source, title: str) -> None:
    name = source.name.lower()
    if name.strip("_") in _INDEXES:
        raise SkipError("it is an index")
    placeholder = r"[\[{<](?=.*title).*[\]}>]|title"
    if re.fullmatch(_TEMPLATE, name) or re.fullmatch(placeholder, _NUMBER.sub("", title).lower()):
        raise SkipError("it is a template")


def _section(prose: str, name: str) -> str:
    for section in sections.outline(prose):
        if re.sub(r"[\W\d]", "", section.heading.lower()) == name:
            return section.text(prose).partition("\n#")[0].strip()
    return ""


def _label(prose: str, name: str) -> str:
    """The value of `Name: x` in the opening lines: plain, bold, a bullet, heading or table row."""
    opening = "\n".join(line[:1000] for line in prose.split("\n") if line.strip())
    opening = "\n".join(opening.split("\n")[:25])
    label = rf"[*_]*{name}[*_]*"
    if found := re.search(rf"(?im)(?:^(?:[-*>#]+ +)?|\*.*\| ){label} ?:[*_]*(.+)", opening):
        return re.split(r" [|·] +[*_]{2}", found[1])[0].strip()
    rows = _table(opening)
    heads = [[_plain(cell).rstrip(":").lower() for cell in row] for row in rows]
    is_by_column = len(rows) > 1 and {"status", "date"} <= set(heads[0])
    if is_by_column:
        return dict(zip(heads[0], rows[1], strict=False)).get(name, "")
    pairs = zip(heads, rows, strict=True)
    return next((row[1] for head, row in pairs if head[0] == name and len(row) > 1), "")


def _table(text: str) -> list[list[str]]:
    rows = (line.strip() for line in text.split("\n") if re.match(r"\|.*\w", line))
    return [[cell.strip() for cell in row.strip("|").split("|")] for row in rows]


def _plain(text: str) -> str:
    return re.sub(r"\]\([^)\]]*\)|[*_`\[\]]", "", text).strip()


def _classify_status(status: str) -> str:
    """Goes by a line's first words, to ignore "Partly superseded" and a template's choices."""
    lines = [re.sub(r"^[^a-z>]+", "", _plain(line).lower()) for line in status.split("\n")]
    lines = [line for line in lines if line and "|" not in line]
    first = "".join(lines[:1])
    # A later line counts when it is itself a status, and not a sentence that starts like one.
    later = rf"(?:{_RETIRED})(?:\W*$|\W+(?:by|on|in|as of|since|\d))"
    if re.search(rf"(?:^|[,;(] ?(?:now |later )?)(?:{_RETIRED})", first) and first[0] != ">":
        return "deprecated"
    if any(re.match(later, line) for line in lines[1:]):
        return "deprecated"
    return "accepted" if re.match(_ACCEPTED, first) else "draft"


def _references(source: Source, relations: list[str], verb: str) -> Iterator[str]:
    for line in (line for text in relations for line in text.split("\n")):
        found = re.search(rf"(?i)\b(?:{verb})\b(.*)", line)
        if not found or re.search(r"(?i)\b(?:part(?:ly|ial(?:ly)?)?|be)\b|^\s*>| \| ", line):
            continue
        rest = found[1]
        urls = [link.target for link in links.find(rest)] or re.findall(_BARE_PATH, rest)
        if urls:
            yield from (links.resolve(url, source.path)[0] for url in urls)
        else:
            yield from re.findall(_BARE_NUMBER, rest)
