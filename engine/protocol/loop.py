"""`penlight-engine`: read commands from stdin and answer on stdout. See docs/protocol.md."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from threading import Event, Lock, Thread

from penlight.engine.errors import InputError
from penlight.engine.protocol.options import (
    EMPTY,
    MAX_SIMS,
    OPTIONS,
    WITHOUT_EFFECT,
    declaration,
    find_option,
    read_value,
    whole_number,
    write_value,
)
from penlight.engine.protocol.session import Session

ERROR = "info string Error: "
_SETOPTION = re.compile(r"name\s+(.+?)(?:\s+value(?:\s+(.*))?)?")
_POSITION = re.compile(r"(?:startpos|fen\s+(.+?))(?:\s+moves\b(.*))?")
_MAX_LINE = 1 << 16
_MAX_GAMES = 100_000_000
_SIMS_UNTIL_STOPPED = 400_000


class Engine:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write, self._lock = write, Lock()
        self._session = Session(self.say)
        self._search: tuple[Thread, Callable[[], None], Event] | None = None

    def say(self, line: str) -> None:
        with self._lock:
            self._write(" ".join(line.splitlines()) + "\n")

    @contextmanager
    def _errors_reported(self) -> Iterator[None]:
        """The closing reply still follows, since a driver waits for it with no deadline."""
        try:
            yield
        except (InputError, OSError) as error:
            self.say(f"{ERROR}{error}")

    def obey(self, line: str) -> None:
        command, rest = (*line.split(maxsplit=1), "")[:2]
        if not (handler := getattr(self, f"on_{command}", None)):
            self.say(f"Unknown command: {line}")
            return
        if command not in ("isready", "stop"):
            self.finish_search()
        with self._errors_reported():
            handler(rest)

    def finish_search(self) -> None:
        """Wait for a search to spend its budget. One with no budget is stopped."""
        if self._search:
            if not self._search[2].is_set():
                self.on_stop("")
            self._search[0].join()

    def on_uci(self, _: str) -> None:
        for line in (
            f"id name Penlight {version('penlight')}",
            "id author Penlight",
            *map(declaration, OPTIONS),
            "uciok",
        ):
            self.say(line)

    def on_setoption(self, rest: str) -> None:
        if not (found := _SETOPTION.fullmatch(rest)):
            raise InputError("expected `setoption name NAME value VALUE`")
        if not (name := find_option(found[1])):
            self.say(f"info string Given option {found[1]} does not exist")
            return
        value = self._session.options[name] = read_value(name, found[2] or "")
        self.say(f"info string Updated option {name} to {write_value(value)}")
        if name in WITHOUT_EFFECT:
            self.say(f"info string Option {name} has no effect in Penlight")
        if (name, value) == ("Context", "gpu"):
            self.say(
                "info string Option Context has no effect but on file names: games are played on the CPU"
            )
        if name == "SyzygyPath" and value not in ("", EMPTY):
            self.say("info string Found 0 tablebases")

    def on_isready(self, _: str) -> None:
        with self._errors_reported():
            if not self._session.models().refresh():
                self.say(f"info string There is no model in {self._session.models().path} yet")
        self.say("readyok")

    def on_activeuci(self, _: str) -> None:
        for name, value in self._session.options.items():
            self.say(f"option name {name} value {write_value(value) or EMPTY}")
        self.say("readyok")

    def on_selfplay(self, rest: str) -> None:
        with self._errors_reported():
            self._session.selfplay(whole_number("selfplay", rest, 0, _MAX_GAMES))
        self.say("readyok")

    def on_arena(self, rest: str) -> None:
        is_better = False
        with self._errors_reported():
            is_better = self._session.arena(whole_number("arena", rest, 1, _MAX_GAMES))
        self.say("replace" if is_better else "keep")

    def on_ucinewgame(self, _: str) -> None:
        self._session.set_position(None, [])

    def on_position(self, rest: str) -> None:
        self._session.position_refused = True  # Until it is set.
        if not (found := _POSITION.fullmatch(" ".join(rest.split()))):
            raise InputError("expected `position startpos` or `position fen F`, then `moves ...`")
        self._session.set_position(found[1], (found[2] or "").split())

    def on_go(self, rest: str) -> None:
        try:
            self._start_search(rest.split())
        except InputError as error:
            self.say(f"{ERROR}{error}")
            self.say("bestmove (none)")

    def _start_search(self, words: list[str]) -> None:
        given = dict(zip(words, [*words[1:], ""], strict=False))
        sims = _SIMS_UNTIL_STOPPED if given.keys() & {"infinite", "movetime"} else self._session.sims
        sims = whole_number("nodes", given["nodes"], 1, MAX_SIMS) if "nodes" in given else sims
        seconds = (
            whole_number("movetime", given["movetime"], 0, 10**9) / 1000 if "movetime" in given else None
        )
        search, stop = self._session.prepare_search(sims, seconds)
        may_answer = Event()
        if "infinite" not in given:
            may_answer.set()

        def answer() -> None:
            move = search()
            may_answer.wait()
            self.say(f"bestmove {move}")

        self._search = Thread(target=answer, daemon=True), stop, may_answer
        self._search[0].start()

    def on_stop(self, _: str) -> None:
        if self._search:
            thread, stop, may_answer = self._search
            stop()
            may_answer.set()
            thread.join()


def main() -> None:
    def write(text: str) -> None:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        sys.stdout.buffer.flush()

    engine = Engine(write)
    with suppress(KeyboardInterrupt, BrokenPipeError):
        while raw := sys.stdin.buffer.readline(_MAX_LINE):
            if len(raw) == _MAX_LINE:
                sys.exit(f"A line is longer than {_MAX_LINE} bytes.")
            if (line := raw.decode("utf-8-sig", errors="replace").strip()) == "quit":
                break
            if line:
                engine.obey(line)
        engine.on_stop("")
