"""The gate and the server, each beside a peer.

python -m benchmarks.speed 1000 10000
"""

import itertools
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import corpus, history
from benchmarks.harness import BIN, REPOMEM, by_turns, command, drop_cache, git, report, scratch
from repomem.base import schemas

FILES = 2000
NPM = Path(os.environ.get("NPM_PREFIX") or Path(__file__).parents[1] / ".tools/npm")
PEER_SERVER = NPM / "node_modules/@modelcontextprotocol/server-memory/dist/index.js"
EMPTY_SERVER = """
from mcp.server.mcpserver import MCPServer
server = MCPServer("empty")
@server.tool()
def nothing() -> str:
    return ""
server.run()
"""
# For up to 1,000 entries, and for more.
TARGETS = {
    "validate, no cache": (0.6, 0.7),
    "validate, one entry changed": (0.25, 0.1),
    "search_memory": (1.3, 0.7),
    "memory_for_path / search_memory": (1, 1),
    "spawn to first answer": (1.2, 1.3),
    "server's peak memory": (1.3, 1.8),
}


class Server:
    """A bare stdio client, so that what is timed is the server."""

    def __init__(self, cwd, *arguments, **environment):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(arguments, cwd=cwd, env=os.environ | environment, **pipes)
        self.numbers = itertools.count()
        client = {"name": "bench", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.send(method="notifications/initialized")

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method, **params):
        self.send(id=next(self.numbers), method=method, params=params)
        return self.process.stdout.readline()

    def call(self, tool, **arguments):
        started = time.perf_counter()
        reply = self.request("tools/call", name=tool, arguments=arguments)
        elapsed = time.perf_counter() - started
        assert not json.loads(reply)["result"].get("isError"), reply
        return elapsed

    def stop(self):
        """Its peak memory in MB, as Linux reports it."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        self.process.kill()
        self.process.communicate()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def build(folder, count):
    """The repository, the bare frontmatter for one peer, and a knowledge graph for the other."""
    files = {f"repo/{corpus.source_path(n)}": corpus.source(n) for n in range(FILES)}
    files |= {f"repo/{path}": text for path, text in history.CONFIG.items()}
    files["repo/AGENTS.md"] = corpus.instructions(range(0, FILES, 20))
    graph = []
    for number in range(count):
        path, fields, body = corpus.entry(number, FILES)
        check = corpus.check(number // 20) if number % 20 == 0 and number < 1000 else ""
        files[f"repo/{path}"] = corpus.entry_file(number, FILES, check)[1]
        files[f"bare/{number}.yaml"] = fields + check
        entity = {"name": f"entry-{number}", "entityType": "note", "observations": [fields, body]}
        graph.append(json.dumps({"type": "entity", **entity}))
    for path, text in (files | {"graph.jsonl": "\n".join(graph)}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    for arguments in ["init", "-q"], ["add", "--all"], ["commit", "-qm", "All"], ["gc", "-q"]:
        git(folder / "repo", *arguments)
    history.settle(folder / "repo")


def gate(folder, count):
    repo = folder / "repo"
    edited = repo / corpus.entry(1, FILES)[0]
    schema = schemas.FOLDER / "entry.schema.json"
    bare = [f"{number}.yaml" for number in range(count)]
    cold, changed, peer = by_turns(
        5 if count <= 1000 else 3,
        command(repo, REPOMEM, "validate", before=lambda: drop_cache(repo)),
        command(
            repo,
            REPOMEM,
            "validate",
            before=lambda: edited.write_text(edited.read_text() + "More.\n"),
        ),
        command(folder / "bare", BIN / "check-jsonschema", "--schemafile", schema, *bare),
    )
    yield "validate, no cache", cold, peer
    yield "validate, one entry changed", changed, peer


def serving(folder):
    repo = folder / "repo"
    ours = Server(repo, REPOMEM, "serve")
    peer = Server(folder, "node", PEER_SERVER, MEMORY_FILE_PATH=str(folder / "graph.jsonl"))
    # Two or three words each, as frequent as they are in the entries, less the stop words.
    rng = random.Random(0)
    words = (
        word for word in corpus.prose(rng, 10_000).split() if word not in corpus.VOCABULARY[:18]
    )
    queries = [" ".join(itertools.islice(words, rng.randint(2, 3))) for _ in range(201)]
    mine, theirs = iter(queries), iter(queries)
    search, for_path, nodes = by_turns(
        200,
        lambda: ours.call("search_memory", query=next(mine)),
        lambda: ours.call("memory_for_path", path=corpus.source_path(rng.randrange(FILES))),
        lambda: peer.call("search_nodes", query=next(theirs)),
    )
    peak = ours.stop()
    peer.stop()
    yield "search_memory", search, nodes
    yield "memory_for_path / search_memory", for_path, search

    peaks = []

    def first_answer(arguments, tool, **call):
        started = time.perf_counter()
        server = Server(repo, *arguments)
        server.call(tool, **call)
        elapsed = time.perf_counter() - started
        peaks.append(server.stop())
        return elapsed

    yield (
        "spawn to first answer",
        *by_turns(
            9,
            lambda: first_answer([REPOMEM, "serve"], "search_memory", query=queries[0]),
            lambda: first_answer([sys.executable, "-c", EMPTY_SERVER], "nothing"),
        ),
    )
    yield "server's peak memory", peak, peaks[-1]


def main(*counts):
    random.seed(0)
    for count in map(int, counts):
        print(f"\n{count:,} entries")
        with scratch() as folder:
            build(folder, count)
            for name, ours, peer in itertools.chain(gate(folder, count), serving(folder)):
                report(
                    name, ours, peer, TARGETS[name][count > 1000], "MB" if "peak" in name else "ms"
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
