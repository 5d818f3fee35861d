"""Penlight's speed beside its peers', through a yardstick timed in the same run. See docs/speed.md.

Usage: python benchmarks/peers.py [CARDS.json DECK]
"""

import statistics
import sys
import time
from pathlib import Path

import pyspiel

import penlight
from penlight.defaults import untrained_model

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "loveca"
ROUNDS = 5


def yardstick() -> float:
    """Return the simulations per second of OpenSpiel's C++ MCTS on 8x8 Breakthrough."""
    game = pyspiel.load_game("breakthrough")
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 2.0, 10000, 1000, False, 1, False)
    start = time.perf_counter()
    sims = sum(bot.mcts_search(game.new_initial_state()).explore_count for _ in range(2))
    return sims / (time.perf_counter() - start)


def main() -> None:
    cards, deck = sys.argv[1:] or (REAL_DATA / "cards.json", REAL_DATA / "decks" / "liella_cup.txt")
    game = penlight.load_game([cards], [deck])
    network = penlight.Agent.parse("gumbel:sims=16,gumbel_noise=1,int8=1", model=untrained_model(game))
    rollouts = penlight.Agent.parse("uct:playouts=100")
    heuristic = penlight.Agent.parse("hybrid:neural_weight=0,sims=100")

    def random_play(threads: int) -> float:
        return penlight.bench_engine(game, 12_800 * threads, threads=threads)["turns_per_s"]

    def self_play(threads: int) -> float:
        return penlight.bench_selfplay(game, network, 1024, threads=threads)["sims_per_s"]

    # Each row: how to measure it, and the Rust engine's speed at the same work, in yardsticks.
    rows = {
        "random play, turns/s": (lambda: random_play(1), 1.17),
        "  on two threads": (lambda: random_play(2), None),
        "rollout search, sims/s": (lambda: penlight.bench_search(game, rollouts, 4)["sims_per_s"], 0.078),
        "heuristic search, sims/s": (lambda: penlight.bench_search(game, heuristic, 64)["sims_per_s"], 4.5),
        "self-play, sims/s": (lambda: self_play(1), 0.39),
        "  with two threads": (lambda: self_play(2), None),
    }
    rounds = [[yardstick(), *(measure() for measure, _ in rows.values())] for _ in range(ROUNDS)]
    y, *rates = map(statistics.median, zip(*rounds, strict=True))
    print(f"{'yardstick Y, sims/s':<26}{y:>10,.0f}")
    for (name, (_, peer)), rate, previous in zip(rows.items(), rates, [y, *rates], strict=False):
        against = (
            f"{rate / y:6.2f} Y  {rate / y / peer:5.1f}x the Rust engine"
            if peer
            else f"{rate / previous:6.2f}x"
        )
        print(f"{name:<26}{rate:>10,.0f}{against}")


if __name__ == "__main__":
    try:
        main()
    except penlight.InputError as error:
        sys.exit(f"{error}\n{__doc__}")
