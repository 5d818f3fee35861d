import csv
import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from penlight import InputError, Loveca, Position, match, matchup, read_record, review
from penlight.engine.analysis.estimates import Estimate, in_two_stages
from penlight.engine.analysis.sight import sight
from penlight.engine.analysis.swaps import swapped
from penlight.engine.cards.sources import DEMO_DECKS

TRIALS = 2000


def synthetic_pairs(random, chance, luck):
    """The deal's luck favours one deck in both games if positive, and one seat if negative."""

    def play(pairs):
        tilt = random.choice([-1, 1], (len(pairs), 1)) * abs(luck) * [1, np.sign(luck)]
        return (random.random((len(pairs), 2)) < chance + tilt).mean(1)

    return play


@pytest.mark.parametrize(
    ("chance", "luck", "width"),
    [(0.5, 0, 0.02), (0.65, 0.25, 0.02), (0.5, -0.4, 0.02), (0.93, 0, 0.02), (0.3, 0, 0.05)],
)
def test_intervals_cover_the_truth_and_are_as_narrow_as_asked(chance, luck, width):
    play = synthetic_pairs(np.random.default_rng(0), chance, luck)
    found = [Estimate.of_pairs(in_two_stages(play, width)) for _ in range(TRIALS)]
    assert 0.93 <= np.mean([each.low <= chance <= each.high for each in found]) <= 0.97
    assert np.mean([each.high - each.low <= 2 * width for each in found]) > 0.75


@pytest.mark.parametrize("diverging", [0.1, 0.6])
def test_the_intervals_of_changes_and_gaps_cover_the_truth(diverging):
    random = np.random.default_rng(0)

    def play(pairs):
        before, after, differs = (random.random((len(pairs), 2)) < each for each in (0.5, 0.55, diverging))
        return (differs * (1.0 * after - before)).mean(1)

    changes = [Estimate.of_changes(in_two_stages(play, 0.02)) for _ in range(TRIALS)]
    gaps = [Estimate.of_gap(random.random(300) < diverging, random.random(900) < 0.4) for _ in range(TRIALS)]
    for found, truth in ((changes, 0.05 * diverging), (gaps, diverging - 0.4)):
        assert 0.93 <= np.mean([each.low <= truth <= each.high for each in found]) <= 0.97


def test_a_matchup_agrees_with_its_saved_games(demo_game, tmp_path):
    pool, decks = demo_game.pool, demo_game.decks[:2]
    result = matchup(pool, decks, interval=0.1, agent="heuristic", save=tmp_path / "games")
    assert result == matchup(pool, decks, interval=0.1, agent="heuristic", threads=1)
    card, rows = next(card for card in result.cards if card.deck == decks[1].name), []
    for path in sorted(tmp_path.rglob("*.json")):
        record = read_record(path)
        seat, positions = [each.deck for each in record.seats].index(decks[1].name), record.positions(pool)
        hands = [sight(position, seat)["sides"][seat]["hand"] for position in positions[1:-1]]
        score = {seat: 1, 1 - seat: 0, None: 0.5}[positions[-1].winner]
        went_first = positions[-1].states["first"][0] == seat
        rows.append(
            (score, went_first, card.card in hands[0], any(card.card in hand for hand in hands), record.turns)
        )
    scores, went_first, dealt, drawn, turns = np.array(rows).T
    pairing = result.against(decks[1].name)[decks[0].name]
    assert (pairing.games, pairing.turns) == (len(rows), pytest.approx(turns.mean()))
    assert [pairing.score.mean, pairing.going_first.mean] == pytest.approx(
        [scores.mean(), scores[went_first == 1].mean()]
    )
    assert card.opening_gain.mean == pytest.approx(scores[dealt == 1].mean() - scores[dealt == 0].mean())
    assert card.drawn_share == pytest.approx(drawn.mean())
    assert np.allclose(result.scores, [[0.5, 1 - scores.mean()], [scores.mean(), 0.5]])
    with pytest.raises(InputError, match="exists already"):
        matchup(pool, decks, save=tmp_path / "games")


@pytest.mark.parametrize(
    ("swaps", "changed"),
    [
        ([("DEMO-01-002", "DEMO-03-005")], 4),
        ([("DEMO-01-001 x2", "DEMO-03-005"), ("DEMO-01-014 x2", "DEMO-03-005")], 4),
        ([("DEMO-01-001 x2", "DEMO-03-005"), ("DEMO-01-001 x1", "DEMO-01-016")], 3),
        ([("DEMO-01-001 x2", "DEMO-01-016"), ("demo-01-018-L", "DEMO-02-018")], 5),
    ],
)
def test_a_swap_deals_the_same_cards_but_for_the_swapped(demo_game, swaps, changed):
    game = Loveca(demo_game.pool, swapped(demo_game.pool, demo_game.decks[1], swaps), as_listed=True)
    players = (Position.start(game, 7, game.setup(index, 0)).states[0]["players"][0] for index in range(2))
    before, after = (player["cards"][player["deck"][:60]] for player in players)
    assert (before != after).sum() == changed


def test_a_field_a_swap_and_their_refusals(demo_game):
    pool, (dynamo, firefly, nocturne) = demo_game.pool, demo_game.decks
    result = matchup(pool, [firefly], [dynamo, nocturne], interval=0.2, agent="heuristic")
    assert result.scores[1][2] is None and len(result.frame()) == 2
    # Lives that these members cannot clear, in place of the two that they clear most easily.
    swaps = [("DEMO-01-018", "DEMO-03-022"), ("DEMO-01-019", "DEMO-02-022")]
    (change,) = matchup(pool, [firefly, dynamo], swaps=swaps, interval=0.05, agent="heuristic").changes
    assert change.change.high < 0 and change.change.mean == pytest.approx(change.after - change.before)
    for swap, message in (
        (("DEMO-02-001", "DEMO-01-001"), "has 0 of"),
        (("DEMO-01-001", "DEMO-01-002"), "8 copies"),
    ):
        with pytest.raises(InputError, match=message):
            matchup(pool, [firefly, dynamo], swaps=[swap])


def test_names_stay_text_in_csv(demo_game, tmp_path):
    decks = [
        replace(deck, name=name) for deck, name in zip(demo_game.decks, ("=1+1", "@x", "曲"), strict=True)
    ]
    matchup(demo_game.pool, decks, interval=0.25, agent="random").save_csv(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [row[:2] for row in csv.reader(file)][1:] == [["'=1+1", "'@x"], ["'=1+1", "曲"], ["'@x", "曲"]]


def test_the_command_needs_no_workspace(tmp_path):
    def penlight(*arguments):
        command = [sys.executable, "-m", "penlight", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    decks = DEMO_DECKS / "firefly.txt", DEMO_DECKS / "dynamo.yaml"
    swap = "--swap", "DEMO-01-001 x1", "DEMO-03-001"
    facts = json.loads(
        penlight("matchup", *decks, *swap, "--interval", "20%", "--save", "games", "--json").stdout
    )
    assert facts["decks"] == ["firefly", "dynamo", "firefly, swapped"] and "shipped champion" in facts["note"]
    assert json.loads(penlight("replay", min(tmp_path.glob("games/3*/*")), "--json").stdout)["frames"][-1][
        "table"
    ]["result"]
    (tmp_path / "mine.txt").write_bytes(decks[0].read_bytes())
    refused = penlight("matchup", "mine.txt", decks[1], "--csv", "mine.txt")
    assert refused.returncode == 2 and (tmp_path / "mine.txt").read_bytes() == decks[0].read_bytes()


def test_a_review_marks_the_random_players_moves(demo_game, tmp_path):
    match(demo_game, "champion", "random", 6, save=tmp_path)
    costs = {"champion": [], "random": []}
    for record in map(read_record, tmp_path.iterdir()):
        found = review(demo_game.pool, record)
        assert found["frames"][-1]["chance"] == {"won_by_0": 1, "won_by_1": 0}[record.result]
        assert all(found["frames"][index]["move"]["cost"] >= 0.03 for index in found["costliest"])
        for move in (frame["move"] for frame in found["frames"][:-1]):
            costs[record.seats[move["who"]].player].append(move["cost"])
    assert sum(costs["random"]) > 3 * sum(costs["champion"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "format version 2"),
        ({"format": "decklist"}, "not a record"),
        ({"actions": [1.5]}, r"actions\.0"),
        ({"actions": [9]}, "action 1 is not legal"),
        ({"turns": 99}, "another result"),
    ],
)
def test_a_damaged_record_is_refused(demo_game, tmp_path, change, message):
    match(demo_game, "random", "random", 1, save=tmp_path)
    path = tmp_path / "00001.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(InputError, match=message):
        read_record(path).positions(demo_game.pool)


def test_a_record_of_format_version_1_still_replays(demo_game):
    """Players keep these. A change to the deal, the actions' codes or the order of decisions needs a migration."""
    positions = read_record(Path(__file__).with_name("game-version-1.json")).positions(demo_game.pool)
    assert positions[-1].winner == 1
