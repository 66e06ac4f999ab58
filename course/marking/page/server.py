"""Serves the marking page on this computer, to whoever has the address that it prints."""

import asyncio
import contextlib
import json
import secrets
import sqlite3
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from pathlib import Path

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, Finish, RequestHandler

from .desk import Desk, Json, Refused

HERE = Path(__file__).parent
TYPES = {"page.html": "text/html", "page.js": "text/javascript", "page.css": "text/css"}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; connect-src 'self'; img-src data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


class _Handler(RequestHandler):
    def set_default_headers(self) -> None:
        for name, value in HEADERS.items():
            self.set_header(name, value)

    def require(self, token: str) -> None:
        # Not a cookie, which the browser would also send to anyone else's server on this machine.
        if not secrets.compare_digest(token.encode(), self.settings["token"].encode()):
            self.set_status(403)
            self.set_header("Content-Type", "text/plain; charset=utf-8")
            raise Finish("Open the whole address that `course homework review` last printed.")


class _Files(_Handler):
    def get(self, name: str = "page.html") -> None:
        if name == "page.html":
            self.require(self.get_query_argument("token", ""))
        self.set_header("Content-Type", f"{TYPES[name]}; charset=utf-8")
        self.write((HERE / name).read_bytes())


class _Requests(_Handler):
    def post(self, name: str) -> None:
        self.require(self.request.headers.get("Authorization", "").removeprefix("Bearer "))
        try:
            self.write(_reply(self.settings["desk"], name, json.loads(self.request.body)))
        except Refused as refusal:
            self._fail(400, str(refusal))
        except (sqlite3.Error, OSError) as fault:
            self._fail(503, f"The marks' file cannot be used: {fault}.")
        except (ValueError, KeyError, TypeError, AttributeError):
            self._fail(400, "That is not a request that the page makes.")

    def _fail(self, status: int, reason: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.write(reason)


def _reply(desk: Desk, name: str, request: Json) -> Json:
    if name == "overview":
        return desk.overview()
    if name == "save":
        return desk.save(request)
    if name == "notebook":
        return desk.notebook(request["handle"], request["names"])
    return desk.answer(request["question"], request["handle"], request["move"], request["names"])


def serve(desk: Desk, folder: Path, port: int | None, browser: bool) -> None:
    """Run the page until Ctrl-C."""
    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(_serve(desk, folder, port, browser))


async def _serve(desk: Desk, folder: Path, port: int | None, browser: bool) -> None:
    try:
        sockets = bind_sockets(port or 0, "127.0.0.1")
    except (OSError, OverflowError) as fault:
        raise ValueError(f"Port {port} cannot be used ({fault}). Leave out --port.") from None
    token = secrets.token_urlsafe(24)
    routes = [
        (r"/", _Files),
        (r"/(page\.js|page\.css)", _Files),
        (r"/api/(overview|answer|save|notebook)", _Requests),
    ]
    application = Application(routes, desk=desk, token=token, log_function=lambda handler: None)
    server = HTTPServer(application, max_body_size=2**20)
    server.add_sockets(sockets)
    address = f"http://127.0.0.1:{sockets[0].getsockname()[1]}/?token={token}"
    print(f"Marking page: {address}\nPress Ctrl-C here when you have finished.", flush=True)
    try:
        with _in_browser(address, folder) if browser else contextlib.nullcontext():
            await asyncio.Event().wait()
    finally:
        server.stop()


@contextlib.contextmanager
def _in_browser(address: str, folder: Path) -> Iterator[None]:
    """Open the address by way of a private file, since anyone can read a program's arguments."""
    # Beside the marks, because a browser in a sandbox cannot see the system's temporary folder.
    with tempfile.TemporaryDirectory(prefix="marking-page-", dir=folder) as private:
        door = Path(private, "open.html").resolve()
        door.write_text(f'<meta http-equiv="refresh" content="0; url={address}">', encoding="utf-8")
        threading.Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()
        yield
