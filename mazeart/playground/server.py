"""The playground over HTTP, on loopback only."""

import json
import socket
import threading
import webbrowser
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from mazeart.base.colours import PALETTES
from mazeart.base.errors import InputError
from mazeart.base.limits import limited
from mazeart.base.stopping import scratch_folder
from mazeart.playground.bench import Bench, TooHeavy
from mazeart.playground.downloads import OFFERS
from mazeart.playground.kinds import KINDS
from mazeart.playground.settings import label_of, properties
from mazeart.playground.shelf import MOST_UPLOAD, Shelf
from mazeart.playground.studio import DOWNLOAD_SECONDS, PREVIEW_SECONDS, Download, Request
from mazeart.plot.devices import profiles
from mazeart.preset.loading import BUNDLED, Overrides, bundled, load, showcase
from mazeart.readers.clip_art import CLIP_ART

_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".jpg": "image/jpeg"}
_PAGE = Path(__file__).with_name("page")
_FILES = {"": _PAGE / "index.html"} | {path.name: path for path in _PAGE.iterdir()}
_FILES |= {f"thumbnails/{path.name}": path for path in (BUNDLED / "thumbnails").glob("*.jpg")}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_USUAL_PORT = 8765
_MOST_BYTES = 200_000
_ON_SCREEN = ("preview", "report", "walk", "click", "open", "photograph")
_ASIDE = ("download", "film", "cures")


class _Refused(Exception):
    """A status and a reason."""


def own_hosts(port: int) -> set[str]:
    """Browsers leave out the usual port."""
    names = {"127.0.0.1", "localhost"}
    return {f"{name}:{port}" for name in names} | (names if port == 80 else set())


async def _body(request: HttpRequest, most: int) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise _Refused(413, f"the request is over {most:,} bytes")
    return bytes(body)


async def _perform(bench: Bench, action: str, request: HttpRequest) -> Response:
    try:
        asked = msgspec.json.decode(await _body(request, _MOST_BYTES), type=Request)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise _Refused(400, f"bad request: {error}") from None
    answer = await bench.ask(action, asked, request.is_disconnected)
    if isinstance(answer, Download):
        about = {"Mazeart-Download": json.dumps({"name": answer.name, "warnings": answer.warnings})}
        return Response(answer.content, headers=about, media_type="application/octet-stream")
    return JSONResponse(answer)


async def _upload(shelf: Shelf, request: HttpRequest) -> Response:
    return JSONResponse({"name": shelf.store(request.query_params.get("name", ""), await _body(request, MOST_UPLOAD))})


def _opening(shelf: Shelf, overrides: Overrides, *, chosen: bool) -> dict[str, Any]:
    presets = shelf.presets()
    return {
        "settings": {key: about | {"label": label_of(key)} for key, about in properties().items()},
        "kinds": list(KINDS),
        "offers": {name: {"label": offer.label, "group": offer.group} for name, offer in OFFERS.items()},
        "drawings": list(CLIP_ART),
        "presets": list(presets),
        "own": [name for name in presets if name not in bundled()],
        "showcase": showcase(),
        "swatches": PALETTES,
        "devices": list(profiles()),
        "most_upload": MOST_UPLOAD,
        "state": {"preset": shelf.first, "changes": {key: str(value) for key, value in overrides.items()}},
        "chosen": chosen,
    }


def make_app(shelf: Shelf, opening: Callable[[], object], screen: Bench, aside: Bench, port: int) -> Starlette:
    """What is on screen never waits for a download or a thumbnail, which are made `aside`."""
    actions: dict[str, Callable[[HttpRequest], Awaitable[Response]]] = {
        **{f"api/{action}": partial(_perform, screen, action) for action in _ON_SCREEN},
        **{f"api/{action}": partial(_perform, aside, action) for action in _ASIDE},
        "api/thumbnail": partial(_perform, aside, "preview"),
        "api/upload": partial(_upload, shelf),
    }

    async def answer(request: HttpRequest) -> Response:
        # Another site's page could otherwise reach this one, directly or by rebinding its name.
        host = request.headers.get("host", "")
        if host not in own_hosts(port) or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The playground answers only its own page.", 403)
        name = request.path_params["name"]
        if request.method != "POST" and name in _FILES:
            return Response(_FILES[name].read_bytes(), media_type=_TYPES[_FILES[name].suffix], headers=_HEADERS)
        if request.method != "POST" and name == "api/opening":
            return JSONResponse(opening(), headers=_HEADERS)
        if request.method != "POST" or name not in actions:
            return PlainTextResponse("Not found.", 404)
        try:
            return await actions[name](request)
        except _Refused as refusal:
            return JSONResponse({"setting": "", "problem": refusal.args[1]}, refusal.args[0])
        except InputError as error:
            is_heavy = isinstance(error, TooHeavy)
            return JSONResponse({"setting": error.setting, "problem": error.problem, "heavy": is_heavy}, 422)
        except ClientDisconnect:
            return Response(status_code=400)

    return Starlette(routes=[Route("/{name:path}", answer, methods=["GET", "POST"])])


def _listening(port: int | None) -> socket.socket:
    for candidate in (_USUAL_PORT, 0) if port is None else (port,):
        with suppress(OSError):
            listener = socket.create_server(("127.0.0.1", candidate))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise InputError(f"{port} is in use or not allowed; choose another, or leave it out", "--port")


def serve(
    preset: str | None, overrides: Overrides, port: int | None, announce: Callable[[str], None], *, browse: bool
) -> None:
    """With no preset, the page begins with their thumbnails."""
    with scratch_folder() as uploads, suppress(KeyboardInterrupt):
        shelf = Shelf(Path.cwd(), Path(uploads), preset or "labyrinth")
        with limited(shelf.limits):
            load(preset or shelf.first, overrides)
        screen, aside = Bench(shelf, PREVIEW_SECONDS), Bench(shelf, DOWNLOAD_SECONDS)
        with _listening(port) as listener:
            bound = listener.getsockname()[1]
            screen.start()
            announce(address := f"http://127.0.0.1:{bound}/")
            if browse:
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            opening = partial(_opening, shelf, overrides, chosen=bool(preset or overrides))
            app = make_app(shelf, opening, screen, aside, bound)
            config = uvicorn.Config(app, log_level="warning", lifespan="off", timeout_graceful_shutdown=1)
            try:
                uvicorn.Server(config).run([listener])
            finally:
                screen.stop()
                aside.stop()
