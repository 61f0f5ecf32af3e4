"""Lessons 7 to 11 say only what their own code and pictures show."""

import ast
import re
from functools import cache
from types import SimpleNamespace
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pytest

from lesson_lib import (
    Dataset,
    SquaredError,
    check,
    datasets,
    descend,
    exact_fit,
    forecast,
    standardize,
)
from lesson_lib.course.sources import lesson_sources, solved_copy
from lesson_lib.views.explorer import Explorer


@cache
def lesson(name):
    """Run a solved lesson here. Gives its variables, `pictures`, and `prose` on one line."""
    cells = solved_copy(lesson_sources([name])[0]).cells
    variables, pictures = {}, []
    plt.switch_backend("agg")
    with patch.object(plt, "show", plt.close):
        for cell in (cell for cell in cells if cell.cell_type == "code"):
            *body, last = ast.parse(cell.source).body
            exec("\n".join(map(ast.unparse, body)), variables)
            shown = (eval if isinstance(last, ast.Expr) else exec)(ast.unparse(last), variables)
            pictures += [shown] if isinstance(shown, Explorer) else []
    markdown = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    prose = " ".join(markdown.replace("−", "-").split())
    return SimpleNamespace(**variables, pictures=pictures, markdown=markdown, prose=prose)


def assert_says(page, *phrases):
    assert [phrase for phrase in phrases if phrase not in page.prose] == []


def run_of(picture, **changes):
    return picture.scene.run(picture.settings | changes)


def race_of(picture, **changes):
    scene = picture.scene
    return [scene.run(racer, picture.settings | changes) for racer in scene.racers.values()]


def test_7_the_lines_through_the_adults():
    page = lesson("7")
    height, waist = (exact_fit(datasets.adults(name)) for name in ("height", "waist"))
    assert waist.typical_residual / height.typical_residual == pytest.approx(0.5, abs=0.01)
    assert_says(
        page,
        f"{page.adults.rows:,} adults",
        f"by about {height.typical_residual:.0f} kg",
        f"Height scores {height.r_squared:.2f}",
        f"Waist scores {waist.r_squared:.2f}",
        f"a slope of {height.slopes[0]:.2f} kg per cm",
        f"its slope is {page.line.slopes[0]:.2f}",
        f"down to {page.line.typical_residual:.2f} kg",
        "{:g} × 0.5 + {:g} × 1 + {:g} × 0".format(*page.two_people[0]),
        f"= {page.two_people[0] @ [0.5, 1, 0]:.2f}.",
    )
    with_height = np.corrcoef(page.adults.x.T)[0]
    assert with_height[1] > 0 > with_height[2]  # larger waists, and younger


def test_7_the_matrix_loop_is_the_librarys():
    page = lesson("7")
    run = descend(SquaredError(standardize(page.adults)), learning_rate=0.5, max_steps=100)
    np.testing.assert_allclose(page.parameters, run.final, rtol=1e-10)
    assert_says(page, f"weighs {run.final[0]:.1f} kg", f"adds {run.final[2]:.1f} kg")
    assert run_of(page.pictures[0]).verdict.outcome == "converged"


def test_7_junk_features_overfit_few_rows_only(capsys):
    page = lesson("7")

    def residuals(table, rows):
        capsys.readouterr()
        page.train_and_test(table, page.order[:rows])
        return [float(found) for found in re.findall(r"[\d.]+", capsys.readouterr().out)]

    honest = residuals(page.adults.x, 4000)
    assert honest[0] == pytest.approx(honest[1], abs=0.2)
    assert residuals(page.with_junk, 4000) == pytest.approx(honest, abs=0.2)
    trained, held_out = residuals(page.with_junk, 30)
    assert held_out > page.adults.y[page.held_out].std()
    parameters = page.with_junk.shape[1] + 1
    assert_says(page, f"to {trained} kg", f"missed by {held_out} kg", f"{parameters} parameters")


def test_7_the_residuals_bend_and_widen():
    line = lesson("7").line
    light, middle, heavy = np.split(
        line.residuals[np.argsort(line.predict(line.data.x))], [300, -300]
    )
    assert light.mean() > 3 and heavy.mean() > 3 and middle.mean() < 0
    assert light.std() < middle.std() < heavy.std()


def test_7_correlated_slopes_depend_on_the_start_and_predictions_do_not():
    picture = lesson("7").pictures[1]
    scaled = picture.scene.scaled
    starts = [scaled.data.unscale((0, across, -across)).tolist() for across in (-15, 30)]
    ends = [run_of(picture, start=start).final for start in starts]
    assert ends[1][1] - ends[0][1] > 20
    assert [round(scaled.typical_residual(end)) for end in ends] == [10, 10]


def test_8_the_batch_loop_is_the_run_in_the_picture():
    page = lesson("8")
    picture = page.pictures[0]
    np.testing.assert_allclose(page.parameters, run_of(picture).final, rtol=1e-10)
    one, five, every = (run_of(picture, batch_size=size) for size in (1, 5, 100))
    assert [run.verdict.outcome for run in (one, five, every)] == ["jittering"] * 2 + ["converged"]
    assert one.errors[500:].std() > five.errors[500:].std()
    assert_says(page, "({:.3f}, {:.3f})".format(*exact_fit(page.data).parameters))


def test_8_batches_win_on_equal_work_until_the_rate_is_large():
    page = lesson("8")
    exact, rough = race_of(page.pictures[1])
    least, per_pass = exact.plan.objective.least, rough.steps // 10
    assert_says(page, f"takes {per_pass} rough steps")
    assert rough.errors[per_pass] < 1.05 * least and exact.errors[-1] > 10 * least
    exact, rough = race_of(page.pictures[1], learning_rate=1)
    assert exact.errors[3] < 1.01 * least and exact.errors[-1] < rough.errors[-1]


def test_8_decay_calms_the_jitter_or_strands_the_run():
    page = lesson("8")
    picture, gap = page.pictures[2], page.error.factor.gap
    calmed = run_of(picture, decay=True)
    assert calmed.plan.learning_rate(20) == page.decay(0.5, 20, halfway=20) == 0.25
    assert_says(page, f"finishes {gap(calmed.final):.2g}", f"{gap(run_of(picture).final):.2g} away")
    assert run_of(picture, decay=True, learning_rate=0.1).verdict.outcome == "unfinished"


def test_8_momentum_and_the_race():
    page = lesson("8")
    for sign in 1, -1:
        velocities = [0]
        for step in range(201):
            velocities.append(page.momentum(velocities[-1], sign**step, 0.9))
        first = " | ".join(f"{round(velocity, 2):g}" for velocity in velocities[1:5])
        assert_says(page, f"| {first} | {'±' * (sign < 0)}{round(velocities[-1], 2):g} |")
    plain, rolling = (run_of(page.pictures[3], optimizer=name) for name in ("Plain", "Momentum"))
    assert (np.diff(rolling.errors) > 0.01).any()
    limit = forecast(page.error).stability_limit
    assert_says(
        page,
        f"step {rolling.verdict.converged_at}, where plain descent takes "
        f"{plain.verdict.converged_at}",
        f"from {limit:.3g} to {1.9 * limit:.3g}",
    )
    for rate in 0.05, 0.5, 1.5:
        verdicts = [run.verdict for run in race_of(page.pictures[4], learning_rate=rate)]
        cells = [str(v.converged_at or v.outcome.replace("ed", "es")) for v in verdicts]
        assert_says(page, f"| Rate {rate} | {' | '.join(cells)} |")


def test_9_the_two_valleys():
    page = lesson("9")
    picture = page.pictures[0]
    deeper = run_of(picture, start=[0]).final[0]
    assert_says(page, f"settled at {run_of(picture).final[0]:.2f}", f"valley, at {deeper:.2f}")
    jump = run_of(picture, learning_rate=0.15)
    assert jump.parameters[1, 0] < 0.07 and jump.final[0] == pytest.approx(deeper)
    outcomes = [run_of(picture, learning_rate=rate).verdict.outcome for rate in (0.3, 0.4)]
    assert outcomes == ["jittering", "diverged"]
    sides = [run_of(page.pictures[1], start=[across, 1]).final[0] for across in (0.05, 0.1)]
    assert sides[0] < 0 < sides[1]


def test_9_the_saddle_delays_and_the_curved_valley_slows():
    page = lesson("9")
    assert run_of(page.pictures[2]).verdict.outcome == "saddle"
    near, nearer = (run_of(page.pictures[2], start=[1.5, up]) for up in (0.05, 1e-6))
    assert nearer.final == pytest.approx([0, 1], abs=1e-6)
    assert (nearer.errors > 0.9).sum() > 3 * (near.errors > 0.9).sum()
    plain, *others = race_of(page.pictures[3])
    assert_says(page, "only reached ({:.2f}, {:.2f})".format(*plain.final))
    assert [run.verdict.outcome for run in others] == ["converged"] * 2
    assert race_of(page.pictures[3], learning_rate=0.01)[0].verdict.outcome == "diverged"


def test_9_the_penguins():
    page = lesson("9")
    intercept, slope = page.run.final
    assert page.run.verdict.outcome == "converged"
    chances = page.chance_of_gentoo(page.run.final, page.scaled)
    np.testing.assert_allclose(chances, page.sigmoid(intercept + slope * page.scaled))
    assert_says(
        page,
        f"near {page.flipper.mean() - intercept / slope * page.flipper.std():.0f} mm",
        f"about {((chances > 0.5) == page.is_gentoo).sum()} of the {len(chances)}",
        f"first error, {page.run.errors[0]:.3f}",
        f"0.5 costs {-np.log(0.5):.2f}",
        f"0.01 costs {-np.log(0.01):.1f}",
    )


@pytest.mark.parametrize(("name", "files"), [("8", 2), ("9", 1)])
def test_the_lines_for_saving_work_when_copied(name, files, tmp_path, monkeypatch):
    page = lesson(name)
    monkeypatch.chdir(tmp_path)
    exec(re.search("```python(.*?)```", page.markdown, re.DOTALL)[1], dict(vars(page)))
    assert len([file for file in tmp_path.iterdir() if file.stat().st_size > 1000]) == files


def test_10_each_program_has_its_symptom():
    page = lesson("10")
    error = page.error

    def changes(history):
        return np.diff(error.value(np.array(history)))

    healthy = descend(error, learning_rate=0.1, max_steps=200)
    assert (changes(healthy.parameters) < 0).all()
    for rate in 0.1, 0.001:
        assert (changes(page.repeat(page.step_1, rate, 20)) > 0).all()
    assert (changes(page.repeat(page.step_2, 0.1, 20)) > 0).all()
    np.testing.assert_allclose(page.repeat(page.step_2, 0.001, 200), healthy.parameters)
    aliased = page.descent_3(page.x, page.y, np.zeros(2), 0.1, 200)
    np.testing.assert_allclose(aliased, [healthy.final] * 201)
    assert (changes(page.history_4) < 0).tolist() == [True] * 5 + [False] * 25
    slower = changes(-0.03 * np.outer(range(31), error.gradient((0, 0))))
    assert slower[10] < 0 < slower[-1]
    assert changes(page.history_5)[1] < 0 and not changes(page.history_5)[2:].any()
    assert np.abs(error.gradient(page.history_5[-1])).min() > 3
    assert page.history_6[-1] == pytest.approx((page.y.mean(), 0), abs=1e-3)
    assert error.value(page.repeat(page.step_7, 0.1, 200)[-1]) > 3 * error.least
    assert_says(
        page,
        "({:.2f}, {:.2f})".format(*exact_fit(page.data).parameters),
        f"under {forecast(error).stability_limit:.3f}",
        f"`residuals.shape` is {page.residuals.shape}",
    )


def test_10_check_names_the_bugs_and_nudging_finds_the_last(capsys):
    page = lesson("10")
    assert check("step", page.step_1).mistake == "flipped-sign"
    assert check("gradient", page.gradient_2).mistake == "sum-not-mean"
    assert check("descent", page.descent_3).mistake == "aliased-history"
    assert page.diagnosis.mistake == "sum-not-mean"
    for gradient, agreeing in (
        (page.gradient_7, [True, False]),
        (page.mended_gradient, [True, True]),
    ):
        capsys.readouterr()
        page.compare(gradient, 1.3, 0.7)
        found = np.reshape(re.findall(r"-[\d.]+", capsys.readouterr().out), (2, 2))
        assert (found[0] == found[1]).tolist() == agreeing


def test_11_the_penguins():
    page = lesson("11")
    table, line = page.table, page.line
    assert len(table.skipped_lines) == 2 and line.predict(100) < 0
    assert_says(
        page,
        f"here, {table.rows}.",
        f"about {line.slopes[0]:.0f} g more",
        f"here {page.typical_residual(table.y, line.predict(table.x)):.0f} g",
        f"birds of about {round(table.y.mean(), -2):,.0f} g",
        f"from {table.x.min():.0f} to {table.x.max():.0f} mm",
        f"intercept, {line.intercept:,.0f} g",
    )


def test_11_the_bills_trend_reverses_within_each_cloud():
    page = lesson("11")
    bills = page.read_table(datasets.penguins_file(), "bill_depth_mm", "body_mass_g")
    everyone = exact_fit(bills)
    assert everyone.slopes[0] < 0 and everyone.r_squared < page.line.r_squared / 3
    species = np.array([row.split(",")[0] for row in datasets.penguins_file().read_text().split()])
    gentoo = np.delete(species, [0, *np.subtract(bills.skipped_lines, 1)]) == "Gentoo"
    assert bills.y[gentoo].mean() > bills.y.mean() and bills.x[gentoo].mean() < bills.x.mean()
    for cloud in gentoo, ~gentoo:
        assert exact_fit(Dataset(bills.x[cloud], bills.y[cloud])).slopes[0] > 0


def test_11_the_example_table_reads_as_shown():
    page = lesson("11")
    table = page.read_table(re.search("```text\n(.*?)```", page.markdown, re.DOTALL)[1].encode())
    assert (table.y_name, table.rows, table.to_predict.tolist()) == ("ice creams sold", 3, [[7]])
