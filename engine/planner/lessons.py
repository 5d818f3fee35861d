"""What the planner learns from: a view, and the moves that the oracle went on to make."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from penlight.engine.errors import InputError
from penlight.engine.games.names import MINIHACK
from penlight.engine.nets.card import PlannerCard
from penlight.engine.parquet import read_arrays, read_header, table_bytes, to_arrow
from penlight.engine.planner.actors import Actor, play_levels
from penlight.engine.planner.dungeon import Dungeon
from penlight.engine.planner.oracle import oracle_move
from penlight.engine.planner.tasks import PAD
from penlight.engine.planner.views import views_of

_WINDOWS_OF_A_CORRECTION = 24


@dataclass(frozen=True)
class Lessons:
    """A row for each window."""

    levels: np.ndarray
    crops: np.ndarray
    maps: np.ndarray
    plans: np.ndarray

    def __len__(self) -> int:
        return len(self.levels)

    def __getitem__(self, rows: Any) -> "Lessons":
        return Lessons(*(array[rows] for array in vars(self).values()))

    @classmethod
    def empty(cls, card: PlannerCard) -> "Lessons":
        return cls(np.zeros(0, np.int64), *views_of([], card), np.zeros((0, card.seq_len), np.int8))

    @classmethod
    def join(cls, parts: Sequence["Lessons"], card: PlannerCard) -> "Lessons":
        columns = zip(*(vars(part).values() for part in (cls.empty(card), *parts)), strict=True)
        return cls(*map(np.concatenate, columns))


def demonstrate(dungeon: Dungeon, level: int, card: PlannerCard, opening: Sequence[int] = ()) -> Lessons:
    """Let the oracle play on after the moves of `opening`. An episode that it loses teaches nothing."""
    episode, views = dungeon.start(level), []
    for move in opening:
        dungeon.play(move)
    while not episode.is_over:
        views.append(views_of([episode.chart], card))
        dungeon.play(oracle_move(episode.chart))
    if not (episode.is_won and views):
        return Lessons.empty(card)
    moves = np.array(episode.moves[len(opening) :] + [PAD] * (card.seq_len - 1), np.int8)
    crops, maps = map(np.concatenate, zip(*views, strict=True))
    plans = np.lib.stride_tricks.sliding_window_view(moves, card.seq_len)
    return Lessons(np.full(len(views), level), crops, maps, plans)


def demonstrations(task: str, levels: Sequence[int], card: PlannerCard) -> tuple[Lessons, dict[str, int]]:
    """Return the oracle's episodes, for cloning, and counts of what was played."""
    parts, steps = [], 0
    with closing(Dungeon(task)) as dungeon:
        for level in levels:
            parts.append(demonstrate(dungeon, level, card))
            steps += len(dungeon.episode.moves)
    return Lessons.join(parts, card), {"games": len(levels), "wins": sum(map(bool, parts)), "steps": steps}


def dagger(
    actor: Actor, task: str, levels: Sequence[int], card: PlannerCard, slack: float, corrections: int
) -> tuple[Lessons, dict[str, int]]:
    """Return lessons on the levels that `actor` loses, or wins in more than `slack` times the oracle's steps.

    They are the oracle's own episode, and `corrections`: how it goes on from places that the actor got into.
    A level and its moves give the same episode again, which makes up for the lack of copies.
    """
    episodes, parts = play_levels(actor, task, levels), []
    with closing(Dungeon(task)) as dungeon:
        for episode in episodes:
            model = demonstrate(dungeon, episode.level, card)
            if model and (not episode.is_won or len(episode.moves) > slack * len(model)):
                stops = np.random.default_rng(episode.level).integers(len(episode.moves), size=corrections)
                parts += [model] + [
                    demonstrate(dungeon, episode.level, card, episode.moves[:stop])[:_WINDOWS_OF_A_CORRECTION]
                    for stop in stops
                ]
    wins, steps = sum(each.is_won for each in episodes), sum(len(each.moves) for each in episodes)
    return Lessons.join(parts, card), {"games": len(levels), "wins": wins, "steps": steps}


def lesson_bytes(lessons: Lessons, card: PlannerCard, counts: dict[str, int]) -> bytes:
    header = {"game": MINIHACK, "layout": _layout(card), "windows": len(lessons), "played": counts}
    return table_bytes({name: to_arrow(array) for name, array in vars(lessons).items()}, header)


def read_lessons(path: Path, card: PlannerCard) -> Lessons:
    if (header := read_header(path)).get("layout") != _layout(card):
        raise InputError(f"{path}: holds no lessons for a planner with {_layout(card)}")
    empty, arrays = Lessons.empty(card), read_arrays(path) if header["windows"] else {}
    if not arrays:
        return empty
    return Lessons(
        *(arrays[name].view(like.dtype).reshape(-1, *like.shape[1:]) for name, like in vars(empty).items())
    )


def _layout(card: PlannerCard) -> dict[str, Any]:
    return {"view": card.view, "crop": card.crop, "seq_len": card.seq_len}
