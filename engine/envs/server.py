"""A server that holds one environment for each connection."""

import hmac
import ipaddress
import json
import socket
import socketserver
import threading
from contextlib import suppress
from typing import Any

import numpy as np

from penlight.engine.envs.local import LocalEnv
from penlight.engine.envs.remote import DEFAULT_ADDRESS, MAX_LINE, TOKEN_VARIABLE, split_address
from penlight.engine.errors import InputError

_GREETING_SECONDS = 10


class GymServer(socketserver.ThreadingTCPServer):
    """Listens once it is made, and answers during `serve_forever`."""

    allow_reuse_address = daemon_threads = True
    request_queue_size = 512

    def __init__(self, address: str = DEFAULT_ADDRESS, token: str = "") -> None:
        host, port = split_address(address)
        self.token, self.making = token, threading.Lock()
        try:
            host = socket.gethostbyname(host)
            if not (token or ipaddress.ip_address(host).is_loopback):
                raise InputError(
                    f"{address} is open to other machines; set {TOKEN_VARIABLE} here and on the clients"
                )
            super().__init__((host, port), _Connection)
        except OSError as error:
            raise InputError(f"cannot listen on {address}: {error.strerror}") from None

    @property
    def address(self) -> str:
        return "{}:{}".format(*self.socket.getsockname())


class _Connection(socketserver.StreamRequestHandler):
    server: GymServer
    disable_nagle_algorithm = True
    timeout = _GREETING_SECONDS
    env: LocalEnv | None = None

    def handle(self) -> None:
        with suppress(OSError):
            while line := self.rfile.readline(MAX_LINE):
                try:
                    reply, array = self._answer(json.loads(line))
                except (
                    Exception
                ) as error:  # An environment may raise anything, and the client should hear of it.
                    self.wfile.write(json.dumps({"error": str(error) or repr(error)}).encode() + b"\n")
                    return
                self.wfile.write(
                    json.dumps(reply | {"size": array.nbytes}).encode() + b"\n" + array.tobytes()
                )

    def _answer(self, request: Any) -> tuple[dict[str, Any], np.ndarray]:
        match request, self.env:
            case {"call": "init", "name": str(name), "token": str(token)}, None:
                if self.server.token and not hmac.compare_digest(token.encode(), self.server.token.encode()):
                    raise InputError(f"wrong token; set {TOKEN_VARIABLE} as it is on the server")
                with self.server.making:  # The first one imports and registers.
                    self.env = LocalEnv(name)
                self.connection.settimeout(None)
                spaces = self.env.spaces
                return {
                    "shape": spaces.shape,
                    "dtype": spaces.dtype,
                    "actions": spaces.actions,
                }, spaces.scales
            case {"call": "reset", "seed": int(seed)}, LocalEnv() as env:
                return {}, env.reset(seed)
            case {"call": "play", "action": int(action)}, LocalEnv() as env:
                reply = env.play(action)._asdict()
                return reply, reply.pop("observation")
        raise InputError("expected init, then reset and play")

    def finish(self) -> None:
        if self.env:
            self.env.close()
        super().finish()
