"""The new planner plays fresh levels of every task. It is champion unless the holder wins more training levels."""

import shutil
import time

from penlight.engine.planner.actors import play_levels
from penlight.engine.planner.evaluation import win_rates
from penlight.engine.planner.tasks import drawn_level
from penlight.engine.threads import thread_count
from penlight.stages.common import output, write_json
from penlight.stages.jobs import Brief, Workers, on_threads
from penlight.stages.layout import Layout
from penlight.stages.planner.selfplay import planner_of
from penlight.stages.publish import read_metrics
from penlight.stages.settings import Settings

_CONTENDER, _HOLDER = 0, 1
_MARGIN = 0.02
"""Of luck. Near 100% the two are level, and the newer has learnt more."""


def run(settings: Settings, layout: Layout, generation: int, workers: Workers = on_threads) -> None:
    start, tasks, parent = time.perf_counter(), settings.tasks, settings.parent(generation)
    brief = Brief(settings, layout, generation, (layout.model(generation), layout.champion(parent)))
    jobs = [(_CONTENDER, task) for task in tasks.unseen + tasks.training]
    jobs += [(_HOLDER, task) for task in tasks.training]
    named = ((f"{task}-{generation}{'-holder' * who}", (who, task)) for who, task in jobs)
    wins: tuple[dict[str, list[bool]], ...] = {}, {}
    for (who, task), won in zip(
        jobs, workers(play, brief, named, thread_count(settings.threads)), strict=True
    ):
        wins[who][task] = won
    rates = win_rates(wins[_CONTENDER], tasks.splits)
    held = win_rates(wins[_HOLDER], {"training": tasks.training})["splits"]["training"]["win_rate"]
    replaces = rates["splits"]["training"]["win_rate"] >= held - _MARGIN
    shutil.copyfile(brief.models[_CONTENDER if replaces else _HOLDER], output(layout.champion(generation)))
    metrics = {
        "verdict": "replace" if replaces else "keep",
        "champion": generation if replaces else read_metrics(layout, "arena", parent)["champion"],
        "holder_win_rate": held,
        **rates,
        "seconds": time.perf_counter() - start,
    }
    write_json(layout.metrics("arena", generation), metrics)


def play(brief: Brief, job: tuple[int, str]) -> list[bool]:
    (who, task), settings = job, brief.settings
    levels = [
        drawn_level(settings.seed, "arena", brief.generation, task, n) for n in range(settings.tasks.levels)
    ]
    return [episode.is_won for episode in play_levels(brief.once(planner_of, who), task, levels)]
