"""Commands that get memory to agents."""

import click

from repomem.cli import options
from repomem.clients.table import CLIENTS
from repomem.errors import UsageError


@click.command()
@click.option("--read-only", is_flag=True, help="Offer no tool that writes.")
@click.option("--sessions", is_flag=True, help="Add the tools for handoffs and past sessions.")
@click.option("--http", metavar="[HOST:]PORT", help="Serve Streamable HTTP at /mcp, not stdio.")
@click.option("--allow-writes", is_flag=True, help="Offer the writing tools beyond loopback too.")
@options.root
def serve(
    root: str | None, read_only: bool, sessions: bool, http: str | None, allow_writes: bool
) -> None:
    """Run the MCP server.

    An agent's client starts it on stdio. Over HTTP, any address but loopback needs a bearer token
    in REPOMEM_TOKEN, and is read-only by default.

    \b
    Example: repomem serve --http 8765 --read-only
    """
    from repomem.base.address import Address
    from repomem.server import app

    if http is None:
        app.serve_stdio(app.build(root, read_only=read_only, sessions=sessions))
        return
    from repomem.server import http as transport

    address = Address.parse(http)
    if sessions and not address.is_loopback:
        raise UsageError("sessions are private, and are served only on stdio or loopback")
    read_only = read_only or not (address.is_loopback or allow_writes)
    server = app.build(root, read_only=read_only, sessions=sessions, private=address.is_loopback)
    transport.serve(server, address)


@click.command(context_settings={"ignore_unknown_options": True, "allow_extra_args": True})
@click.argument("event", metavar="EVENT", default="")
@click.option("--agent", metavar="NAME", default="", help=f"One of {', '.join(CLIENTS)}.")
@options.root
def hook(root: str | None, event: str, agent: str) -> None:
    """Answer a client's hook with context. Always exits 0.

    EVENT is session-start, file, prompt or pre-compact. The client's payload comes on stdin.

    \b
    Example: repomem hook file --agent claude-code < payload.json
    """
    from repomem.clients import hook

    hook.main([event, "--agent", agent, *(["--root", root] if root else [])])
