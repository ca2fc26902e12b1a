"""Made-up but realistic source files and entries, the same on every run."""

import itertools
import random

TYPES = ("decision", "convention", "limitation", "learning", "context")

_COMMON = """
    the a to of and is in for we it that with on not be this as when request cache service client
    server retry queue worker database index token session timeout error config deploy schema user
    because must should every never before after only which from each
""".split()  # noqa: SIM905
_SYLLABLES = [c + v + e for c in "bcdfghlmnprstv" for v in "aeiou" for e in ("", "n", "r", "s")]
_rare = random.Random(0)
VOCABULARY = _COMMON + [
    "".join(_rare.choices(_SYLLABLES, k=_rare.randint(2, 3))) for _ in range(20_000)
]
# Word frequencies follow Zipf's law, as they do in real prose.
_WEIGHTS = list(itertools.accumulate(1 / rank for rank in range(3, len(VOCABULARY) + 3)))


def prose(rng, count):
    return " ".join(rng.choices(VOCABULARY, cum_weights=_WEIGHTS, k=count))


def source_path(number):
    return f"src/area{number // 200}/part{number // 10}/module{number}.py"


def source(number, revision=0):
    rng = random.Random(number)
    functions = (
        f"def handle_{number}_{n}(request):\n    # {prose(rng, 8)}\n    return request.step({n})\n"
        for n in range(8)
    )
    return f"REVISION = {revision}\n\n\n" + "\n\n".join(functions)


def entry(number, files):
    """The path, frontmatter and body of an entry of about 1 KB about some of `files` sources.

    One in ten is unhealthy: by turns it has a broken link, a dead glob, or is a near-copy.
    """
    rng = random.Random(f"entry {number}")
    kind, subject = TYPES[number % 5], rng.randrange(files)
    path = source_path(subject)
    fields = (
        f"type: {kind}\ntitle: {prose(rng, 6).capitalize()} {number}\nstatus: accepted\n"
        f"date: 2026-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}\n"
        f"tags: [{', '.join(rng.sample(_COMMON[18:35], 2))}]\n"
        f'related_paths:\n  - "{path.rpartition("/")[0]}/**"\n'
        f"  - {source_path(rng.randrange(files))}\n"
    )
    body = (
        f"## Context\n\n{prose(rng, 40)}. See `{path}`.\n\n"
        f"## Decision\n\nCall `handle_{subject}_1()` and **{prose(rng, 3)}**, {prose(rng, 25)}.\n\n"
        f"- {prose(rng, 12)}\n- {prose(rng, 12)}\n\n## Consequences\n\n{prose(rng, 25)}.\n"
    )
    if number % 5 == 0:
        body += f"\nWe turned down `rejected_library_{number}`.\n"
    if number % 10 == 0:
        body += f"\n```python source={path}\nreturn request.step(1)\n```\n"
    match number % 30:
        case 3:
            body += f"\nSee [[entyr-{number}]] and [the notes](notes-{number}.md).\n"
        case 13:
            fields += f'  - "**/retired{number}/**/*.py"\n'
        case 23:
            body = entry(number - 2, files)[2] + "\nThis still holds.\n"
    return f".repomem/memory/{kind}s/entry-{number}.md", fields, body


def entry_file(number, files, more_fields=""):
    path, fields, body = entry(number, files)
    return path, f"---\n{fields}{more_fields}---\n\n{body}"


def check(number):
    """A field for an entry. One check in ten covers every source, and one in five has old debt."""
    pattern = r"\.step\(7\)" if number % 10 in (1, 2) else rf"\blegacy_call_{number}\("
    example = pattern.removeprefix(r"\b").replace("\\", "")
    paths = ', paths: ["src/**/*.py"]' if number % 10 == 0 else ""
    return f"checks: [{{forbid: '{pattern}', example: '{example}'{paths}}}]\n"


def instructions(numbers):
    """An AGENTS.md that names a path and a function of each of the sources."""
    rng = random.Random(len(numbers))
    lines = (f"- `handle_{n}_1` in `{source_path(n)}` is {prose(rng, 8)}." for n in numbers)
    return "# Instructions\n\n" + "\n".join(lines) + "\n"
