"""The playground over HTTP, on loopback only."""

import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request as HttpRequest
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from mazeart.base.errors import InputError
from mazeart.playground.studio import Request, Studio
from mazeart.preset.loading import Overrides

_HERE = Path(__file__).parent
_FILES = {"": ("index.html", "text/html"), "style.css": ("style.css", "text/css")}
_FILES |= {name: (name, "text/javascript") for name in ("app.js", "controls.js")}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_USUAL_PORT, _MOST_BYTES = 8765, 64_000


def make_app(studio: Studio, port: int) -> Starlette:
    hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
    actions = {"preview": studio.preview, "report": studio.report, "walk": studio.walk, "download": studio.download}
    one_at_a_time = threading.Lock()

    def perform(action: str, body: bytes) -> Response:
        try:
            with one_at_a_time:
                answer = actions[action](msgspec.json.decode(body, type=Request))
        except (msgspec.DecodeError, UnicodeError) as error:
            return JSONResponse({"setting": "", "problem": f"bad request: {error}"}, 400)
        except InputError as error:
            return JSONResponse({"setting": error.setting, "problem": error.problem}, 422)
        return (
            Response(answer, media_type="application/octet-stream")
            if isinstance(answer, bytes)
            else JSONResponse(answer)
        )

    async def answer(request: HttpRequest) -> Response:
        # Another site's page could otherwise reach this one, directly or by rebinding its name.
        host, name = request.headers.get("host", ""), request.path_params["name"]
        if host not in hosts or request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return PlainTextResponse("The playground answers only its own page.", 403)
        if request.method != "POST" and name in _FILES:
            return Response((_HERE / _FILES[name][0]).read_bytes(), media_type=_FILES[name][1], headers=_HEADERS)
        if request.method != "POST" and name == "api/opening":
            return JSONResponse(studio.opening(), headers=_HEADERS)
        if request.method != "POST" or name not in [f"api/{action}" for action in actions]:
            return PlainTextResponse("Not found.", 404)
        body = b""
        async for chunk in request.stream():
            if len(body := body + chunk) > _MOST_BYTES:
                return JSONResponse({"setting": "", "problem": f"the request is over {_MOST_BYTES:,} bytes"}, 413)
        return await run_in_threadpool(perform, name.removeprefix("api/"), body)

    return Starlette(routes=[Route("/{name:path}", answer, methods=["GET", "POST"])])


def _listening(port: int | None) -> socket.socket:
    for candidate in (_USUAL_PORT, 0) if port is None else (port,):
        with suppress(OSError):
            listener = socket.create_server(("127.0.0.1", candidate))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise InputError(f"{port} is in use or not allowed; choose another, or leave it out", "--port")


def serve(
    preset: str, overrides: Overrides, port: int | None, announce: Callable[[str], None], *, browse: bool
) -> None:
    studio = Studio(Path.cwd(), preset, overrides)
    with _listening(port) as listener, suppress(KeyboardInterrupt):
        bound = listener.getsockname()[1]
        announce(address := f"http://127.0.0.1:{bound}/")
        if browse:
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        uvicorn.Server(uvicorn.Config(make_app(studio, bound), log_level="warning", lifespan="off")).run([listener])
