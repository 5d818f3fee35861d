"""Agents on a device. Each launches the CPU's own search with a thread for each game."""

from abc import ABC, abstractmethod
from typing import Any

import torch
from torch import Tensor

from penlight.engine.clock import new_clock
from penlight.engine.games.contract import Game, observe
from penlight.engine.games.kernels import observe_each
from penlight.engine.gpu.device import Device
from penlight.engine.gpu.memory import Records, Shapes
from penlight.engine.jit import Array, kernel
from penlight.engine.nets.inputs import NO_INPUTS, Inputs, write_inputs
from penlight.engine.nets.muzero import MuZero
from penlight.engine.nets.network import Network
from penlight.engine.play.agents import Agent
from penlight.engine.play.simple import STREAM, decide_simply
from penlight.engine.search.kernel import harvest, plant, search_until_network, take_answer
from penlight.engine.search.muzero import any_action, imagine
from penlight.engine.search.rollouts import memory_shapes, search_by_playouts
from penlight.engine.search.searcher import edges_needed
from penlight.engine.search.tree import EDGE, NODE, NONE, TREE, new_plan

_ACTION_ROWS_PER_TREE = 48


class DevicePlayer(ABC):
    def __init__(self, game: Game, agent: Agent, network: Any, device: Device) -> None:
        self.game, self.agent, self.network, self.device = game, agent, network, device
        self.settings = agent.plan(game, network.card if network else None) if agent.settings else {}
        self.plan = device.put(new_plan(self.settings))
        self.rules, self.clock = device.put(game.rules), device.put(new_clock())
        self.memory: tuple[Any, ...] = ()

    @abstractmethod
    def shapes(self) -> Shapes:
        """Say what each game needs."""

    def sit(self, games: int) -> None:
        self.memory = ()  # Free the old first.
        self.memory = self.device.allocate(games, self.shapes())

    @abstractmethod
    def decide(self, states: Records, games: Tensor, seeds: Tensor, decisions: Records) -> None:
        """Decide in `states[games]`."""


def seat(game: Game, agent: Agent, network: Any, device: Device) -> DevicePlayer:
    kind: Any = _Simple if not agent.settings else _Playouts if "playouts" in agent.settings else _Guided
    return (_MuZero if isinstance(network, MuZero) else kind)(game, agent, network, device)


class _Simple(DevicePlayer):
    def shapes(self) -> Shapes:
        return [((), STREAM)]

    def decide(self, states: Records, games: Tensor, seeds: Tensor, decisions: Records) -> None:
        thinks = int(self.agent.kind == "heuristic")
        self.device.launch(
            decide_simply, len(games), states, self.rules, games, seeds, thinks, *self.memory, decisions
        )


class _Playouts(DevicePlayer):
    def shapes(self) -> Shapes:
        return [((), self.game.state), ((), self.game.view), *memory_shapes(self.game, self.settings)]

    def decide(self, states: Records, games: Tensor, seeds: Tensor, decisions: Records) -> None:
        work = self.memory[2:], self.plan, self.memory[:2]
        self.device.launch(search_by_playouts, len(games), states, self.rules, games, seeds, *work, decisions)


@kernel
def _grow(
    index: int,
    states: Array,
    rules: Array,
    games: Array,
    forest: tuple[Array, Array, Array],
    plans: Array,
    scratch: tuple[Array, Array, Array],
    answers: tuple[Array, Array],
    wanted: Array,
) -> None:
    """Take a tree to its next leaf. `wanted` is its rows of actions, and 0 once the search is over."""
    tree, nodes, edges = forest[0][index], forest[1][index], forest[2][index]
    plan, world, view, clock = plans[0], scratch[0][index], scratch[1][index], scratch[2][0]
    if tree.row != NONE:
        take_answer(tree, nodes, edges, plan, answers[0], answers[1], clock)
        wanted[index] = 0
    if not wanted[index] and search_until_network(
        states[games[index]], rules[0], tree, nodes, edges, plan, world, clock
    ):
        observe(world, rules[0], tree.leaf_player, view)
        wanted[index] = max(1, view.action_count)


@kernel
def _encode(index: int, trees: Array, views: Array, wanted: Array, ends: Array, inputs: Inputs) -> None:
    """A leaf whose actions find no room waits for the next round, so that the host need not count them."""
    if wanted[index] and ends[index] <= len(inputs[1]):
        trees[index].row, trees[index].first_logit = index, ends[index] - wanted[index]
        write_inputs(views[index], inputs, index, trees[index].first_logit)


class _Guided(DevicePlayer):
    network: Network | None

    def shapes(self) -> Shapes:
        game, sims = self.game, self.settings["sims"]
        shapes: Shapes = [((), TREE), ((sims + 1,), NODE), ((edges_needed(game, sims),), EDGE)]
        return [*shapes, ((), game.state), ((), game.view)]

    @torch.no_grad()
    def decide(self, states: Records, games: Tensor, seeds: Tensor, decisions: Records) -> None:
        count, device, forest, (worlds, views) = len(games), self.device, self.memory[:3], self.memory[3:]
        wanted, answers = device.zeros(count, "i8"), (device.zeros(0, "f4"), device.zeros(0, "f4"))
        arguments = states, self.rules, games, forest, self.plan, (worlds, views, self.clock)
        device.launch(plant, count, forest[0], seeds, states["turn"][games].long())
        device.launch(_grow, count, *arguments, answers, wanted)
        inputs, rounds = self._new_inputs(count, int(wanted.sum())), 0
        # The host waits for the device only once every tree could have finished.
        while self.network and (rounds <= self.settings["sims"] or wanted.any()):
            device.launch(_encode, count, forest[0], views, wanted, wanted.cumsum(0), inputs)
            outputs, logits = self.network.rate(*inputs[:3])
            device.launch(
                _grow, count, *arguments, (self.network.values(outputs).contiguous(), logits), wanted
            )
            rounds += 1
        device.launch(harvest, count, forest, self.plan, self.clock, decisions)

    def _new_inputs(self, count: int, root_actions: int) -> Inputs:
        if not self.network:
            return NO_INPUTS
        card, encoding, device = self.network.card, self.game.encoding, self.device
        actions = min(2 * root_actions, _ACTION_ROWS_PER_TREE * count) + self.game.max_actions
        return (
            device.zeros((count, card.position_width), "f4"),
            device.zeros((actions, card.action_width), "f4"),
            device.zeros(actions, "i8"),
            self.network.card_encoder(device.put(encoding.item_features)),
            device.put(encoding.feature_scales),
            device.put(encoding.action_scales),
        )


class _MuZero(DevicePlayer):
    def shapes(self) -> Shapes:
        nodes = self.settings["sims"] + 1
        shapes: Shapes = [((), TREE), ((nodes,), NODE), ((nodes * self.game.action_space,), EDGE)]
        return [*shapes, ((), self.game.view), ((nodes, self.network.card.hidden), "f4")]

    @torch.no_grad()
    def decide(self, states: Records, games: Tensor, seeds: Tensor, decisions: Records) -> None:
        count, device, forest, (views, hidden) = len(games), self.device, self.memory[:3], self.memory[3:]
        offers, below_root = states[games], device.put(any_action(count, self.game.action_space))
        trees, requests = torch.arange(count, device=device.place), device.zeros((2, count), "i8")
        device.launch(plant, count, forest[0], seeds, offers["turn"].long())
        device.launch(observe_each, count, offers, self.rules, offers["to_act"].long(), views)
        seen = views["features"][:count] * device.put(self.game.observation_scales)
        asked = seen, hidden[:0, 0], trees[:0]
        for node in range(hidden.shape[1]):
            hidden[:count, node], *answers = self.network(*asked)
            rated = tuple(answer.contiguous() for answer in answers)
            device.launch(
                imagine, count, forest, self.plan, offers, self.game.players, rated, requests, self.clock
            )
            offers, asked = below_root, (seen[:0], hidden[trees, requests[0]], requests[1])
        device.launch(harvest, count, forest, self.plan, self.clock, decisions)
