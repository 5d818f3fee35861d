"""Board-game search beside OpenSpiel's, in speed and in strength. See docs/speed.md.

Usage: python benchmarks/boards.py            speed, and UCT against UCT
       python benchmarks/boards.py MODEL      a breakthrough-6 model at 200 simulations against 10,000
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyspiel
from peers import ROUNDS, yardstick

import penlight
from penlight.engine.play.statistics import interval

MIRROR = str.maketrans("123456", "654321", "*")


def against_open_spiel(agent: penlight.Agent, sims: int, uct_c: float, solve: bool, games: int) -> str:
    """Play breakthrough-6, taking turns to start. Each pair opens with the same two random moves."""
    game, theirs = penlight.make_game("breakthrough-6"), pyspiel.load_game("breakthrough(rows=6,columns=6)")
    scores, played = np.zeros(games), set()
    for number in range(games):
        bot = pyspiel.MCTSBot(
            theirs, pyspiel.RandomRolloutEvaluator(1, number), uct_c, sims, 1000, solve, number, False
        )
        position, state, opening = (
            penlight.Position.start(game),
            theirs.new_initial_state(),
            np.random.default_rng(number // 2),
        )
        while not state.is_terminal():
            moves = {
                state.action_to_string(action).translate(MIRROR): action for action in state.legal_actions()
            }
            if state.move_number() < 2:
                move = str(opening.choice(list(moves)))
            elif position.to_act == number % 2:
                move = agent.choose(position, seed=1000 * number + state.move_number()).text
            else:
                move = state.action_to_string(bot.step(state)).translate(MIRROR)
            position.step(move)
            state.apply_action(moves[move])
        scores[number] = position.winner == number % 2
        played.add(tuple(state.history()))
    low, high = interval(scores.reshape(-1, 2).mean(1))
    return f"{scores.mean():.1%} ({low:.1%} to {high:.1%}) over {games} games, {len(played)} distinct"


def speeds(folder: Path) -> None:
    from penlight.engine.nets.checkpoint import Checkpoint
    from penlight.engine.nets.export import to_onnx

    start, uct = (
        penlight.Position.start(penlight.make_game("breakthrough-8")),
        penlight.Agent.parse("uct:playouts=10000"),
    )
    four, model = penlight.make_game("connect-four"), folder / "four.onnx"
    model.write_bytes(to_onnx(Checkpoint.fresh(four, 0, embedding=8, width=128, depth=2).network))
    uct.choose(start)

    def from_the_start() -> float:
        began = time.perf_counter()
        return sum(each.visits for seed in range(20) for each in uct.suggest(start, seed)) / (
            time.perf_counter() - began
        )

    def gumbel(sims: int) -> float:
        agent = penlight.Agent.parse("gumbel", model=model, sims=sims, gumbel_noise=1)
        return penlight.bench_search(four, agent, 32_768 // sims)["sims_per_s"]

    # Each row: how to measure it, and the peer's speed at the same work, in yardsticks.
    rows = {
        "UCT, breakthrough-8": (from_the_start, 1, "OpenSpiel"),
        "Gumbel 32, connect-four": (lambda: gumbel(32), 31, "mctx"),
        "Gumbel 128, connect-four": (lambda: gumbel(128), 14, "mctx"),
    }
    rounds = [[yardstick(), *(measure() for measure, *_ in rows.values())] for _ in range(ROUNDS)]
    y, *rates = map(statistics.median, zip(*rounds, strict=True))
    print(f"{'yardstick Y, sims/s':<26}{y:>10,.0f}")
    for (name, (_, peer, whose)), rate in zip(rows.items(), rates, strict=True):
        print(f"{name:<26}{rate:>10,.0f}{rate / y:6.1f} Y  {rate / y / peer:5.1f}x {whose}")


def main() -> None:
    if sys.argv[1:]:
        agent = penlight.Agent.parse("gumbel:sims=200", model=sys.argv[1])
        print("Against MCTSBot at 10,000:", against_open_spiel(agent, 10_000, 2.0, True, 200))
        return
    with tempfile.TemporaryDirectory() as folder:
        speeds(Path(folder))
    # Its values span twice ours, so its constant is twice ours.
    print("UCT against UCT at 200:", against_open_spiel(penlight.Agent.parse("uct"), 200, 0.8, False, 4000))


if __name__ == "__main__":
    main()
