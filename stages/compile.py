"""Compile the cards and check the decks, or check another game. Then make generation 0."""

import hashlib
import shutil
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from penlight.engine.errors import InputError
from penlight.engine.games.loveca import load_game
from penlight.engine.games.names import LOVECA
from penlight.engine.nets.checkpoint import Checkpoint
from penlight.engine.nets.evaluator import load_model
from penlight.engine.nets.export import to_onnx
from penlight.engine.nets.weights import read_network
from penlight.engine.planner.dungeon import check_tasks
from penlight.engine.play.shards import lost_items
from penlight.engine.rng import derive_seed
from penlight.stages.common import compiled_game, output, untrained, write_json
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings
from penlight.stages.start import Start, history_bytes, read_reports

FORMAT_VERSION = 1


def run(settings: Settings, layout: Layout, generation: int) -> None:
    metrics = _compile_cards(settings, layout) if settings.game == LOVECA else {}
    game = compiled_game(settings, layout)
    if settings.is_planner:
        check_tasks(settings.tasks.training + settings.tasks.unseen)
    source = Path(settings.game).read_bytes() if settings.game.endswith(".py") else b""
    identity = {
        "name": game.name,
        "source": hashlib.sha256(source).hexdigest(),
        "max_steps": settings.gym.max_steps,
    }
    write_json(layout.game, {"version": FORMAT_VERSION, **identity})

    start = Start(settings.start) if settings.start else None
    checkpoint, player = _first_weights(settings, game, start)
    checkpoint.save(output(layout.checkpoint(generation)))
    layout.model(generation).write_bytes(to_onnx(player))
    has_champion = start is not None and start.champion.exists()
    shutil.copyfile(
        start.champion if start and has_champion else layout.model(generation), layout.champion(generation)
    )
    load_model(layout.champion(generation), game)
    _first_window(game, start, layout.window(generation))

    reports = read_reports(start.history) if start else []
    if len(reports) != settings.base:
        raise InputError(
            f"{layout.params}: generations: the table has to begin at {len(reports) + 1}, after its `start`"
        )
    output(layout.earlier).write_bytes(history_bytes(reports))
    metrics["parameters"] = sum(parameter.numel() for parameter in checkpoint.network.parameters())
    write_json(layout.metrics("compile", generation), metrics)
    last = reports[-1]["arena"] if reports else {"champion": 0}
    write_json(
        layout.metrics("arena", generation),
        {name: last[name] for name in ("champion", "tasks") if name in last},
    )


def _first_weights(settings: Settings, game: Any, start: Start | None) -> tuple[Checkpoint, Any]:
    """Return what training goes on from, and the network that plays the first games.

    A network of another shape cannot take the old weights. It learns from the old one's games instead.
    """
    fresh = untrained(settings, game, derive_seed(settings.seed, "weights"))
    if start is None:
        return fresh, fresh.network
    given = (
        Checkpoint.load(start.checkpoint, game)
        if start.checkpoint.exists()
        else Checkpoint(read_network(start.champion, game))
    )
    card = given.network.card = replace(given.network.card, discount=settings.discount)
    if card.method != settings.method:
        raise InputError(f"{start.folder}: holds a model of the method {card.method}, not {settings.method}")
    if settings.is_planner and card != fresh.network.card:
        raise InputError(
            f"{start.folder}: holds a planner of another shape; change `planner` back, or make a new workspace"
        )
    return given if card == fresh.network.card else fresh, given.network


def _first_window(game: Any, start: Start | None, folder: Path) -> None:
    output(folder / "about").write_text("The games that generation 0 starts with, if any.\n")
    for shard in sorted(start.window.glob("*.parquet")) if start else ():
        if lost := lost_items(shard, game):
            print(f"Leaving out {shard}: it uses {lost[0]}, which is no longer among the playable cards.")
        else:
            # A shard's name begins with its generation. Those from another run count as generation 0's.
            shutil.copyfile(
                shard, folder / f"{'00000-' * (not (start and start.history.exists()))}{shard.name}"
            )


def _compile_cards(settings: Settings, layout: Layout) -> dict[str, int]:
    game = load_game(settings.cards, [settings.decks])
    game.pool.save(output(layout.pool))
    write_json(layout.decks, {"version": FORMAT_VERSION, "decks": [asdict(deck) for deck in game.decks]})
    coverage = game.pool.coverage()
    return {name: coverage[name] for name in ("with_ability", "playable")} | {"decks": len(game.decks)}
