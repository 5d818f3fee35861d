"""Games by name. Checking a name imports no game, so that settings are read quickly."""

import hashlib
import importlib.util
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from penlight.engine.errors import InputError

if TYPE_CHECKING:
    from penlight.engine.envs.environment import Environment
    from penlight.engine.games.contract import Game

LOVECA = "loveca"
BOARD_GAMES = (*(f"breakthrough-{size}" for size in range(4, 9)), "connect-four")
GYM = "gym-"
MAX_HISTORY = 8
MINIHACK = "minihack"
TRAINING_TASKS = ("Room-Random-5x5", "Room-Random-15x15", "Corridor-R2", "MazeWalk-9x9")
UNSEEN_TASKS = ("Room-Dark-15x15", "Corridor-R5", "MazeWalk-45x19")
CHOICES = "loveca, breakthrough-4 to -8, connect-four, minihack, gym-ID or FILE.py"


def check_game_name(name: str) -> str:
    """Return the name as it is spelt here. A Gym id and a file keep their letter case."""
    name = name.strip()
    if name.lower() in (LOVECA, MINIHACK, *BOARD_GAMES):
        return name.lower()
    if name.endswith(".py"):
        return name
    if name.lower().startswith(GYM) and name[len(GYM) :]:
        return GYM + name[len(GYM) :]
    raise InputError(f"unknown game {name!r}; choose {CHOICES}")


def is_gym(name: str) -> bool:
    return name.startswith(GYM) and not name.endswith(".py")


def history_axes(history: int) -> tuple[int, ...]:
    """Return what stacking so many frames puts before an observation's shape."""
    if not 1 <= history <= MAX_HISTORY:
        raise InputError(f"history is a number of frames from 1 to {MAX_HISTORY}, not {history}")
    return (history,) if history > 1 else ()


def make_game(
    name: str, history: int = 1, remote: str | None = None, max_steps: int = 2000
) -> "Game | Environment":
    """Return a game by name; `loveca` is on the demo decks. `remote` and `max_steps` are for Gym."""
    name = check_game_name(name)
    if name == MINIHACK:
        raise InputError("minihack is played by the planner: see `penlight planner --help`")
    if is_gym(name):
        from penlight.engine.envs.environment import Environment

        return Environment(name.removeprefix(GYM), history, remote, max_steps)
    if name in BOARD_GAMES:
        from penlight.engine.games.boards.breakthrough import Breakthrough
        from penlight.engine.games.boards.connect_four import ConnectFour

        return ConnectFour(history) if name == ConnectFour.name else Breakthrough(int(name[-1]), history)
    if history != 1:
        raise InputError(f"{name} stacks no history; only the board games and Gym do")
    if name == LOVECA:
        from penlight.engine.games.loveca import load_game

        return load_game()
    return _import_game(Path(name))


def _import_game(path: Path) -> "Game":
    """Run a user's module, once for each text: a state record can be given its rules only once."""
    from penlight.engine.games.contract import Game

    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    name = f"penlight_game_{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    if not isinstance(game := getattr(sys.modules[name], "GAME", None), Game):
        raise InputError(f"{path}: should set GAME to an instance of its game")
    return game
