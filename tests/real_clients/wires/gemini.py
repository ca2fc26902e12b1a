"""Google's Gemini API."""

PATH = ":streamGenerateContent"


def events(reply, _number):
    if isinstance(reply, str):
        part = {"text": reply}
    else:
        part = {"functionCall": {"name": reply.tool, "args": reply.arguments}}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
