import re
from pathlib import Path

import numpy as np
import pytest

from penlight import Agent, InputError, advise, read_position
from penlight.engine.analysis.calibration import chance_to_win, values_and_scores
from penlight.engine.cards.sources import DEMO_DECKS

EXAMPLE = (Path(__file__).resolve().parents[2] / "examples/position.yaml").read_text()
EXAMPLE = EXAMPLE.replace("../data/demo/decks", str(DEMO_DECKS))
MATCH_POINT = f"""
deck: {DEMO_DECKS}/firefly.txt
opponent: {DEMO_DECKS}
turn: 5
first: them
phase: set lives
me:
  energy: 8
  left: DEMO-01-001
  centre: DEMO-01-001
  right: DEMO-01-002
  hand: [DEMO-01-018, DEMO-01-022, DEMO-01-006]
  success: DEMO-01-019 x2
them:
  energy: 8
  hand: 4
  face_down: 0
"""


@pytest.fixture
def read(demo_game, tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "position.yaml").write_bytes(text.encode(encoding))
        return read_position(tmp_path / "position.yaml", demo_game.pool)

    return read


def test_it_finds_the_live_that_wins_for_certain(demo_game, read):
    """First Light needs 3 hearts, which the stage has. The other needs 11, and 3 hearts with 6 blades give at most 9."""
    moves = advise(demo_game.pool, read(MATCH_POINT)).moves
    line = " ".join([moves[0].text, *moves[0].then])
    assert moves[0].chance > 0.95 and "First Light" in line and "Thousand" not in line
    assert all(move.chance < moves[0].chance for move in moves if "Thousand" in move.text)


def test_lists_are_weighed_by_the_cards_shown(demo_game, read, tmp_path):
    firefly = (DEMO_DECKS / "firefly.txt").read_text()
    (tmp_path / "few.txt").write_text(
        firefly.replace("001-N x 4", "001-N x 2").replace("016-R x 2", "016-R x 4")
    )
    text = MATCH_POINT.replace(f"opponent: {DEMO_DECKS}\n", f"opponent: [{DEMO_DECKS}, few.txt]\n")
    found = advise(
        demo_game.pool, read(text + "  left: DEMO-01-001\n  known_in_hand: DEMO-01-001\n")
    ).opponents
    assert found == pytest.approx({"dynamo": 0, "firefly": 12 / 14, "nocturne": 0, "few": 2 / 14})


@pytest.mark.parametrize("first", ["me", "them"])
@pytest.mark.parametrize(
    ("phase", "verbs"), [("main", "play end"), ("set lives", "set"), ("mulligan", "mulligan keep")]
)
def test_each_phase_opens_from_either_seat(demo_game, read, phase, verbs, first):
    text = EXAMPLE if phase != "mulligan" else re.sub(r"(?m)^(them:|  (?!hand: DEMO).*)\n", "", EXAMPLE)
    position = read(text.replace("phase: main", f"phase: {phase}").replace("first: me", f"first: {first}"))
    assert {move.text.split()[0] for move in advise(demo_game.pool, position).moves} <= set(verbs.split())


@pytest.mark.parametrize(
    "typed",
    [
        lambda text: "My game on Sunday\n\n" + text.replace("\n", "\r\n"),
        lambda text: (
            text.replace("centre", "Center").replace("waiting_room", "Waiting room").replace("DEMO", "demo")
        ),
        lambda text: (
            text.replace("energy: 5", "energy：５").replace(", DEMO", "、DEMO").replace(" x2", "×２")
        ),
        lambda text: text.replace("DEMO-01-004 x2", "\n    - 1 DEMO-01-004-N\n    - DEMO-01-004"),
        lambda text: (
            text.replace("DEMO-01-004 x2", "{DEMO-01-004: 2}")
            .replace(", DEMO", " DEMO")
            .replace("\n  ", "\n\t")
        ),
    ],
)
def test_a_position_as_people_type_it(read, typed):
    assert read(typed(EXAMPLE), "utf-16") == read(typed(EXAMPLE), "utf-8-sig") == read(EXAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  left:", "  lefft:", "line 9: lefft: unknown; the nearest is left"),
        ("left: DEMO-01-001", "left: DEMO-01-901", "line 9: left: unknown card.*nearest"),
        ("left: DEMO-01-001", "left: DEMO-01-018", "is no member"),
        ("004 x2", "004 x4", "line 7: me: firefly has 3 of DEMO-01-004, not 4"),
        ("DEMO-02-001", "DEMO-01-001", "fits none"),
        ("energy: 5", "energy: 50", "from 0 to 12"),
        ("energy: 5", "energy: 5\n  waited: right", "none there"),
        ("deck_size: 50", "deck_size: 59", "more than 60"),
        ("  hand: 6\n", "", "them: hand: is missing"),
        ("phase: main", "phase: mulligan", "nothing else"),
        ("turn: 2\n", "", "turn: is missing"),
        ("energy: 5", "energy: 0\n  waited_energy: 5\n  entered: left centre", "only pass"),
    ],
)
def test_a_bad_position_is_refused_with_its_place(demo_game, read, old, new, message):
    with pytest.raises(InputError, match=message):
        advise(demo_game.pool, read(EXAMPLE.replace(old, new)))


def test_the_champions_chances_come_true_about_as_often_as_it_says(real_game):
    """A new champion needs a new table, from benchmarks/calibration.py."""
    agent = Agent.parse("champion:sims=32")
    values, scores = values_and_scores(real_game, agent, 768, seed=99)
    chances = chance_to_win(agent, values)
    for third in range(3):
        rows = np.minimum(chances * 3 // 1, 2) == third
        assert chances[rows].mean() == pytest.approx(scores[rows].mean(), abs=0.05)
