"""Time the new model's self-play, part by part."""

import pandas as pd

from penlight.engine.play.timing import profile
from penlight.engine.rng import derive_seed
from penlight.stages.common import compiled_game, output, selfplay_agent, write_json
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings


def run(settings: Settings, layout: Layout, generation: int) -> None:
    agent = selfplay_agent(settings, layout.model(generation))
    seed = derive_seed(settings.seed, "profile", generation)
    timed = profile(compiled_game(settings, layout), agent, settings.profile.games, seed)
    pd.DataFrame(timed.parts).to_csv(output(layout.profile_table(generation)), index=False)
    write_json(layout.metrics("profile", generation), timed.summary())
