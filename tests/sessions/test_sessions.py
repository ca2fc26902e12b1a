"""Handoffs, captures and transcript search, on transcripts that the tests write themselves."""

import json
import subprocess
import sys

import pytest

from repomem import Memory
from repomem.sessions import transcripts
from tests.support import call, fake_token, ids, posix_only, serving

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

NOW = "2026-12-01T10:00:00Z"


def append(file, *records):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("ab") as stream:
        stream.writelines(
            r if isinstance(r, bytes) else json.dumps(r).encode() + b"\n" for r in records
        )
    return file


def claude(repo, role, content, **more):
    return {
        "type": role,
        "cwd": str(repo.path),
        "timestamp": NOW,
        "message": {"content": content},
    } | more


@pytest.fixture
def transcript(repo, home):
    call = {"type": "tool_use", "name": "Edit", "input": {"file_path": str(repo.path / "pool.py")}}
    return append(
        home / ".claude/projects/any-name/s1.jsonl",
        claude(repo, "user", f"Why does the pool leak? Use {fake_token()}"),
        claude(repo, "assistant", [{"type": "thinking", "thinking": "unspoken"}, call]),
        claude(
            repo,
            "user",
            [{"type": "tool_result", "content": [{"type": "text", "text": "unspoken"}]}],
        ),
        claude(repo, "user", "unspoken", isMeta=True),
        claude(
            repo, "assistant", [{"type": "text", "text": "It leaks because cursors stay open."}]
        ),
        claude(
            repo,
            "user",
            [{"type": "text", "text": t} for t in ("<system-reminder>unspoken", "Fix it.")],
        ),
        claude(repo, "assistant", [{"type": "text", "text": "Done; retries are untested."}]),
    )


def search(repo, *arguments):
    return repo.json("sessions", "search", *arguments)


@posix_only
@pytest.mark.anyio
async def test_work_is_carried_through_compaction_and_into_the_next_session(repo, transcript):
    repo.entry("a")
    repo.run("setup", "--agent", "claude-code")
    assert "PreCompact" not in repo.read(".claude/settings.json")
    repo.run("setup", "--agent", "claude-code", "--sessions")
    repo.commit()
    hooks = json.loads(repo.read(".claude/settings.json"))["hooks"]

    def fire(event, **payload):
        payload = {"session_id": "s1", "transcript_path": str(transcript)} | payload
        command = hooks[event][0]["hooks"][0]["command"]
        reply = subprocess.check_output(command, shell=True, input=json.dumps(payload), text=True)
        return reply and json.loads(reply)["hookSpecificOutput"]["additionalContext"]

    assert fire("PreCompact") == fire("PreCompact") == ""
    (capture,) = [
        row["id"] for row in repo.json("sessions", "list")["results"] if row["kind"] == "capture"
    ]
    assert capture in fire("SessionStart", source="compact")

    async with serving(
        repo.path, *json.loads(repo.read(".mcp.json"))["mcpServers"]["repomem"]["args"][1:]
    ) as client:
        assert (await call(client, "capture_session"))["id"] == capture
        notes = {"checkpoint": f"Pool fixed {fake_token()}", "open_loops": "Test retries, soon"}
        reply = await call(client, "save_handoff", **notes)
        assert ("propose_memory" in reply["message"], reply["unread_captures"]) == (True, [capture])
        structured = await call(client, "read_session", id=capture, mode="structured")
        assert (structured["files"], structured["last_state"]) == (
            ["pool.py"],
            "Done; retries are untested.",
        )
        assert (await call(client, "save_handoff", **notes))["unread_captures"] == []
        assert ids(await call(client, "search_sessions")) == ["s1"]

    briefing = fire("SessionStart", source="startup", session_id="s2")
    assert briefing.startswith("# Handoff, saved just now (unreviewed")
    assert "Pool fixed [secret]\n- Open: Test retries, soon" in briefing
    with Memory(private=False) as shared:
        assert "Handoff" not in shared.brief()["briefing"]
    repo.git("switch", "--create", "other")
    assert "Handoff" not in fire("SessionStart", session_id="s3")

    vault = repo.path / ".git/repomem-sessions"
    assert {path.stat().st_mode & 0o077 for path in [vault, *vault.iterdir()]} == {0}
    assert not any(
        fake_token()[4:].lower().encode() in f.read_bytes().lower() for f in vault.iterdir()
    )
    assert repo.git("status", "--porcelain") == ""
    repo.run("setup", "--agent", "claude-code", "--remove")
    assert not (repo.path / ".mcp.json").exists()


def test_nothing_is_kept_without_opting_in_or_served_beyond_loopback(repo, transcript):
    repo.spawn(
        "hook", "pre-compact", input=json.dumps({"transcript_path": str(transcript)}).encode()
    )
    assert "private" in repo.run("serve", "--sessions", "--http", "0.0.0.0:1").stderr
    assert not (repo.path / ".git/repomem-sessions").exists()


def test_hits_have_their_neighbours_and_outlive_the_transcript(repo, transcript):
    assert search(repo, "unspoken")["total"] == 0
    transcript.unlink()
    (hit,) = search(repo, "cursor")["results"]
    assert (hit["id"], hit["role"], hit["offset"]) == ("s1", "assistant", 1)
    assert [turn["text"] for turn in hit["before"] + hit["after"]] == [
        "Why does the pool leak? Use [secret]",
        "Fix it.",
    ]
    assert "Noted: It leaks because" in repo.run("sessions", "show", "s1").stdout
    for flags, total in (
        (["--since", "2026-12-02"], 0),
        (["--since", "999w"], 1),
        (["--agent", "codex"], 0),
    ):
        assert search(repo, "cursor", *flags)["total"] == total


def test_only_this_repository_and_its_worktrees_are_searched(repo, home, tmp_path):
    repo.commit()
    repo.git("worktree", "add", str(tmp_path / "linked"))
    repo.git("init", "nested")
    folders = {
        "linked": tmp_path / "linked/src",
        "twin": f"{repo.path}-2",
        "nested": repo.path / "nested",
        "here": repo.path,
    }
    records = [
        claude(repo, "user", f"marker {name}", cwd=str(cwd)) for name, cwd in folders.items()
    ]
    append(home / ".claude/projects/p/s.jsonl", *records)
    assert {hit["snippet"] for hit in search(repo, "marker")["results"]} == {
        "marker linked",
        "marker here",
    }


def test_codex_and_kimi(repo, home):
    def event(**payload):
        return {"type": "event_msg", "timestamp": NOW, "payload": payload}

    def part(text):
        inner = {"type": "content.part", "turnId": 1, "part": {"type": "text", "text": text}}
        return {"type": "context.append_loop_event", "time": 1e12, "event": inner}

    codex = append(
        home / ".codex/sessions/2026/rollout-1-t1.jsonl",
        {"type": "session_meta", "payload": {"id": "t1", "cwd": str(repo.path)}},
        event(type="user_message", message="marker legacy"),
        {
            "type": "response_item",
            "payload": {"content": [{"type": "input_text", "text": "marker"}]},
        },
    )
    folder = home / ".kimi-code/sessions/wd_x/k1"
    append(
        home / ".kimi-code/session_index.jsonl",
        b"{\n",
        {"sessionDir": str(folder), "workDir": str(repo.path)},
    )
    prompt = {
        "type": "turn.prompt",
        "time": 1e12,
        "input": [{"type": "text", "text": "marker asked"}],
    }
    append(
        folder / "agents/main/wire.jsonl",
        *(prompt | {"origin": {"kind": kind}} for kind in ("user", "system")),
        *(part("marker one"), part("two")),
    )
    assert search(repo, "marker")["total"] == 3

    item = {"type": "AgentMessage", "content": [{"type": "Text", "text": "marker paginated"}]}
    append(
        codex,
        event(type="item_completed", item=item),
        event(type="patch_apply_end", changes={"a.py": {}}),
    )
    append(
        home / ".codex/archived_sessions/rollout-1-t1.jsonl.zst",
        zstd.compress(codex.read_bytes()),
    )
    append(home / ".codex/sessions/rollout-2-t2.jsonl.zst", b"not compressed")
    codex.unlink()
    reply = search(repo, "marker")
    assert sorted(hit["snippet"][7:] for hit in reply["results"]) == [
        "asked",
        "legacy",
        "one two",
        "paginated",
    ]
    assert reply["skipped"] == {"unreadable_files": 1}
    assert repo.json("sessions", "show", "t1", "--mode", "structured")["files"] == ["a.py"]


@pytest.mark.parametrize(
    ("damage", "total", "skipped"),
    [
        pytest.param(lambda data: data, 2, {}, id="whole"),
        pytest.param(lambda data: data[:-5], 1, {"unfinished_lines": 1}, id="truncated"),
        pytest.param(lambda data: b"", 0, {}, id="empty"),
        pytest.param(lambda data: b"?" + data, 0, {"unreadable_files": 1}, id="bad start"),
        pytest.param(lambda data: data + b"garbage", 0, {"unreadable_files": 1}, id="bad end"),
    ],
)
def test_a_compressed_transcript_in_two_frames(repo, home, damage, total, skipped):
    records = [
        {"type": "session_meta", "payload": {"id": "t1", "cwd": str(repo.path)}},
        {"type": "event_msg", "payload": {"type": "user_message", "message": "marker one"}},
        {"type": "event_msg", "payload": {"type": "user_message", "message": "marker two"}},
    ]
    lines = "".join(json.dumps(record) + "\n" for record in records).encode()
    frames = zstd.compress(lines[:-20]) + zstd.compress(lines[-20:])
    append(home / ".codex/sessions/rollout-1-t1.jsonl.zst", damage(frames))
    reply = search(repo, "marker")
    assert reply["total"] == total
    assert reply["skipped"] == skipped


def test_bad_lines_are_counted_and_only_what_was_appended_is_read(repo, transcript):
    whole = json.dumps(claude(repo, "user", "marker late")).encode() + b"\n"
    huge = b'"' + b"x" * transcripts.MAX_LINE_BYTES + b'"\n'
    append(
        transcript,
        {"type": "new"},
        claude(repo, "user", 7),
        b"\xff{\n",
        huge,
        claude(repo, "user", "marker"),
        whole[:30],
    )
    reply = search(repo, "marker")
    assert reply["total"] == 1
    assert reply["skipped"] == {
        "unknown_records": 2,
        "unreadable_lines": 1,
        "huge_lines": 1,
        "unfinished_lines": 1,
    }
    transcript.write_bytes(transcript.read_bytes().replace(b'"marker"', b'"unread"') + whole[30:])
    reply = search(repo, "marker")
    assert (reply["total"], "unfinished_lines" in reply["skipped"]) == (2, False)
    transcript.write_bytes(whole + whole.replace(b"late", b"anew"))
    assert search(repo, "marker")["total"] == 3


def test_a_capture_keeps_the_end_and_is_read_in_pages(repo, transcript):
    repo.run("sessions", "capture")
    append(transcript, claude(repo, "user", "More."))
    repo.run("sessions", "capture")
    assert len(list(repo.path.glob(".git/repomem-sessions/capture-*"))) == 1
    append(transcript, *(claude(repo, "user", f"{n} " + "word " * 200) for n in range(100)))
    assert repo.json("sessions", "capture", "--characters", "2500")["messages"] == 2
    capture, offset, texts = repo.json("sessions", "capture")["id"], 0, []
    while offset is not None:
        page = repo.json("sessions", "show", capture, "--mode", "raw", "--offset", str(offset))
        assert len(json.dumps(page)) < 22_000
        offset, texts = (
            page["next_offset"],
            texts + [turn["text"].split()[0] for turn in page["turns"]],
        )
    assert texts == [str(number) for number in range(20, 100)]


def test_pruning_removes_the_text_for_good(repo, transcript):
    append(transcript, claude(repo, "user", "ancientword", timestamp="2001-01-01T00:00:00Z"))
    repo.run("sessions", "handoff", "Fresh")
    assert repo.json("sessions", "prune", "--older-than", "9000") == {
        "handoffs": 0,
        "captures": 0,
        "messages": 1,
    }
    assert search(repo, "ancientword")["total"] == 0
    assert b"ancientword" not in (repo.path / ".git/repomem-sessions/transcripts.db").read_bytes()
    assert repo.json("sessions", "prune", "--older-than", "0")["handoffs"] == 1


def test_a_damaged_index_and_a_newer_note_are_kept_and_stop_nothing(repo, transcript):
    repo.write(".git/repomem-sessions/transcripts.db", "garbage" * 200)
    newer = repo.write(
        ".git/repomem-sessions/handoff-1.json", json.dumps({"format": 2, "time": NOW})
    )
    listing = repo.json("sessions", "list")
    assert (ids(listing), listing["skipped"]) == (
        ["s1"],
        {"unreadable_notes": 1, "damaged_stores": 1},
    )
    repo.run("sessions", "prune", "--older-than", "0")
    assert newer.exists()
    assert len(list(newer.parent.glob("transcripts.damaged-*"))) == 1


def test_a_capture_names_a_last_line_that_is_half_written(repo, transcript):
    with transcript.open("a") as stream:
        stream.write('{"type": "user", "mess')
    assert repo.json("sessions", "capture")["skipped"] == {"unfinished_lines": 1}
