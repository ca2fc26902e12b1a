"""An entry's Markdown as HTML that can do nothing but be read."""

import html
import re
from collections import Counter
from urllib.parse import quote

import nh3
import pygments
import pyromark
from latex2mathml.converter import convert as to_mathml
from markupsafe import Markup, escape
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from repomem.entries import links, parser, sections
from repomem.entries.model import Entry
from repomem.store.view import View

_IMAGES = {
    "png": "png",
    "jpg": "jpeg",
    "jpeg": "jpeg",
    "gif": "gif",
    "webp": "webp",
    "svg": "svg+xml",
}
_MATHML = {
    *("math", "menclose", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mroot", "mrow", "mspace"),
    *("msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder"),
    "munderover",
}
_LONGEST_HIGHLIGHTED = 20_000


def entry_url(entry_id: str, heading: str = "") -> str:
    fragment = f"#h-{quote(sections.anchor(heading))}" if heading else ""
    return f"/entry/{quote(entry_id, safe=':')}{fragment}"


def map_url(path: str) -> str:
    return f"/map?path={quote(path)}" if path else "/map"


def image_type(path: str) -> str | None:
    subtype = _IMAGES.get(path.rpartition(".")[2].lower())
    return subtype and f"image/{subtype}"


def with_code_spans(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def render(view: View, entry: Entry, body: str) -> Markup:
    body = links.rewrite(body, lambda link: _file_url(view, entry, link))
    body = links.replace(body, lambda link: _wiki_link(view, entry, link, body))
    unsafe = pyromark.html(body, options=parser.OPTIONS, highlight=_highlight)
    unsafe = re.sub(r'<span class="math math-(inline|display)">([^<]*)</span>', _math, unsafe)
    unsafe = re.sub(
        r'<img src="(?!/image/)([^"]*)" alt="([^"]*)"[^>]*>',
        r'<a href="\1">[image: \2]</a>',
        unsafe,
    )
    unsafe = re.sub(
        r'<input disabled="" type="checkbox"( checked="")?/>',
        lambda box: "☑" if box[1] else "☐",
        unsafe,
    )
    safe = nh3.clean(
        unsafe,
        tags=(nh3.ALLOWED_TAGS - {"area", "map", "nav", "header", "footer", "aside"}) | _MATHML,
        attributes={
            "a": {"href", "title"},
            "img": {"src", "alt"},
            "span": {"class"},
            "ol": {"start"},
            "math": {"display"},
            "mi": {"mathvariant"},
            "mo": {"stretchy"},
        },
        attribute_filter=_allowed_value,
        url_schemes={"http", "https", "mailto"},
    )
    seen: Counter[str] = Counter()
    safe = re.sub(r"<(h[1-6])>(.*?)</\1>", lambda found: _with_anchor(found, seen), safe)
    # Footnotes get their targets only now, since the sanitiser lets no id through.
    safe = re.sub(r'<sup><a href="#[^"]*"([^>]*)>(\d+)<', r'<sup><a href="#note-\2"\1>\2<', safe)
    return Markup(re.sub(r"<div><sup>(\d+)</sup>", r'<div id="note-\1"><sup>\1</sup>', safe))


def _allowed_value(_tag: str, attribute: str, value: str) -> str | None:
    """Classes are the highlighter's alone, and images are the repository's own."""
    required = {"class": r"[a-z][a-z0-9]{0,2}", "src": r"/image/.+"}.get(attribute, "(?s).*")
    return value if re.fullmatch(required, value) else None


def _file_url(view: View, entry: Entry, link: links.Link) -> str:
    if link.kind != "file":
        return link.target
    path, heading = links.resolve(link.target, entry.path)
    if (found := view.at([path])) and found[0].id:
        return entry_url(found[0].id, heading)
    return f"/image/{quote(path)}" if image_type(path) else map_url(path)


def _wiki_link(view: View, entry: Entry, link: links.Link, body: str) -> str | None:
    if link.kind == "file":
        return None
    if view.is_document(entry.path):  # Double brackets are only text there.
        return _inert(body.encode()[slice(*link.whole)].decode())
    name, heading = links.wiki_target(link, entry.id)
    name = view.libraries.holding(entry.path).resolve(name)
    target = next((record.entry for record in view.named(name)), None)
    label = body.encode()[link.span[1] : link.whole[1] - 2].decode().lstrip("\\|")
    label = label or " › ".join(filter(None, [target.title if target else name, heading]))
    return f"[{_inert(label)}]({entry_url(name, heading)})"


def _inert(text: str) -> str:
    return re.sub(r"[^\w ]", lambda found: f"&#{ord(found[0])};", text)


def _highlight(language: str | None, code: str) -> str | None:
    try:
        lexer = get_lexer_by_name(language or "")
    except ClassNotFound:
        return None
    if len(code) > _LONGEST_HIGHLIGHTED:
        return None
    return f"<pre><code>{pygments.highlight(code, lexer, HtmlFormatter(nowrap=True))}</code></pre>"


def _math(found: re.Match[str]) -> str:
    try:
        return to_mathml(
            html.unescape(found[2][:5000]), display="block" if found[1] == "display" else "inline"
        )
    except Exception:  # Its parser's errors share no base class.
        return f"<code>{found[2]}</code>"


def _with_anchor(found: re.Match[str], seen: Counter[str]) -> str:
    anchor = sections.anchor(html.unescape(re.sub("<[^>]*>", "", found[2])))
    repeat = f"-{seen[anchor]}" if seen[anchor] else ""
    seen[anchor] += 1
    return f'<{found[1]} id="h-{anchor}{repeat}">{found[2]}</{found[1]}>'
