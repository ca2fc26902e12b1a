"""`accept --interactive`: show each draft with all that bears on it, and ask what to do."""

from contextlib import closing

import click

from repomem.cli import output as out
from repomem.errors import NotFoundError, RefusedError
from repomem.memory import Memory
from repomem.queries import dossier
from repomem.repo.location import locate
from repomem.results import describe_debt
from repomem.store.store import Store

_ANSWERS = ("accept", "edit", "discard", "skip", "quit")


def run(memory: Memory, ids: list[str]) -> None:
    """Each answer takes effect at once, so stopping halfway loses nothing."""
    with closing(Store(locate(memory.root))) as store:
        paths = {
            name: store.location.repo / store.run(lambda v, n: v.find(n).path, name) for name in ids
        }
        for number, (name, file) in enumerate(paths.items(), 1):
            while True:
                click.echo(out.styled(f"\n[{number}/{len(ids)}] {name}", bold=True))
                try:
                    _show(name, store.run(dossier.of, name))
                except (NotFoundError, RefusedError) as problem:  # An edit may have broken it.
                    out.warnings([str(problem)])
                if (answer := _ask()) == "quit":
                    return
                if answer == "edit":
                    click.edit(filename=str(file))
                elif _carry_out(memory, name, answer):
                    break


def _show(name: str, draft: dossier.Dossier) -> None:
    effect = draft.effect
    if draft.record.amends:
        out.say(f"Amends {draft.record.amends}: {draft.record.amend_reason}")
    if not (draft.record.amends and effect.diff):
        out.say(draft.text)
    if effect.before and effect.diff:
        click.echo(out.styled(f"\nAgainst {effect.before.id}:", bold=True))
        for line in effect.diff.split("\n"):
            click.echo(out.styled(line, {"+": "green", "-": "red"}.get(line[:1])))
    out.section("Accepting it retires", effect.retires)
    out.section("Checks", [describe_debt(debt) for debt in draft.checks])
    out.section("Findings", draft.warnings)
    out.say()
    for other in effect.similar:
        out.similar(name, other)


def _ask() -> str:
    def answer(typed: str) -> str:
        for word in _ANSWERS:
            if typed.strip() and word.startswith(typed.strip().lower()):
                return word
        raise click.BadParameter("answer a, e, d, s or q")

    question = ", ".join(f"[{word[0]}]{word[1:]}" for word in _ANSWERS)
    return str(click.prompt(question, default="skip", value_proc=answer))


def _carry_out(memory: Memory, name: str, answer: str) -> bool:
    """Whether that settles it."""
    try:
        if answer == "accept":
            for reply in memory.accept(name):
                out.say(reply["message"])
        elif answer == "discard":
            out.say(memory.discard(name)["message"])
    except (NotFoundError, RefusedError) as refusal:
        out.warnings([str(refusal)])
        return False
    return True
