"""Deck construction (6.1) and setup (6.2), on whole demo games."""

from collections import Counter
from dataclasses import replace

import pytest

from penlight.engine.cards.bytecode import Energy, Zone
from penlight.engine.cards.catalog import Catalog
from penlight.engine.cards.decks import Deck, deck_problems, read_deck
from penlight.engine.cards.printed import Kind, PrintedCard
from penlight.engine.games.loveca.state import Step
from penlight.engine.games.position import Position

MEMBERS = [PrintedCard(f"T!-bp1-{n:03}", Kind.MEMBER, "Ada Lin") for n in range(1, 14)]
LIVES = [PrintedCard(f"T!-bp1-{n:03}", Kind.LIVE, "Daybreak") for n in range(21, 25)]
CATALOG = Catalog([*MEMBERS, *LIVES, PrintedCard("T!-bp1-E01", Kind.ENERGY, "")])
LEGAL = Deck("legal", {card.number: 4 for card in MEMBERS[:12] + LIVES[:3]}, 12)
SEEDS = range(20)


def problems(changes):
    cards = Counter(LEGAL.cards)
    cards.update({f"T!-bp1-{n:03}": change for n, change in changes.items()})
    return deck_problems(replace(LEGAL, cards=dict(+cards)), CATALOG)


def problems_of_list(folder, lines):
    """Check a list that has the legal deck's cards but for the first, and then these lines."""
    rest = [f"{number}-N x {count}" for number, count in LEGAL.cards.items() if number != "T!-bp1-001"]
    (folder / "deck.txt").write_text("\n".join(rest + lines), encoding="utf-8")
    return deck_problems(read_deck(folder / "deck.txt", CATALOG), CATALOG)


def player(position, seat):
    return position.states[0]["players"][seat]


def hand(position, seat):
    cards = int(player(position, seat)["zones"][Zone.HAND])
    return {slot for slot in range(60) if cards >> slot & 1}


def deck(position, seat):
    """Return the slots of a deck, top first."""
    side = player(position, seat)
    return side["deck"][: side["deck_count"]].tolist()[::-1]


def energy(position, seat):
    return player(position, seat)["energy"][[Energy.ACTIVE, Energy.WAITED, Energy.DECK]].tolist()


def step(position):
    return Step(position.states[0]["step"])


def dealt(game, seed):
    """Return a game at its first mulligan, the first player and the second."""
    position = Position.start(game, seed)
    first = position.to_act
    position.step("go first")
    return position, first, 1 - first


def mulligan(position, count):
    for _ in range(count):
        position.step(position.matching_actions("mulligan")[0])
    if count < 6:
        position.step("pass")


@pytest.mark.parametrize("changes", [{13: 1}, {1: -1}, {24: 1}, {21: -1}, {13: 1, 21: -1}, {1: -1, 24: 1}])
def test_q3_a_deck_has_exactly_48_members_and_12_lives(changes):
    assert problems({}) == []
    assert len(problems(changes)) == len(changes)


@pytest.mark.parametrize("number", [1, 21])
def test_q4_a_deck_has_at_most_four_copies_of_a_card_number(number):
    (problem,) = problems({number: 1, number + 1: -1})
    assert f"5 copies of T!-bp1-{number:03}" in problem


def test_q5_rarities_of_one_card_number_count_together(tmp_path):
    assert problems_of_list(tmp_path, ["T!-bp1-001-R x 2", "T!-bp1-001-P x 2"]) == []
    found = problems_of_list(tmp_path, ["T!-bp1-001-R x 4", "T!-bp1-001-P x 4"])
    assert any("8 copies of T!-bp1-001" in problem for problem in found)


def test_q6_cards_that_differ_only_in_number_count_apart():
    assert replace(MEMBERS[0], number=MEMBERS[1].number) == MEMBERS[1]
    assert LEGAL.cards[MEMBERS[0].number] == LEGAL.cards[MEMBERS[1].number] == 4
    assert deck_problems(LEGAL, CATALOG) == []


@pytest.mark.parametrize(("count", "is_legal"), [(11, False), (12, True), (13, False)])
def test_q7_the_energy_deck_can_be_twelve_copies_of_one_card(tmp_path, count, is_legal):
    found = problems_of_list(tmp_path, ["T!-bp1-001-R x 4", f"T!-bp1-E01-PE x {count}"])
    assert (found == []) == is_legal


def test_q16_a_random_player_decides_the_order(demo_game):
    deciders = Counter(Position.start(demo_game, seed).to_act for seed in range(400))
    assert 160 < deciders[0] < 240


@pytest.mark.parametrize("choice", ["go first", "go second"])
def test_q16_the_order_is_chosen_before_any_hand_is_seen(demo_game, choice):
    for seed in SEEDS:
        position = Position.start(demo_game, seed)
        first = position.to_act if choice == "go first" else 1 - position.to_act
        assert hand(position, 0) == hand(position, 1) == set()
        for action in (choice, "pass", "pass"):
            position.step(action)
        assert (step(position), position.to_act) == (Step.MAIN, first)


@pytest.mark.parametrize("choice", ["go first", "go second"])
def test_q17_the_first_player_mulligans_first(demo_game, choice):
    for seed in SEEDS:
        position = Position.start(demo_game, seed)
        first = position.to_act if choice == "go first" else 1 - position.to_act
        position.step(choice)
        assert (step(position), position.to_act) == (Step.MULLIGAN, first)
        mulligan(position, 2)
        assert (step(position), position.to_act) == (Step.MULLIGAN, 1 - first)


@pytest.mark.parametrize("count", range(7))
def test_q18_each_player_mulligans_once(demo_game, count):
    position, _, _ = dealt(demo_game, 0)
    mulligan(position, count)
    mulligan(position, count)
    assert step(position) == Step.MAIN
    assert not position.matching_actions("mulligan")


def test_q19_keeping_the_hand_leaves_the_deck_unshuffled(demo_game):
    for seed in SEEDS:
        position, first, _ = dealt(demo_game, seed)
        before = hand(position, first), deck(position, first)
        mulligan(position, 0)
        assert (hand(position, first), deck(position, first)) == before


def test_each_player_takes_six_cards_from_a_shuffled_deck(demo_game):
    orders = set()
    for seed in SEEDS:
        position, _, _ = dealt(demo_game, seed)
        for seat in (0, 1):
            assert len(hand(position, seat)) == 6
            assert sorted([*hand(position, seat), *deck(position, seat)]) == list(range(60))
            assert energy(position, seat) == [0, 0, 12]
            orders.add(tuple(deck(position, seat)))
    assert len(orders) == 2 * len(SEEDS)


@pytest.mark.parametrize("count", range(1, 7))
def test_a_mulligan_draws_before_it_returns_the_cards_and_shuffles(demo_game, count):
    for seed in SEEDS:
        position, first, second = dealt(demo_game, seed)
        old_hand, old_deck = hand(position, first), deck(position, first)
        other = hand(position, second), deck(position, second)
        mulligan(position, count)
        returned = old_hand - hand(position, first)
        assert len(returned) == count
        assert hand(position, first) - old_hand == set(old_deck[:count])
        assert sorted(deck(position, first)) == sorted([*old_deck[count:], *returned])
        assert [slot for slot in deck(position, first) if slot not in returned] != old_deck[count:]
        assert (hand(position, second), deck(position, second)) == other


def test_any_part_of_the_hand_can_be_set_aside(demo_game):
    def cards(position, slots):
        return tuple(sorted(player(position, first)["cards"][list(slots)].tolist()))

    def kept(position):
        if position.to_act != first:
            return {cards(position, hand(position, first) & opening)}
        found = set()
        for action in position.legal_actions():
            after = position.copy()
            after.step(action)
            found |= kept(after)
        return found

    position, first, _ = dealt(demo_game, 1)
    opening = hand(position, first)
    parts = [[slot for i, slot in enumerate(opening) if mask >> i & 1] for mask in range(64)]
    assert kept(position) == {cards(position, part) for part in parts}


def test_both_players_reach_their_first_main_phase_with_four_energy_and_seven_cards(demo_game):
    position, first, second = dealt(demo_game, 0)
    mulligan(position, 3)
    mulligan(position, 0)
    assert (len(hand(position, second)), energy(position, second)) == (6, [3, 0, 9])
    for seat in (first, second):
        assert (position.states[0]["turn"], step(position), position.to_act) == (1, Step.MAIN, seat)
        assert (len(hand(position, seat)), energy(position, seat)) == (7, [4, 0, 8])
        position.step("pass")
