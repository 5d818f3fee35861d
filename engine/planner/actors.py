"""Who plays an episode: the planner, the oracle or chance."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import numpy as np

from penlight.engine.planner.diffusion import Sampler, fill_greedily
from penlight.engine.planner.dungeon import Dungeon, Episode
from penlight.engine.planner.oracle import oracle_move
from penlight.engine.planner.tasks import COMPASS, MASK
from penlight.engine.planner.views import blocked_moves, views_of
from penlight.engine.rng import derive_seed

Actor = Callable[[Sequence[Episode], Sequence[np.random.Generator]], Sequence[Sequence[int]]]
"""Returns the next few moves of each episode."""

_SIDE_BY_SIDE = 12
_LEVELS_WORTH_A_DUNGEON = 4


def oracle(episodes: Sequence[Episode], _: Sequence[np.random.Generator]) -> list[list[int]]:
    return [[oracle_move(episode.chart)] for episode in episodes]


def random_moves(_: Sequence[Episode], randoms: Sequence[np.random.Generator]) -> list[list[int]]:
    return [random.integers(COMPASS, size=32).tolist() for random in randoms]


@dataclass
class Planner:
    model: Any
    """Has a `card`, and gives a `denoiser` for crops and maps."""
    sampler: Sampler
    greedy_steps: int = 0
    """If not 0, plans are filled greedily in so many steps."""
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    def __call__(
        self, episodes: Sequence[Episode], randoms: Sequence[np.random.Generator]
    ) -> list[list[int]]:
        card, sampler, charts = self.model.card, self.sampler, [episode.chart for episode in episodes]
        plans = np.full((len(episodes), card.seq_len), MASK)
        locked = [len(episode.moves) % card.seq_len * sampler.lock_prefix for episode in episodes]
        for plan, episode, count in zip(plans, episodes, locked, strict=True):
            plan[:count] = episode.moves[len(episode.moves) - count :]
        with self._timed("views"):
            views = views_of(charts, card)
        with self._timed("encoders"):
            denoise = self.model.denoiser(*views)
        with self._timed("denoising"):
            if self.greedy_steps:
                plans = fill_greedily(denoise, plans, self.greedy_steps)
            else:
                dice = np.array([sampler.dice(random, card.seq_len) for random in randoms])
                blocked = np.array([*map(blocked_moves, charts)]) if sampler.physics_aware_sampling else None
                plans = sampler.sample(denoise, card.schedule, plans, dice, blocked)
        return [
            plan[count:][: sampler.replan_every] for plan, count in zip(plans.tolist(), locked, strict=True)
        ]

    @contextmanager
    def _timed(self, part: str) -> Iterator[None]:
        start = perf_counter()
        yield
        self.seconds[part] += perf_counter() - start


def play_levels(actor: Actor, task: str, levels: Sequence[int], seed: int = 0) -> list[Episode]:
    """A planner plays several at a time, so that its network gets batches."""
    width = (
        min(_SIDE_BY_SIDE, 1 + len(levels) // _LEVELS_WORTH_A_DUNGEON) if isinstance(actor, Planner) else 1
    )
    episodes: list[Episode] = []
    running: dict[Dungeon, np.random.Generator] = {}
    with ExitStack() as stack:
        dungeons = [stack.enter_context(closing(Dungeon(task))) for _ in range(width)]
        while running or len(episodes) < len(levels):
            for dungeon in dungeons:
                if dungeon not in running and len(episodes) < len(levels):
                    episodes.append(dungeon.start(level := levels[len(episodes)]))
                    running[dungeon] = np.random.default_rng(derive_seed(seed, task, level) % 2**64)
            plans = actor([dungeon.episode for dungeon in running], list(running.values()))
            for dungeon, plan in zip(list(running), plans, strict=True):
                for move in plan:
                    dungeon.play(move)
                    if dungeon.episode.is_over:
                        del running[dungeon]
                        break
    return episodes
