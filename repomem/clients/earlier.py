"""Recognise what earlier releases' `setup` wrote, so that it is not taken for the user's own."""

import json
import zlib

# One for each server, hook, skill and plugin. Add those of a release before changing any of them.
_CHECKSUMS = """
    076f076b 0e4214f7 1f45a8d5 2391e70e 399149a9 3eb74aa6 4ff848e4 537130c0 57c0f5ce 5bd97597
    5e401834 5e6b9507 6f5a38ac 7dd45d2d 924c2c0d a294dffd a4e45ffd a66393c3 ac5f51d9 bb55fdf3
    bf80cfdf c8892a29 ebddebbb f4b4864e
"""

SESSIONS_FLAG = ', "--sessions"'


def spelling(part: object) -> str:
    """The same for a part however it is laid out, with sessions or without."""
    return json.dumps(part, sort_keys=True, default=str).replace(SESSIONS_FLAG, "")


def wrote(part: object) -> bool:
    return f"{zlib.crc32(spelling(part).encode()):08x}" in _CHECKSUMS
