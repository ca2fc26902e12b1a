"""The model APIs that the clients speak.

Each module has the `PATH` that its requests end in, and `events(reply, number)`, which gives the
stream for one reply: a `Call`, or the text that ends a turn.
"""

from tests.real_clients.wires import anthropic, chat, gemini, responses


def for_path(path):
    wires = anthropic, chat, gemini, responses
    return next((wire for wire in wires if path.endswith(wire.PATH)), None)
