"""Playing episodes of an environment side by side, on one thread."""

from contextlib import ExitStack, closing

import numpy as np

from penlight.engine.clock import Part, mark, new_clock
from penlight.engine.envs.environment import Environment
from penlight.engine.games.contract import Status
from penlight.engine.nets.episodes import Episodes
from penlight.engine.play.agents import Agent
from penlight.engine.play.table import HASH_FACTOR, Deals, Played


def play_episodes(
    game: Environment,
    agent: Agent,
    deals: Deals,
    rounds: list[Episodes] | None = None,
    clock: np.ndarray | None = None,
) -> Played:
    """Play an episode for each seed, and add each step to `rounds`. One that is cut short has the status CAPPED."""
    count, clock = len(deals.seeds), new_clock() if clock is None else clock
    actor = agent.actor(game, count, clock)
    status, steps, sims, zeros = np.zeros((4, count), np.int64)
    returns, signatures, live = np.zeros(count), deals.seeds.copy(), np.arange(count)
    with ExitStack() as stack:
        envs = [stack.enter_context(closing(game.open())) for _ in live]
        first = np.stack(
            [env.reset(seed % 2**31) for env, seed in zip(envs, deals.seeds.tolist(), strict=True)]
        )
        frames = np.repeat(first[:, None], game.history, axis=1)
        for step in range(game.max_steps + 1):
            # An episode that is over stays for one more round, which gives its closing row.
            observations, is_on = frames[live].reshape(len(live), -1), status[live] == Status.ONGOING
            decisions = actor.act(observations, step, deals.player_seeds[live] + step)
            rewards, has_ended = np.zeros(len(live), np.float32), status[live] == Status.DRAWN
            frames[:, :-1] = frames[:, 1:]
            mark(clock, Part.OTHER.value, 1)
            actions = decisions["action"].tolist()
            for row, index in zip(np.flatnonzero(is_on).tolist(), live[is_on].tolist(), strict=True):
                frames[index, -1], rewards[row], terminated, truncated = envs[index].play(actions[row])
                if terminated or truncated or step + 1 == game.max_steps:
                    status[index] = Status.DRAWN if terminated else Status.CAPPED
            mark(clock, Part.GAME_STEPS.value, int(is_on.sum()))
            if rounds is not None:
                rounds.append(_round(deals.seeds[live], observations, decisions, rewards, has_ended))
            returns[live] += rewards
            sims[live] += decisions["sims"]
            signatures[live] = signatures[live] * HASH_FACTOR + decisions["action"]
            if not len(live := live[is_on]):
                break
            steps[live] += 1
    return Played(deals.seeds, deals.setups, status, zeros, steps, steps, zeros, sims, signatures, returns)


def _round(
    games: np.ndarray,
    observations: np.ndarray,
    decisions: np.ndarray,
    rewards: np.ndarray,
    has_ended: np.ndarray,
) -> Episodes:
    uniform = np.float32(1 / decisions["policy"].shape[1])
    return Episodes(
        game=games,
        player=np.zeros(len(games), np.int8),
        action=decisions["action"].astype(np.int32),
        reward=rewards,
        search_value=np.where(has_ended, np.float32(0), decisions["value"]),
        terminated=has_ended.astype(np.int8),
        observation=observations,
        policy=np.where(has_ended[:, None], uniform, decisions["policy"]),
    )
