"""`repomem sessions`. Running any of these opts this clone in."""

from functools import wraps
from typing import Any

import click

from repomem.base.text import plural
from repomem.cli import options
from repomem.cli import output as out
from repomem.repo.location import Location, locate

_AGENT = click.option(
    "--agent", type=click.Choice(["claude-code", "codex", "kimi"]), help="Only this client's."
)


@click.group()
def sessions() -> None:
    """Keep private handoffs, captures and past conversations.

    \b
    Example: repomem sessions search "connection pool"
    """


def _opted_in(command: options.Command) -> options.Command:
    """Adds `--root` and `--format`. Passes the `Location`, and only the options that were given."""

    @options.text_or_json
    @options.root
    @wraps(command)
    def with_location(root: str | None, **values: Any) -> None:
        from repomem.sessions import storage

        storage.opened(location := locate(root))
        command(location, **{name: value for name, value in values.items() if value is not None})

    return with_location


@sessions.command()
@click.argument("checkpoint")
@click.option("--decision", "decisions", multiple=True, help="Something decided. Repeatable.")
@click.option("--open-loop", "open_loops", multiple=True, help="Something unfinished. Repeatable.")
@click.option(
    "--constraint", "constraints", multiple=True, help="Something to keep to. Repeatable."
)
@click.option("--warning", "warnings", multiple=True, help="Something to beware of. Repeatable.")
@click.option("--next-focus", help="What to do first.")
@_opted_in
def handoff(location: Location, output: str, **notes: Any) -> None:
    """Leave notes for the next session on this branch.

    \b
    Example: repomem sessions handoff "Pool is done" --open-loop "Retries untested"
    """
    from repomem.sessions import handoffs

    out.message(handoffs.save(location, **notes), output)


@sessions.command()
@click.option("--transcript", type=click.Path(), help="Default: this repository's latest.")
@click.option("--session", metavar="ID", help="That session's transcript.")
@_AGENT
@click.option("--messages", type=click.IntRange(1), help="At most this many. Default: 80.")
@click.option("--characters", type=click.IntRange(1), help="At most this many. Default: 120,000.")
@_opted_in
def capture(location: Location, output: str, **which: Any) -> None:
    """Save the last stretch of a conversation.

    \b
    Example: repomem sessions capture --agent codex
    """
    from repomem.sessions import captures

    out.message(captures.capture(location, **which), output)


@sessions.command()
@click.argument("query", nargs=-1)
@click.option("--since", help="A date, or a span such as 7d.")
@_AGENT
@options.limit(10)
@_opted_in
def search(location: Location, query: tuple[str, ...], output: str, **filters: Any) -> None:
    """Search past conversations about this repository.

    \b
    Example: repomem sessions search pool --since 2w
    """
    from repomem.sessions import recall

    _rows(recall.search(location, " ".join(query), **filters), output)


@sessions.command("list")
@options.limit(30)
@_opted_in
def list_sessions(location: Location, limit: int, output: str) -> None:
    """List transcripts, captures and handoffs, newest first.

    \b
    Example: repomem sessions list
    """
    from repomem.sessions import recall

    _rows(recall.inventory(location, limit), output)


def _rows(reply: dict[str, Any], output: str) -> None:
    if output == "json":
        out.as_json(reply)
        return
    for row in reply["results"]:
        about = f"  {row['time'][:16].replace('T', ' ')} UTC  {row.get('agent') or row['branch']}"
        click.echo(out.styled(row["id"], bold=True) + out.styled(about))
        turn = {"role": row.get("role", "opening"), "text": row["snippet"]}
        for shown in [*row.get("before", ()), turn, *row.get("after", ())]:
            line = f"  {'>' if shown is turn else ' '} {shown['role']}: {shown['text']}"
            click.echo(out.styled(line, dim=shown is not turn))
    for typed, meant in reply.get("corrections", {}).items():
        out.say(f"Searched `{meant}` for `{typed}`.", err=True)
    if "message" in reply:
        out.say(reply["message"], err=True)
    if skipped := [f"{name.replace('_', ' ')} {n:,}" for name, n in reply["skipped"].items()]:
        out.say(f"Skipped: {', '.join(skipped)}.", err=True)
    if "damaged_stores" in reply["skipped"]:
        out.say(
            "The index was damaged, and was built again from the transcripts that are left. The "
            "old one is kept as repomem-sessions/transcripts.damaged-* in the git directory.",
            err=True,
        )
    out.say(
        f"Showing {reply['count']} of {reply['total']:,}." if reply["total"] else "Nothing found."
    )


@sessions.command()
@click.argument("id")
@click.option(
    "--mode",
    type=click.Choice(["summary", "structured", "raw"]),
    default="summary",
    help="How much to show.",
)
@options.offset
@_opted_in
def show(location: Location, id: str, mode: str, offset: int, output: str) -> None:
    """Read a transcript, capture or handoff.

    \b
    Example: repomem sessions show capture-3f2a9c01de --mode raw
    """
    from repomem.sessions import reading

    reply = reading.read(location, id, mode, offset)
    if output == "json":
        out.as_json(reply)
        return
    for name, value in reply.items():
        if name == "turns":
            out.say("".join(f"\n{turn['role']}:\n{turn['text']}\n" for turn in value))
        elif isinstance(value, list):
            out.section(name, value, len(value))
        elif value:
            out.say(f"\n{value}" if name == "summary" else f"{name}: {value}")


@sessions.command()
@click.option(
    "--older-than",
    "days",
    metavar="DAYS",
    type=click.IntRange(0, 36_500),
    default=90,
    show_default=True,
    help="0 removes everything.",
)
@_opted_in
def prune(location: Location, days: int, output: str) -> None:
    """Remove old handoffs, captures and indexed messages.

    The clients' own transcripts are never touched.

    \b
    Example: repomem sessions prune --older-than 30
    """
    from repomem.sessions import recall

    removed = recall.prune(location, days)
    counts = ", ".join(plural(count, name[:-1]) for name, count in removed.items())
    out.result(removed, output, f"Removed {counts}.")
