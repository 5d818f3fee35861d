"""Every decision of a set of games, with what the player saw and what the search thought."""

import numpy as np

from penlight.engine.games.contract import Game, Status
from penlight.engine.games.position import Batch
from penlight.engine.nets.episodes import Episodes
from penlight.engine.play.table import Played

NO_ACTION = -1


class Transcript:
    """Give its `record` to `table.play` as the watcher."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._rounds: list[dict[str, np.ndarray]] = []

    def record(self, states: np.ndarray, games: np.ndarray, decisions: np.ndarray) -> None:
        states = states[games]
        views = Batch(self._game, states, threads=1).observe()
        is_legal = np.arange(self._game.max_actions) < states["action_count"][:, None]
        codes, slots = (
            np.where(is_legal, states["actions"].astype(np.int32), NO_ACTION),
            slice(self._game.max_actions),
        )
        shares = np.where(is_legal, decisions["policy"][:, slots], 0)
        columns = {
            "game": games,
            "player": states["to_act"].astype(np.int8),
            "action": decisions["action"].astype(np.int32),
            "search_value": decisions["value"].copy(),
            "best_value": decisions["values"][np.arange(len(games)), shares.argmax(1)],
            "observation": views["features"].copy(),
        }
        if self._game.action_space:  # By code. The extra column takes the empty slots.
            policy = np.zeros((len(games), self._game.action_space + 1), np.float32)
            np.put_along_axis(policy, codes, shares, axis=1)
            columns["policy"] = policy[:, :-1]
        else:
            is_item = np.arange(views["items"].shape[1]) < views["item_count"][:, None]
            cards = (views[name] * is_item for name in ("items", "bags"))
            columns |= {
                "policy": shares,
                "actions": codes,
                "observation": np.hstack([views["features"], *cards]),
            }
        self._rounds.append(columns)

    def columns(self) -> dict[str, np.ndarray]:
        """Return the decisions game by game. `game` is a game's index among the deals."""
        order = np.argsort(np.concatenate([each["game"] for each in self._rounds]), kind="stable")
        return {
            name: np.concatenate([each[name] for each in self._rounds])[order] for name in self._rounds[0]
        }

    def episodes(self, played: Played) -> Episodes:
        """The last move of a game earns its result. The last decision of a capped game is its closing row."""
        columns = self.columns()
        index = columns["game"]
        ends = np.append(index[1:] != index[:-1], True) & (played.status[index] != Status.CAPPED)
        rewards = ends * played.returns[index] * (1 - 2 * columns["player"])
        steps = Episodes(
            game=played.seeds[index],
            reward=rewards.astype(np.float32),
            terminated=np.zeros(len(index), np.int8),
            **{name: columns[name] for name in ("player", "action", "search_value", "observation", "policy")},
        )
        episodes = steps.take(np.repeat(np.arange(len(index)), 1 + ends))
        closing = (np.cumsum(1 + ends) - 1)[ends]
        episodes.terminated[closing], episodes.policy[closing] = 1, 1 / self._game.action_space
        episodes.reward[closing] = episodes.search_value[closing] = 0
        return episodes
