"""Nobody peeks, and resampling keeps exactly what can be deduced."""

import re

import numpy as np
import pytest
from games.random_decks import random_game

from penlight import Agent, Position, Scene, show_card
from penlight.engine.bits import members
from penlight.engine.cards.bytecode import Prompt, Zone
from penlight.engine.scenes.facts import Facts

RECOVER = "Recover := member text=<debut>自分の控え室からライブカードを1枚手札に加える。;"
ARRANGE = (
    "Arrange := member text=<debut>自分のデッキの上からカードを3枚見る。"
    "その中から好きな枚数を好きな順番でデッキの上に置き、残りを控え室に置く。;"
)
BURY = "Bury := member text=<debut>自分の控え室にあるメンバーカード2枚を好きな順番でデッキの一番{}に置く。;"
YOU, OPPONENT = 0, 1


def possibilities(position, viewer, read, samples=400):
    worlds = (position.resample(viewer, seed) for seed in range(samples))
    return {read(lambda path, w=world: tuple(Facts(w.game, w.states[0], path).read())) for world in worlds}


def whole_story(position, viewer, seed):
    """All that happens in one sampled world, if both sides always take their first action."""
    world, story = position.resample(viewer, seed), []
    for _ in range(40):
        story.append((world.describe(0), world.describe(1)))
        if world.legal_actions():
            world.step(world.legal_actions()[0])
    return story


def assert_alike(first, second, viewer):
    assert first.observe(viewer) == second.observe(viewer)
    assert first.describe(viewer) == second.describe(viewer)
    for seed in range(8):
        assert whole_story(first, viewer, seed) == whole_story(second, viewer, seed)


def test_a_recovered_live_looks_the_same_whether_set_or_kept():
    def after(choice):
        script = f"hand: Recover M1 M2; waiting_room: L; enter Recover left; go set lives; set {choice}; pass"
        return Scene(RECOVER + script + "; go their set lives").position

    assert_alike(after("L"), after("M1"), OPPONENT)
    where = possibilities(after("M1"), OPPONENT, lambda read: ("L" in read("hand"), "L" in read("lives")))
    assert where == {(True, False), (False, True)}


def test_a_kept_live_is_known_again_once_the_set_cards_are_turned_up():
    scene = Scene(
        RECOVER + "hand: Recover M1; waiting_room: L; enter Recover left; go set lives; set M1; pass"
    )
    scene.run("go turn up")
    assert possibilities(scene.position, OPPONENT, lambda read: "L" in read("hand")) == {True}


def test_copies_cannot_be_told_apart():
    """One copy of L is recovered and one is played. The opponent cannot know if another is still in the hand."""

    def after(setting):
        script = f"{setting}; waiting_room: L; enter Recover left; go set lives; set L; pass; go turn up"
        return Scene(RECOVER + script).position

    holds_another, does_not = after("hand: Recover L; deck: F M1"), after("hand: Recover M1; deck: F L")
    assert_alike(holds_another, does_not, OPPONENT)
    assert possibilities(holds_another, OPPONENT, lambda read: "L" in read("hand")) == {True, False}


def test_a_card_drawn_after_setting_cannot_be_face_down():
    script = "hand: Bury F; waiting_room: M1*2; enter Bury left; go set lives; set F; pass"
    position = Scene(BURY.format("上") + script).position
    assert possibilities(position, OPPONENT, lambda read: (read("hand"), "M1" in read("lives"))) == {
        (("M1",), False)
    }


def test_only_whoever_looked_knows_the_top_cards():
    def after(order):
        return Scene(ARRANGE + f"hand: Arrange; deck: M1 M2 M3; enter Arrange left; {order}; pass").position

    position = after("put M3; put M1")
    assert possibilities(position, YOU, lambda read: read("deck")[:2]) == {("M3", "M1")}
    assert ("F", "F") in possibilities(position, OPPONENT, lambda read: read("deck")[:2])
    assert_alike(position, after("put M1; put M3"), OPPONENT)


def test_the_opponent_learns_nothing_while_cards_are_being_looked_at():
    def during(deck, picks):
        return Scene(ARRANGE + f"hand: Arrange; deck: {deck}; enter Arrange left; {picks}").position

    assert_alike(during("M1 M2 M3 L", "put M2"), during("L F M3 M2 M1", ""), OPPONENT)


@pytest.mark.parametrize(("end", "ends"), [("上", slice(2)), ("下", slice(-2, None))])
def test_cards_put_back_in_secret_order_are_in_those_places_in_either_order(end, ends):
    position = Scene(BURY.format(end) + "hand: Bury; waiting_room: M1 M2; enter Bury left; put M2").position
    assert possibilities(position, YOU, lambda read: read("deck")[ends]) == {("M2", "M1")}
    assert possibilities(position, OPPONENT, lambda read: read("deck")[ends]) == {("M2", "M1"), ("M1", "M2")}


def test_of_two_such_cards_one_is_drawn_and_playing_it_gives_the_other_away():
    scene = Scene(BURY.format("上") + "hand: Bury F; waiting_room: M1 M2; enter Bury left; put M2; go draw")
    split = possibilities(scene.position, OPPONENT, lambda read: (read("deck")[0], *read("hand")))
    assert split == {("M1", "F", "M2"), ("M2", "F", "M1")}
    scene.run("go main; play M2 right")
    assert possibilities(scene.position, OPPONENT, lambda read: read("deck")[0]) == {"M1"}


def test_a_refresh_gives_the_hand_away():
    scene = Scene("hand: M1 L1; deck: M2; deck_size: 1; waiting_room: M3 M4 L2; go draw")
    assert possibilities(scene.position, OPPONENT, lambda read: read("hand")) == {("L1", "M1", "M2")}
    assert len(possibilities(scene.position, OPPONENT, lambda read: read("deck"))) == 6


def test_a_short_deck_stays_on_top_of_the_refreshed_cards():
    script = "hand: Arrange L1; deck: M1; deck_size: 1; waiting_room: M2 M3 M4 M5; enter Arrange left"
    position = Scene(ARRANGE + script).position
    assert possibilities(position, OPPONENT, lambda read: read("hand")) == {("L1",), ("M1",)}


def test_unknown_cards_are_spread_evenly():
    position = Scene("their.hand: M1 F*11").position
    held = [
        ("M1" in Facts(w.game, w.states[0], "their.hand").read())
        for w in (position.resample(YOU, s) for s in range(2000))
    ]
    assert np.mean(held) == pytest.approx(12 / 60, abs=0.03)


def twin(position, random):
    """Change what the player to act cannot know, without the resampler: swap cards that nothing points to."""
    other, viewer = position.copy(), position.to_act
    state = other.states[0]
    state["rng"] = random.integers(2**62)
    for owner, player in enumerate(state["players"]):
        known, zones = player["known_to"][viewer], player["zones"]
        in_use = np.bitwise_or.reduce(state["frames"]["sets"][: state["depth"], :, owner], axis=None)
        tracked = known["pinned"] | np.bitwise_or.reduce(known["clues"]["places"][: known["clue_count"]])
        free = [
            p
            for p in range(player["deck_count"])
            if p not in members(tracked) and player["deck"][p] not in members(in_use)
        ]
        player["deck"][free] = random.permutation(player["deck"][free])
        if owner != viewer and not (known["in_hand"] or known["maybe_set"] or known["clue_count"]):
            for zone in (Zone.HAND, Zone.FACE_DOWN):
                for slot in members(zones[zone] & ~in_use & ~zones[Zone.MODIFIED])[: len(free)]:
                    place = free.pop()
                    zones[[zone, Zone.DECK]] ^= 1 << slot | 1 << int(player["deck"][place])
                    player["deck"][place] = slot
    return other


@pytest.fixture
def prying_game(real_cards):
    """Random decks, rich in the cards that reveal, look, pick blindly, or put cards back in a deck."""

    def pries(number):
        english = " ".join(ability["english"] for ability in show_card(real_cards, number)["abilities"])
        return re.search("at random|that player|[Rr]eveal (?!and)|the deck|under this member", english)

    return random_game(real_cards, seed=1, favourites=list(filter(pries, real_cards.numbers[1:])))


@pytest.mark.parametrize("pool", ["demo_game", "real_game", "prying_game"])
def test_no_agent_peeks_in_any_phase(pool, model, request):
    game, random = request.getfixturevalue(pool), np.random.default_rng(0)
    texts = ("random", "heuristic", "uct:playouts=8", "puct:sims=16,dirichlet_fraction=0.25,temperature=1")
    agents = [
        Agent.parse(text, model=model) for text in (*texts, "hybrid:sims=16", "gumbel:sims=16,gumbel_noise=1")
    ]
    prompts = set()
    for seed in range(24):
        position = Position.start(game, seed, setup=random.integers(game.setups))
        while not position.is_over and position.states["turn"] < 10:
            other = twin(position, random)
            prompts.add(position.states["prompt"][0])
            assert position.observe() == other.observe()
            for agent in agents if pool != "prying_game" else agents[1::2]:
                assert repr(agent.suggest(position, seed)) == repr(agent.suggest(other, seed)), (
                    f"{agent}\n{position}"
                )
            position.step(agents[random.random() < 0.7].choose(position, random.integers(2**62)))
    assert prompts >= {prompt for prompt in Prompt if Prompt.TURN_ORDER <= prompt <= Prompt.NEXT_ABILITY}
    assert prompts >= {Prompt.TO_HAND, Prompt.DISCARD, Prompt.TO_DECK_TOP, Prompt.CONFIRM}
