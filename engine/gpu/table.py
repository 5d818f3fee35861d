"""Playing whole games on a device. Nothing comes back until they are over, and then only the decisions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor

from penlight.engine.games.contract import Game, Status
from penlight.engine.games.kernels import WAIT, apply_each, reset_each
from penlight.engine.gpu.device import Device
from penlight.engine.gpu.memory import Records, size_of
from penlight.engine.gpu.players import seat
from penlight.engine.nets.weights import read_network
from penlight.engine.play.agents import Agent
from penlight.engine.play.script import LINE, Script
from penlight.engine.play.table import Deals
from penlight.engine.search.tree import decision_record

_LOG_AND_INPUT_BYTES = 48 << 10
"""For each game: a generous guess at its decisions and its rows of the network's input."""


class DeviceTable:
    def __init__(
        self, game: Game, agents: Sequence[Agent], device: Device, networks: Sequence[Any] | None = None
    ) -> None:
        """Each agent's network has the weights in its model file, unless `networks` are given."""
        if networks is None:
            paths = [agent.settings.get("model") for agent in agents]
            networks = [path and read_network(path, game) for path in paths]
        self._game, self._device, self._rules = game, device, device.put(game.rules)
        self._players = [
            seat(game, agent, network and network.to(device.place).eval(), device)
            for agent, network in zip([*agents, Agent.parse("random")], [*networks, None], strict=True)
        ]
        self._shapes = [((), game.state), ((), decision_record(game.max_actions))]
        needs = size_of([*self._shapes, *(shape for player in self._players for shape in player.shapes())])
        self.capacity = device.room_for(needs + _LOG_AND_INPUT_BYTES)

    def rehearse(self, batches: Iterable[Deals]) -> Iterator[Deals]:
        """Play as many batches at a time as fit, and yield each with its script."""
        wave: list[Deals] = []
        games = 0
        for deals in batches:
            if wave and games + len(deals.seeds) > self.capacity:
                yield from self._rehearse_wave(wave)
                wave, games = [], 0
            wave.append(deals)
            games += len(deals.seeds)
        yield from self._rehearse_wave(wave) if wave else ()

    def _rehearse_wave(self, wave: list[Deals]) -> Iterator[Deals]:
        columns = ("setups", "seeds", "player_seeds", "seating")
        joined: Any = {name: np.concatenate([getattr(deals, name) for deals in wave]) for name in columns}
        script = self.play(replace(wave[0], **joined))
        bounds = accumulate((len(deals.seeds) for deals in wave), initial=0)
        for deals, (start, stop) in zip(wave, pairwise(bounds), strict=True):
            yield replace(deals, script=script.part(start, stop))

    def play(self, deals: Deals) -> Script:
        device, count, log = self._device, len(deals.seeds), _Log(self._device)
        setups, seeds, player_seeds, seating = map(
            device.put, (deals.setups, deals.seeds, deals.player_seeds, deals.seating)
        )
        states, decisions = device.allocate(count, self._shapes)
        for player in self._players:
            player.sit(count)
        device.launch(reset_each, count, states, self._rules, setups, seeds)
        step = 0
        while len(live := (states["status"] == Status.ONGOING).nonzero().flatten()):
            actions, is_opening = torch.full_like(seeds, WAIT), step < deals.opening_moves
            to_act = seating[live, states["to_act"][live].long()]
            for index, player in enumerate(self._players[-1:] if is_opening else self._players[:-1]):
                if len(games := live if is_opening else live[to_act == index]):
                    player.decide(
                        states, games, (seeds if is_opening else player_seeds)[games] + step, decisions
                    )
                    actions[games] = decisions["action"][: len(games)]
                    log.add(games, states["action_count"][games], decisions[: len(games)])
            device.launch(apply_each, count, states, self._rules, actions)
            step += 1
        return log.script(count)


class _Log:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._rounds: list[tuple[Tensor, Tensor, Tensor]] = []

    def add(self, games: Tensor, action_counts: Tensor, decisions: Records) -> None:
        lines, policies = self._device.zeros(len(games), LINE), decisions["policy"]
        lines["action_count"].copy_(action_counts)
        for name in ("action", "value", "sims"):
            lines[name].copy_(decisions[name])
        is_legal = torch.arange(policies.shape[1], device=games.device) < action_counts[:, None]
        self._rounds.append((games, lines.raw, policies[is_legal]))

    def script(self, count: int) -> Script:
        games, raw, policies = map(torch.cat, zip(*self._rounds, strict=True))
        lines = Records(raw, LINE)
        lines["policy_start"].copy_(lines["action_count"].cumsum(0) - lines["action_count"])
        bounds = np.append(0, games.bincount(minlength=count).cumsum(0).cpu().numpy())
        return Script(bounds, lines[games.argsort(stable=True)].numpy(), policies.cpu().numpy())
