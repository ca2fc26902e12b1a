"""The server over HTTP. Every socket here is on loopback."""

import os

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from repomem.server import app, background, http
from tests.support import call, ids, listening

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_loopback_serves_but_checks_host_and_origin(repo, mode):
    repo.entry("a")
    with listening(repo, "serve", "--http", "0") as url:
        async with Client(url, mode=mode) as client:
            assert ids(await call(client, "search_memory", query="because")) == ["a"]
        for header, status in (
            ({"Host": "other.example"}, 421),
            ({"Origin": "http://other.example"}, 403),
        ):
            assert httpx2.post(url, json={}, headers=header, trust_env=False).status_code == status


async def test_a_token_is_enforced(repo):
    with listening(
        repo, "serve", "--http", "0", env=os.environ | {"REPOMEM_TOKEN": "right"}
    ) as url:
        for header in {}, {"Authorization": "Bearer wrong"}:
            assert httpx2.post(url, json={}, headers=header, trust_env=False).status_code == 401
        async with (
            httpx2.AsyncClient(
                headers={"Authorization": "Bearer right"}, trust_env=False
            ) as session,
            Client(streamable_http_client(url, http_client=session)) as client,
        ):
            assert (await call(client, "list_memory"))["total"] == 0


@pytest.mark.parametrize(("flags", "writes"), [([], False), (["--allow-writes"], True)])
async def test_another_address_needs_a_token_and_is_read_only(repo, monkeypatch, flags, writes):
    built = []
    monkeypatch.setattr(http.Address, "listen", lambda *_: pytest.fail("it must not bind"))
    result = repo.run("serve", "--http", "0.0.0.0:1", *flags)
    assert result.exit_code == 2
    assert "REPOMEM_TOKEN" in result.stderr
    monkeypatch.setattr(http, "serve", lambda server, _: built.append(server))
    repo.run("serve", "--http", "0.0.0.0:1", *flags)
    async with Client(built[0]) as client:
        assert ("propose_memory" in [t.name for t in (await client.list_tools()).tools]) == writes


async def test_background_validation_ends_with_the_server(repo, monkeypatch):
    monkeypatch.setattr(background, "_POLL_SECONDS", 0.01)
    monkeypatch.setattr(background, "_REST_FACTOR", 0)
    polled = []
    monkeypatch.setattr(background, "_index_stamp", polled.append)
    async with Client(app.build(None, read_only=True, sessions=False)):
        with anyio.fail_after(60):
            while not polled:
                await anyio.sleep(0.01)
    polled.clear()
    await anyio.sleep(0.2)
    assert polled == []
