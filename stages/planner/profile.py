"""Time the new planner's episodes, part by part."""

import time

import pandas as pd

from penlight.engine.planner.actors import play_levels
from penlight.engine.planner.tasks import drawn_level
from penlight.stages.common import output, write_json
from penlight.stages.jobs import Brief
from penlight.stages.layout import Layout
from penlight.stages.planner.selfplay import planner_of
from penlight.stages.settings import Settings


def run(settings: Settings, layout: Layout, generation: int) -> None:
    planner = planner_of(Brief(settings, layout, generation, (layout.model(generation),)), 0)
    task = settings.tasks.training[-1]
    levels = [drawn_level(settings.seed, "profile", number) for number in range(settings.tasks.levels)]
    play_levels(planner, task, levels[:1])  # Keeps imports and compilation out of the timing.
    planner.seconds.clear()
    start = time.perf_counter()
    steps = sum(len(episode.moves) for episode in play_levels(planner, task, levels))
    seconds = time.perf_counter() - start
    parts = planner.seconds | {"environment": seconds - sum(planner.seconds.values())}
    shares = {part: spent / seconds for part, spent in parts.items()}
    table = pd.DataFrame(
        {"part": list(parts), "seconds": list(parts.values()), "share": list(shares.values())}
    )
    table.to_csv(output(layout.profile_table(generation)), index=False)
    write_json(
        layout.metrics("profile", generation),
        {"seconds": seconds, "steps_per_s": steps / seconds, "shares": shares},
    )
