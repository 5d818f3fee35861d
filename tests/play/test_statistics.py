import numpy as np
import pytest

from penlight.engine.play.statistics import SequentialTest, elo, expected_score, interval, pair_scores


def paired_games(random, score, pairs, luck=0.0):
    """`luck` is the chance that the deal alone decides, so that each agent wins one game of the pair."""
    games = (random.random((pairs, 2)) < (score - luck / 2) / (1 - luck)).astype(float)
    games[random.random(pairs) < luck] = [1, 0]
    return pair_scores(games.ravel())


@pytest.mark.parametrize(("score", "luck"), [(0.5, 0), (0.55, 0.5), (0.9, 0.1), (0.98, 0)])
def test_the_interval_covers_the_truth_95_times_in_100(score, luck):
    random = np.random.default_rng(1)
    intervals = (interval(paired_games(random, score, 500, luck)) for _ in range(2000))
    assert 0.935 <= np.mean([low <= score <= high for low, high in intervals]) <= 0.975


def test_a_clean_sweep_has_a_real_interval_and_a_finite_rating():
    low, high = interval(np.ones(50))
    assert 0.9 < low < high == 1
    assert elo(1, 100) == pytest.approx(-elo(0, 100))
    assert elo(0.75, 1000) == pytest.approx(190.85, abs=0.01)


@pytest.mark.parametrize(("gain", "wrong"), [(0, True), (35, False)])
def test_the_sequential_test_errs_about_as_often_as_it_is_allowed(gain, wrong):
    random, test, errors = np.random.default_rng(2), SequentialTest(0, 35, 0.05, 0.05), 0
    for _ in range(300):
        pairs = paired_games(random, expected_score(gain), 3000, luck=0.4)
        verdicts = (test.verdict(pairs[:taken]) for taken in range(1, len(pairs)))
        errors += next(verdict for verdict in verdicts if verdict is not None) == wrong
    assert errors / 300 < 0.08
