"""Playing a set of games to the end, side by side, on one thread."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from penlight.engine.clock import Part, mark, new_clock
from penlight.engine.devices import CPU, check_device_name
from penlight.engine.envs.environment import Environment
from penlight.engine.errors import InputError
from penlight.engine.games import kernels
from penlight.engine.games.contract import Game, Status
from penlight.engine.games.position import Batch, check_room
from penlight.engine.play.agents import Agent, Player
from penlight.engine.play.script import Script, ScriptReader
from penlight.engine.rng import derive_seed

HASH_FACTOR = 0x100000001B3

Watcher = Callable[[np.ndarray, np.ndarray, np.ndarray], None]
"""Is shown all states, which of them were just decided, and the decisions, before the actions are taken."""


@dataclass(frozen=True)
class Deals:
    """For each game: its setup, the seed of its deal, the seed of its players, and the agent in each seat."""

    setups: np.ndarray
    seeds: np.ndarray
    player_seeds: np.ndarray
    seating: np.ndarray
    opening_moves: int = 0
    """They are random, and the same for the same deal."""
    script: Script | None = None
    """The decisions, if a GPU has made them already."""

    @classmethod
    def numbered(
        cls, game: Game | Environment, seed: int, numbers: Sequence[int], games_per_deal: int = 1
    ) -> "Deals":
        """Derive everything from a game's number, so that no result depends on how games are shared out."""
        cycle = np.random.default_rng(derive_seed(seed, "setups") % 2**64).permutation(game.setups)
        deals = [number // games_per_deal for number in numbers]
        seeds = np.array([derive_seed(seed, "deal", deal) for deal in deals])
        return cls(
            cycle[np.array(deals) % game.setups],
            seeds,
            np.array([derive_seed(seed, "players", n) for n in numbers]),
            np.zeros((len(numbers), 2), np.int64),
        )


@dataclass(frozen=True)
class Played:
    """For each game: its deal, `Status`, first player, length in several units, and a hash of all that happened."""

    seeds: np.ndarray
    setups: np.ndarray
    status: np.ndarray
    first: np.ndarray
    turns: np.ndarray
    chosen_steps: np.ndarray
    automatic_steps: np.ndarray
    sims: np.ndarray
    signatures: np.ndarray
    returns: np.ndarray
    """Player 0's: 1, 0 or -1 in a game for two."""

    @classmethod
    def join(cls, parts: Sequence["Played"]) -> "Played":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def scores(self, players: np.ndarray) -> np.ndarray:
        """Return 1, 0.5 or 0 for one player of each game. A game stopped at the cap counts a half."""
        return (
            0.5
            + (self.status == Status.WON_BY_0 + players) / 2
            - (self.status == Status.WON_BY_1 - players) / 2
        )


def play(
    game: Game,
    agents: Sequence[Agent],
    deals: Deals,
    watcher: Watcher | None = None,
    clock: np.ndarray | None = None,
) -> Played:
    count, clock = len(deals.seeds), new_clock() if clock is None else clock
    players: list[Player] = (
        [ScriptReader(game, deals.script)] * (len(agents) + 1)
        if deals.script
        else [agent.seat(game, count, clock) for agent in (*agents, Agent.parse("random"))]
    )
    states = Batch.start(game, deals.seeds, deals.setups, threads=1).states
    steps, sims = np.zeros((2, count), np.int64)
    # A fixed start owes nothing to the seed.
    signatures = deals.setups + (0 if game.opening_moves else deals.seeds)
    while len(live := np.flatnonzero(states["status"] == Status.ONGOING)):
        actions = np.full(count, kernels.WAIT)
        is_opening = steps[live[0]] < deals.opening_moves
        to_act = np.where(is_opening, len(agents), deals.seating[live, states["to_act"][live]])
        seeds = (deals.seeds if is_opening else deals.player_seeds) + steps
        for index, player in enumerate(players):
            if len(games := live[to_act == index]):
                decisions = player.decide(states, games, seeds[games])
                actions[games] = decisions["action"]
                sims[games] += decisions["sims"]
                if watcher:
                    watcher(states, games, decisions)
        steps[live] += 1
        signatures[live] = signatures[live] * HASH_FACTOR + actions[live]
        mark(clock, Part.OTHER.value, 1)
        kernels.apply_each(count, states, game.rules, actions)
        mark(clock, Part.GAME_STEPS.value, len(live))
    check_room(states)
    status, first, turns, automatic = (
        states[f].astype(np.int64) for f in ("status", "first", "turn", "automatic_steps")
    )
    returns = 1.0 * (status == Status.WON_BY_0) - (status == Status.WON_BY_1)
    return Played(
        deals.seeds, deals.setups, status, first, turns, steps, automatic, sims, signatures, returns
    )


def rehearsed(
    game: Game | Environment, agents: Sequence[Agent], batches: Iterable[Deals], device: str
) -> Iterable[Deals]:
    """Have a GPU play the batches first, if that is the device, so that `play` need only follow its decisions."""
    if check_device_name(device) == CPU:
        return batches
    from penlight.engine.gpu.parity import checked_device
    from penlight.engine.gpu.table import DeviceTable

    if isinstance(game, Environment):
        raise InputError(f"{game.name} is not one of Penlight's own games, so only the CPU can play it")
    return DeviceTable(game, agents, checked_device(device, game)).rehearse(batches)
