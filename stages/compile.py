"""Compile the cards and check the decks, or check another game. Then make generation 0: an untrained network."""

import hashlib
import shutil
from dataclasses import asdict
from pathlib import Path

from penlight.engine.games.loveca import load_game
from penlight.engine.games.names import LOVECA
from penlight.engine.nets.export import to_onnx
from penlight.engine.rng import derive_seed
from penlight.stages.common import compiled_game, output, untrained, write_json
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings

FORMAT_VERSION = 1


def run(settings: Settings, layout: Layout, generation: int) -> None:
    metrics = _compile_cards(settings, layout) if settings.game == LOVECA else {}
    game = compiled_game(settings, layout)
    source = Path(settings.game).read_bytes() if settings.game.endswith(".py") else b""
    identity = {
        "name": game.name,
        "source": hashlib.sha256(source).hexdigest(),
        "max_steps": settings.gym.max_steps,
    }
    write_json(layout.game, {"version": FORMAT_VERSION, **identity})

    checkpoint = untrained(settings, game, derive_seed(settings.seed, "weights"))
    checkpoint.save(output(layout.checkpoint(generation)))
    layout.model(generation).write_bytes(to_onnx(checkpoint.network))
    shutil.copyfile(layout.model(generation), layout.champion(generation))
    output(layout.window(generation) / "empty").write_text("Generation 0 has played no games.\n")

    metrics["parameters"] = sum(parameter.numel() for parameter in checkpoint.network.parameters())
    write_json(layout.metrics("compile", generation), metrics)
    write_json(layout.metrics("arena", generation), {"champion": generation})


def _compile_cards(settings: Settings, layout: Layout) -> dict[str, int]:
    game = load_game(settings.cards, [settings.decks])
    game.pool.save(output(layout.pool))
    write_json(layout.decks, {"version": FORMAT_VERSION, "decks": [asdict(deck) for deck in game.decks]})
    coverage = game.pool.coverage()
    return {name: coverage[name] for name in ("with_ability", "playable")} | {"decks": len(game.decks)}
