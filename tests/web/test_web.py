"""The site: over HTTP, and in a real browser."""

import os
import shutil

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import fake_token, listening

BROWSER = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
BODY = """\
## Limits

| Size | Use |
|---|---|
| $n^2$ | `open_pool` |

```python
def f(): ...
```

<script>document.title = "ran"</script><img src="x" onerror="document.title = 'ran'">

[trap](javascript:document.title='ran') ![far](http://127.0.0.1:9/pixel.png) ![near](/docs/a.png)
"""


@pytest.fixture
def site(repo):
    repo.write("src/db/pool.py", "def open_pool(): ...")
    repo.write("docs/a.png", "picture")
    repo.write("docs/private.png", "picture")
    repo.entry("pool", BODY, title="Small <b>pools</b>", related_paths="[src/db/**]", tags="[db]")
    repo.entry("retries", f"Mind [[pool#Limits]]. {fake_token()}", type="learning", status="draft")
    repo.commit("First entries")
    repo.write("src/db/pool.py", "")
    with listening(repo, "ui", "--port", "0") as url:
        yield url


def test_the_site_is_read_only_local_and_shows_no_secret(site):
    with httpx2.Client(base_url=site, trust_env=False) as client:
        for path in "/", "/?q=mind", "/entry/retries", "/graph", "/map?path=../..", "/queue":
            page = client.get(path)
            assert page.status_code == 200
            assert fake_token() not in page.text
            assert "default-src 'none'" in page.headers["content-security-policy"]
        assert client.get("/", headers={"Host": "other.example"}).status_code == 400
        assert client.post("/").status_code == 405
        assert client.get("/image/docs/a.png").content == b"picture"
        for path in "/image/docs/private.png", "/entry/nothing", "/nothing":
            assert client.get(path).status_code == 404
        assert "cannot be" in client.get("/?type=idea").text


@pytest.mark.skipif(not BROWSER, reason="no Chromium is on PATH or named by CHROMIUM")
def test_in_a_browser(site):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page()
        requested, errors = [], []
        page.on("request", lambda request: requested.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        expect.set_options(timeout=30_000)

        page.goto(site)
        page.get_by_role("searchbox").press_sequentially("sma")
        expect(page.locator("a.hit")).to_have_text(["Small <b>pools</b>"])
        expect(page).to_have_url(f"{site}?q=sma")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")

        expect(page.locator("td math msup")).to_be_visible()
        expect(page.locator("pre .k")).to_have_text("def")
        expect(page.locator(".warning")).to_contain_text("open_pool is no longer in the code")
        expect(page.locator(".history")).to_contain_text("First entries")
        page.get_by_text("trap").click()
        assert page.title().startswith("Small")
        assert (
            page.locator(".prose script, .prose [onerror], .prose [href^=javascript]").count() == 0
        )

        page.locator("#backlinks a").click()
        expect(page.locator("h1")).to_have_text("Retries")
        page.get_by_text("Show in the graph").click()
        node = page.locator("#graph a[href='/entry/pool'] circle")
        before = node.bounding_box()
        page.mouse.move(100, 300)
        page.mouse.down()
        page.mouse.move(150, 300, steps=5)
        page.mouse.up()
        assert node.bounding_box()["x"] == pytest.approx(before["x"] + 50, abs=2)
        page.get_by_label("Zoom in").click()
        assert node.bounding_box()["width"] > before["width"]
        node.click()

        page.get_by_role("link", name="src/db/pool.py", exact=True).click()
        expect(page.locator("#governing a.hit")).to_have_text(["Small <b>pools</b>"])
        page.get_by_text("Review queue").click()
        expect(page.locator("a.hit")).to_have_text(["Small <b>pools</b>", "Retries"])
        page.set_viewport_size({"width": 360, "height": 700})
        assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    assert errors == []
    assert [url for url in requested if not url.startswith(site)] == []
