"""Driving an engine that speaks the line protocol, with a deadline on everything."""

import contextlib
import queue
import re
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from threading import Thread
from typing import Any

from penlight.engine.protocol.options import EMPTY, write_value

_REFUSAL = re.compile(r"info string Error: |Unknown command: |info string Given option .* does not exist")
_OPTION = re.compile(r"option name (.+?) value ?(.*)")
_MAX_LINE = 1 << 16
_STDERR_TAIL = 2000
_SECONDS_TO_QUIT = 2


class EngineError(RuntimeError):
    """The engine refused a command, died or did not answer in time."""


class EngineClient:
    """Start an engine, by default Penlight's own, in the folder `cwd`, and send it `options`.

    `timeout` is the deadline in seconds of all commands but `selfplay`, `arena` and `go`, which take their own.
    """

    def __init__(
        self,
        command: Sequence[str | Path] | str | Path | None = None,
        options: Mapping[str, Any] | None = None,
        cwd: Path | str | None = None,
        timeout: float = 120,
    ) -> None:
        own = sys.executable, "-P", "-m", "penlight.engine.protocol"
        pipe, self._timeout = subprocess.PIPE, timeout
        self._process: Any = subprocess.Popen(command or own, stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd)
        self._commands: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._stderr: deque[int] = deque(maxlen=_STDERR_TAIL)
        # A thread for each pipe: any of the three can fill up.
        self._pumps = [Thread(target=pump, daemon=True) for pump in (self._feed, self._read, self._drain)]
        for pump in self._pumps:
            pump.start()
        try:
            self.set_options(options or {})
        except BaseException:
            self.close()
            raise

    def _feed(self) -> None:
        with contextlib.suppress(OSError), self._process.stdin as stdin:
            while (line := self._commands.get()) is not None:
                stdin.write(f"{line}\n".encode())
                stdin.flush()

    def _read(self) -> None:
        with self._process.stdout as stdout:
            while line := stdout.readline(_MAX_LINE):
                self._lines.put(line.decode(errors="replace").rstrip("\r\n"))
        self._lines.put(None)

    def _drain(self) -> None:
        with self._process.stderr as stderr:
            while chunk := stderr.read1():
                self._stderr.extend(chunk[-_STDERR_TAIL:])

    def _ask(
        self, commands: Sequence[str], is_last: Callable[[str], bool], timeout: float | None = None
    ) -> list[str]:
        """Send commands, and return the lines up to the closing one."""
        if broken := [line for line in commands if line.splitlines() != [line]]:
            raise EngineError(f"a command has to be one line, not {broken[0]!r}")
        if self._process.returncode is not None:
            raise self._failure("has exited")
        for line in commands:
            self._commands.put(line)
        lines = list(self._until(is_last, time.monotonic() + (timeout or self._timeout), commands[-1]))
        if refusals := [line for line in lines if _REFUSAL.match(line)]:
            raise EngineError("; ".join(line.removeprefix("info string ") for line in refusals))
        return lines

    def _until(self, is_last: Callable[[str], bool], deadline: float, command: str) -> Iterator[str]:
        while (left := deadline - time.monotonic()) > 0:
            with contextlib.suppress(queue.Empty):
                if (line := self._lines.get(timeout=left)) is None:
                    raise self._failure(f"died during `{command}`")
                yield line
                if is_last(line) or line == f"Unknown command: {command}":
                    return
        raise self._failure(f"did not answer `{command}` in time")

    def _failure(self, what: str) -> EngineError:
        self.close()
        tail = bytes(self._stderr).decode(errors="replace").strip()
        return EngineError(
            f"the engine {what} (exit code {self._process.returncode})"
            + f"; stderr ends: {tail}" * bool(tail)
        )

    def set_options(self, options: Mapping[str, Any]) -> None:
        """Send each option once, wait until the engine is ready, and check that it has taken them all."""
        texts = {
            name: write_value(value).strip()
            for name, value in {n.lower(): v for n, v in options.items()}.items()
        }
        spelt = {name.lower(): name for name in options}
        self._ask(
            [*(f"setoption name {spelt[name]} value {text}" for name, text in texts.items()), "isready"],
            "readyok".__eq__,
        )
        taken = {name.lower(): value for name, value in self.active_options().items()} if texts else {}
        for name, text in texts.items():
            if write_value(taken.get(name)).lower() != write_value(_typed(text)).lower():
                raise EngineError(f"the engine has {spelt[name]} at {taken.get(name)!r}, not {text!r}")

    def active_options(self) -> dict[str, bool | int | float | str]:
        found = map(_OPTION.fullmatch, self._ask(["activeuci"], "readyok".__eq__))
        return {option[1]: _typed(option[2]) for option in found if option}

    def selfplay(self, games: int = 0, timeout: float = 86_400) -> None:
        """Play so many games, or with 0 a whole data file."""
        self._ask([f"selfplay {games}"], "readyok".__eq__, timeout)

    def arena(
        self, games: int = 100, options: Mapping[str, Any] | None = None, timeout: float = 86_400
    ) -> bool:
        """Return whether the contender should replace the current model. `options` hold for this match only."""
        names = {name.lower() for name in options or ()}
        before = {name: value for name, value in self.active_options().items() if name.lower() in names}
        try:
            self.set_options(options or {})
            return self._ask([f"arena {games}"], ("keep", "replace").__contains__, timeout)[-1] == "replace"
        finally:
            if self._process.returncode is None:
                self.set_options(before)

    def go(
        self, moves: Sequence[str] = (), fen: str | None = None, nodes: int = 800, timeout: float = 600
    ) -> str | None:
        """Return the best move after `moves`, or None if the game is over."""
        position = f"position {f'fen {fen}' if fen else 'startpos'} moves {' '.join(moves)}"
        move = self._ask([position, f"go nodes {nodes}"], lambda line: line.startswith("bestmove "), timeout)[
            -1
        ].split()[1]
        return None if move == "(none)" else move

    def close(self) -> None:
        """Ask the engine to quit, and kill it if it does not. A second call does nothing."""
        self._commands.put("quit")
        self._commands.put(None)
        try:
            self._process.wait(_SECONDS_TO_QUIT)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        for pump in self._pumps:
            pump.join(_SECONDS_TO_QUIT)

    def __enter__(self) -> "EngineClient":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _typed(text: str) -> bool | int | float | str:
    if text in ("true", "false"):
        return text == "true"
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return float(text) if "." in text else int(text)
    return "" if text == EMPTY else text
