"""The newest model plays itself over every setup of the game, such as each pairing of the decks."""

import math
import time
from collections.abc import Sequence
from itertools import chain
from typing import Any

from penlight.engine.files import write_whole
from penlight.engine.games.contract import Status
from penlight.engine.play.agents import Agent
from penlight.engine.play.selfplay import record_games, self_play
from penlight.engine.play.shards import read_played, shard_bytes
from penlight.engine.play.table import Deals, Played, rehearsed
from penlight.engine.progress import progress_bar
from penlight.engine.rng import derive_seed
from penlight.engine.threads import in_order
from penlight.stages.common import selfplay_agent, write_json
from penlight.stages.jobs import Brief, Workers, on_threads
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings
from penlight.stages.unfinished import link_in, shard_paths, still_to_do


def run(settings: Settings, layout: Layout, generation: int, workers: Workers = on_threads) -> None:
    brief = Brief(settings, layout, generation, (layout.model(settings.parent(generation)),))
    games, size = games_in(settings, generation), settings.selfplay.generators
    batches = (range(start, min(games, start + size)) for start in range(0, games, size))
    shards = shard_paths(brief, batches, settings.seed, settings.device, settings.selfplay)
    missing = still_to_do(shards)

    self_play(brief.training_game, brief.once(_agent), 0, [0])  # Keeps compilation out of the timing.
    start, done = time.perf_counter(), games - sum(map(len, missing))
    jobs = ((f"shard-{generation}-{job[0].start // size}", job) for job in brief.jobs(missing))
    results = workers(
        play_shards, brief, jobs, brief.jobs_at_once(settings.selfplay.evaluators or settings.threads)
    )
    with progress_bar(f"Self-play {generation}") as progress:
        for numbers, content in zip(missing, chain.from_iterable(results), strict=True):
            write_whole(shards[numbers], content)
            progress(done := done + len(numbers), games)
    seconds = time.perf_counter() - start

    played = {numbers: read_played(path) for numbers, path in shards.items()}
    speed = {
        "seconds": seconds,
        "sims_per_s": sum(int(played[numbers].sims.sum()) for numbers in missing) / seconds,
        "games_per_s": sum(map(len, missing)) / seconds,
    }
    link_in(shards.values(), layout.selfplay(generation))
    write_json(
        layout.metrics("selfplay", generation), _figures(Played.join(list(played.values())), brief) | speed
    )


def games_in(settings: Settings, generation: int) -> int:
    """A weak player learns as much from fewer games, so the first generations are short."""
    games, size = settings.selfplay.games, settings.selfplay.generators
    return min(games, size * math.ceil(games * generation / settings.selfplay.warm_up / size))


def play_shards(brief: Brief, batches: Sequence[range]) -> list[bytes]:
    game, agent = brief.training_game, brief.once(_agent)
    seed = derive_seed(brief.settings.seed, "selfplay", brief.generation)
    deals = rehearsed(
        game, [agent], (Deals.numbered(game, seed, numbers) for numbers in batches), brief.device
    )
    return list(
        in_order(
            lambda each: shard_bytes(*record_games(game, agent, each), game), deals, brief.threads_in_a_job
        )
    )


def _agent(brief: Brief) -> Agent:
    return selfplay_agent(brief.settings, brief.models[0])


def _figures(played: Played, brief: Brief) -> dict[str, Any]:
    result = {"first_player_score": float(played.scores(played.first).mean())}
    return {
        "games": len(played.status),
        "positions": int(played.chosen_steps.sum()),
        "turns_per_game": float(played.turns.mean()),
        **(result if brief.game.players > 1 else {"mean_return": float(played.returns.mean())}),
        "capped": int((played.status == Status.CAPPED).sum()),
    }
