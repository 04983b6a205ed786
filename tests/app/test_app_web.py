"""`kexplore serve`. Every request goes to the server that the test starts; a foreign name is only a header's value."""

import asyncio
import http.client
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from typing import NamedTuple

import aiohttp
import numpy as np
import pytest
from app_driver import EXAMPLES, in_event_loop

from kexplore.explorer.app.diagnose_view import EXAMPLE


class Served(NamedTuple):
    url: str
    port: int
    token: str

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode(errors="replace")

    @property
    def socket(self):
        return f"ws://127.0.0.1:{self.port}/ws/{self.token}"


@contextmanager
def serving(*words):
    command = [sys.executable, "-m", "kexplore.explorer", "serve", "-t", "2.22", *map(str, words)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            match = re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\?token=([\w-]{43})", url)
            assert match, url
            yield Served(url, int(match[1]), match[2])
        finally:
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=60)[1]
    assert process.returncode == 0 and "Traceback" not in errors


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    # The path goes through a shell.
    model = shutil.copy(EXAMPLES / "classifier.pb", tmp_path_factory.mktemp("web") / "it's a $model; é.pb")
    with serving(model, "--max-connections", 1) as served:
        yield served


@pytest.mark.parametrize("path", ["/", "/ws", "/ws/wrong", "/static/js/textual.js", "/download/x", "/?token=%C3%A9"])
def test_nothing_is_served_without_the_token(server, path):
    status, text = server.get(path)
    assert status == 403 and "token" in text and server.token not in text


def test_a_foreign_host_or_origin_is_refused_even_with_the_token(server):
    path = f"/?token={server.token}"
    assert server.get(path)[0] == server.get(path, Host=f"localhost:{server.port}")[0] == 200
    for host in ("example.test", f"example.test:{server.port}", "127.0.0.1:1", f"127.0.0.1:{server.port}.example.test"):
        assert server.get(path, Host=host)[0] == 403
    for origin in ("http://example.test", "null", "http://127.0.0.1:1", f"https://127.0.0.1:{server.port}"):
        assert server.get(path, Origin=origin)[0] == server.get(f"/ws/{server.token}", Origin=origin)[0] == 403


def test_a_busy_port_gets_one_message(server, cli):
    result = cli("serve", "--port", server.port)
    assert result.exit_code == 2 and "Address already in use" in result.stderr


@in_event_loop
async def test_connections_are_capped_and_freed(server):
    async with aiohttp.ClientSession() as client, asyncio.timeout(120):
        async with client.ws_connect(server.socket) as first:
            seen = b""
            while b"no errors on" not in seen:
                seen += await first.receive_bytes()
            with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
                await client.ws_connect(server.socket)
        while server.get(f"/?token={server.token}")[0] != 200:
            await asyncio.sleep(0.05)


@in_event_loop
async def test_ctrl_c_is_quiet_even_if_a_page_ends_while_the_server_exits(tmp_path, monkeypatch):
    # Only a page's process has TEXTUAL_DRIVER set.
    slow = "import atexit, os, time; atexit.register(time.sleep, 0.5 if 'TEXTUAL_DRIVER' in os.environ else 2)"
    (tmp_path / "sitecustomize.py").write_text(slow)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    async with aiohttp.ClientSession() as client, asyncio.timeout(120):
        with serving() as server:  # which checks the exit code and stderr
            page = await client.ws_connect(server.socket)
            assert await page.receive_bytes()
            await page.close()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        # Whatever name a test gives the server, it is reached at its one address.
        flags = ["--host-resolver-rules=MAP * 127.0.0.1", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


class Tab:
    """The terminal is a canvas, so its text is read from what the socket brings."""

    def __init__(self, browser, url):
        self.page = browser.new_page(viewport={"width": 1400, "height": 760})
        self.seen, self.requests, self.errors = b"", [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", self.errors.append)
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("websocket", lambda socket: socket.on("framereceived", self.receive))
        self.response = self.page.goto(url)

    def receive(self, frame):
        self.seen += frame if isinstance(frame, bytes) else b""

    def wait_for(self, text):
        deadline = time.monotonic() + 45
        while text.encode() not in re.sub(rb"\x1b\[[\d;?]*\w", b"", self.seen):
            assert time.monotonic() < deadline, text
            self.page.wait_for_timeout(50)
        self.seen = b""

    def type(self, text, then):
        self.page.keyboard.type(text)
        self.wait_for(then)


@pytest.mark.browser
def test_in_chromium_search_try_download_and_paste(browser, tmp_path):
    np.save(private := tmp_path / "private.npy", [[1.0]])
    with serving() as server:
        tab = Tab(browser, server.url)
        tab.wait_for("AccumulateNV2")
        tab.type("/matmul\n", then="transpose_a")
        tab.type("r\n[[21,2]]\t[[100],[5]]\n", then="2110")
        tab.page.keyboard.press("Control+s")
        tab.wait_for("product as .npy")
        with tab.page.expect_download() as download:
            tab.page.keyboard.press("Enter")
        assert download.value.suggested_filename == "MatMul.product.npy"
        assert np.load(download.value.path()).tolist() == [[2110]]
        tab.page.keyboard.press("Control+u")
        tab.type(f"@{private}\n", then="files cannot be read")
        tab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        tab.page.evaluate("text => navigator.clipboard.writeText(text)", EXAMPLE)
        tab.page.keyboard.press("Control+v")
        tab.wait_for("error[constraint_mismatch]")
        tab.type("c", then="Copied")
        tab.page.wait_for_timeout(200)
        assert tab.page.evaluate("() => navigator.clipboard.readText()").startswith("kexplore explain")
        assert all(url.startswith((f"http://127.0.0.1:{server.port}/", "data:")) for url in tab.requests)
        assert not tab.errors
        tab.page.keyboard.type("q")
        tab.page.get_by_text("Start it again").wait_for()
        tab.page.close()


@pytest.mark.browser
def test_in_chromium_each_refusal(browser):
    with serving("--max-connections", 1) as server:
        bare = Tab(browser, server.url.partition("?")[0])
        assert bare.response.status == 403 and "token" in bare.page.content()
        # The same server under its other name is another origin.
        bare.page.goto(f"http://localhost:{server.port}/")
        connect = """url => new Promise(done => {
            Object.assign(new WebSocket(url), {onopen: () => done("opened"), onerror: () => done("refused")})
        })"""
        assert bare.page.evaluate(connect, server.socket) == "refused"
        renamed = bare.page.goto(server.url.replace("127.0.0.1", "other.localhost"))
        assert renamed.status == 403 and "Host" in bare.page.content()
        first = Tab(browser, server.url)
        first.wait_for("AccumulateNV2")
        assert bare.page.goto(server.url).status == 503 and "--max-connections" in bare.page.content()
        first.page.close()
        bare.page.close()
