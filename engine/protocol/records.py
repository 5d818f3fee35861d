"""The files that a driver opens: training data as Zarr, and games as PGN."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import zarr

from penlight.engine.files import write_whole
from penlight.engine.games.contract import Game
from penlight.engine.play.table import Played
from penlight.engine.play.transcript import Transcript
from penlight.engine.protocol.notation import write_move, write_pgn, write_start

FORMAT_VERSION = 1


def games_as_pgn(
    game: Game, transcript: Transcript, played: Played, event: str, first_round: int, names: Sequence[str]
) -> list[str]:
    """White is whoever moves first on a board, and player 0 in Loveca. `names[0]` is player 0 in even games."""
    columns, texts = transcript.columns(), []
    starts = np.searchsorted(columns["game"], np.arange(len(played.seeds) + 1))
    for index, (deal, setup) in enumerate(zip(played.seeds.tolist(), played.setups.tolist(), strict=True)):
        players, actions = (
            columns[name][starts[index] : starts[index + 1]].tolist() for name in ("player", "action")
        )
        white = int(played.first[index]) if game.action_space else 0
        tags = {
            "Variant": game.name,
            "Event": event,
            "Round": first_round + index,
            "FEN": write_start(game, deal, setup),
            "White": names[(white + index) % 2],
            "Black": names[(white + index + 1) % 2],
        }
        moves = [write_move(game, *move) for move in zip(players, actions, strict=True)]
        texts.append(write_pgn(tags, moves, played.returns[index] * (1 - 2 * white)))
    return texts


def write_text(path: Path, text: str) -> None:
    write_whole(path, text.encode())


def append_whole(path: Path, text: str) -> None:
    write_text(path, (path.read_text(encoding="utf-8") if path.exists() else "") + text)


class DataFile:
    """A Zarr group of `size` rows. It takes the place of the one at `path` only when it is finished."""

    def __init__(self, path: Path, game: Game, size: int, chunk: int, clip: float) -> None:
        self.rows, self._size, self._chunk, self._clip, self._game = 0, size, chunk, clip, game
        self._path, self._partial = path, path.with_name(f"{path.name}.partial")
        self._group = zarr.open_group(self._partial, mode="w", zarr_format=2)
        self._group.attrs.update({"version": FORMAT_VERSION, "game": game.name})
        self._arrays: dict[str, Any] = {}
        self._starts: list[int] = []

    def add(self, transcript: Transcript, played: Played) -> int:
        """Add as many rows as fit, and return the number of games that they come from."""
        columns = transcript.columns()
        starts = self.rows + np.searchsorted(columns["game"], np.arange(len(played.seeds)))
        self._starts += starts[starts < self._size].tolist()
        taken = min(len(columns["game"]), self._size - self.rows)
        for name, array in self._rows(columns, played).items():
            self._array(name, array)[self.rows : self.rows + taken] = array[:taken]
        self.rows += taken
        return int((starts < self._size).sum())

    def _rows(self, columns: dict[str, np.ndarray], played: Played) -> dict[str, np.ndarray]:
        index, policy, x = columns["game"], columns["policy"], columns["observation"].astype(np.int16)
        kept = policy * (policy >= self._clip)
        kept = np.where(kept.any(1, keepdims=True), kept, policy)
        ends = np.minimum(np.searchsorted(index, index, side="right"), self._size - self.rows)
        if shape := self._game.observation_shape:
            # From [frame, x, y, plane] to [frame and plane, y, x].
            x = (
                x.reshape(len(x), -1, *shape[-3:])
                .transpose(0, 1, 4, 3, 2)
                .reshape(len(x), -1, shape[-2], shape[-3])
            )
        rows = {
            "x": x if shape else x[:, None, None],
            "y_policy": (kept / kept.sum(1, keepdims=True)).astype(np.float32),
            "y_value": (played.returns[index] * (1 - 2 * columns["player"])).astype(np.int16),
            "y_best_move_q": columns["best_value"],
            "plys_to_end": (ends - np.arange(len(index))).astype(np.int16),
            "phase_vector": np.zeros(len(index), np.int16),
        }
        return rows | ({} if shape else {"actions": columns["actions"]})

    def _array(self, name: str, like: np.ndarray) -> Any:
        if name not in self._arrays:
            shape, chunks = (self._size, *like.shape[1:]), (self._chunk, *like.shape[1:])
            self._arrays[name] = self._group.create_array(
                name, shape=shape, chunks=chunks, dtype=like.dtype, fill_value=0
            )
        return self._arrays[name]

    def finish(self) -> None:
        starts = np.array([*self._starts, self.rows][: self._size], np.int32)
        self._array("start_indices", starts)[: len(starts)] = starts
        shutil.rmtree(self._path, ignore_errors=True)
        self._partial.rename(self._path)
