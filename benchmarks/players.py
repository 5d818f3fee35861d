"""How long a player waits: for a move, the odds, advice, the table's opponent and a matchup. See docs/speed.md.

Usage: python benchmarks/players.py [CARDS.json DECKS]
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import penlight
from penlight.engine.analysis.sight import sight
from penlight.engine.analysis.sitting import Sitting
from penlight.web.apps import STRENGTHS

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "loveca"


def seconds(work: Callable[[], Any]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def show(name: str, times: list[float]) -> None:
    """The first is left out: it loads the compiled code."""
    print(
        f"{name:<34}median {1000 * statistics.median(times[1:]):7.1f} ms, worst {1000 * max(times[1:]):7.1f} ms"
    )


def positions(game: penlight.Loveca, games: int) -> Iterator[penlight.Position]:
    """Of mirror matches, a deck at a time."""
    heuristic = penlight.Agent.parse("heuristic")
    for seed in range(games):
        position = penlight.Position.start(game, seed, game.setup(*[seed % len(game.decks)] * 2))
        while not position.is_over:
            yield position.copy()
            position.step(heuristic.choose(position))


def odds_times(game: penlight.Loveca) -> Iterator[float]:
    for position in positions(game, 1):
        side, deck = sight(position, 0)["sides"][0], game.decks[0]
        lives = [number for number in side["hand"] if game.pool.catalog.find(number).kind == "live"][:3]
        stage = [member["card"] for member in side["stage"] if member]
        if lives:
            half = penlight.own_half(game.pool, stage, waiting_room=side["waiting_room"])
            yield seconds(partial(penlight.live_odds, game.pool, penlight.Described(deck, half), lives))


def answer_times(game: penlight.Loveca) -> Iterator[float]:
    """From a click to the next question, whatever the strongest opponent does between them."""
    person, opponent = (penlight.Agent.parse(name) for name in ("heuristic", STRENGTHS["Champion"]))
    for index in range(len(game.decks)):
        sitting = Sitting(game, game.setup(0, index), opponent, "", index)
        while not sitting.position.is_over:
            option = sitting.position.legal_actions().index(person.choose(sitting.position))
            yield seconds(partial(sitting.choose, option)) + seconds(sitting.view)


def main() -> None:
    cards, decks = sys.argv[1:] or (REAL_DATA / "cards.json", REAL_DATA / "decks")
    game = penlight.load_game([cards], [decks])
    singles = {deck.name: penlight.Loveca(game.pool, [deck]) for deck in game.decks}
    mirror, deep = singles.get("liella_cup", game), penlight.Agent.parse("champion:sims=1000")
    show(
        "one move at 1,000 simulations",
        [seconds(partial(deep.choose, each)) for each in positions(mirror, 2)],
    )
    show("odds", [each for single in singles.values() for each in odds_times(single)])
    show("the table's answer to a click", list(answer_times(game)))
    print(
        f"a default matchup of two decks: {seconds(partial(penlight.matchup, game.pool, game.decks[:2])):.1f} s"
    )
    agent = penlight.Agent.parse("champion:sims=16,gumbel_noise=1,int8=1")
    print(f"\n{'one thread':<24}{'random turns/s':>16}{'self-play sims/s':>18}")
    for name, single in singles.items():
        random, own = (
            penlight.bench_engine(single, 6400, threads=1),
            penlight.bench_selfplay(single, agent, 256, threads=1),
        )
        print(f"{name:<24}{random['turns_per_s']:>16,.0f}{own['sims_per_s']:>18,.0f}")


if __name__ == "__main__":
    main()
