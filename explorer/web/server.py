"""textual-serve behind a guard: loopback only, a token, our own Host and Origin, and a cap on open pages."""

import asyncio
import json
import secrets
import shlex
import socket
import sys
from pathlib import Path
from typing import Any

import aiohttp_jinja2
from aiohttp import web
from aiohttp.typedefs import Handler
from textual_serve.app_service import AppService
from textual_serve.server import Server, to_int

from ...registry import KexploreError
from ..app.session import Launch

_LOOPBACK = "127.0.0.1"


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise KexploreError(f"cannot listen on port {port}: {reason}; choose another with --port") from None


class GuardedServer(Server):
    def __init__(self, launch: Launch, port: int, max_connections: int) -> None:
        self._socket = _listen(port)
        arguments = json.dumps([launch.target_name, launch.header, launch.device, launch.models])
        # -P keeps the working folder off the import path.
        command = shlex.join([sys.executable, "-P", "-m", str(__package__), arguments])
        port = self._socket.getsockname()[1]
        super().__init__(command, _LOOPBACK, port, "kexplore", templates_path=Path(__file__).parent)
        self._token = secrets.token_urlsafe(32)
        self._hosts = {name + ("" if port == 80 else f":{port}") for name in (_LOOPBACK, "localhost")}
        self._max_connections = max_connections
        self._connections = 0
        self._apps: list[Any] = []  # one process for each page

    @property
    def url(self) -> str:
        return f"{self.public_url}/?token={self._token}"

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "").lower()
        if host not in self._hosts:
            raise web.HTTPForbidden(text="Refused: this Host is not the address that kexplore printed.\n")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            raise web.HTTPForbidden(text="Refused: the request comes from another Origin.\n")
        # The token never goes in a cookie, which a browser would also send to every other port of this machine.
        token = request.match_info.get("token") or request.query.get("token", "")
        if not (token.isascii() and secrets.compare_digest(token, self._token)):
            raise web.HTTPForbidden(text="Refused: open the whole address that kexplore printed, with its token.\n")
        return await handler(request)

    async def _add_headers(self, request: web.Request, response: web.StreamResponse) -> None:
        response.headers["Referrer-Policy"] = "no-referrer"
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"

    async def _make_app(self) -> web.Application:
        app = await super()._make_app()
        # textual-serve's script appends its own query to the socket's address.
        app.router.add_get("/ws/{token}", self.handle_websocket)
        app.middlewares.append(self._guard)
        app.on_response_prepare.append(self._add_headers)
        app.on_cleanup.append(self._end_apps)
        return app

    async def handle_index(self, request: web.Request) -> web.Response:  # pyright: ignore[reportIncompatibleVariableOverride]
        self._refuse_if_full()
        nonce = secrets.token_urlsafe(16)
        font_size = min(max(to_int(request.query.get("fontsize", ""), 14), 6), 48)
        context = {"host": request.host, "token": self._token, "nonce": nonce, "font_size": font_size}
        response = aiohttp_jinja2.render_template("page.html", request, context)
        response.headers["Content-Security-Policy"] = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'self' 'unsafe-inline'; font-src 'self'; "
            f"img-src data:; connect-src ws://{request.host}; frame-ancestors 'none'; base-uri 'none'"
        )
        return response

    def _refuse_if_full(self) -> None:
        if self._connections >= self._max_connections:
            raise web.HTTPServiceUnavailable(
                text=f"Refused: the limit of {self._max_connections} open pages is reached. "
                "Close one, or raise --max-connections.\n"
            )

    async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
        self._refuse_if_full()
        if not web.WebSocketResponse().can_prepare(request):
            raise web.HTTPBadRequest(text="This address takes only a WebSocket.\n")
        self._connections += 1
        try:
            return await super().handle_websocket(request)
        finally:
            self._connections -= 1

    async def _process_messages(self, websocket: web.WebSocketResponse, app_service: AppService) -> None:
        self._apps = [*(process for process in self._apps if process.returncode is None), app_service._process]
        await super()._process_messages(websocket, app_service)

    async def _end_apps(self, app: web.Application) -> None:
        """A process that outlives the event loop makes asyncio print a traceback at exit."""
        for process in self._apps:
            process._transport.close()
            await process.wait()

    async def on_startup(self, app: web.Application) -> None:
        """The command prints the address."""

    def run(self) -> None:
        """Serves until Ctrl-C. There is no access log, since each line would hold the token."""
        loop = asyncio.new_event_loop()
        web.run_app(self._make_app(), sock=self._socket, loop=loop, print=None, access_log=None, shutdown_timeout=0.5)
