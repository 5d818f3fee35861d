"""Imitate the oracle: by cloning in generation 1, and then on DAgger's buffer."""

import shutil
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from penlight.engine.devices import CUDA
from penlight.engine.errors import InputError
from penlight.engine.gpu.device import open_device
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.training import cpu_has_bfloat16
from penlight.engine.parquet import read_header
from penlight.engine.planner.lessons import Lessons, read_lessons
from penlight.engine.planner.tasks import MiniHack
from penlight.engine.planner.training import Course, train
from penlight.engine.progress import progress_bar
from penlight.engine.rng import derive_seed
from penlight.stages.common import output, write_json
from penlight.stages.layout import Layout
from penlight.stages.planner.selfplay import CLONING
from penlight.stages.settings import Settings
from penlight.stages.window import carry_window


def run(settings: Settings, layout: Layout, generation: int) -> None:
    start, wanted, is_cloning = time.perf_counter(), settings.imitation, generation == CLONING
    open_device(settings.device)
    shutil.rmtree(layout.unfinished(generation), ignore_errors=True)  # DVC has noted the shards by now.
    checkpoint = Checkpoint.load(layout.checkpoint(settings.parent(generation)), MiniHack())
    card = checkpoint.network.card
    window = carry_window(layout, settings.parent(generation), generation, partial(_latest, wanted.buffer))
    shards = sorted(layout.selfplay(generation).glob("*.parquet")) if is_cloning else window
    lessons = Lessons.join([read_lessons(path, card) for path in shards], card)
    lessons = lessons if is_cloning else lessons[-wanted.buffer :]
    if len(set(lessons.levels.tolist())) < 2:
        raise InputError(f"{layout.params}: tasks: the oracle has won too few of their levels to learn from")
    steps, rate, final_share = (
        (wanted.cloning_steps, wanted.cloning_rate, 0.1)
        if is_cloning
        else (wanted.dagger_steps, wanted.dagger_rate, 1)
    )
    mixed = settings.device == CUDA or (wanted.mixed_precision and cpu_has_bfloat16())
    course = Course(
        steps, rate, final_share, wanted.batch_size, wanted.ema, wanted.threads, settings.device, mixed
    )
    with progress_bar(f"Training {generation}") as progress:
        metrics = train(
            checkpoint, lessons, course, derive_seed(settings.seed, "train", generation), progress
        )
    checkpoint.save(output(layout.checkpoint(generation)))
    write_json(layout.metrics("train", generation), metrics | {"seconds": time.perf_counter() - start})


def _latest(room: int, shards: dict[str, Path]) -> Iterator[str]:
    """Name the latest shards that hold so many windows."""
    for name in sorted(shards, reverse=True):
        if room > 0:
            yield name
            room -= read_header(shards[name])["windows"]
