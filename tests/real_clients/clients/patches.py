"""The patches with which OpenAI's models change files."""


def update(file, old, new):
    return _patch(f"*** Update File: {file}", "@@", *_marked("-", old), *_marked("+", new))


def add(file, content):
    return _patch(f"*** Add File: {file}", *_marked("+", content))


def _marked(sign, text):
    return [sign + line for line in text.splitlines()]


def _patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch", ""])
