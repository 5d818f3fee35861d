"""Exact odds: of clearing Lives, by the engine's own code, and of opening hands."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from penlight.engine.analysis.described import ME, Described, Half
from penlight.engine.bits import members
from penlight.engine.cards.bytecode import COLOURS, DECK_SIZE, Event, Stat, Zone
from penlight.engine.cards.card_lists import read_cards
from penlight.engine.cards.decks import Deck
from penlight.engine.cards.english import colour_name
from penlight.engine.cards.pool import CardPool
from penlight.engine.cards.printed import Kind
from penlight.engine.errors import InputError
from penlight.engine.games.loveca import Loveca
from penlight.engine.games.loveca.continuous import update_constants
from penlight.engine.games.loveca.live_phase import HAVE, NEED
from penlight.engine.games.loveca.modifiers import stat_of
from penlight.engine.games.loveca.opening import OPENING_HAND
from penlight.engine.games.loveca.outlook import clear_chance, survey
from penlight.engine.games.loveca.state import PLAYER_SLOT, SET_LIMIT, Step
from penlight.engine.games.position import Position
from penlight.engine.jit import Array, entry
from penlight.engine.scenes.staging import AREA_WORDS, Side

_TOO_EARLY_OR_LATE = (Event.CONSTANT, Event.ACTIVATED, Event.DEBUT, Event.LIVE_SUCCESS, Event.WOULD_SUCCEED)
_BEFORE_THE_CHECK = ~sum(1 << event for event in _TOO_EARLY_OR_LATE)
_CHEAP_COSTS = 2, 4


@dataclass(frozen=True)
class LiveOdds:
    lives: list[str]
    chance: float
    have: dict[str, int]
    need: dict[str, int]
    yell: int
    """Cards to be revealed."""
    deck: int
    left_out: list[str]
    """Cards with abilities that may trigger before the heart check. Constant abilities are counted."""


@entry
def _survey(states: Array, pools: Array, owner: int) -> tuple[int, bool]:
    s, pool, player = states[0], pools[0], states[0].players[owner]
    update_constants(s, pool)
    return survey(s, pool, player), stat_of(pool, player, PLAYER_SLOT, Stat.CANNOT_LIVE) == 0


@entry
def _chance(states: Array, pools: Array, owner: int, draws: int, source: int) -> float:
    player = states[0].players[owner]
    return clear_chance(states[0], pools[0], player, player.zones[Zone.LIVE], draws, source)


def odds_in(
    position: Position,
    owner: int,
    lives: int,
    blades: int = 0,
    hearts: Any = (0,) * COLOURS,
    drawn_first: int = 0,
) -> LiveOdds:
    """Return the odds for the set of slots `lives`, from what `owner` knows. `drawn_first` cards precede the yell."""
    game, states = position.game, position.copy().states
    assert isinstance(game, Loveca)
    player, scratch = states[0]["players"][owner], states[0]["scratch"]
    player["zones"][[Zone.HAND, Zone.FACE_DOWN]] &= ~lives
    player["zones"][Zone.LIVE] = lives
    states["step"], states["current"], states["stale"] = Step.LIVE_START, owner, True
    draws, can_live = _survey(states, game.rules, owner)
    scratch[HAVE, :COLOURS] += np.array(hearts, scratch.dtype)
    draws, on_stage = max(0, draws + blades), scratch[HAVE].copy()
    top, source, unknown = int(player["deck_count"]) - drawn_first, int(player["zones"][Zone.DECK]), draws
    for place in members(player["known_to"][owner]["pinned"]) if draws <= top else ():
        # A card whose place is known is either yelled for sure, or not at all.
        slot = int(player["deck"][place])
        source &= ~(1 << slot)
        if top - draws <= place < top:
            colour, unknown = game.pool.printed(player["cards"][slot]).blade_heart, unknown - 1
            scratch[HAVE, colour] += bool(colour)
    chance, scratch[HAVE] = _chance(states, game.rules, owner, unknown, source) * can_live, on_stage
    have, need = (
        {colour_name(colour): count for colour, count in enumerate(row[:COLOURS].tolist()) if count}
        for row in scratch[[HAVE, NEED]]
    )
    rows = player["cards"][members(lives | player["zones"][Zone.STAGE])]
    left_out = [
        game.pool.numbers[row]
        for row in np.unique(rows)
        if game.pool.cards["events"][row] & _BEFORE_THE_CHECK
    ]
    numbers = [game.pool.numbers[row] for row in player["cards"][members(lives)]]
    return LiveOdds(numbers, chance, have, need, draws, top, left_out)


def abilities_left_out(pool: CardPool, number: str) -> list[str]:
    """Return in English those of a card's abilities that may trigger before the heart check."""
    from penlight.engine.cards.reports import show_card  # The parser is slow to import.

    card = pool.cards[pool.rows[number]]
    events = pool.abilities["events"][card["first_ability"] :][: card["ability_count"]]
    compiled = [ability["english"] for ability in show_card(pool, number)["abilities"] if ability["bytecode"]]
    return [text for text, when in zip(compiled, events, strict=False) if when & _BEFORE_THE_CHECK]


def own_half(
    pool: CardPool, stage: Any = (), waited: Sequence[str] = (), energy: int = 0, **zones: Any
) -> Half:
    """`stage` is from left to right, with `-` for a gap. `zones` are `hand`, `waiting_room` and `success`."""
    cards = {zone: read_cards(value, pool.catalog, zone.replace("_", " ")) for zone, value in zones.items()}
    places = re.split(
        r"(?<![^\s,;、])-(?![^\s,;、])", stage if isinstance(stage, str) else ",".join(stage or ())
    )
    staged = [card for part in places for card in ["", *read_cards(part, pool.catalog, "stage")]][1:]
    resting = read_cards(waited, pool.catalog, "waited")
    if len(staged) > len(AREA_WORDS) or any(
        pool.catalog.find(card).kind != Kind.MEMBER for card in staged if card
    ):
        raise InputError(f"a stage holds at most {len(AREA_WORDS)} members, and no other cards")
    if strays := Counter(resting) - Counter(staged):
        raise InputError(f"{next(iter(strays))} is waited, but is not on the stage")
    names = ["centre"] if len(staged) == 1 else AREA_WORDS
    areas = {area: card for area, card in zip(names, staged, strict=False) if card}
    marks = [
        area
        for card, count in Counter(resting).items()
        for area in [a for a in areas if areas[a] == card][:count]
    ]
    return Half(
        Side(cards | {area: [card] for area, card in areas.items()}, {"waited": marks}, {"energy": energy})
    )


def live_odds(
    pool: CardPool, position: Described, lives: Any, blades: int = 0, hearts: Any = (0,) * COLOURS
) -> LiveOdds:
    """Return the chance of clearing all of `lives`, which leave the hand if they are in it, else the deck.

    `blades` and `hearts`, by colour, stand for what abilities add.
    """
    numbers, me = read_cards(lives, pool.catalog, "Lives"), position.me
    if not 1 <= len(numbers) <= SET_LIMIT or any(
        pool.catalog.find(card).kind != Kind.LIVE for card in numbers
    ):
        raise InputError(f"name 1 to {SET_LIMIT} Live cards")
    if me.unseen.get("waiting_room"):
        raise InputError("exact odds need the whole waiting room; list it, and leave out deck_size")
    hand = list((Counter(me.seen.cards.get("hand", [])) - Counter(numbers)).elements())
    me = replace(me, seen=replace(me.seen, cards=me.seen.cards | {"hand": hand, "lives": numbers}))
    fitting = [deck for deck in position.opponents if not position.them.misfit(deck)]
    if position.them.cards and not fitting:
        raise InputError(
            "opponent: is missing; their cards need their list, since abilities may look at them"
        )
    position = replace(position, me=me)
    game = Loveca(pool, [position.deck, *fitting[:1]])
    world = position.world(game, len(game.decks) - 1, np.random.default_rng(0))
    return odds_in(world, ME, int(world.states[0]["players"][ME]["zones"][Zone.FACE_DOWN]), blades, hearts)


@dataclass(frozen=True)
class OpeningOdds:
    """The chance of holding enough of some cards."""

    wanted: str
    copies: int
    first_six: float
    after_mulligan: float
    """If every other card is sent back."""
    by_first_turn: float
    """After that mulligan and the first draw."""


def opening_odds(pool: CardPool, deck: Deck, wanted: Any = None, at_least: int = 1) -> list[OpeningOdds]:
    """For `at_least` of the cards `wanted`; by default, for cheap members, for Lives, and for each card."""
    if not 1 <= at_least <= OPENING_HAND:
        raise InputError(f"a hand can hold at least 1 to {OPENING_HAND} of them, not {at_least}")
    cards = {number: pool.catalog.find(number) for number in deck.cards}
    groups = {
        f"members of cost {cost} or less": [
            n for n, card in cards.items() if card.kind == Kind.MEMBER and card.cost <= cost
        ]
        for cost in _CHEAP_COSTS
    }
    groups["Lives"] = [number for number, card in cards.items() if card.kind == Kind.LIVE]
    groups |= {f"{number} {card.name}": [number] for number, card in cards.items()}
    if numbers := list(dict.fromkeys(read_cards(wanted, pool.catalog, "wanted"))):
        if absent := [number for number in numbers if number not in cards]:
            raise InputError(f"{deck.name} has no {absent[0]}")
        groups = {" or ".join(numbers): numbers}
    counts = {name: sum(deck.cards[number] for number in group) for name, group in groups.items()}
    return [OpeningOdds(name, count, *opening_chances(count, at_least)) for name, count in counts.items()]


def opening_chances(
    copies: int, at_least: int, size: int = DECK_SIZE, hand: int = OPENING_HAND
) -> list[float]:
    """Replacements are drawn before the old cards are shuffled back in (6.2.1.6)."""
    chances = np.zeros(3)
    for first, chance in _draws(size, copies, hand):
        for second, then in _draws(size - hand, copies - first, hand - first):
            held = first + second
            last_draw = (copies - held) / (size - hand) * (held == at_least - 1)
            chances += (
                chance
                * then
                * np.array([first >= at_least, held >= at_least, (held >= at_least) + last_draw])
            )
    return chances.tolist()


def _draws(size: int, copies: int, drawn: int) -> list[tuple[int, float]]:
    """Return the hypergeometric chance of each possible number of hits."""
    ways = [math.comb(copies, hits) * math.comb(size - copies, drawn - hits) for hits in range(drawn + 1)]
    return [(hits, count / sum(ways)) for hits, count in enumerate(ways) if count]
