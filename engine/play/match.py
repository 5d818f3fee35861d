"""Matches: every deal is played twice, with the agents changing seats."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from penlight.engine.devices import CPU
from penlight.engine.envs.environment import Environment
from penlight.engine.errors import InputError
from penlight.engine.files import check_unused
from penlight.engine.games.contract import Game, Status
from penlight.engine.games.names import LOVECA
from penlight.engine.play.agents import Agent
from penlight.engine.play.episodes import play_episodes
from penlight.engine.play.statistics import SequentialTest, effective_games, interval, pair_scores
from penlight.engine.play.table import Deals, Played, play, rehearsed
from penlight.engine.rng import derive_seed
from penlight.engine.threads import in_order

_GAMES_WITH_MEMORY = 8
"""PPA keeps a large tree for each game of a batch."""

Progress = Callable[[int, int], None]
"""Is told how much is done, and of how much."""


@dataclass(frozen=True)
class MatchResult:
    """The first agent's result."""

    wins: int
    draws: int
    losses: int
    capped: int
    score: float
    interval: tuple[float, float]
    distinct_games: int
    turns_per_game: float
    effective_games: float
    """As many independent games would tell as much."""
    returns: tuple[float, float] | None = None
    """In a game for one player: each agent's mean return."""

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses + self.capped

    @classmethod
    def of(cls, played: Played) -> "MatchResult":
        scores = _scores(played)
        pairs = pair_scores(scores)
        return cls(
            wins=int((scores == 1).sum()),
            draws=int((played.status == Status.DRAWN).sum()),
            losses=int((scores == 0).sum()),
            capped=int((played.status == Status.CAPPED).sum()),
            score=float(scores.mean()),
            interval=interval(pairs),
            distinct_games=len(set(played.signatures)),
            turns_per_game=float(played.turns.mean()),
            effective_games=effective_games(pairs),
            returns=tuple(played.returns.mean(0).tolist()) if played.returns.ndim > 1 else None,
        )


def _scores(played: Played) -> np.ndarray:
    return played.scores(np.arange(len(played.status)) % 2)


def _duel(game: Environment, agents: list[Agent], deals: Deals) -> Played:
    """Both agents play each seed, and the greater return wins. Seats take turns as they do in a game for two."""
    first, second = (play_episodes(game, agent, deals) for agent in agents)
    winner = (first.returns < second.returns) ^ deals.seating[:, 0]
    status = np.where(first.returns == second.returns, Status.DRAWN, Status.WON_BY_0 + winner)
    return replace(first, status=status, returns=np.stack([first.returns, second.returns], axis=1))


def batches_of(games: int, agents: Sequence[Agent]) -> list[range]:
    """The games that share a batch depend on nothing but their number, since a batch can sway a rounding."""
    size = (
        _GAMES_WITH_MEMORY
        if any(agent.kind == "ppa" for agent in agents)
        else 2 * min(128, max(16, games // 8))
    )
    return [range(start, min(games, start + size)) for start in range(0, games, size)]


def play_pairs(
    game: Game | Environment,
    agents: list[Agent],
    batches: Iterable[range],
    seed: int,
    threads: int,
    setups: tuple[int, int] | None = None,
    watch: Callable[[Any], Any] | None = None,
    device: str = CPU,
) -> Iterator[tuple[Played, Any]]:
    """Yield the games in batches. The first agent is player 0 in the first game of each pair.

    `watch` makes a watcher for each batch from the game, such as a `Transcript`, which comes back with it.
    """

    def deal(numbers: range) -> Deals:
        deals, swapped = Deals.numbered(game, seed, numbers, game.players), np.array(numbers) % 2
        return replace(
            deals,
            setups=np.array(setups)[swapped] if setups else deals.setups,
            seating=np.stack([swapped, 1 - swapped], axis=1),
            opening_moves=getattr(game, "opening_moves", 0),
        )

    def play_batch(deals: Deals) -> tuple[Played, Any]:
        if isinstance(game, Environment):
            return _duel(game, agents, deals), None
        watcher = watch(game) if watch else None
        return play(game, agents, deals, watcher and watcher.record), watcher

    for agent in agents:
        agent.model(game)  # Load it once, and fail before any thread starts.
    return in_order(play_batch, rehearsed(game, agents, map(deal, batches), device), threads)


def match(
    game: Game | Environment,
    first: Agent | str,
    second: Agent | str,
    games: int = 1000,
    seed: int = 0,
    threads: int = 0,
    setups: tuple[int, int] | None = None,
    progress: Progress = lambda done, total: None,
    device: str = CPU,
    save: Path | None = None,
) -> MatchResult:
    """Play a match over all of the game's setups, or with `setups[p]` whenever `first` is player p.

    `save` is a new folder for a record of each game of Loveca.
    """
    if games < 1:
        raise InputError(f"a match needs at least 1 game, not {games}")
    agents = [Agent.parse(agent) if isinstance(agent, str) else agent for agent in (first, second)]
    parts: list[Played] = []
    batches, watch = batches_of(games, agents), _scribes(game, save) if save else None
    for part, scribe in play_pairs(
        game, agents, batches, derive_seed(seed, "match"), threads, setups, watch, device
    ):
        if save:
            for number, record in zip(
                batches[len(parts)], scribe.records(part, [a.name for a in agents]), strict=True
            ):
                record.save(save / f"{number + 1:05}.json")
        parts.append(part)
        progress(sum(len(each.status) for each in parts), games)
    return MatchResult.of(Played.join(parts))


def _scribes(game: Game | Environment, folder: Path) -> Callable[[Any], Any]:
    from penlight.engine.analysis.records import Scribe

    if game.name != LOVECA:
        raise InputError(f"only games of Loveca can be saved and replayed, not {game.name}")
    check_unused(folder)
    return Scribe


def judge(batches: Iterable[Played], test: SequentialTest) -> tuple[bool, float, MatchResult]:
    """Take games until the test decides. Return whether the first agent won, the log-likelihood ratio, and the games.

    Pairs count in the order of their numbers. If they run out, the likelier hypothesis stands.
    """
    parts, taken, verdict = [], 0, None
    for part in batches:
        parts.append(part)
        pairs = pair_scores(_scores(Played.join(parts)))
        while verdict is None and taken < len(pairs):
            taken += 1
            verdict = test.verdict(pairs[:taken])
        if verdict is not None:
            break
    ratio = test.log_likelihood_ratio(pairs[:taken])
    counted = Played(*(column[: 2 * taken] for column in vars(Played.join(parts)).values()))
    return ratio > 0 if verdict is None else verdict, ratio, MatchResult.of(counted)
