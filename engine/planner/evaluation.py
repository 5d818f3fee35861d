"""How often the planner wins, beside the oracle and random play."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from penlight.engine.errors import InputError
from penlight.engine.games.names import TRAINING_TASKS, UNSEEN_TASKS
from penlight.engine.nets.evaluator import load_model
from penlight.engine.planner.actors import Actor, Planner, oracle, play_levels, random_moves
from penlight.engine.planner.diffusion import Sampler
from penlight.engine.planner.tasks import SET_ASIDE, MiniHack
from penlight.engine.play.statistics import wilson
from penlight.engine.threads import in_order

SPLITS = {"training": TRAINING_TASKS, "unseen": UNSEEN_TASKS}
PUBLISHED = {"training": 0.693, "unseen": 0.084}
"""The best that minihack-ReMDM-planner reports on those tasks. We have not reproduced them."""
_LEVELS_IN_A_JOB = 300


def load_planner(model: Path | str, sampler: Sampler | None = None) -> Planner:
    evaluator = load_model(Path(model), MiniHack())
    return Planner(evaluator, sampler or Sampler.suited_to(evaluator.card.seq_len))


def win_rate(wins: Sequence[bool]) -> dict[str, float]:
    low, high = wilson(rate := float(np.mean(wins)), len(wins))
    return {"win_rate": rate, "low": low, "high": high}


def win_rates(wins: Mapping[str, Sequence[bool]], splits: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """Pool each split's tasks. Their rates differ, so its interval is if anything too wide."""
    return {
        "tasks": {task: win_rate(wins[task]) for tasks in splits.values() for task in tasks},
        "splits": {
            split: win_rate([won for task in tasks for won in wins[task]])
            for split, tasks in splits.items()
            if tasks
        },
    }


def evaluate_planner(
    planner: Planner | None,
    levels: int = 300,
    splits: Mapping[str, Sequence[str]] = SPLITS,
    seed: int = 0,
    threads: int = 0,
    baselines: bool = True,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Any]:
    """Play each task's first `levels`, which training never draws. Return each player's rates by task and split."""
    if not 1 <= levels <= SET_ASIDE:
        raise InputError(f"levels must be from 1 to {SET_ASIDE:,}, not {levels}")
    actors: dict[str, Actor] = {"planner": planner} if planner else {}
    actors |= {"oracle": oracle, "random": random_moves} if baselines else {}
    wins: dict[str, dict[str, list[bool]]] = {
        name: {task: [] for tasks in splits.values() for task in tasks} for name in actors
    }
    jobs = [
        (name, task, range(start, min(levels, start + _LEVELS_IN_A_JOB)))
        for name in actors
        for task in reversed(wins[name])  # The long ones first.
        for start in range(0, levels, _LEVELS_IN_A_JOB)
    ]
    results = in_order(lambda job: play_levels(actors[job[0]], job[1], job[2], seed), jobs, threads)
    for done, ((name, task, _), episodes) in enumerate(zip(jobs, results, strict=True), start=1):
        wins[name][task] += [episode.is_won for episode in episodes]
        progress(done, len(jobs))
    is_standard = {split: tuple(tasks) for split, tasks in splits.items()} == SPLITS
    rates = {name: win_rates(wins[name], splits) for name in actors}
    return {"levels": levels, "players": rates, "published": PUBLISHED if is_standard else {}}
