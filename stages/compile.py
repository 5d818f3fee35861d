"""Compile the cards, check the decks, and make generation 0: an untrained network."""

import shutil
from dataclasses import asdict

from penlight.engine.games.loveca import load_game
from penlight.engine.nets.export import to_onnx
from penlight.engine.nets.network import Checkpoint
from penlight.engine.rng import derive_seed
from penlight.stages.common import output, write_json
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings

DECKS_VERSION = 1


def run(settings: Settings, layout: Layout, generation: int) -> None:
    game = load_game(settings.cards, [settings.decks])
    game.pool.save(output(layout.pool))
    write_json(layout.decks, {"version": DECKS_VERSION, "decks": [asdict(deck) for deck in game.decks]})

    checkpoint = Checkpoint.fresh(
        game, derive_seed(settings.seed, "weights"), **settings.network.model_dump()
    )
    checkpoint.save(output(layout.checkpoint(generation)))
    layout.model(generation).write_bytes(to_onnx(checkpoint.network))
    shutil.copyfile(layout.model(generation), layout.champion(generation))
    output(layout.window(generation) / "empty").write_text("Generation 0 has played no games.\n")

    coverage = game.pool.coverage()
    metrics = {name: coverage[name] for name in ("with_ability", "playable")}
    parameters = sum(parameter.numel() for parameter in checkpoint.network.parameters())
    write_json(
        layout.metrics("compile", generation), metrics | {"decks": len(game.decks), "parameters": parameters}
    )
    write_json(layout.metrics("arena", generation), {"champion": generation})
