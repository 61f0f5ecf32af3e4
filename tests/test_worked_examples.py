"""Every figure of the two worked examples."""

from functools import partial

import numpy as np
import pytest

from lesson_lib import SquaredError, datasets, descend, exact_fit, fit, forecast, standardize

digits = partial(pytest.approx, rel=1e-12, abs=0)
PEOPLE, SYNTHETIC = datasets.height_weight(), datasets.synthetic()
SUMMED, MEAN = SquaredError(PEOPLE, "sum"), SquaredError(SYNTHETIC)
START = (1.126635922106507, -1.0799315083634233)


def test_the_books_run():
    run = descend(SUMMED, (1, 1), 1e-6, max_steps=100, tolerance=1e-3)
    assert (run.steps, run.parameters.shape, run.errors.shape) == (28, (29, 2), (29,))
    assert run.final == digits([0.9966468959362077, 0.4096393414704317])
    assert run.final @ [1, 172] == digits(71.45461362885045)
    assert round(2 * run.errors[-1], 5) == 107.41377
    assert run.verdict.outcome == "stopped early"
    assert "scale of x is the cause" in run.verdict.reason


def test_the_books_listing():
    run = descend(SUMMED, (1, 1), 1e-7, max_steps=100, tolerance=1e-3)
    assert run.steps == 100
    assert run.final == digits([0.9973244467951039, 0.5275948917027403])
    assert round(run.final @ [1, 172], 4) == 91.7436
    assert run.verdict.outcome == "unfinished"


@pytest.mark.parametrize("method", [fit, exact_fit])
def test_least_squares(method):
    line = method(PEOPLE)
    assert line.parameters == digits([-11875 / 93, 421 / 372])
    assert round(line.predict(172), 6) == 66.967742
    assert round(line.residuals @ line.residuals, 5) == 24.61828
    assert line.parameters.round(3) @ [1, 172] == pytest.approx(67.016)
    line = method(SYNTHETIC)
    assert line.parameters.round(8).tolist() == [4.55808002, 2.96827553]
    assert round(line.predict(2.5), 6) == 11.978769
    assert round(line.typical_residual**2, 7) == 0.0762332


def test_the_long_valley():
    outlook = forecast(SUMMED)
    assert outlook.curvatures == pytest.approx([4.7557e-3, 1.56445e5], rel=1e-5)
    assert f"{outlook.condition_number:.2e} {outlook.stability_limit:.4e}" == "3.29e+07 1.2784e-05"
    assert outlook.best_rate == pytest.approx(outlook.stability_limit, rel=3.1e-8)


@pytest.mark.parametrize(
    ("rate", "too_few", "enough"), [(1e-6, 1.235e9, 1.245e9), (None, 96.5e6, 97.5e6)]
)
def test_steps_to_come_within_ten_grams(rate, too_few, enough):
    outlook = forecast(SUMMED)
    if (
        rate is None
    ):  # at the best rate the swing across the valley fades as slowly; follow its middle
        lines = outlook.parameters_at(
            [[too_few, too_few + 1], [enough, enough + 1]], (1, 1), outlook.best_rate
        ).mean(axis=1)
    else:
        lines = outlook.parameters_at([too_few, enough], (1, 1), rate)
    before, after = np.abs(lines @ [1, 172] - 66.967742)
    assert before > 0.01 > after


def test_scaled_it_takes_one_step():
    scaled = standardize(PEOPLE)
    run = descend(SquaredError(scaled), scaled.scale((1, 1)), learning_rate=1, max_steps=1)
    assert scaled.unscale(run.final) == digits([-11875 / 93, 421 / 372])


def test_the_tutorials_data_and_start():
    random = np.random.RandomState(0)
    x = 2 * random.rand(100)
    assert np.array_equal([SYNTHETIC.x, SYNTHETIC.y], [x, 4 + 3 * x + random.rand(100)])
    assert tuple(random.randn(2)) == START
    assert exact_fit(datasets.synthetic(rows=200_000)).intercept == pytest.approx(4.5, abs=0.005)


def test_the_tutorials_run():
    run = descend(MEAN, START, 0.01, 1000)
    assert run.final == digits([4.576031589837947, 2.9523465662730812])
    assert run.final @ [1, 2.5] == digits(11.95689800552065)
    assert round(2 * run.errors[-1], 7) == 0.0763260
    assert round(100 * MEAN.factor.gap(run.final) / SYNTHETIC.y.std(), 2) == 0.56
    assert run.verdict.outcome == "unfinished"
    assert "1,065 more steps" in run.verdict.reason


def test_the_tutorials_curvatures_and_rates():
    outlook = forecast(MEAN)
    figures = np.round([*outlook.curvatures, outlook.stability_limit, outlook.best_rate], 5)
    assert figures.tolist() == [0.16095, 2.06566, 0.96822, 0.89823]
    for rate, steps in (0.01, 2065), (outlook.best_rate, 54), (0.8, 25):
        assert descend(MEAN, START, rate, 3000).verdict.converged_at == steps
    assert outlook.steps_needed(START, outlook.fastest_rate(START)) <= 25


def test_a_summed_rate_is_n_times_a_mean_rate():
    summed, mean = (
        descend(SUMMED, (1, 1), 1e-6, 28),
        descend(SquaredError(PEOPLE), (1, 1), 5e-6, 28),
    )
    assert summed.parameters == digits(mean.parameters)
