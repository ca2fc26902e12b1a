"""OpenAI's Chat Completions API."""

import json

PATH = "/chat/completions"


def events(reply, number):
    def chunk(delta, reason):
        return {
            "id": f"chatcmpl-{number}",
            "object": "chat.completion.chunk",
            "created": 0,
            "model": "stand-in",
            "choices": [{"index": 0, "delta": delta, "finish_reason": reason}],
            "usage": {"prompt_tokens": 10, "completion_tokens": 10, "total_tokens": 20},
        }

    if isinstance(reply, str):
        yield chunk({"role": "assistant", "content": reply}, None)
        yield chunk({}, "stop")
    else:
        function = {"name": reply.tool, "arguments": json.dumps(reply.arguments)}
        call = {"index": 0, "id": f"call_{number}", "type": "function", "function": function}
        yield chunk({"role": "assistant", "tool_calls": [call]}, None)
        yield chunk({}, "tool_calls")
    yield "[DONE]"
