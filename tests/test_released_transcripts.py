"""Transcripts that a release indexed open whole, also once the clients have deleted theirs."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import ids

SAMPLE = Path(__file__).parent / "released/transcripts-1"
SESSIONS = json.loads((SAMPLE / "sessions.json").read_bytes())


@pytest.fixture
def indexed(repo):
    script = (SAMPLE / "transcripts.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(repo.write(".git/repomem-sessions/transcripts.db"))) as db, db:
        db.executescript(script)
        db.execute("UPDATE sources SET cwd = ?", (json.dumps(str(repo.path)),))
    return repo


def test_every_session_is_listed(indexed):
    listing = indexed.json("sessions", "list")
    assert ids(listing) == list(SESSIONS)
    assert listing["skipped"] == {"unreadable_lines": 1}


@pytest.mark.parametrize("session", SESSIONS)
@pytest.mark.parametrize(
    ("mode", "key"), [("summary", "agent"), ("raw", "turns"), ("structured", "files")]
)
def test_a_session_is_shown_as_it_was_stored(indexed, session, mode, key):
    assert indexed.json("sessions", "show", session, "--mode", mode)[key] == SESSIONS[session][key]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("pool", ["k1", "s1"]),
        ("leaking", ["s1", "s1"]),
        ("cafe", ["s1"]),
        ("cursor", ["s1"]),
        ("连接池", ["t1"]),
        ("shrnik", ["k1"]),
    ],
)
def test_the_stored_index_is_searched(indexed, query, found):
    assert sorted(ids(indexed.json("sessions", "search", query))) == found


def test_a_transcript_is_read_on_from_where_the_release_stopped(indexed, home):
    """Its first turn was pruned and its second is stored, so only the third is new."""
    folder = home / ".kimi-code/sessions/shop/k1"
    (folder / "agents/main").mkdir(parents=True)
    place = {"sessionDir": str(folder), "workDir": str(indexed.path)}
    (home / ".kimi-code/session_index.jsonl").write_text(json.dumps(place))
    said = [{"type": "text", "text": "Now test it."}]
    prompt = {"type": "turn.prompt", "time": 1.8e12, "origin": {"kind": "user"}, "input": said}
    grown = (SAMPLE / "wire.jsonl").read_bytes() + json.dumps(prompt).encode() + b"\n"
    (folder / "agents/main/wire.jsonl").write_bytes(grown)
    turns = indexed.json("sessions", "show", "k1", "--mode", "raw")["turns"]
    assert [turn["text"] for turn in turns] == ["Shrink the pool.", "Now test it."]


def test_what_the_release_indexed_can_be_pruned(indexed):
    assert indexed.json("sessions", "prune", "--older-than", "0")["messages"] == 4
    assert ids(indexed.json("sessions", "search", "pool")) == []
