"""Whether an exported file is still what export would write, whatever Prettier did to it."""

import re

from repomem.entries import frontmatter
from repomem.formats import generated, wording

_YAML_LAYOUT = r"""[\s"'\\]|,(?=\s*\])"""


def is_same(old: str, new: str) -> bool:
    """Prettier leaves the text alone where it is told to, but never the frontmatter."""
    return _fields(old) == _fields(new) and _text(old) == _text(new)


def is_reformatted(old: str, new: str) -> bool:
    """The first release did not tell Prettier to keep off, so only its wording counts."""
    if generated.is_unformatted(old) or _fields(old) != _fields(new):
        return False
    bodies = (frontmatter.body_of(generated.without_hands_off(text)) for text in (old, new))
    return len({wording.of(body, with_links=True) for body in bodies}) == 1


def _fields(text: str) -> str:
    return re.sub(_YAML_LAYOUT, "", text.removesuffix(frontmatter.body_of(text)))


def _text(text: str) -> str:
    body = generated.without_hands_off(frontmatter.body_of(text))
    return re.sub(r"(?<=-->)\n+|(?<!\n)\n+(?=<!--)", "\n", body).strip()
