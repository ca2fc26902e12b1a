from tests.real_clients.clients.claude_code import ClaudeCode
from tests.real_clients.clients.codex import Codex
from tests.real_clients.clients.copilot import Copilot, CopilotWithGpt
from tests.real_clients.clients.gemini import Gemini
from tests.real_clients.clients.kimi import Kimi
from tests.real_clients.clients.opencode import OpenCode, OpenCodeWithGpt

CLIENTS = {
    "claude-code": ClaudeCode(),
    "codex": Codex(),
    "copilot": Copilot(),
    "copilot-gpt": CopilotWithGpt(),
    "gemini": Gemini(),
    "kimi": Kimi(),
    "opencode": OpenCode(),
    "opencode-gpt": OpenCodeWithGpt(),
}
