import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sizes import size

from penlight import Batch, InputError, Position, Status


def fuzz_with_bounds_checks(games, *options):
    command = [sys.executable, Path(__file__).with_name("fuzz.py"), str(games), *options]
    done = subprocess.run(
        command, env=os.environ | {"NUMBA_BOUNDSCHECK": "1"}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout)
    assert report["faults"] == []
    assert "ONGOING" not in report["endings"], "a game hung"
    return report["endings"].get("CAPPED", 0) / games


def test_random_games_on_the_real_decks_keep_every_invariant(loveca_data):
    sources = "--cards", loveca_data / "cards.json", "--decks", loveca_data / "decks"
    assert fuzz_with_bounds_checks(size(5_000, 100_000), *sources) <= 0.01


def test_random_games_on_the_demo_decks_keep_every_invariant():
    assert fuzz_with_bounds_checks(size(2_000, 20_000), "--decks") <= 0.01


def test_random_games_on_random_decks_of_the_whole_pool_keep_every_invariant(loveca_data):
    cards = loveca_data / "cards.json", loveca_data / "cards_later.json"
    assert fuzz_with_bounds_checks(size(12_000, 1_000_000), "--spacing", "16", "--cards", *cards) <= 0.01


def test_a_batch_plays_the_same_games_on_any_number_of_threads(demo_game):
    def final_states(threads):
        batch = Batch.start(demo_game, range(2048), np.arange(2048) % demo_game.setups, threads)
        for _ in range(20):
            batch.step(batch.legal_actions()[0][:, 0])
        batch.play_out()
        return batch.states.view(np.uint8)

    assert np.array_equal(final_states(1), final_states(3))


def test_a_copy_is_independent_and_plays_on_alike(demo_game):
    position = Position.start(demo_game, seed=3)
    copy, opening = position.copy(), str(position)
    moves = []
    while not position.is_over:
        moves.append(position.legal_actions()[len(moves) % 2])
        position.step(moves[-1])
    assert str(copy) == opening
    for move in moves:
        copy.step(move.text)
    assert (copy.status, str(copy)) == (position.status, str(position))


def test_an_illegal_action_is_refused_and_changes_nothing(demo_game):
    position = Position.start(demo_game)
    before = position.states.tobytes()
    for action in (12345, -1, "play nothing"):
        with pytest.raises(InputError, match="legal action"):
            position.step(action)
    with pytest.raises(InputError, match="game 0"):
        Batch(demo_game, position.states).step([12345])
    assert position.states.tobytes() == before


def test_a_game_in_which_nobody_acts_is_capped_and_is_no_draw(demo_game):
    position = Position.start(demo_game)
    position.step("go first")
    while not position.is_over:
        position.step("pass")
    assert (position.status, position.winner) == (Status.CAPPED, None)
