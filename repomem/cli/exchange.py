"""Commands that move memory in from other tools' files, and out to them."""

import sys
from typing import Any

import click

from repomem.base.text import plural
from repomem.cli import options
from repomem.cli import output as out
from repomem.memory import Memory

KINDS = ("adr", "cursor", "copilot", "claude", "kiro", "agentsmd", "kimi")
TARGETS = ("claude", "cursor", "copilot", "kiro", "agents-md")


@click.command("import")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path())
@click.option(
    "--from",
    "kind",
    type=click.Choice(KINDS),
    metavar="FORMAT",
    help=f"One of {', '.join(KINDS)}. Default: told from each path.",
)
@click.option("--dry-run", is_flag=True, help="Say what would be imported, and write nothing.")
@click.option("--keep-status", is_flag=True, help="Keep accepted ADRs and live rules accepted.")
@click.option("--move", is_flag=True, help="Also remove what is imported from its source.")
@options.memory_and_format
def import_files(memory: Memory, paths: tuple[str, ...], output: str, **how: Any) -> None:
    """Turn ADRs and agents' rule files into drafts.

    With no PATH, it looks in the usual places. Only --move changes the sources.

    \b
    Example: repomem import docs/adr --keep-status
    """
    report = memory.import_files(*paths, **how)
    if output == "json":
        out.as_json(report)
        return
    for file in report["imported"]:
        out.say(f"{file['source']} → {file['id']}")
    for path in report["removed"]:
        out.say(f"{'Would move' if how['dry_run'] else 'Moved'} the text out of {path}")
    for other in report["skipped"]:
        out.say(f"Skipped {other['source']}: {other['reason']}")
    out.warnings(report["warnings"])
    if not report["imported"] and not report["skipped"] and not report["removed"]:
        out.say("Found nothing to import. Name a PATH, and its format with --from.")
        return
    imported, skipped = len(report["imported"]), len(report["skipped"])
    summary = f"{plural(imported, 'entry')}; skipped {plural(skipped, 'file')}."
    if imported and not how["dry_run"] and memory.browse(status="draft", limit=1)["total"]:
        summary += " `repomem list --status draft` shows what awaits review."
    out.say(f"{'Would import' if how['dry_run'] else 'Imported'} {summary}")
    if imported and not how["move"]:
        out.say(
            "That makes two copies. The files can simply stay where they are, as documents "
            "(`repomem init --documents`), or `repomem import --move` can remove them."
        )


@click.command()
@click.option(
    "--to",
    "targets",
    type=click.Choice(TARGETS),
    multiple=True,
    help="The tool. Repeat for more. Default: those that have exported files.",
)
@click.option(
    "--check", is_flag=True, help="Write nothing, and exit 1 if the export is out of date."
)
@options.memory_and_format
def export(memory: Memory, targets: tuple[str, ...], check: bool, output: str) -> None:
    """Write accepted entries as a tool's own rule files.

    \b
    Example: repomem export --to cursor --to agents-md
    """
    report = memory.export(*targets, check=check)
    if output == "json":
        out.as_json(report)
    else:
        out.warnings(report["warnings"])
        lines = [f"{'Out of date:' if check else 'Wrote'} {path}" for path in report["written"]]
        lines += [f"{'Left over:' if check else 'Removed'} {path}" for path in report["removed"]]
        if not report["ok"]:
            lines.append("Run `repomem export` to bring them up to date.")
        out.say("\n".join(lines) or "The export is up to date.")
    sys.exit(0 if report["ok"] else 1)
