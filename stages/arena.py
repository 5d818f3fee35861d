"""The new model challenges the champion, and is rated against fixed agents."""

import json
import shutil
import time

from penlight.engine.play.agents import Agent
from penlight.engine.play.match import MatchResult, challenge, match
from penlight.engine.play.statistics import SequentialTest, elo
from penlight.engine.progress import progress_bar
from penlight.engine.rng import derive_seed
from penlight.stages.common import compiled_game, fixed_agent, output, playing_device, write_json
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings


def run(settings: Settings, layout: Layout, generation: int) -> None:
    start, game, arena = time.perf_counter(), compiled_game(settings, layout), settings.arena
    models = layout.model(generation), layout.champion(generation - 1)
    contender, champion = (Agent.parse("gumbel", model=model, sims=arena.sims) for model in models)
    test = SequentialTest(arena.elo0, arena.elo1, arena.alpha, arena.beta)
    seed = derive_seed(settings.seed, "arena", generation)
    device = playing_device(settings, game)
    with progress_bar(f"Arena {generation}: champion") as progress:
        wins, ratio, result = challenge(
            game, contender, champion, test, arena.max_pairs, seed, settings.threads, progress, device
        )

    ratings = {}
    for opponent in arena.opponents:
        with progress_bar(f"Arena {generation}: {opponent}") as progress:
            deals = derive_seed(seed, opponent)
            rated = match(
                game,
                contender,
                fixed_agent(settings, opponent),
                arena.rating_games,
                deals,
                settings.threads,
                progress=progress,
                device=device,
            )
        ratings[opponent] = _rating(rated)

    shutil.copyfile(models[0 if wins else 1], output(layout.champion(generation)))
    holder = json.loads(layout.metrics("arena", generation - 1).read_text(encoding="utf-8"))["champion"]
    metrics = {
        "verdict": "replace" if wins else "keep",
        "champion": generation if wins else holder,
        "pairs": result.games // 2,
        "llr": ratio,
        **dict(zip(("score", "score_low", "score_high"), (result.score, *result.interval), strict=True)),
        "opponents": ratings,
        "seconds": time.perf_counter() - start,
    }
    write_json(layout.metrics("arena", generation), metrics)


def _rating(result: MatchResult) -> dict[str, float]:
    middle, low, high = (elo(score, result.games) for score in (result.score, *result.interval))
    rating = {"score": result.score, "elo": middle, "elo_low": low, "elo_high": high}
    return rating | dict(zip(("return", "their_return"), result.returns or (), strict=False))
