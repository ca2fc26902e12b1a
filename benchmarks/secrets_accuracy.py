"""The `secret` rule beside detect-secrets, on made-up tokens and on real records.

    python -m benchmarks.secrets_accuracy RECORDS.jsonl...

Each record has a `body`. They are public documents, so each flag is printed for you to judge.
"""

import json
import sys
import tempfile
from pathlib import Path

from detect_secrets import SecretsCollection
from detect_secrets.settings import default_settings, get_settings

from repomem.base import secrets
from tests.entries.test_hazards import NO_SECRETS, SECRETS


def by_repomem(text):
    return {text.count("\n", 0, secret.start) for secret in secrets.find(text)}


def by_detect_secrets(text):
    with tempfile.TemporaryDirectory() as folder, default_settings():
        # It would otherwise send what it finds to the providers, to see whether it is live.
        get_settings().disable_filters(
            "detect_secrets.filters.common.is_ignored_due_to_verification_policies"
        )
        file = Path(folder, "entry.md")
        file.write_text(text, encoding="utf-8")
        found = SecretsCollection()
        found.scan_file(str(file))
    return {secret.line_number - 1 for _, secret in found}


def main(*files):
    records = [
        json.loads(line)["body"] for file in files for line in Path(file).read_bytes().splitlines()
    ]
    tokens = [(context or "Use {} here.").format(secret) for _, context, secret in SECRETS]
    for detector in by_repomem, by_detect_secrets:
        flagged = [text.split("\n")[line] for text in records for line in sorted(detector(text))]
        found, alarms = (sum(bool(detector(t)) for t in texts) for texts in (tokens, NO_SECRETS))
        print(f"{detector.__name__}: finds {found} of {len(tokens)} tokens,")
        print(f"  flags {alarms} of {len(NO_SECRETS)} look-alikes,")
        print(f"  and {len(flagged)} lines in {len(records)} records")
        print(*(f"    {line.strip()[:100]}\n" for line in flagged), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
