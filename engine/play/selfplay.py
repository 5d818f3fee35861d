"""An agent plays itself, and every decision becomes a training example."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from penlight.engine.clock import Part, lap, new_clock
from penlight.engine.envs.environment import Environment
from penlight.engine.games.contract import Game, Status, observe
from penlight.engine.jit import Array, entry
from penlight.engine.nets.dataset import Examples
from penlight.engine.nets.episodes import Episodes
from penlight.engine.nets.evaluator import MuZeroEvaluator
from penlight.engine.play.agents import Agent
from penlight.engine.play.episodes import play_episodes
from penlight.engine.play.table import Deals, Played, play
from penlight.engine.play.transcript import NO_ACTION, Transcript

NOBODY = -1


def self_play(
    game: Game | Environment, agent: Agent, seed: int, numbers: Sequence[int], clock: np.ndarray | None = None
) -> tuple[Examples | Episodes, Played]:
    """Play the games with these numbers side by side, on this thread. MuZero's come back as `Episodes`."""
    return record_games(game, agent, Deals.numbered(game, seed, numbers), clock)


def record_games(
    game: Game | Environment, agent: Agent, deals: Deals, clock: np.ndarray | None = None
) -> tuple[Examples | Episodes, Played]:
    if isinstance(game, Environment):
        rounds: list[Episodes] = []
        played = play_episodes(game, agent, deals, rounds, clock)
        steps = Episodes.join(rounds)
        return steps.take(np.argsort(steps.game, kind="stable")), played
    if isinstance(agent.model(game), MuZeroEvaluator):
        transcript, played = transcribed_self_play(game, agent, deals, clock)
        return transcript.episodes(played), played
    recorder = _Recorder(game, len(deals.seeds), new_clock() if clock is None else clock)
    played = play(game, [agent], deals, recorder.record, clock)
    examples = Examples.join(recorder.rounds)
    for_player_0 = np.where(played.status == Status.CAPPED, np.nan, played.returns)
    outcome = for_player_0[examples.game] * (1 - 2 * examples.player)
    return replace(examples, game=deals.seeds[examples.game], outcome=outcome.astype(np.float32)), played


def transcribed_self_play(
    game: Game, agent: Agent, deals: Deals, clock: np.ndarray | None = None
) -> tuple[Transcript, Played]:
    transcript = Transcript(game)
    return transcript, play(game, [agent], deals, transcript.record, clock)


class _Recorder:
    def __init__(self, game: Game, capacity: int, clock: np.ndarray) -> None:
        self.rounds: list[Examples] = []
        self._hides_cards, self._last_to_act = game.hides_cards, np.full(capacity, NOBODY, np.int8)
        self._rules, self._scratch = game.rules, (np.zeros(1, game.view), clock)

        def room(field: str, flat: bool) -> np.ndarray:
            shape = game.view[field].shape
            return np.empty(
                (capacity * shape[0], *shape[1:]) if flat else (capacity, *shape), game.view[field].base
            )

        self._per_position = (
            room("features", False),
            np.empty(capacity, np.int16),
            np.empty(capacity, np.int16),
        )
        self._per_item = room("items", True), room("bags", True)
        self._per_action = room("action_items", True), room("action_features", True)
        self._per_action += (np.empty(capacity * game.max_actions, np.float32),)  # type: ignore[assignment]

    def record(self, states: np.ndarray, games: np.ndarray, decisions: np.ndarray) -> None:
        to_act, before = states["to_act"][games], self._last_to_act[games]
        self._add(
            states, games, to_act, decisions, decisions["action"].astype(np.int32), decisions["value"].copy()
        )
        # Search ends where the opponent is to act, so those positions need a value for the player who waits.
        if self._hides_cards and (waiting := int((is_waiting := before == 1 - to_act).sum())):
            blanks = np.full(waiting, NO_ACTION, np.int32), np.full(waiting, np.nan, np.float32)
            self._add(states, games[is_waiting], before[is_waiting], decisions, *blanks)
        self._last_to_act[games] = to_act

    def _add(
        self,
        states: np.ndarray,
        games: np.ndarray,
        viewers: np.ndarray,
        decisions: np.ndarray,
        actions: np.ndarray,
        values: np.ndarray,
    ) -> None:
        buffers = self._per_position, self._per_item, self._per_action
        sizes = _observe_decided(states, self._rules, games, viewers, decisions, self._scratch, *buffers)
        columns = [
            array[:size].copy() for arrays, size in zip(buffers, sizes, strict=True) for array in arrays
        ]
        self.rounds.append(Examples(games, viewers, actions, values, values, *columns))


@entry
def _observe_decided(
    states: Array,
    rules: Array,
    games: Array,
    viewers: Array,
    decisions: Array,
    scratch: tuple[Array, Array],
    per_position: tuple[Array, ...],
    per_item: tuple[Array, ...],
    per_action: tuple[Array, ...],
) -> tuple[int, int, int]:
    view, clock = scratch[0][0], scratch[1][0]
    features, item_counts, action_counts = per_position
    items, bags = per_item
    action_items, action_features, policy = per_action
    lap(clock, Part.OTHER, 0)
    item = action = 0
    for row in range(len(games)):
        observe(states[games[row]], rules[0], viewers[row], view)
        item_counts[row], action_counts[row] = view.item_count, view.action_count
        for column in range(len(view.features)):
            features[row, column] = view.features[column]
        for index in range(view.item_count):
            items[item], bags[item] = view.items[index], view.bags[index]
            item += 1
        for index in range(view.action_count):
            action_items[action], policy[action] = view.action_items[index], decisions[row].policy[index]
            for column in range(action_features.shape[1]):
                action_features[action, column] = view.action_features[index, column]
            action += 1
    lap(clock, Part.STATE_ENCODING, len(games))
    return len(games), item, action
