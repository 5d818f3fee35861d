"""Collect lessons: the oracle's episodes in generation 1, for cloning, and then by DAgger."""

import time
from typing import Any

import numpy as np

from penlight.engine.files import write_whole
from penlight.engine.parquet import read_header
from penlight.engine.planner.actors import Planner
from penlight.engine.planner.diffusion import Sampler
from penlight.engine.planner.evaluation import load_planner
from penlight.engine.planner.lessons import dagger, demonstrations, lesson_bytes
from penlight.engine.planner.tasks import drawn_level
from penlight.engine.progress import progress_bar
from penlight.engine.rng import derive_seed
from penlight.engine.threads import thread_count
from penlight.stages.common import write_json
from penlight.stages.jobs import Brief, Workers, on_threads
from penlight.stages.layout import Layout
from penlight.stages.publish import read_metrics
from penlight.stages.settings import Settings
from penlight.stages.unfinished import link_in, shard_paths, still_to_do

CLONING = 1
"""The generation that clones."""
_LEVELS_IN_A_SHARD = 200


def run(settings: Settings, layout: Layout, generation: int, workers: Workers = on_threads) -> None:
    start, brief = (
        time.perf_counter(),
        Brief(settings, layout, generation, (layout.model(settings.parent(generation)),)),
    )
    jobs = [
        (task, range(first, min(count, first + _LEVELS_IN_A_SHARD)))
        for task, count in _episodes(settings, layout, generation).items()
        for first in range(0, count, _LEVELS_IN_A_SHARD)
    ]
    jobs.sort(key=lambda job: job[1].start)  # The latest windows are then of every task.
    shards = shard_paths(brief, jobs, settings.seed, jobs, settings.lessons, settings.sampler)
    missing = still_to_do(shards)
    named = ((f"{task}-{generation}-{numbers.start}", (task, numbers)) for task, numbers in missing)
    with progress_bar(f"Lessons {generation}") as progress:
        results = workers(collect, brief, named, thread_count(settings.threads))
        for done, (job, content) in enumerate(zip(missing, results, strict=True), start=1):
            write_whole(shards[job], content)
            progress(done, len(missing))
    link_in(shards.values(), layout.selfplay(generation))
    headers, seconds = {job: read_header(path) for job, path in shards.items()}, time.perf_counter() - start
    games, wins, steps = (
        sum(each["played"][name] for each in headers.values()) for name in ("games", "wins", "steps")
    )
    metrics: dict[str, Any] = {
        "phase": "cloning" if generation == CLONING else "dagger",
        "games": games,
        "positions": sum(header["windows"] for header in headers.values()),
        "win_rate": wins / games,
        "turns_per_game": steps / games,
        "seconds": seconds,
        "steps_per_s": sum(headers[job]["played"]["steps"] for job in missing) / seconds,
    }
    write_json(layout.metrics("selfplay", generation), metrics)


def _episodes(settings: Settings, layout: Layout, generation: int) -> dict[str, int]:
    """DAgger favours the tasks that the last arena found neither hopeless nor solved."""
    tasks = settings.tasks.training
    if generation == CLONING:
        return dict.fromkeys(tasks, settings.lessons.demonstrations)
    rated = read_metrics(layout, "arena", settings.parent(generation)).get("tasks", {})
    rates = np.array([rated[task]["win_rate"] if task in rated else 0.5 for task in tasks])
    weights = np.select([rates < 0.15, rates >= 0.85], [0.2, 0.1], 1.0)
    random = np.random.default_rng(derive_seed(settings.seed, "tasks", generation) % 2**64)
    counts = random.multinomial(settings.lessons.episodes, weights / weights.sum())
    return dict(zip(tasks, counts.tolist(), strict=True))


def planner_of(brief: Brief, model: int) -> Planner:
    return load_planner(brief.models[model], Sampler(**brief.settings.sampler.model_dump()))


def collect(brief: Brief, job: tuple[str, range]) -> bytes:
    (task, numbers), wanted, planner = job, brief.settings.lessons, brief.once(planner_of, 0)
    levels = [
        drawn_level(brief.settings.seed, "lessons", brief.generation, task, number) for number in numbers
    ]
    card, greedy = planner.model.card, Planner(planner.model, planner.sampler, wanted.diffusion_steps_collect)
    if brief.generation == CLONING:
        lessons, counts = demonstrations(task, levels, card)
    else:
        lessons, counts = dagger(greedy, task, levels, card, wanted.slack, wanted.corrections)
    return lesson_bytes(lessons, card, counts)
