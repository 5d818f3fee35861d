"""The new model challenges the champion, and is rated against fixed agents."""

import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from penlight.engine.analysis.records import GameRecord, Scribe
from penlight.engine.games.names import LOVECA
from penlight.engine.play.agents import Agent
from penlight.engine.play.match import MatchResult, batches_of, judge, play_pairs
from penlight.engine.play.statistics import SequentialTest, elo
from penlight.engine.play.table import Played
from penlight.engine.progress import progress_bar
from penlight.engine.rng import derive_seed
from penlight.stages.common import fixed_agent, output, write_json
from penlight.stages.jobs import Brief, Workers, on_threads
from penlight.stages.layout import Layout
from penlight.stages.publish import read_metrics
from penlight.stages.settings import Settings

_HOLDER = "title holder"
_ABOUT = "The first `arena.saved_games` games against each opponent, for `penlight replay`.\n"


def run(settings: Settings, layout: Layout, generation: int, workers: Workers = on_threads) -> None:
    start, arena, parent = time.perf_counter(), settings.arena, settings.parent(generation)
    brief = Brief(settings, layout, generation, (layout.model(generation), layout.champion(parent)))
    if settings.game == LOVECA:
        shutil.rmtree(layout.games(generation), ignore_errors=True)
        output(layout.games(generation) / "about").write_text(_ABOUT)
    test = SequentialTest(arena.elo0, arena.elo1, arena.alpha, arena.beta)
    parts: Any = _play(brief, _HOLDER, 2 * arena.max_pairs, workers)
    with closing(parts):
        wins, ratio, result = judge(parts, test)
    ratings = {
        opponent: _rating(
            MatchResult.of(Played.join(list(_play(brief, opponent, arena.rating_games, workers))))
        )
        for opponent in arena.opponents
    }
    shutil.copyfile(brief.models[0 if wins else 1], output(layout.champion(generation)))
    metrics = {
        "verdict": "replace" if wins else "keep",
        "champion": generation if wins else read_metrics(layout, "arena", parent)["champion"],
        "pairs": result.games // 2,
        "llr": ratio,
        **dict(zip(("score", "score_low", "score_high"), (result.score, *result.interval), strict=True)),
        "opponents": ratings,
        "seconds": time.perf_counter() - start,
    }
    write_json(layout.metrics("arena", generation), metrics)


def _play(brief: Brief, opponent: str, games: int, workers: Workers) -> Iterator[Played]:
    jobs = brief.jobs(batches_of(games, brief.once(_agents, opponent)))
    named = ((f"{opponent}-{brief.generation}-{number}", (opponent, job)) for number, job in enumerate(jobs))
    results: Any = workers(play_batches, brief, named, brief.jobs_at_once(brief.settings.threads))
    with progress_bar(f"Arena {brief.generation}: {opponent}") as progress, closing(results):
        for job, (played, records) in zip(jobs, results, strict=True):
            for number, record in records.items():
                name = re.sub(r"\W+", "-", opponent)[-60:]
                record.save(brief.layout.games(brief.generation) / f"{name}-{number + 1:05}.json")
            progress(job[-1].stop, games)
            yield played


def play_batches(brief: Brief, job: tuple[str, Sequence[range]]) -> tuple[Played, dict[int, GameRecord]]:
    opponent, batches = job
    seed, agents = (
        derive_seed(brief.settings.seed, "arena", brief.generation, opponent),
        brief.once(_agents, opponent),
    )
    wanted = brief.settings.arena.saved_games * (brief.settings.game == LOVECA)
    watch, names = Scribe if batches[0].start < wanted else None, [f"generation {brief.generation}", opponent]
    parts = list(
        play_pairs(brief.game, agents, batches, seed, brief.threads_in_a_job, None, watch, brief.device)
    )
    records: dict[int, GameRecord] = {}
    for numbers, (played, scribe) in zip(batches, parts, strict=True):
        if numbers.start < wanted:
            records |= zip(range(numbers.start, wanted), scribe.records(played, names), strict=False)
    return Played.join([played for played, _ in parts]), records


def _agents(brief: Brief, opponent: str) -> list[Agent]:
    contender, holder = (
        Agent.parse("gumbel", model=model, sims=brief.settings.arena.sims) for model in brief.models
    )
    agents = [contender, holder if opponent == _HOLDER else fixed_agent(brief.settings, opponent)]
    for agent in agents:
        agent.model(brief.game)  # A damaged file is named here, before any shard starts.
    return agents


def _rating(result: MatchResult) -> dict[str, float]:
    middle, low, high = (elo(score, result.games) for score in (result.score, *result.interval))
    rating = {"score": result.score, "elo": middle, "elo_low": low, "elo_high": high}
    return rating | dict(zip(("return", "their_return"), result.returns or (), strict=False))
