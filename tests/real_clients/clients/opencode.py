import json

from tests.real_clients.clients import patches
from tests.real_clients.clients.base import KEY, Client, Launch
from tests.real_clients.model import Call

_DOWNLOADS = "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "MODELS_FETCH"


class OpenCode(Client):
    agent = "opencode"
    package = "opencode-ai"
    version = "1.19.5"
    program = "opencode-linux-x64/bin/opencode"
    model = "stand-in"

    def launch(self, project, url, prompt):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{url}/v1", "apiKey": KEY},
            "models": {self.model: {}},
        }
        config = {"model": f"local/{self.model}", "provider": {"local": provider}}
        environment = {f"OPENCODE_DISABLE_{name}": "1" for name in _DOWNLOADS}
        environment["npm_config_offline"] = "true"
        files = {".config/opencode/opencode.json": json.dumps(config)}
        return Launch(["run", prompt], environment, files)

    def read(self, file):
        return Call("read", {"filePath": file})

    def edit(self, file, old, new):
        return Call("edit", {"filePath": file, "oldString": old, "newString": new})

    def write(self, file, content):
        return Call("write", {"filePath": file, "content": content})

    def tool(self, name, **arguments):
        return Call(f"repomem_{name}", arguments)


class OpenCodeWithGpt(OpenCode):
    """The name of the model decides which tools it is given."""

    model = "gpt-5.4"

    def edit(self, file, old, new):
        return Call("apply_patch", {"patchText": patches.update(file, old, new)})

    def write(self, file, content):
        return Call("apply_patch", {"patchText": patches.add(file, content)})
