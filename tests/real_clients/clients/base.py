"""What the tests need to know of a client, with the answers that most clients share."""

import json
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from tests.real_clients.model import Call
from tests.support import PROJECT

KEY = "not-a-key"


@dataclass(frozen=True)
class Launch:
    arguments: list[str]
    environment: dict[str, str]
    home_files: dict[str, str] = field(default_factory=dict)


class Client(ABC):
    agent: str
    """Its name in `repomem setup`."""
    package: str
    version: str
    program: str
    """Its path under `node_modules`."""
    export = "agents-md"

    @property
    def folder(self):
        return PROJECT / ".tools/clients" / self.agent

    def installed_version(self):
        manifest = self.folder / "node_modules" / self.package / "package.json"
        return json.loads(manifest.read_bytes())["version"] if manifest.exists() else None

    @abstractmethod
    def launch(self, project, url, prompt):
        """How to run it without a terminal, trusting the project, with its model at the URL."""

    @abstractmethod
    def read(self, file): ...

    @abstractmethod
    def edit(self, file, old, new): ...

    @abstractmethod
    def write(self, file, content): ...

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run a command"})

    def find_tools(self):
        """The steps that a model must take before it can call our tools."""
        return {}

    def tool(self, name, **arguments):
        return Call(f"mcp__repomem__{name}", arguments)
