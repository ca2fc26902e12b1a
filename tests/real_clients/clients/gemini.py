import json

from tests.real_clients.clients.base import KEY, Client, Launch
from tests.real_clients.model import Call

_SETTINGS = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
}


class Gemini(Client):
    agent = "gemini"
    package = "@google/gemini-cli"
    version = "0.72.0"
    program = ".bin/gemini"

    def launch(self, project, url, prompt):
        arguments = ["--prompt", prompt, "--model", "gemini-2.5-pro", "--approval-mode", "yolo"]
        environment = {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        return Launch(arguments, environment, {".gemini/settings.json": json.dumps(_SETTINGS)})

    def read(self, file):
        return Call("read_file", {"file_path": file})

    def edit(self, file, old, new):
        change = {"old_string": old, "new_string": new, "instruction": "Change it."}
        return Call("replace", {"file_path": file, **change})

    def write(self, file, content):
        return Call("write_file", {"file_path": file, "content": content})

    def shell(self, command):
        return Call("run_shell_command", {"command": command})

    def tool(self, name, **arguments):
        return Call(f"mcp_repomem_{name}", arguments)
