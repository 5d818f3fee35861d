"""Serving the table's page, to this machine's own browser and to no other page."""

import socket
from collections.abc import Awaitable, Callable
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from penlight.engine.errors import InputError

_LOOPBACK = "127.0.0.1"
_OWN_NAMES = (_LOOPBACK, "localhost")
_MAX_BODY = 1024
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def new_app() -> FastAPI:
    """FastAPI's own pages are off, since they load from a CDN."""
    app = FastAPI(openapi_url=None)
    app.middleware("http")(_guard)
    app.exception_handler(InputError)(lambda _, error: _refusal(400, str(error)))
    return app


def with_page(app: FastAPI) -> FastAPI:
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _refusal(status: int, reason: str) -> Response:
    return JSONResponse({"detail": reason}, status)


async def _guard(request: Request, onward: Callable[[Request], Awaitable[Response]]) -> Response:
    """The Host stops a page whose name has been pointed at loopback, and the Origin any other page."""
    host, length = request.headers.get("host", ""), request.headers.get("content-length", "0")
    if host.partition(":")[0] not in _OWN_NAMES:
        return _refusal(403, f"the table answers only at {' or '.join(_OWN_NAMES)}")
    if request.headers.get("origin", f"http://{host}") != f"http://{host}":
        return _refusal(403, "the table answers only its own page")
    if "transfer-encoding" in request.headers or int(length) > _MAX_BODY:
        return _refusal(413, f"a request holds at most {_MAX_BODY} bytes, and states its length")
    response = await onward(request)
    response.headers.update(_HEADERS)
    return response


def listen(port: int) -> tuple[socket.socket, str]:
    """Return a socket on loopback, and its address. Port 0 is any free one."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise InputError(
            f"port {port} cannot be used: {error.strerror}; choose another with --port"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener, f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"


def server_for(app: FastAPI) -> uvicorn.Server:
    return uvicorn.Server(uvicorn.Config(app, log_level="warning", ws="none", lifespan="off"))
