import hashlib
import json
import re

from tests.real_clients.clients.base import KEY, Client, Launch
from tests.real_clients.model import Call

_CONFIG = """\
default_model = "stand-in"
telemetry = false
providers.stand-in = {{ type = "kimi", base_url = "{url}/v1", api_key = "{key}" }}
models.stand-in = {{ provider = "stand-in", model = "stand-in", max_context_size = 200000 }}
"""


class Kimi(Client):
    agent = "kimi"
    package = "@moonshot-ai/kimi-code"
    version = "2.1.0"
    program = ".bin/kimi"

    def launch(self, project, url, prompt):
        # It has no project hooks, so its user pastes those that `setup` prints.
        hooks = re.findall(r"(?m)^\[\[hooks\]\]\n(?:\w+ = .*\n)+", project.advice)
        repo = project.repo.path
        workspace = f"wd_{repo.name}_{hashlib.sha256(bytes(repo)).hexdigest()[:12]}"
        trust = {"root": str(repo), "trustedAt": 1}
        files = {
            ".kimi-code/config.toml": "\n".join([_CONFIG.format(url=url, key=KEY), *hooks]),
            f".kimi-code/workspace-trust/{workspace}": json.dumps(trust),
        }
        return Launch(["--prompt", prompt], {"KIMI_CODE_NO_AUTO_UPDATE": "1"}, files)

    def read(self, file):
        return Call("Read", {"path": file})

    def edit(self, file, old, new):
        return Call("Edit", {"path": file, "old_string": old, "new_string": new})

    def write(self, file, content):
        return Call("Write", {"path": file, "content": content})

    def shell(self, command):
        return Call("Bash", {"command": command})
