import pytest

from repomem.sessions import line_formats

NOTICE = "<task-notification>A job has ended.</task-notification>"


@pytest.mark.parametrize("prompt", ["Use pnpm.", [{"type": "text", "text": "Use pnpm."}]])
def test_a_correction_in_mid_turn_is_the_users(prompt):
    record = {"type": "attachment", "attachment": {"type": "queued_command", "prompt": prompt}}
    assert line_formats.read(record)[:2] == ("user", "Use pnpm.")


@pytest.mark.parametrize(
    "record",
    [
        {"type": "user", "message": {"content": NOTICE}},
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": NOTICE}},
        {"type": "attachment", "attachment": {"type": "file", "prompt": "Its text."}},
    ],
)
def test_what_the_client_adds_is_not(record):
    assert line_formats.read(record).text == ""
