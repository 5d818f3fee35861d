"""How decks fare against each other, with one agent playing both sides."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np

from penlight.engine.analysis.estimates import Estimate, in_two_stages, pilot_pairs
from penlight.engine.analysis.records import Scribe
from penlight.engine.analysis.results import CardResult, Change, Matchup, Pairing
from penlight.engine.analysis.swaps import swapped
from penlight.engine.cards.bytecode import Zone
from penlight.engine.cards.decks import Deck
from penlight.engine.cards.pool import CardPool
from penlight.engine.errors import InputError
from penlight.engine.files import check_unused
from penlight.engine.games.contract import Status
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.loveca.state import Step
from penlight.engine.play.agents import Agent
from penlight.engine.play.match import play_pairs
from penlight.engine.play.statistics import pair_scores
from penlight.engine.rng import derive_seed

AGENT = "champion:sims=16"
MAX_DECKS = 64
_NARROWEST, _WIDEST = 0.001, 0.25

# One game, for the first deck of its pairing. Sets of slots are that deck's, then the other's.
_GAME = np.dtype(
    [
        ("score", "f8"),
        ("went_first", "?"),
        ("turns", "i8"),
        ("capped", "?"),
        ("opening", "i8", 2),
        ("drawn", "i8", 2),
    ]
)


class _HandWatcher(Scribe):
    """Also notes which cards each player was dealt, and which they held at any time."""

    opening = drawn = np.zeros((0, 2), np.int64)

    def record(self, states: np.ndarray, games: np.ndarray, decisions: np.ndarray) -> None:
        super().record(states, games, decisions)
        hands = states["players"]["zones"][:, :, Zone.HAND]
        if not len(self.drawn):
            self.opening, self.drawn = np.zeros((2, *hands.shape), np.int64)
        self.drawn[games] |= hands[games]
        is_dealt = (states["step"] == Step.MULLIGAN) & (self.opening[:, 0] == 0)
        self.opening[is_dealt] = hands[is_dealt]


@dataclass
class _Series:
    """The games of one pairing so far."""

    game: Loveca
    agent: Agent
    name: str
    decks: tuple[int, int]
    seed: int
    batch: int
    threads: int
    folder: Path | None
    games: np.ndarray

    def play(self, pairs: range) -> np.ndarray:
        """Play these numbered deals from both seats, and return the first deck's score in each pair."""
        numbers = range(2 * pairs.start, 2 * pairs.stop)
        batches = [numbers[start : start + self.batch] for start in range(0, len(numbers), self.batch)]
        setups = self.game.setup(*self.decks), self.game.setup(*self.decks[::-1])
        for played, hands in play_pairs(
            self.game, [self.agent] * 2, batches, self.seed, self.threads, setups, _HandWatcher
        ):
            games, rows = np.zeros(len(played.status), _GAME), np.arange(len(played.status))
            seats = rows % 2
            games["score"], games["went_first"] = played.scores(seats), played.first == seats
            games["turns"], games["capped"] = played.turns, played.status == Status.CAPPED
            by_deck = rows[:, None], np.stack([seats, 1 - seats], axis=1)
            games["opening"], games["drawn"] = hands.opening[by_deck], hands.drawn[by_deck]
            if self.folder:
                for number, record in enumerate(hands.records(played, [self.name] * 2), len(self.games) + 1):
                    record.save(self.folder / f"{number:05}.json")
            self.games = np.append(self.games, games)
        return pair_scores(self.games["score"][numbers.start :])

    def pairing(self) -> Pairing:
        scores, went_first = self.games["score"], self.games["went_first"]
        return Pairing(
            deck=self.game.decks[self.decks[0]].name,
            opponent=self.game.decks[self.decks[1]].name,
            games=len(scores),
            score=Estimate.of_pairs(pair_scores(scores)),
            going_first=Estimate.of_games(scores[went_first]),
            going_second=Estimate.of_games(scores[~went_first]),
            turns=float(self.games["turns"].mean()),
            drawn=int(((scores == 0.5) & ~self.games["capped"]).sum()),
            capped=int(self.games["capped"].sum()),
        )


def matchup(
    pool: CardPool,
    decks: Sequence[Deck],
    field: Sequence[Deck] = (),
    swaps: Sequence[tuple[str, str]] = (),
    interval: float = 0.02,
    agent: Agent | str = AGENT,
    seed: int = 0,
    threads: int = 0,
    save: Path | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Matchup:
    """Play every pairing of `decks`, or each of them against `field`, to within ± `interval`.

    `swaps` are pairs of cards, old and new, for the first deck. It then plays all the others as it is and as changed,
    on the same deals, and the interval is that of the change. `save` is a new folder for the games' records.
    """
    everyone = _named_apart([*decks, *field])
    _check(decks, everyone, interval, save)
    own = 1 if swaps else len(decks) if field else len(everyone)
    pairings = [
        (a, b)
        for a, b in combinations(range(len(everyone)), 2)
        if a < own and (b >= own or own == len(everyone))
    ]
    if swaps:
        everyone[0], changed = swapped(pool, everyone[0], swaps)
        everyone = _named_apart([*everyone, changed])
    game, player = (
        Loveca(pool, everyone, as_listed=True),
        Agent.parse(agent) if isinstance(agent, str) else agent,
    )
    name = agent if isinstance(agent, str) else player.name

    def series(first: int, second: int, deals: tuple[int, int]) -> _Series:
        title = re.sub(r"[^\w-]+", "_", f"{everyone[first].name[:30]}-vs-{everyone[second].name[:30]}")
        folder = save / f"{first + 1}-{second + 1}-{title}" if save else None
        pace = derive_seed(seed, "matchup", *deals), pilot_pairs(interval), threads
        return _Series(game, player, name, (first, second), *pace, folder, np.zeros(0, _GAME))

    played, changes = [], []
    for done, pairing in enumerate(pairings):
        progress(done, len(pairings))
        played.append(before := series(*pairing, pairing))
        if swaps:
            played.append(after := series(len(everyone) - 1, pairing[1], pairing))
            changes.append(_change(before, after, interval))
        else:
            in_two_stages(before.play, interval)
    progress(len(pairings), len(pairings))
    return Matchup(
        decks=[deck.name for deck in everyone],
        pairings=[each.pairing() for each in played],
        changes=changes,
        swaps=[f"{old} for {new}" for old, new in swaps],
        cards=[card for index in range(len(everyone)) for card in _cards(game, index, played)],
        agent=name,
        model=player.model_name,
        seed=seed,
    )


def _check(decks: Sequence[Deck], everyone: Sequence[Deck], interval: float, save: Path | None) -> None:
    if not decks or not 2 <= len(everyone) <= MAX_DECKS:
        raise InputError(
            f"a matchup needs 2 to {MAX_DECKS} decks, not {len(everyone)}; for a mirror, name one twice"
        )
    if not _NARROWEST <= interval <= _WIDEST:
        raise InputError(
            f"the interval must be from ±{_NARROWEST:.1%} to ±{_WIDEST:.0%}, not ±{100 * interval:g}%"
        )
    if save:
        check_unused(save)


def _named_apart(decks: Sequence[Deck]) -> list[Deck]:
    names: list[str] = []
    for deck in decks:
        choices = [deck.name, *(f"{deck.name} ({number})" for number in range(2, len(decks) + 1))]
        names.append(next(name for name in choices if name not in names))
    return [replace(deck, name=name) for deck, name in zip(decks, names, strict=True)]


def _change(before: _Series, after: _Series, interval: float) -> Change:
    changes = in_two_stages(lambda pairs: after.play(pairs) - before.play(pairs), interval)
    old, new = before.pairing(), after.pairing()
    return Change(old.opponent, old.games, old.score.mean, new.score.mean, Estimate.of_changes(changes))


def _cards(game: Loveca, deck: int, played: Sequence[_Series]) -> list[CardResult]:
    """Pool a deck's games against all its opponents."""
    sides = [(each.games, each.decks.index(deck)) for each in played if deck in each.decks]
    scores = np.concatenate([abs(side - games["score"]) for games, side in sides])
    opening, drawn = (
        np.concatenate([games[kind][:, side] for games, side in sides]) for kind in ("opening", "drawn")
    )
    results, slot = [], 0
    for row, copies in Counter(game.rules["decks"][0, deck].tolist()).items():
        slots, slot, card = (1 << copies) - 1 << slot, slot + copies, game.pool.printed(row)
        was_dealt, was_drawn = opening & slots != 0, drawn & slots != 0
        results.append(
            CardResult(
                deck=game.decks[deck].name,
                card=card.number,
                name=card.name,
                copies=copies,
                opening_share=float(was_dealt.mean()),
                opening_gain=Estimate.of_gap(scores[was_dealt], scores[~was_dealt]),
                drawn_share=float(was_drawn.mean()),
                drawn_gain=Estimate.of_gap(scores[was_drawn], scores[~was_drawn]),
            )
        )
    return sorted(results, key=lambda result: -result.opening_gain.mean if result.opening_gain else 0)
