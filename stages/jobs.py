"""A stage's shards of work. They may run on this machine's threads or on a cluster, with the same results."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from penlight.engine.devices import CPU
from penlight.engine.envs.environment import Environment
from penlight.engine.games.contract import Game
from penlight.engine.threads import in_order, thread_count
from penlight.stages.common import compiled_game, training_game
from penlight.stages.layout import Layout
from penlight.stages.settings import Settings

_GAMES_FOR_A_GPU = 1 << 16


@dataclass(frozen=True, eq=False)
class Brief:
    """All that a stage's shards need. They read no file but `files`."""

    settings: Settings
    layout: Layout
    generation: int
    models: tuple[Path, ...]
    _made: dict[Any, Any] = field(default_factory=dict)

    @property
    def files(self) -> list[Path]:
        module = [Path(self.settings.game)] * self.settings.game.endswith(".py")
        return [*sorted(self.layout.game.parent.iterdir()), *self.models, *module]

    @cached_property
    def game(self) -> Game | Environment:
        return compiled_game(self.settings, self.layout)

    @cached_property
    def training_game(self) -> Game | Environment:
        return training_game(self.settings, self.game, self.generation)

    @property
    def device(self) -> str:
        """A Gym environment runs on the CPU whatever the device, which then serves only training."""
        return self.settings.device if isinstance(self.game, Game) else CPU

    @property
    def threads_in_a_job(self) -> int:
        return 1 if self.device == CPU else thread_count(self.settings.threads)

    def jobs_at_once(self, threads: int) -> int:
        return thread_count(threads) if self.device == CPU else 1

    def jobs(self, batches: Sequence[range]) -> list[Sequence[range]]:
        """A core takes one batch of games at a time, and a GPU very many."""
        size = 1 if self.device == CPU or not batches else max(1, _GAMES_FOR_A_GPU // len(batches[0]))
        return [batches[start : start + size] for start in range(0, len(batches), size)]

    def once(self, make: Callable[..., Any], *arguments: Any) -> Any:
        """Return `make(self, *arguments)`, which the shards share."""
        if (make, arguments) not in self._made:
            self._made[make, arguments] = make(self, *arguments)
        return self._made[make, arguments]


Work = Callable[[Brief, Any], Any]
Workers = Callable[[Work, Brief, Iterable[tuple[str, Any]], int], Iterator[Any]]
"""Takes named jobs, and how many this machine would run at once. Yields `work(brief, job)` for each, in order."""


def on_threads(work: Work, brief: Brief, jobs: Iterable[tuple[str, Any]], at_once: int) -> Iterator[Any]:
    return in_order(partial(work, brief), (job for _, job in jobs), at_once)
