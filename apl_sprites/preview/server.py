"""The preview's web server. It answers only on loopback, only to its own page, and only with what the build made."""

import asyncio
import json
import mimetypes
import re
import socket
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.resources import files
from pathlib import Path

import uvicorn
from jinja2 import Environment
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketClose, WebSocketDisconnect

from apl_sprites.bundle.shapes import Json
from apl_sprites.preview.project import Project
from apl_sprites.preview.session import Session
from apl_sprites.preview.skill import Skill
from apl_sprites.simulator import SCREENS
from apl_sprites.testing.device import DEFAULT_SCREEN

MAX_MESSAGE_BYTES = 4096
OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?", re.IGNORECASE)
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
PAGE = files("apl_sprites.templates") / "preview"
PAGE_FILE_TYPES = {".js": "text/javascript", ".css": "text/css"}


def listen(port: int) -> socket.socket:
    return socket.create_server(("127.0.0.1", port))


def serve(game: Path, listener: socket.socket, seed: int | None = None) -> None:
    """Until the process is interrupted."""
    options = uvicorn.Config(
        create_app(game, seed), log_level="warning", ws_max_size=MAX_MESSAGE_BYTES, ws_per_message_deflate=False
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(options).run([listener])


def create_app(game: Path, seed: int | None = None) -> Starlette:
    project = Project(game)
    skill = Skill(project.path, seed)
    template = Environment(autoescape=True).from_string((PAGE / "index.html.jinja").read_text("utf-8"))
    html = template.render(file=game.name, stem=game.stem, screens=SCREENS, default_screen=DEFAULT_SCREEN)
    page_files = {file.name: file.read_bytes() for file in (PAGE / "static").iterdir()}

    async def page(_: Request) -> Response:
        return Response(html, headers=HEADERS, media_type="text/html")

    async def page_file(request: Request) -> Response:
        name = request.path_params["name"]
        return _found(page_files.get(name), PAGE_FILE_TYPES.get(Path(name).suffix))

    async def asset(request: Request) -> Response:
        name, assets = request.path_params["name"], project.build.bundle.assets.values() if project.build else ()
        return _found(next((each.content for each in assets if each.name == name), None), mimetypes.guess_type(name)[0])

    async def export(_: Request) -> Response:
        if project.error or not project.build:
            reason = "the game does not build" if project.error else "the game is still being built"
            return PlainTextResponse(reason, 409, HEADERS)
        return _found(json.dumps(project.build.bundle.export()).encode(), "application/json")

    async def play(connection: WebSocket) -> None:
        await connection.accept()
        await _converse(connection, project, skill)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        following = asyncio.create_task(project.follow())
        skill.warm_up()
        yield
        following.cancel()
        with suppress(asyncio.CancelledError):
            await following
        await skill.close()

    routes = [
        Route("/", page),
        Route("/static/{name}", page_file),
        Route("/assets/{name}", asset),
        Route("/export.json", export),
        WebSocketRoute("/play", play),
    ]
    return Starlette(routes=routes, middleware=[Middleware(OwnPageOnly)], lifespan=lifespan)


def _found(content: bytes | None, kind: str | None) -> Response:
    return PlainTextResponse("Not Found", 404) if content is None else Response(content, 200, HEADERS, kind)


async def _converse(connection: WebSocket, project: Project, skill: Skill) -> None:
    inbox: list[Json] = []
    wake = asyncio.Event()
    session = Session(project, skill, time.monotonic, wake.set)

    def post(message: Json) -> None:
        inbox.append(message)
        wake.set()

    def reload() -> None:
        post({"op": "reload"})

    async def receive() -> None:
        while True:
            with suppress(ValueError, KeyError, RecursionError):  # It is not JSON text, so not from the page.
                post(await connection.receive_json())

    async def respond() -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(session.idle_seconds):
                    await wake.wait()
            wake.clear()
            messages, inbox[:] = inbox[:], []
            for reply in session.turn(messages):
                await connection.send_json(reply)
            await asyncio.sleep(0)  # A game that cannot keep up still lets input in.

    project.listeners.add(reload)
    try:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(receive())
            tasks.create_task(respond())
    except* WebSocketDisconnect:
        pass
    finally:
        project.listeners.remove(reload)
        session.close()


class OwnPageOnly:
    """Another site could reach loopback through the user's browser: by its own name (`Host`), or openly (`Origin`)."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or _is_own(Headers(scope=scope)):
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            await PlainTextResponse("The preview answers only its own page, at 127.0.0.1.", 403)(scope, receive, send)


def _is_own(headers: Headers) -> bool:
    host = headers.get("host", "")
    return bool(OWN_HOST.fullmatch(host)) and headers.get("origin") in (None, f"http://{host}")
