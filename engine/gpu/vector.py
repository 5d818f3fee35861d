"""A vector environment: many games of one kind, as torch tensors, on the CPU or on a GPU."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from penlight.engine.devices import CPU
from penlight.engine.errors import InputError
from penlight.engine.games.contract import Game, Status, reset, value_for
from penlight.engine.games.kernels import apply_each, is_offered, observe_each, play_out_each
from penlight.engine.gpu.device import Device
from penlight.engine.gpu.parity import checked_device
from penlight.engine.jit import Array, clear_record, kernel, record
from penlight.engine.rng import derive_seed, mix, random_below

NO_ACTION = -1
_SEAT = record(rng="i8", seed="i8", games="i8", rewards=("f4", 2), status="i1", refused="?")


class Observations(NamedTuple):
    """What each game's player to act knows. Items and actions are valid up to their counts."""

    to_act: Tensor
    features: Tensor
    item_count: Tensor
    items: Tensor
    bags: Tensor
    action_count: Tensor
    action_items: Tensor
    action_features: Tensor
    actions: Tensor
    """[games, max actions] int32: the legal codes, then -1."""


class Step(NamedTuple):
    observations: Observations
    rewards: Tensor
    """[games, 2] float32, by player: 1 for a win, -1 for a loss, else 0."""
    terminated: Tensor
    truncated: Tensor
    """Stopped at the cap on turns. After either, the observation is of the game that has taken its place."""


@kernel
def _check(index: int, states: Array, actions: Array, seats: Array) -> None:
    seats[index].refused = not is_offered(states[index], actions[index])


@kernel
def _draw(index: int, states: Array, seats: Array, actions: Array) -> None:
    actions[index] = states[index].actions[random_below(seats[index], states[index].action_count)]


@kernel
def _settle(
    index: int, states: Array, rules: Array, setups: Array, seats: Array, players: Array, legal: Array
) -> None:
    """Note a game's result, and start its seat's next game if it is over or there is none."""
    state, seat = states[index], seats[index]
    seat.status = state.status
    for player in range(2):
        seat.rewards[player] = value_for(state.status, player)
    if state.status != Status.ONGOING or seat.games == 0:
        seed = mix(mix(seat.seed, index), seat.games)
        seat.rng, seat.games = mix(seed, 1), seat.games + 1
        clear_record(state)
        reset(state, rules[0], setups[random_below(seat, len(setups))], seed)
    players[index] = state.to_act
    for action in range(legal.shape[1]):
        if action >= state.action_count and legal[index, action] == NO_ACTION:
            break
        legal[index, action] = state.actions[action] + 0 if action < state.action_count else NO_ACTION


class VectorEnv:
    """Observations and rewards are views of the environment's own memory, which the next call overwrites."""

    def __init__(
        self, game: Game, games: int, device: str | Device = CPU, seed: int = 0, setups: Any = None
    ) -> None:
        """Each new game draws one of `setups`, by default of all."""
        if not isinstance(game, Game):
            raise InputError(
                f"{game.name} is not one of Penlight's own games; use Gymnasium's vector environments"
            )
        if games < 1:
            raise InputError(f"a vector environment needs at least 1 game, not {games}")
        setups = torch.arange(game.setups) if setups is None else torch.as_tensor(setups).long().flatten()
        if not (len(setups) and 0 <= setups.min() <= setups.max() < game.setups):
            raise InputError(f"a setup is a number from 0 to {game.setups - 1}")
        self._device = on = checked_device(device, game) if isinstance(device, str) else device
        self.game, self.device, self._seed = game, on.place, seed
        self._rules, self._setups = on.put(game.rules), setups.to(on.place).contiguous()
        self.states, self._views, self._seats, players, legal = on.allocate(
            games, [((), game.state), ((), game.view), ((), _SEAT), ((), "i8"), ((game.max_actions,), "i4")]
        )
        self.observations = Observations._make(
            [players, *(self._views[name] for name in Observations._fields[1:-1]), legal]
        )
        self.reset()

    def __len__(self) -> int:
        return len(self.states)

    def reset(self, seed: int | None = None) -> Observations:
        """Start every seat's first game. The same seed gives the same games on either device."""
        self._seed = self._seed if seed is None else seed
        self._seats.raw.zero_()
        self._seats["seed"].fill_(derive_seed(self._seed, "vector"))
        self.observations.actions.fill_(NO_ACTION)
        return self._look().observations

    def random_actions(self) -> Tensor:
        actions = self._device.zeros(len(self), "i8")
        self._device.launch(_draw, len(self), self.states, self._seats, actions)
        return actions

    def step(self, actions: Any) -> Step:
        """Take an action code in each game. If one is not legal, no game changes."""
        actions = torch.as_tensor(actions, device=self.device)
        if actions.shape != (len(self),) or actions.is_floating_point():
            raise InputError(
                f"step takes {len(self)} whole numbers, not {actions.dtype} {list(actions.shape)}"
            )
        actions = actions.long().contiguous()
        self._device.launch(_check, len(self), self.states, actions, self._seats)
        if len(refused := self._seats["refused"].nonzero()):
            raise InputError(f"game {int(refused[0])}: action {int(actions[refused[0]])} is not legal")
        self._device.launch(apply_each, len(self), self.states, self._rules, actions)
        return self._look()

    def play_out(self) -> Step:
        """Finish every game with uniformly random actions."""
        self._device.launch(
            play_out_each, len(self), self.states, self._rules, self._device.zeros(len(self), "i8")
        )
        return self._look()

    def _look(self) -> Step:
        seen, launch = self.observations, self._device.launch
        launch(
            _settle, len(self), self.states, self._rules, self._setups, self._seats, seen.to_act, seen.actions
        )
        launch(observe_each, len(self), self.states, self._rules, seen.to_act, self._views)
        status = self._seats["status"]
        if (status == Status.OVERFLOWED).any():
            raise RuntimeError(
                "a game outgrew the engine's fixed-size state; please report its decks and seed"
            )
        truncated = status == Status.CAPPED
        return Step(seen, self._seats["rewards"], (status != Status.ONGOING) & ~truncated, truncated)
