import numpy as np
import pyspiel
import pytest
from sizes import size

from penlight import Batch, InputError, Position, Status, make_game, match, perft

PERFT = {
    "breakthrough-5": [13, 156, 1924, 23084, 289828, 3538840],
    "breakthrough-6": [16, 256, 4308, 71478, 1248290],
    "breakthrough-8": [22, 484, 11132, 256036, 6182818],
    "connect-four": [7, 49, 343, 2401, 16807, 117649, 823536],  # 7 ** 7, less seven full columns
}


@pytest.mark.parametrize("name", PERFT)
def test_perft(name):
    assert [perft(make_game(name), depth) for depth in range(len(PERFT[name]) + 1)] == [1, *PERFT[name]]


def their_moves(game, state):
    """Name OpenSpiel's moves in our words. Its Black starts at the top, and it marks captures."""
    if game.name == "connect-four":
        return {"abcdefg"[action]: action for action in state.legal_actions()}
    mirror = str.maketrans("12345678"[: game.height], "12345678"[: game.height][::-1], "*")
    return {state.action_to_string(action).translate(mirror): action for action in state.legal_actions()}


@pytest.mark.parametrize(
    ("name", "theirs"),
    [
        ("breakthrough-6", "breakthrough(rows=6,columns=6)"),
        ("breakthrough-8", "breakthrough"),
        ("connect-four", "connect_four"),
    ],
)
def test_random_games_agree_with_open_spiel_move_for_move(name, theirs):
    game, reference, random = make_game(name), pyspiel.load_game(theirs), np.random.default_rng(0)
    for _ in range(1000):
        position, state = Position.start(game), reference.new_initial_state()
        while not state.is_terminal():
            ours, moves = position.legal_actions(), their_moves(game, state)
            assert (sorted(map(str, ours)), position.to_act) == (sorted(moves), state.current_player())
            action = ours[random.integers(len(ours))]
            position.step(action)
            state.apply_action(moves[action.text])
        assert position.is_over and position.legal_actions() == []
        assert position.winner == {1: 0, -1: 1, 0: None}[state.returns()[0]]


@pytest.mark.parametrize("side", [4, 8])
def test_a_playout_makes_the_moves_that_drawing_from_the_list_would(side):
    from penlight.engine.games.contract import apply
    from penlight.engine.jit import entry
    from penlight.engine.rng import random_below

    @entry
    def by_the_list(states, rules):
        for state in states:
            while state.status == 0:
                apply(state, rules[0], state.actions[random_below(state, state.action_count)])

    game, seeds = make_game(f"breakthrough-{side}"), np.arange(size(2000, 50_000))
    fast, plain = (Batch.start(game, seeds, seeds % 2) for _ in range(2))
    fast.play_out()
    by_the_list(plain.states, game.rules)
    assert np.array_equal(
        fast.states[["pieces", "turn", "status"]], plain.states[["pieces", "turn", "status"]]
    )


def test_left_is_plus_x_for_black_and_minus_x_for_white():
    game = make_game("breakthrough-6")
    for setup, (x, y), text in [(0, (2, 1), "c2d3"), (1, (2, 4), "c5b4")]:
        assert Position.start(game, setup=setup).find_action(text).code == np.ravel_multi_index(
            (x, y, 1), (6, 6, 3)
        )


def test_history_stacks_the_last_frames_from_the_movers_side_and_repeats_the_first():
    position = Position.start(make_game("breakthrough-5", history=3))
    position.step("a2a3")
    frames = position.observe().features.reshape(3, 5, 5, 3)
    start = np.zeros((5, 5, 3))
    start[:, 3:, 0] = start[:, :2, 1] = start[:, :, 2] = 1  # White is to move.
    moved = start.copy()
    moved[0, 1:3, 1] = 0, 1
    assert np.array_equal(frames, [start, start, moved])


def test_taking_the_last_pawn_wins_and_a_position_reads_back():
    game, fen = make_game("breakthrough-4"), "..../.o../x.../.... x"
    position = Position(game, game.read_fen(fen))
    assert game.write_fen(position.states[0]) == fen
    position.step("a2b3")
    assert position.status == Status.WON_BY_0


@pytest.mark.parametrize(
    ("name", "fen"),
    [
        ("breakthrough-4", "xxxx/xxxx/xxxx/...o x"),
        ("breakthrough-4", "x/o x"),
        ("connect-four", "x......" + "/......." * 5 + " o"),
    ],
)
def test_an_impossible_position_is_refused(name, fen):
    with pytest.raises(InputError):
        make_game(name).read_fen(fen)


@pytest.mark.parametrize("name", ["breakthrough-6", "connect-four"])
def test_openings_keep_the_games_of_a_match_distinct_and_repeats_are_counted(name):
    game = make_game(name)
    assert match(game, "heuristic", "uct:playouts=20", games=1000).distinct_games >= 900
    game.opening_moves = 1
    assert (
        match(game, "puct:neural_weight=0,sims=1", "puct:neural_weight=0,sims=1", games=200).distinct_games
        <= 32
    )
