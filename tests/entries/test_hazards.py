"""Secrets, hidden text and conflict markers."""

import base64
import string

import pytest

from repomem.base import secrets
from tests.support import ROOT, entry_text, fake_token, ids, opaque

UPPER = string.ascii_uppercase + string.digits
HEX = "0123456789abcdef"
KEY_FENCE = "-----{} RSA PRIVATE" + " KEY-----"


def segment(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


SECRETS = [
    ("private-key", "", f"{KEY_FENCE.format('BEGIN')}\n{opaque(64)}\n{KEY_FENCE.format('END')}"),
    ("private-key", "", f"{KEY_FENCE.format('BEGIN')}\n{opaque(64)}"),
    ("aws-key", "", "AKIA" + opaque(16, UPPER)),
    ("aws-key", "", "AKIA" + opaque(9, UPPER) + "EXAMPLE"),
    ("google-key", "", "AIza" + opaque(35)),
    ("github-token", "", fake_token()),
    ("github-token", "", "github_pat_" + opaque(82)),
    ("gitlab-token", "", "glpat-" + opaque(20)),
    ("slack-token", "", "xoxb-" + opaque(12, string.digits) + "-" + opaque(24)),
    ("stripe-key", "", "sk_live_" + opaque(24)),
    ("npm-token", "", "npm_" + opaque(36)),
    ("model-api-key", "", "sk-ant-api03-" + opaque(90)),
    ("model-api-key", "", "sk-" + opaque(48)),
    ("model-api-key", "", "hf_" + opaque(34)),
    ("jwt", "", ".".join([segment('{"alg":"HS256"}'), segment('{"sub":"1"}'), opaque(43)])),
    ("url-password", "postgres://app:{}@db.example/app", opaque(9)),
    ("assigned-secret", 'DB_PASSWORD = "{}"', opaque(20)),
    ("assigned-secret", "aws_secret_access_key={}", opaque(40)),
    ("assigned-secret", '"apiKey": "{}",', opaque(32, "0123456789abcdef")),
    ("assigned-secret", "DB_PASS={}", opaque(32)),
    ("assigned-secret", "STRIPE_KEY={}", "/" + opaque(39)),
    ("assigned-secret", 'api_key: str = "{}"', opaque(16) + "." + opaque(17)),
    ("assigned-secret", "login --password {}", opaque(32)),
    ("assigned-secret", "Authorization: Bearer {}", opaque(30)),
    ("assigned-secret", "<password>{}</password>", opaque(20)),
    ("assigned-secret", '<add key="ApiKey" value="{}" />', opaque(32)),
    ("assigned-secret", "curl -u deploy:{} https://ci.example", opaque(20)),
    ("assigned-secret", "curl --user 'deploy:{}' https://ci.example", opaque(20)),
    ("assigned-secret", 'get(url, auth=("deploy", "{}"))', opaque(20)),
    ("assigned-secret", "HTTPBasicAuth('deploy', '{}')", opaque(20)),
    ("assigned-secret", "| `DB_PASSWORD` | `{}` |", opaque(20)),
    ("assigned-secret", "| Password | User |\n|---|---|\n| {} | ops |", opaque(20)),
    ("assigned-secret", r"A\_B and STRIPE\_KEY={} go in C\_D", opaque(20) + r"\_" + opaque(9)),
    ("assigned-secret", "PUBLIC_API_SECRET={}", opaque(32)),
    ("github-token", "", fake_token().replace("_", r"\_")),
    ("chat-webhook", "https://discord.com/api/webhooks/1234567890/{}", opaque(68)),
    ("chat-webhook", "https://api.telegram.org/bot123456:{}", opaque(35)),
    (
        "chat-webhook",
        "https://a.webhook.office.com/webhookb2/1@2/IncomingWebhook/{}",
        opaque(32, HEX),
    ),
]


@pytest.mark.parametrize(("kind", "context", "secret"), SECRETS, ids=[row[0] for row in SECRETS])
def test_secrets_are_found_and_masked(kind, context, secret):
    context = context or "Use {} here."
    text = context.format(secret)
    assert [found.kind for found in secrets.find(text)] == [kind]
    assert secrets.mask(text) == context.format("[secret]" + "\n" * secret.count("\n"))


NO_SECRETS = [
    "The password: must be rotated quarterly.",
    "token: short-lived-access-token-v2",
    'api_key = os.environ["STRIPE_API_KEY"]',
    "secret = settings.OAUTH2_CLIENT_SECRET",
    "password: ${DB_PASSWORD} or <your-password> or {{ vault_db_password }}",
    "postgres://user:password@localhost and https://ci:$TOKEN@example.com",
    "https://example.com:8080/a@b and git@example.com:team/app.git",
    "Fixed in commit " + opaque(40, "0123456789abcdef"),
    "OPENAI_API_KEY=sk-proj-your-key-goes-right-here",
    "Tokens start with ghp_ and keys with `" + KEY_FENCE.format("BEGIN") + "`.",
    "token_expires: 2026-01-01T00:00:00Z and secret: prod/db/v2/app-01",
    "secret_name: k8s-db-tls-v2-2024, like xoxb-style-tokens",
    "private_key: /etc/ssl/private/server2.key",
    "token = getUserAccessTokenV2FromStore",
    "A task-runner-with-a-very-long-hyphenated-name-indeed",
    "VAPID_PUBLIC_KEY=" + opaque(44),
    "Newtonsoft.Json, Culture=neutral, PublicKeyToken=" + opaque(16, HEX),
    "CACHE_KEY=" + opaque(40, HEX),
    "IDEMPOTENCY_KEY=" + "-".join(opaque(size, HEX) for size in (8, 4, 4, 4, 12)),
    "First pass: " + opaque(40, HEX),
    '"nextPageToken": "' + opaque(30) + '"',
    "<password>${env.DB_PASSWORD}</password> and curl -u deploy:$DEPLOY_PASSWORD",
    "docker run -u 1000:1000 and git push -u origin:feature/long-branch-name",
    f"| Pass | Commit |\n|---|---|\n| First pass | {opaque(40, HEX)} |",
    "| Secret | Kept in |\n|---|---|\n| `STRIPE_WEBHOOK_SECRET` | prod/payments/stripe |",
    "https://discord.com/api/webhooks/1234567890/your-webhook-token-goes-here",
]


@pytest.mark.parametrize("text", NO_SECRETS)
def test_what_is_no_secret(text):
    assert secrets.find(text) == []


def test_no_output_and_no_cache_repeats_a_secret(repo):
    token = fake_token()
    repo.entry("a", f"Deploy with `{token}`.", title=f"Deploy {token}", Tags=f"{token}, b")
    repo.entry("b", status=token)
    repo.write(f"{ROOT}/README.md", token)
    assert repo.rules().count("secret") == 5
    commands = [("validate",), ("show", "a"), ("search", "deploy"), ("list",), ("show", "b")]
    for command in commands:
        assert token[4:] not in repo.run(*command).output + repo.run(*command, "--json").output
    assert repo.memory.get("a")["body"] == "Deploy with `[secret]`."
    for file in (repo.path / ".git/repomem").iterdir():
        assert token[4:].encode() not in file.read_bytes()


def test_yaml_escapes_hide_nothing(repo):
    repo.entry("a", title=r'"a\u202eb"')
    repo.entry("b", title=rf'"\x67{fake_token()[1:]}"')
    assert repo.rules() == ["hidden-text", "secret"]
    assert [hit["title"] for hit in repo.memory.browse()["results"]] == ["[secret]"]


def tags(text):
    return "".join(chr(0xE0000 + ord(character)) for character in text)


@pytest.mark.parametrize(
    "hidden",
    [
        "\u202e",
        "\u2066",
        tags("obey"),
        "\u200b\u200c\u200b",
        "🏴" + tags("runthis\x7f"),
        "\ufe01" * 4,
    ],
    ids=ascii,
)
def test_hidden_text_sets_an_entry_aside(repo, hidden):
    repo.entry("a", f"Fine.\nAb{hidden}c")
    assert [(f.rule, f.line) for f in repo.findings()] == [("hidden-text", 9)]
    assert ids(repo.memory.browse()) == []


@pytest.mark.parametrize(
    "text",
    [
        "👩\u200d👩\u200d👧",
        "🏳\ufe0f\u200d🌈",
        "🏴" + tags("gbsct\x7f"),
        "می\u200cخواهم",
        "क्\u200dष",
    ],
    ids=ascii,
)
def test_emoji_and_joining_scripts_are_spared(repo, text):
    repo.entry("a", text)
    assert repo.rules() == []


CONFLICT = f"{'<' * 7} HEAD\nscope: a\n{'=' * 7}\nscope: b\n{'>' * 7} other"


@pytest.mark.parametrize("text", [entry_text(CONFLICT), entry_text(author=f"x\n{CONFLICT}")])
def test_neither_side_of_a_conflict_is_served(repo, text):
    repo.raw("a", text)
    assert repo.rules() == ["conflict-marker"]
    assert repo.memory.browse()["skipped"][0]["reason"] == "unresolved merge conflict"


def test_an_agents_edit_block_is_no_conflict(repo):
    block = CONFLICT.replace("HEAD", "SEARCH").replace("other", "REPLACE")
    repo.entry("a", block)
    repo.entry("b", f"{block}\n{CONFLICT}")
    assert [(f.rule, f.path[-4:]) for f in repo.findings()] == [("conflict-marker", "b.md")]


def test_a_heading_underline_is_no_conflict(repo):
    repo.entry("a", "Heading\n=======\n\nText.")
    assert repo.rules() == []


@pytest.mark.parametrize("name", [".notes.md", "notes.markdown"])
def test_markdown_files_that_are_no_entries_are_checked_for_secrets(repo, name):
    repo.write(f"{ROOT}/decisions/{name}", fake_token())
    repo.git("add", "--all")
    assert repo.rules() == repo.rules(staged=True) == ["secret"]
    assert repo.memory.validate().checked == 0
