from itertools import combinations, permutations

import numpy as np
import pytest

from penlight import Batch, Described, InputError, Loveca, Scene, live_odds, opening_odds, own_half
from penlight.engine.analysis.chances import odds_in, opening_chances
from penlight.engine.bits import members
from penlight.engine.cards.bytecode import Prompt, Zone
from penlight.engine.cards.printed import Colour, Kind
from penlight.engine.games import kernels
from penlight.engine.games.loveca.actions import PASS
from penlight.engine.games.loveca.state import Step


def cards_of(pool, deck, kind):
    return [
        number
        for number, count in deck.cards.items()
        if pool.catalog.find(number).kind == kind
        for _ in range(count)
    ]


def clears(pool, stage, lives, yelled):
    """Pay each coloured need from its colour, then from ALL, and the colourless need from what is left (8.3.15)."""
    have, need = (np.sum([(*pool.catalog.find(n).hearts, 0) for n in cards], 0) for cards in (stage, lives))
    for number in yelled:
        have[pool.catalog.find(number).blade_heart] += bool(pool.catalog.find(number).blade_heart)
    return (need - have)[1:7].clip(0).sum() <= have[Colour.ALL] and have.sum() >= need.sum()


@pytest.mark.parametrize("seed", range(40))
def test_live_odds_equal_an_enumeration_of_small_decks(demo_game, seed):
    pool, random, deck = demo_game.pool, np.random.default_rng(seed), demo_game.decks[seed % 3]
    plain = [n for n in cards_of(pool, deck, Kind.MEMBER) if "jyouji" not in pool.catalog.find(n).text]
    stage = random.permutation(plain)[:3].tolist()
    lives = [
        n
        for n in random.permutation(cards_of(pool, deck, Kind.LIVE)).tolist()
        if "jyouji" not in pool.catalog.find(n).text
    ]
    lives, rest = lives[: 1 + (seed % 4 == 0)], [n for n, count in deck.cards.items() for _ in range(count)]
    for number in stage + lives:
        rest.remove(number)
    rest, size = random.permutation(rest).tolist(), int(random.integers(1, 11))
    top, waiting_room, hand = rest[:size], rest[size : size + 9], rest[size + 9 :]
    waited = stage[: seed % 2]
    found = live_odds(
        pool,
        Described(deck, own_half(pool, stage, waited, hand=hand + lives, waiting_room=waiting_room)),
        lives,
    )
    blades = sum(pool.catalog.find(n).blades for n in stage[len(waited) :])
    yells = list(combinations(top, blades)) or [
        (*top, *more) for more in combinations(waiting_room, min(9, blades - size))
    ]
    assert (found.yell, found.deck) == (blades, size)
    assert found.chance == pytest.approx(np.mean([clears(pool, stage, lives, yell) for yell in yells]))


def test_live_odds_equal_the_engines_frequencies_on_real_decks(real_game):
    pool, random, compared, refreshes = real_game.pool, np.random.default_rng(1), 0, 0
    for attempt in range(1500):
        deck = real_game.decks[attempt % len(real_game.decks)]
        staged, lives = (
            random.permutation(cards_of(pool, deck, kind)).tolist() for kind in (Kind.MEMBER, Kind.LIVE)
        )
        waiting_room = random.permutation(staged[3:] + lives[1:])[: 53 * (attempt % 2)].tolist()
        described = Described(deck, own_half(pool, staged[:3], waiting_room=waiting_room))
        odds = live_odds(pool, described, lives[:1])
        if odds.left_out or not 0.05 < odds.chance < 0.95:
            continue
        described.me.seen.cards["lives"] = lives[:1]
        world = described.world(Loveca(pool, [deck]), 0, random)
        world.states["step"], world.states["current"] = (
            Step.SET_LIVES,
            1,
        )  # Both have set, and the performance is next.
        games = Batch(world.game, np.repeat(world.states, 4000))
        games.resample(0, np.arange(4000))
        kernels.apply_each(4000, games.states, world.game.rules, np.full(4000, PASS))
        me = games.states["players"][:, 0]
        cleared = (me["succeeded"] | (me["zones"][:, Zone.SUCCESS] != 0)) & ~(
            me["failed"] | me["failed_before"]
        )
        assert abs(cleared.mean() - odds.chance) < 4 * np.sqrt(odds.chance * (1 - odds.chance) / 4000), odds
        compared, refreshes = compared + 1, refreshes + (odds.yell > odds.deck)
        if compared >= 12 and refreshes >= 4:
            return
    pytest.fail("too few cases had an open outcome")


@pytest.mark.parametrize(("copies", "at_least"), [(0, 1), (1, 1), (2, 1), (3, 2), (4, 3), (7, 2)])
def test_opening_odds_equal_an_enumeration(copies, at_least):
    outcomes = []
    for order in permutations(range(7)):
        first = sum(card < copies for card in order[:3])
        hand = [card for card in order[:3] if card < copies] + list(order[3 : 6 - first])
        held = sum(card < copies for card in hand)
        outcomes += [
            (first >= at_least, held >= at_least, held + (card < copies) >= at_least)
            for card in set(order) - set(hand)
        ]
    assert opening_chances(copies, at_least, size=7, hand=3) == pytest.approx(np.mean(outcomes, 0))


def test_opening_odds_equal_the_engines_frequencies(real_game):
    deck, count = real_game.decks[0], 6000
    odds = next(row for row in opening_odds(real_game.pool, deck, at_least=2) if row.wanted == "Lives")
    games = Batch.start(real_game, np.arange(count), 0)
    games.step(games.legal_actions()[0][:, 0])
    lives = int(games.states["players"]["zones"][0, 0, Zone.LIVES])

    def share():
        return np.mean(
            [len(members(hand & lives)) >= 2 for hand in games.states["players"]["zones"][:, 0, Zone.HAND]]
        )

    assert share() == pytest.approx(odds.first_six, abs=0.025)
    while (is_open := games.states["prompt"] == Prompt.MULLIGAN).any():
        actions = games.legal_actions()[0]
        is_member = (actions != PASS) & (lives >> (actions >> 6) % 64 & 1 == 0)
        is_member &= np.arange(actions.shape[1]) < games.states["action_count"][:, None]
        chosen = np.where(is_member.any(1), actions[np.arange(count), is_member.argmax(1)], PASS)
        kernels.apply_each(count, games.states, real_game.rules, np.where(is_open, chosen, kernels.WAIT))
    has_drawn = (games.states["turn"] == 1) & (games.states["first"] == 0)
    games = Batch(real_game, games.states[has_drawn])
    assert share() == pytest.approx(odds.by_first_turn, abs=0.03)


def test_it_says_what_it_leaves_out_and_refuses_what_cannot_be(demo_game):
    pool, deck = demo_game.pool, demo_game.decks[1]
    described = Described(deck, own_half(pool, "DEMO-01-001 x2"))
    assert live_odds(pool, described, "DEMO-01-020").left_out == ["DEMO-01-020"]
    assert live_odds(pool, described, "DEMO-01-018", hearts=[0] * 7 + [1]).chance == 1
    for lives, message in (
        ("DEMO-01-001", "Live cards"),
        ("DEMO-01-019 x3", "has 2 of"),
        ("DEMO-01-918", "nearest"),
    ):
        with pytest.raises(InputError, match=message):
            live_odds(pool, described, lives)


def test_a_gap_on_the_stage_and_cards_whose_places_are_known(demo_game):
    pool = demo_game.pool
    assert own_half(pool, ["-, DEMO-01-001", "DEMO-01-002"]).seen.cards.keys() == {"centre", "right"}
    scene = Scene("""
        Star := member blades=1; Song := live pink=1; Cheer := member blade_heart=pink
        centre: Star; hand: Song; deck: F Cheer; deck_size: 10
    """)
    player = scene.position.states[0]["players"][0]
    song = int(player["zones"][Zone.HAND])
    assert odds_in(scene.position, 0, song).chance == pytest.approx(1 / 10)
    player["known_to"][0]["pinned"] = 1 << 9
    assert [odds_in(scene.position, 0, song, drawn_first=n).chance for n in (0, 1)] == pytest.approx(
        [0, 1 / 9]
    )
    player["known_to"][0]["pinned"] = 1 << 8
    assert [odds_in(scene.position, 0, song, drawn_first=n).chance for n in (0, 1)] == [0, 1]
