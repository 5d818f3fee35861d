"""Train on from the newest weights, on the games of the last few generations."""

import shutil
import time
from functools import partial
from pathlib import Path

from penlight.engine.devices import CUDA
from penlight.engine.gpu.parity import checked_device
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.training import Recipe, cpu_has_bfloat16, train
from penlight.engine.play.shards import read_shard
from penlight.engine.progress import progress_bar
from penlight.engine.rng import derive_seed
from penlight.stages.common import compiled_game, output, write_json
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings
from penlight.stages.window import carry_window


def run(settings: Settings, layout: Layout, generation: int) -> None:
    start, game = time.perf_counter(), compiled_game(settings, layout)
    checked_device(settings.device, game)
    shutil.rmtree(layout.unfinished(generation), ignore_errors=True)  # DVC has noted the shards by now.
    window = [partial(read_shard, path, game) for path in _carry_window(settings, layout, generation)]
    checkpoint = Checkpoint.load(layout.checkpoint(settings.parent(generation)), game)
    mixed = settings.device == CUDA or (settings.train.mixed_precision and cpu_has_bfloat16())
    given = settings.train.model_dump(exclude={"window", "mixed_precision"})
    recipe = Recipe(**given, device=settings.device, mixed_precision=mixed)
    with progress_bar(f"Training {generation}") as progress:
        metrics = train(
            checkpoint, window, game, recipe, derive_seed(settings.seed, "train", generation), progress
        )
    checkpoint.save(output(layout.checkpoint(generation)))
    write_json(layout.metrics("train", generation), metrics | {"seconds": time.perf_counter() - start})


def _carry_window(settings: Settings, layout: Layout, generation: int) -> list[Path]:
    def recent(shards: dict[str, Path]) -> list[str]:
        return [name for name in shards if int(name.split("-")[0]) > generation - settings.train.window]

    return carry_window(layout, settings.parent(generation), generation, recent)
