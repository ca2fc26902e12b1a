"""Search by meaning, with the real model."""

import os
import subprocess
import sys
from pathlib import Path

import anyio
import pytest

from repomem.repo.config import DEFAULT_MODEL
from tests.support import COMMAND, call, ids, serving

PARAPHRASE = "automobile parking"


@pytest.fixture
def entries(repo):
    repo.config("[search]\nsemantic = true\n")
    repo.entry("cars", "Leave your car in the garage behind the office.", title="Where cars go")
    repo.entry("tabs", "Indent source files with tabs.")
    return repo


@pytest.fixture
def model():
    hub = pytest.importorskip("huggingface_hub", reason="the semantic extra is not installed")
    try:
        for file in "onnx/model_quantized.onnx", "tokenizer.json":
            path = hub.hf_hub_download(DEFAULT_MODEL, file)
    except Exception as error:
        pytest.skip(f"the model cannot be downloaded: {error}")
    return Path(path).parent


def test_a_paraphrase_is_found_and_filters_still_apply(entries, model):
    assert ids(entries.memory.search(PARAPHRASE)) == ["cars"]
    assert "cars" not in ids(entries.memory.search(f'"with tabs" {PARAPHRASE}'))
    assert ids(entries.memory.search(PARAPHRASE, type="learning")) == []
    entries.entry("cars", "Leave your car in the garage.", status="deprecated")
    entries.entry("lot", "Vehicles may be parked in the lot.")
    assert ids(entries.memory.search(PARAPHRASE)) == ["lot"]


def test_a_model_can_come_from_a_folder(entries, model, monkeypatch):
    monkeypatch.setenv("REPOMEM_MODEL", str(model))
    assert ids(entries.memory.search(PARAPHRASE)) == ["cars"]


def test_words_answer_while_the_model_is_missing(entries):
    entries.config('[search]\nsemantic = true\nmodel = "./nothing"\n')
    reply = entries.memory.search("garage")
    assert ids(reply) == ["cars"]
    assert "from words alone" in reply["message"]


@pytest.mark.anyio
async def test_the_server_answers_from_words_until_it_has_indexed(entries, model):
    async with serving(entries.path) as client:
        assert "still indexing" in (await call(client, "search_memory", query="garage"))["message"]
        with anyio.fail_after(60):
            while not (found := ids(await call(client, "search_memory", query=PARAPHRASE))):
                await anyio.sleep(0.1)
    assert found == ["cars"]


@pytest.mark.parametrize(
    "command", [["validate"], ["hook", "session-start"], ["new", "context", "A"]]
)
def test_only_search_loads_the_model(entries, command):
    traced = [sys.executable, "-X", "importtime", *COMMAND[1:], *command]
    done = subprocess.run(
        traced, input="{}", capture_output=True, text=True, check=True, env=os.environ
    )
    assert "repomem.repo.config" in done.stderr
    assert "onnxruntime" not in done.stderr
