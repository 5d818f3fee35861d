"""A folder whose newest model is the one to play with."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock
from typing import Any

from penlight.engine.errors import InputError
from penlight.engine.games.contract import Game
from penlight.engine.nets.evaluator import load_model
from penlight.engine.play.agents import Agent


class ModelFolder:
    def __init__(self, path: Path, game: Game, say: Callable[[str], None]) -> None:
        self.path, self._game, self._say, self._lock = path, game, say, Lock()
        self.file: Path | None = None
        self._model: Any = None
        self._seen: tuple[int, int, Path] | None = None

    def refresh(self) -> bool:
        """Load a newer file, and return whether there is a model. If that fails, one in use stays."""
        with self._lock:
            stamps = []
            for file in [self.path] if self.path.is_file() else self.path.glob("*.onnx"):
                with suppress(FileNotFoundError):  # The driver may be moving it.
                    stamps.append((file.stat().st_mtime_ns, file.stat().st_size, file))
            if stamps and (newest := max(stamps)) != self._seen:
                try:
                    self._model, self.file = load_model(newest[-1], self._game), newest[-1]
                    self._say(f"info string Loaded {self.file}")
                except InputError as error:
                    if self._model is None:
                        raise
                    self._say(f"info string Keeping the model in use: {error}")
                self._seen = newest
            return self._model is not None

    def agent(self, **settings: Any) -> Agent:
        """Return PUCT with the newest model."""
        if not self.refresh():
            raise InputError(f"there is no .onnx model in {self.path}")
        return Agent.parse("puct", model=self.file, **settings).using(self._game, self._model)
