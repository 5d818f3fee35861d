"""An environment on a server: the wire format, and the client.

A request is a line of JSON. A reply is a line of JSON, then `size` bytes of an array.
"""

import json
import os
import socket
from typing import Any

import numpy as np

from penlight.engine.envs.local import Spaces, Step
from penlight.engine.errors import InputError

DEFAULT_ADDRESS = "localhost:1337"
TOKEN_VARIABLE = "PENLIGHT_GYM_TOKEN"
MAX_LINE = 1 << 16
MAX_ARRAY = 1 << 26


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.strip().rpartition(":")
    if not (host and port.isdecimal() and int(port) < 1 << 16):
        raise InputError(f"{address!r}: expected HOST:PORT, such as {DEFAULT_ADDRESS}")
    return host, int(port)


class RemoteEnv:
    """Acts as a `LocalEnv`. `timeout` is how long the server may be silent, in seconds."""

    def __init__(self, name: str, address: str = DEFAULT_ADDRESS, timeout: float = 60) -> None:
        self._address = address
        try:
            self._socket = socket.create_connection(split_address(address), timeout)
        except OSError as error:
            raise InputError(
                f"no Gym server answers at {address} ({error}); `penlight gym serve` starts one"
            ) from None
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._replies = self._socket.makefile("rb")
        reply, scales = self._call("init", name=name, token=os.environ.get(TOKEN_VARIABLE, ""))
        dtype = "uint8" if reply["dtype"] == "uint8" else "float32"
        self.spaces = Spaces(
            tuple(reply["shape"]), dtype, reply["actions"], np.frombuffer(scales, np.float32)
        )

    def _call(self, call: str, **arguments: Any) -> tuple[dict[str, Any], bytes]:
        try:
            self._socket.sendall(json.dumps({"call": call, **arguments}).encode() + b"\n")
            if not (line := self._replies.readline(MAX_LINE)):
                raise ConnectionError("it has closed the connection")
            reply = dict(json.loads(line))
            if "error" in reply:
                raise ValueError(reply["error"])
            if (
                not 0 <= reply["size"] <= MAX_ARRAY
                or len(array := self._replies.read(reply["size"])) < reply["size"]
            ):
                raise ValueError("its reply is cut short")
        except (OSError, ValueError, TypeError, KeyError) as error:
            self.close()
            raise InputError(f"the Gym server at {self._address}: {error}") from None
        return reply, array

    def reset(self, seed: int) -> np.ndarray:
        return np.frombuffer(self._call("reset", seed=seed)[1], self.spaces.dtype)

    def play(self, action: int) -> Step:
        reply, array = self._call("play", action=action)
        return Step(
            np.frombuffer(array, self.spaces.dtype), reply["reward"], reply["terminated"], reply["truncated"]
        )

    def close(self) -> None:
        self._replies.close()
        self._socket.close()
