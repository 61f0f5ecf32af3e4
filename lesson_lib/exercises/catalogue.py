"""The exercises, and the inputs on which each is tried."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lesson_lib.exercises import solutions
from lesson_lib.exercises.variants import Variant, instead

Case = tuple[Any, ...]


@dataclass(frozen=True)
class Exercise:
    """A function to write. Its right answer is the part of the same name in solutions.py."""

    name: str
    returns: str
    # Inputs that tell the mistakes apart. The first is small enough to work by hand.
    cases: Sequence[Case]
    # Zeros, ties and other sizes, tried only once the cases are right.
    edges: Sequence[Case]
    # The first case with ints for floats. A function may refuse it, but not get it wrong silently.
    whole_numbers: Case | None = None
    also_right: Sequence[Variant] = ()
    tolerance: float = 1e-6

    @property
    def arguments(self) -> list[str]:
        return list(inspect.signature(getattr(solutions, self.name)).parameters)[1:]

    @property
    def signature(self) -> str:
        return f"{self.name}({', '.join(self.arguments)})"


@dataclass(frozen=True)
class Formula:
    """A function given as an input, which shows itself the way a learner would write it."""

    text: str
    function: Callable

    def __call__(self, at: Any) -> Any:
        return self.function(at)

    def __repr__(self) -> str:
        return self.text


def floats(*values: Any) -> solutions.Array:
    return np.array(values, dtype=float)


# x is away from zero, the residuals have both signs and no rate is 1 / n, so that two mistakes
# do not give the same numbers by chance.
THREE = floats(1, 2, 4), floats(5, 4, 14)
SEVEN = floats(1.3, 0.6, 3.1, 2.2, 3.9, 1.7, 2.8), floats(6.1, 0.4, 9.7, 2.3, 13.9, 7.4, 8.6)
ELEVEN = (
    floats(2.4, 0.9, 3.6, 1.1, 2.9, 1.8, 4.3, 0.7, 3.3, 2.1, 1.4),
    floats(-3.1, 4.9, -7.7, 1.2, -0.3, -4.6, -9.2, 3.8, -5.9, 0.7, -2.3),
)
TWO = floats(-3, 0), floats(2, -1)
HEIGHTS = floats(180, 174, 184, 168, 178), floats(75, 71, 83, 63, 70)
MANY = np.linspace(-2, 3, 126), np.round(np.sin(np.arange(126)), 2)

LINES = [(*THREE, 1.0, 2.0), (*SEVEN, 2.63, 1.171), (*ELEVEN, 3.417, -1.29)]
EDGE_LINES = [(*THREE, 0.0, 0.0), (*TWO, -1.5, 0.5), (*HEIGHTS, 1.0, 1.0), (*MANY, -0.4, 0.7)]
STEPS = [(*line, rate) for line, rate in zip(LINES, (0.15, 0.07, 0.113), strict=True)]
EDGE_STEPS = [(*line, rate) for line, rate in zip(EDGE_LINES, (0.5, 1.2, 1e-5, 0.3), strict=True)]
GUESSES = [(floats(2, 4, 9), floats(3, 4, 6)), *((y, a + b * x) for x, y, a, b in LINES[1:])]
EDGE_GUESSES = [(THREE[1], THREE[1].copy()), *((y, a + b * x) for x, y, a, b in EDGE_LINES)]
TABLES = [
    (floats([1, 2], [3, 1], [2, 5]), floats(4, 9, 1), 1.0, floats(2, -1)),
    (np.c_[SEVEN[0], ELEVEN[0][:7], ELEVEN[1][:7]], SEVEN[1], 1.63, floats(1.171, 0.7, -0.31)),
    (np.c_[ELEVEN[0], ELEVEN[0][::-1]], ELEVEN[1], 3.417, floats(-1.29, -0.43)),
]
EDGE_TABLES = [
    (floats([1, 2], [-3, 0]), floats(4, -1), 0.0, floats(0.5, 3)),
    (floats([1], [2], [4]), THREE[1], -1.0, floats(2)),
    (floats([1, 0, 2, 5], [3, 1, -1, 2]), floats(7, 2), 2.0, floats(0, 1, -2, 0.5)),
]
SQUARE = Formula("lambda v: v**2", lambda v: v**2)
CUBE = Formula("lambda v: v**3 - 4 * v", lambda v: v**3 - 4 * v)
WAVE = Formula("np.sin", np.sin)
BOWL = Formula("lambda p: p[0]**2 + 3 * p[1]", lambda p: p[0] ** 2 + 3 * p[1])
TWIST = Formula("lambda p: p[0] * p[1] + np.sin(p[2])", lambda p: p[0] * p[1] + np.sin(p[2]))
SHALLOW = Formula("lambda p: 0.0001 * np.exp(p[0])", lambda p: 0.0001 * np.exp(p[0]))

PAIR = "a pair: the derivative by the intercept, then by the slope"

_ALL = [
    Exercise(
        "predict",
        "one prediction for each x",
        [(x, a, b) for x, _, a, b in LINES],
        [(x, a, b) for x, _, a, b in EDGE_LINES],
    ),
    Exercise("residuals", "one residual for each row", LINES, EDGE_LINES),
    Exercise("error", "one number", LINES, [*EDGE_LINES, (*TWO, -1.0, -1.0)]),
    Exercise(
        "nudge",
        "one number, the derivative",
        [(SQUARE, 3.0, 0.1), (CUBE, 0.7, 0.25), (WAVE, 2.3, 0.01)],
        [(CUBE, 0.0, 0.001), (SQUARE, -2.0, 1.0)],
        also_right=[
            instead("rise", lambda f, at, size: f(at) - f(at - size)),
            instead("rise", lambda f, at, size: (f(at + size) - f(at - size)) / 2),
            instead("rise", lambda f, at, size: f(at + size / 2) - f(at - size / 2)),
        ],
    ),
    Exercise(
        "next_value",
        "one number",
        [(5.0, 4.0, 0.1), (-2.371, -13.19, 0.237), (1.713, 0.631, 0.0173)],
        [(0.0, 3.0, 1.5), (2.0, 0.0, 0.1), (1.0, 92000.0, 1e-6)],
    ),
    Exercise("gradient", PAIR, LINES, EDGE_LINES),
    Exercise(
        "step",
        "a pair: the next intercept, then the next slope",
        STEPS,
        EDGE_STEPS,
        whole_numbers=(*THREE, 1, 2, 0.15),
    ),
    Exercise(
        "descent",
        "the history: `steps + 1` pairs of intercept and slope, the start first",
        [
            (x, y, floats(a, b), rate, steps)
            for (x, y, a, b, rate), steps in zip(STEPS, (2, 5, 4), strict=True)
        ],
        [
            *((x, y, floats(a, b), rate, 3) for x, y, a, b, rate in EDGE_STEPS),
            (*THREE, floats(1, 2), 0.1, 0),
            (*THREE, floats(1, 2), 1e-8, 3),
            (*THREE, floats(1, 2), 0.01, 120),
        ],
    ),
    Exercise(
        "is_diverging",
        "True or False",
        [
            ([4.0, 6.0, 9.0],),
            ([9.0, 6.0, 4.0],),
            ([5.0, 2.0, 3.0],),
            ([2.0, 9.0, 4.0],),
            ([5.0, 8.0, 6.0, 1.0],),
            ([0.3, 0.2, 0.1, 0.2, 0.31],),
        ],
        [([3.0, 3.0, 3.0],), ([2e6, 1e6],), ([1e-9, 1.001e-9],), ([1.0, 1e200, np.inf],)],
    ),
    Exercise("stability_limit", "one number", [(8.0,), (2.06566,), (0.37,)], [(156445.0,)]),
    Exercise(
        "should_stop",
        "True or False",
        [
            (floats(1, 2), floats(*new), 0.1)
            for new in [
                (1.01, 2.02),
                (1.5, 2.5),
                (1.01, 2.5),
                (1.5, 2.02),
                (0.5, 1.5),
                (1.5, 1.5),
                (1.01, 1.5),
                (0.5, 2.02),
                (0.92, 1.91),
            ]
        ],
        [
            (floats(1, 2), floats(1.25, 2), 0.25),
            (floats(1, 2), floats(1, 1.75), 0.25),
            (floats(-300, 0), floats(-300.002, 0), 0.001),
            (floats(0, -1), floats(2, -3), 5.0),
            (floats(0.5, 0), floats(-0.5, 0), 0.1),
            (floats(0, 0), floats(0, 2e-9), 1e-9),
        ],
    ),
    Exercise("mean_rate", "one number", [(0.01, 5), (0.00317, 7), (1.3e-6, 11)], [(0.5, 1)]),
    Exercise(
        "standardize",
        "one scaled value for each x",
        [(floats(2, 4, 4, 10),), SEVEN[:1], ELEVEN[:1]],
        [TWO[:1], HEIGHTS[:1], MANY[:1]],
    ),
    Exercise(
        "unscale",
        "a pair: the intercept, then the slope, for x itself",
        [(10.0, 6.0, 4.0, 2.0), (72.4, 6.173, 176.8, 5.455), (-1.37, -2.91, 1.83, 0.617)],
        [(3.0, 2.0, 0.0, 1.0), (0.0, 1.5, -7.0, 3.0), (3.0, 0.0, 5.0, 2.0)],
    ),
    Exercise(
        "predict_many",
        "one prediction for each row",
        [(table, a, slopes) for table, _, a, slopes in TABLES],
        [(table, a, slopes) for table, _, a, slopes in EDGE_TABLES],
    ),
    Exercise(
        "gradient_many",
        "a pair: the derivative by the intercept, then an array of those by the slopes",
        TABLES,
        EDGE_TABLES,
    ),
    Exercise("r_squared", "one number", GUESSES, EDGE_GUESSES),
    Exercise("typical_residual", "one number", GUESSES, EDGE_GUESSES),
    Exercise(
        "outside",
        "True or False for each value of new_x",
        [(floats(2, 5, 3), floats(1, 4, 6)), (SEVEN[0], floats(3.5, -2, 0.9, 4.1, 0.5, 2.2))],
        [(floats(2, 5, 3), floats(2, 5, 7)), (floats(-1, -4), floats(0, -2, -4.001))],
    ),
    Exercise(
        "batch_gradient",
        PAIR,
        [
            (*line, np.array(rows))
            for line, rows in zip(LINES, ([0, 2], [5, 1, 3], [9, 2, 7, 4, 10]), strict=True)
        ],
        [(*LINES[0], np.array([1])), (*EDGE_LINES[0], np.array([2, 0, 1]))],
    ),
    Exercise(
        "decay",
        "one number, the rate",
        [(0.6, 20, 10), (0.173, 7, 30), (0.0419, 250, 110)],
        [(0.5, 0, 10), (0.5, 10, 10), (1.0, 100_000, 3)],
    ),
    Exercise(
        "momentum",
        "the new velocity, with one number for each parameter",
        [
            (floats(10, -20), floats(1, 3), 0.9),
            (floats(0.371, 1.93, -2.17), floats(-1.113, 0.59, 4.01), 0.63),
        ],
        [(floats(0, 0), floats(1, -3), 0.9), (floats(4, 2), floats(1, 0), 0.0)],
    ),
    Exercise(
        "numerical_gradient",
        "one derivative for each parameter",
        [(BOWL, floats(2, 1)), (TWIST, floats(1.549, -0.77, 0.4))],
        [(BOWL, floats(0, 0)), (SHALLOW, floats(0.3))],
        tolerance=1e-2,  # wide enough for a forward nudge of 0.01
    ),
    Exercise(
        "sigmoid",
        "one number between 0 and 1 for each score",
        [(floats(-2, 1, 3),), ELEVEN[1:]],
        [(floats(0, -30, 30),)],
    ),
]
EXERCISES = {exercise.name: exercise for exercise in _ALL}
