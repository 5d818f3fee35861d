"""What the commands do: an adapter over the self-play and matches that the pipeline runs."""

import csv
import io
import itertools
import os
import time
from collections.abc import Callable
from pathlib import Path
from threading import Timer
from typing import Any

import numpy as np

from penlight.engine.errors import InputError
from penlight.engine.games.contract import Game
from penlight.engine.games.loveca import load_game
from penlight.engine.games.names import BOARD_GAMES, LOVECA, make_game
from penlight.engine.games.position import Position
from penlight.engine.play.agents import Agent
from penlight.engine.play.match import MatchResult, batches_of, play_pairs
from penlight.engine.play.selfplay import transcribed_self_play
from penlight.engine.play.table import Deals, Played
from penlight.engine.play.transcript import Transcript
from penlight.engine.protocol.models import ModelFolder
from penlight.engine.protocol.notation import make_move, read_start, write_move
from penlight.engine.protocol.options import EMPTY, OPTIONS
from penlight.engine.rng import derive_seed
from penlight.engine.threads import in_order

_GAMES_PER_BATCH = 64
_ROWS_PER_GAME = 32
"""A guess that keeps a small file from taking a whole batch of games."""
_DEFAULT_SIMS = 800


class Session:
    def __init__(self, say: Callable[[str], None]) -> None:
        self.options: dict[str, Any] = {name: option.default for name, option in OPTIONS.items()}
        self._say, self._runs = say, itertools.count()
        self._games: dict[tuple[Any, ...], Game] = {}
        self._folders: dict[tuple[str, Game], ModelFolder] = {}
        self._position: Position | None = None
        self.position_refused = False

    @property
    def game(self) -> Game:
        name, history, cards, decks = key = tuple(
            self.options[n] for n in ("UCI_Variant", "History", "Cards", "Decks")
        )
        if key not in self._games:
            if name.lower() not in (LOVECA, *BOARD_GAMES):
                raise InputError(f"UCI_Variant is {name}; the games are {', '.join((LOVECA, *BOARD_GAMES))}")
            files = (
                [path for path in text.split(os.pathsep) if path not in ("", EMPTY)]
                for text in (cards, decks)
            )
            game: Any = (
                load_game(*files) if (name.lower(), history) == (LOVECA, 1) else make_game(name, history)
            )
            self._games[key] = game
        return self._games[key]

    def models(self) -> ModelFolder:
        path, game = self.options["Model_Directory"], self.game
        return self._folders.setdefault((path, game), ModelFolder(Path(path), game, self._say))

    @property
    def sims(self) -> int:
        return min(filter(None, (self.options["Nodes"], self.options["Simulations"])), default=_DEFAULT_SIMS)

    def _search(self, explores: bool) -> dict[str, Any]:
        options = self.options
        search = {
            "sims": self.sims,
            "c_init": options["Centi_CPuct_Init"] / 100,
            "c_base": options["CPuct_Base"],
        }
        exploration = {
            "dirichlet_alpha": options["Centi_Dirichlet_Alpha"] / 100,
            "dirichlet_fraction": options["Centi_Dirichlet_Epsilon"] / 100,
            "temperature": options["Centi_Temperature"] / 100 * bool(options["Temperature_Moves"]),
            "temperature_decay": options["Centi_Temperature_Decay"] / 100,
            "temperature_turns": options["Temperature_Moves"],
        }
        return search | exploration if explores else search

    def _seed(self) -> int:
        """Drivers restart the engine and run several, so without a `Seed` each run draws its own."""
        return derive_seed(
            self.options["Seed"] or os.urandom(8).hex(), self._file("{}").name, next(self._runs)
        )

    def _file(self, pattern: str) -> Path:
        return Path(pattern.format(f"{self.options['Context']}_{self.options['First_Device_ID']}"))

    def selfplay(self, games: int) -> None:
        """Play so many games, or with 0 until the data file is full."""
        from penlight.engine.protocol.records import DataFile, games_as_pgn, write_text

        game, models, seed, chunk = (
            self.game,
            self.models(),
            self._seed(),
            self.options["Selfplay_Chunk_Size"],
        )
        size, threads = chunk * self.options["Selfplay_Number_Chunks"], self.options["Threads"]
        batch = min(_GAMES_PER_BATCH, -(-(games or 1 + size // _ROWS_PER_GAME) // 2))
        models.agent()  # Fail before any file is touched.

        def play_batch(start: int) -> tuple[Transcript, Played, str]:
            agent = models.agent(**self._search(explores=True))
            deals = Deals.numbered(game, seed, range(start, min(start + batch, games or start + batch)))
            return *transcribed_self_play(game, agent, deals), agent.settings["model"].stem

        data = DataFile(
            self._file("data_{}.zarr"), game, size, chunk, self.options["Milli_Policy_Clip_Thresh"] / 1000
        )
        starts, began = range(0, games, batch) if games else itertools.count(0, batch), time.perf_counter()
        texts: list[str] = []
        for transcript, played, name in in_order(play_batch, starts, threads):
            used = data.add(transcript, played)
            texts += games_as_pgn(game, transcript, played, "SelfPlay", len(texts) + 1, (name, name))[
                : None if games else used
            ]
            minutes = (time.perf_counter() - began) / 60
            rates = f"{len(texts) / minutes:.0f} games/min, {data.rows / minutes:.0f} samples/min"
            self._say(f"info string {len(texts)} games, {data.rows} of {size} samples; {rates}")
            if not games and data.rows == size:
                break
        data.finish()
        write_text(self._file("games_{}.pgn"), "".join(texts))
        write_text(self._file("gameIdx_{}.txt"), str(len(texts)))

    def arena(self, games: int) -> bool:
        """Return whether the contender scored more than a half."""
        from penlight.engine.protocol.records import append_whole, games_as_pgn

        # Read afresh: a verdict has to be about the files that the driver will move.
        paths = (Path(self.options[name]) for name in ("Model_Directory_Contender", "Model_Directory"))
        folders = [ModelFolder(path, self.game, self._say) for path in paths]
        game, agents = self.game, [folder.agent(**self._search(explores=True)) for folder in folders]
        names = [agent.settings["model"].stem for agent in agents]
        setups = (
            (0, 0) if game.action_space else None
        )  # On a board, the contender moves first in the first game.
        parts: list[Played] = []
        texts: list[str] = []
        for played, transcript in play_pairs(
            game, agents, batches_of(games, agents), self._seed(), self.options["Threads"], setups, Transcript
        ):
            assert transcript
            parts.append(played)
            texts += games_as_pgn(game, transcript, played, "Arena", len(texts) + 1, names)
            self._say(f"info string {len(texts)} of {games} games")
        result = MatchResult.of(Played.join(parts))
        counts, row = (result.wins, result.draws + result.capped, result.losses), io.StringIO()
        # A file's name stays text in a spreadsheet.
        csv.writer(row, lineterminator="\n").writerow(
            [*("'" * (name[0] in "=+-@") + name for name in names), *counts]
        )
        append_whole(self._file("arena_games_{}.pgn"), "".join(texts))
        append_whole(Path("arena_results.csv"), row.getvalue())
        self._say("Arena summary")
        self._say(
            f"Score of Contender vs Producer: {'-'.join(names)}: {' - '.join(map(str, counts))} [{result.score:.2f}]"
        )
        return result.wins > result.losses

    def set_position(self, fen: str | None, moves: list[str]) -> None:
        game = self.game
        position = Position.dealt(game, 0, game.usual_setup) if fen is None else read_start(game, fen)
        for move in moves:
            make_move(position, move)
        self._position, self.position_refused = position, False

    def prepare_search(
        self, sims: int, seconds: float | None
    ) -> tuple[Callable[[], str], Callable[[], None]]:
        """Return a function that searches and gives the best move, and one that makes it finish at once."""
        if self.position_refused:
            raise InputError("the last position was refused; send another")
        if self._position is None or self._position.game is not self.game:
            self.set_position(None, [])
        position, settings = self._position, self._search(explores=False) | {"sims": sims}
        assert position
        if position.is_over:
            return lambda: "(none)", lambda: None
        if self.models().refresh():
            agent = self.models().agent(**settings)
        else:
            self._say(f"info string There is no model in {self.models().path}; searching by rules of thumb")
            agent = Agent.parse("puct", neural_weight=0, **settings)
        searcher: Any = agent.seat(position.game, 1)

        def search() -> str:
            timer = Timer(seconds or 0, searcher.stop)
            if seconds is not None:
                timer.start()
            (decision,) = searcher.decide(
                position.states, np.zeros(1, np.int64), np.array([self.options["Seed"]])
            )
            timer.cancel()
            move = write_move(position.game, position.to_act, int(decision["action"]))
            words = position.game.describe_action(position.states[0], int(decision["action"]))
            self._say(
                f"info nodes {decision['sims']} score cp {100 * decision['value']:.0f} pv {move} string {words}"
            )
            return move

        return search, searcher.stop
