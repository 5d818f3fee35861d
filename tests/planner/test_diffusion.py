import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from penlight import Sampler
from penlight.engine.planner.diffusion import STRATEGIES, fill_greedily, survival
from penlight.engine.planner.tasks import MASK, PAD
from penlight.engine.planner.training import noised

ALPHAS = {
    "linear": lambda t: 1 - t,
    "cosine": lambda t: math.cos(math.pi * t / 2),
    "cosine_sq": lambda t: math.cos(math.pi * t / 2) ** 2,
}


def constant(chances):
    """A model that gives each position the same chances always, and notes what it is shown."""
    seen = []

    def denoise(plans, time, wanted):
        seen.append((time, plans.copy()))
        return np.broadcast_to(np.log(np.add(chances, 1e-30)), (*plans.shape, MASK))[wanted]

    return denoise, seen


def draw(sampler, denoise, schedule="linear", plans=4000, length=8, blocked=None):
    start = np.full((plans, length), MASK) if isinstance(plans, int) else plans
    random = np.random.default_rng(0)
    dice = np.array([sampler.dice(random, start.shape[1]) for _ in start])
    return sampler.sample(denoise, schedule, start, dice, blocked)


def assert_rate(happened, chances):
    chances = np.broadcast_to(chances, happened.shape)
    assert abs(happened.sum() - chances.sum()) <= 4 * math.sqrt((chances * (1 - chances)).sum()) + 1e-6


@pytest.mark.parametrize("schedule", ALPHAS)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_unmasking_and_remasking_follow_the_formulas(strategy, schedule):
    sure = np.linspace(
        0.3, 0.95, 8
    )  # The chance of move 0 at each position, which is its ψ, since top-p keeps only it.
    denoise, seen = constant(np.column_stack([sure, *[(1 - sure) / 11] * 11]))
    final = draw(Sampler(remask_strategy=strategy, eta=0.6, top_p=0.1), denoise, schedule)
    assert [round(time, 6) for time, _ in seen] == [step / 10 for step in range(10, 0, -1)]
    for (t, before), after in zip(seen, [*(plans for _, plans in seen[1:]), final], strict=True):
        now, later, filled = ALPHAS[schedule](t), ALPHAS[schedule](t - 0.1), before != MASK
        most = min(1, (1 - later) / max(now, 1e-8))
        doubt = filled * np.exp(-sure)
        sigma = {
            "rescale": np.full(before.shape, 0.6 * most),
            "cap": np.full(before.shape, min(0.6, most)),
            "conf": 0.6 * most * doubt / doubt.sum(1, keepdims=True).clip(1e-8),
        }[strategy]
        unmask = np.clip((later - (1 - sigma) * now) / (1 - now), 0, 1)
        for half in (np.arange(8) < 4, np.arange(8) >= 4):
            assert_rate((after != MASK)[~filled & half], unmask[~filled & half])
            assert_rate((after == MASK)[filled & half], sigma[filled & half])


def test_candidates_follow_the_temperature_and_top_p():
    chances = np.array([0.1, 0.4, 0.3, 0.2] + [0] * 8)
    moves = draw(Sampler(temperature=0.5, top_p=0.9), constant(chances)[0])
    # Squared, they are 1, 16, 9 and 4 of 30, and the best three are the first to reach 27.
    for move, share in enumerate([0, 16 / 29, 9 / 29, 4 / 29]):
        assert_rate(moves == move, share)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.sampled_from(STRATEGIES),
    st.sampled_from(list(ALPHAS)),
    st.integers(1, 40),
    st.floats(0, 1),
    st.floats(0, 3),
    st.floats(0.01, 1),
    st.integers(0, 8),
)
def test_no_plan_holds_a_mask_and_a_prefix_stays(strategy, schedule, steps, eta, temperature, top_p, locked):
    start, denoise = np.full((20, 8), MASK), constant(np.arange(1, 13) / 78)[0]
    start[:, :locked] = 3
    sampled = draw(Sampler(steps, temperature, top_p, strategy, eta), denoise, schedule, start)
    for plans in (sampled, fill_greedily(denoise, start, steps)):
        assert (plans < MASK).all() and (plans[:, :locked] == 3).all()


def test_an_early_move_into_a_wall_is_doubted():
    denoise, seen = constant([1] + [0] * 11)
    sampler, blocked = (
        Sampler(eta=1, physics_aware_sampling=True),
        np.tile([True, False, False, False], (4000, 1)),
    )
    draw(sampler, denoise, length=16, blocked=blocked)
    (time, before), (_, after) = seen[5:7]
    filled = before != MASK
    doubt = filled * np.exp(-np.repeat([0.001, 1], 8))
    sigma = (time - 0.1) / (1 - time) * doubt / doubt.sum(1, keepdims=True).clip(1e-8)
    for half in (np.arange(16) < 8, np.arange(16) >= 8):
        assert_rate((after == MASK)[filled & half], sigma[filled & half])


def test_the_greedy_sampler_fills_the_surest_positions_first():
    sure = np.linspace(0.2, 0.9, 64)
    denoise, seen = constant(np.column_stack([sure, *[(1 - sure) / 11] * 11]))
    fill_greedily(denoise, np.full((1, 64), MASK), 5)
    for (_, plans), count in zip(seen, (0, 12, 12 + 25), strict=True):
        assert np.flatnonzero(plans[0] != MASK).tolist() == list(range(64 - count, 64))


@pytest.mark.parametrize("schedule", ALPHAS)
def test_the_forward_process_and_its_weights(schedule):
    plans = np.tile([0, 1, 2, 3, PAD, PAD], (20_000, 1))
    tokens, times, weights = noised(plans, schedule, np.random.default_rng(0))
    alpha = np.vectorize(ALPHAS[schedule])
    for part in (times < 0.5, times >= 0.5):
        assert_rate(tokens[part, :4] == MASK, 1 - alpha(times[part, None]))
    slope = (alpha(times - 1e-6) - alpha(times + 1e-6)) / 2e-6
    assert survival(schedule, times)[1] == pytest.approx(slope, abs=1e-6)
    wanted = np.minimum(slope / np.maximum(1 - alpha(times), 1e-5), 1000) * (tokens[:, 0] == MASK)
    assert weights[:, 0] == pytest.approx(wanted, rel=1e-4, abs=1e-5)
    assert not weights[:, 4:].any() and PAD not in tokens
