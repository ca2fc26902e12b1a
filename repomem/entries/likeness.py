"""How alike two texts are, by the runs of three words that they share."""

import string
import zlib

SKETCH_SIZE = 12
_FEWEST_WORDS = 4
_SHORT = 15
_PUNCTUATION_OUT = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))


def _runs(text: str) -> set[bytes]:
    data = text.lower().encode().translate(_PUNCTUATION_OUT)
    words = data.split()
    if len(words) * 30 < len(data):  # A script without spaces.
        words = [character.encode() for character in data.decode() if not character.isspace()]
    if len(words) < _SHORT:
        return {_whole(text)} if len(words) >= _FEWEST_WORDS else set()
    return set(map(b" ".join, zip(words, words[1:], words[2:], strict=False)))


def _whole(text: str) -> bytes:
    """A short text is a single run, since one word or sign can be all that it has to say."""
    words = (word.strip(".,;:!*_`\"'()-") for word in text.lower().split())
    return " ".join(word for word in words if word not in ("", "a", "an", "the")).encode()


def sketch(text: str) -> tuple[int, ...]:
    """The smallest hashes of its runs. Near-copies all but certainly share one of the first few."""
    return tuple(sorted(map(zlib.crc32, _runs(text)))[:SKETCH_SIZE])


def similarity(one: str, other: str) -> float:
    first, second = _runs(one), _runs(other)
    return len(first & second) / (len(first | second) or 1)
