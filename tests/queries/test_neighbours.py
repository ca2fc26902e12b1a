"""Entries on the same thing, and the sentences in which they may disagree."""

import pytest

from repomem.queries import sentences
from tests.support import call, serving

ALWAYS, NEVER = "Always retry a failed payment.", "Never retry a failed payment."


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (ALWAYS, NEVER),
        ("Failed payments are retried.", "Don’t retry failed payments, because they are slow."),
        ("Use `print` for debugging.", "`print` for debugging is forbidden."),
        ("Requests time out after 30 seconds.", "A request times out after 60 seconds."),
        ("Indent with two spaces.", "Indent with 4 spaces."),
        ("Install packages with `pnpm`.", "Install packages with `npm`."),
        ("Use tabs, not spaces.", "Use spaces, not tabs."),
        ("Zahlungen immer wiederholen.", "Zahlungen niemals wiederholen."),
    ],
)
def test_sentences_that_differ_in_a_value_or_a_negation(one, other):
    assert list(sentences.differences(f"# Rules\n\n- Be kind.\n- {one}", other)) == [(one, other)]
    assert list(sentences.differences(other, one)) == [(other, one)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (NEVER, "Do not retry failed payments."),
        (ALWAYS, "Never retry a failed payment without its key."),
        (ALWAYS, "Never log a card number."),
        ("Indent with two spaces.", "Indent with 2 spaces."),
        (f"{ALWAYS} {NEVER}", f"{ALWAYS} {NEVER}"),
        (ALWAYS, f"```\n{NEVER}\n```"),
        ("Built in https://a.example/pull/1.", "Built in https://a.example/pull/2."),
        ("2023/2/17: Initial draft", "2023/2/14: Initial draft"),
        ("This follows ADR-7, see app#12.", "This follows ADR-9, see app#12."),
        (ALWAYS, "Should we never retry a failed payment?"),
    ],
)
def test_sentences_that_agree_or_say_nothing(one, other):
    assert list(sentences.differences(one, other)) == []


@pytest.fixture
def billing(repo):
    repo.write("billing/pay.py")
    repo.write("web/pay.js")
    repo.entry("charges", f"Cards fail often.\n\n{ALWAYS}", related_paths="[billing/**]")
    repo.commit()
    return repo


@pytest.mark.anyio
async def test_an_agent_is_told_what_its_proposal_contradicts(billing):
    draft = {"type": "convention", "title": "No second try", "body": NEVER}
    async with serving(billing.path) as client:
        reply = await call(client, "propose_memory", **draft, related_paths=["*.py"])
    (similar,) = reply["similar"]
    assert similar["id"] == "charges"
    assert similar["differences"] == [{"this": NEVER, "other": ALWAYS}]
    assert "may disagree" in reply["message"]


def test_new_prints_one_sentence_above_the_other(billing):
    said = billing.run("new", "convention", "Once", "--body", NEVER).stdout
    assert f"    once     {NEVER}\n    charges  {ALWAYS}\n" in said


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"related_paths": ["billing/still-to-come/**"]}, ["charges"]),
        ({"related_paths": ["web/**"]}, []),
        ({"supersedes": "charges"}, []),
    ],
)
def test_a_neighbour_governs_the_same_files_and_is_not_being_replaced(billing, given, named):
    reply = billing.memory.propose("convention", "Once", NEVER, **given)
    assert [one["id"] for one in reply["similar"]] == named


def test_a_retired_entry_is_no_neighbour(billing):
    billing.entry("newer", "Ask the bank.", supersedes="charges")
    assert billing.memory.propose("convention", "Once", NEVER)["similar"] == []


@pytest.mark.parametrize("is_new", [True, False])
def test_the_reviewer_sees_both_sentences(billing, is_new):
    if not is_new:
        billing.entry("once", "Ask the bank.")
        billing.commit()
    billing.entry("once", NEVER)
    said = billing.run("review", "--base", "HEAD").stdout
    assert "### May disagree\n\n- `once` and `charges` (accepted) Charges\n" in said
    assert f"  - `once`: {NEVER}\\\n    `charges`: {ALWAYS}\n" in said


def test_a_personal_entry_is_not_named_in_a_review(repo):
    repo.commit()
    repo.memory.propose("convention", "Mine", ALWAYS, library="personal")
    reply = repo.memory.propose("convention", "Once", NEVER)
    assert [one["id"] for one in reply["similar"]] == ["personal:mine"]
    assert "similar" not in repo.memory.review("HEAD")["entries"][0]


def test_two_entries_in_force_that_replace_the_same_one(repo):
    repo.entry("old", status="deprecated", superseded_by="first")
    repo.entry("first", date="2026-02-01")
    draft = repo.memory.propose("decision", "Second", "Text.", supersedes="old")
    assert draft["warnings"] == ["`first` (accepted) also supersedes `old`"]
    assert repo.rules() == []

    repo.memory.accept("second")
    (finding,) = repo.findings()
    assert (finding.rule, finding.severity) == ("competing-successors", "warning")
    assert finding.path == draft["path"]
    assert "`first`" in finding.message

    repo.memory.deprecate("first", "Merged.", superseded_by="second")
    assert repo.rules() == []
