"""Mistakes on the way from a prediction to a whole descent. The first that matches is named."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from lesson_lib.exercises.solutions import Array, Use
from lesson_lib.exercises.variants import (
    Mistake,
    Variant,
    after,
    around,
    before,
    instead,
    only_in,
    scaled,
)


def in_one_half(*variants: Variant) -> list[Variant]:
    """The same slips, made in just one of the gradient's two numbers."""
    return [only_in(half, each) for half in ("by_intercept", "by_slope") for each in variants]


def swaps(part: str, exchange: Callable) -> list[Variant]:
    """Intercept and slope exchanged going in, coming out, or both."""

    def turn(pairs: Array) -> Array:
        return np.array(pairs)[..., ::-1]

    return [before(part, exchange), after(part, turn), around(part, exchange, turn)]


def one_after_the_other(*order: int) -> Variant:
    def step(use: Use, x: Array, y: Array, intercept: float, slope: float, rate: float) -> list:
        line = [intercept, slope]
        for which in order:
            line[which] -= rate * use.gradient(x, y, *line)[which]
        return line

    return {"step": step}


def rate_on_one(*applied: bool) -> Variant:
    def step(use: Use, x: Array, y: Array, intercept: float, slope: float, rate: float) -> Array:
        moves = np.where(applied, rate, 1) * use.gradient(x, y, intercept, slope)
        return np.array([intercept, slope]) - moves

    return {"step": step}


def stale_descent(use: Use, x: Array, y: Array, start: Array, rate: float, steps: int) -> list:
    return [start - taken * rate * use.gradient(x, y, *start) for taken in range(steps + 1)]


def column(values: Array) -> Array:
    return np.reshape(values, (-1, 1))


SUMMED = instead("average", np.sum)
TURNED = after("derivative", np.negative)
SQUARED = [
    before("derivative", lambda residuals, x, by=by: (by * residuals**2, x))
    for by in (1, -1, 0.5, -0.5)
]
ONE_TERM = [
    instead("average", lambda terms: terms[0] / len(terms)),
    instead("average", lambda terms: terms[-1] / len(terms)),
    instead("average", lambda terms: terms[0]),
    instead("average", lambda terms: terms[-1]),
]
ALL_AGAINST_ALL = [
    instead("residuals", lambda x, y, a, b: column(y) - (column(a) + column(b) * x)),
    instead("residuals", lambda x, y, a, b: y - (column(a) + column(b) * x).T),
]
SQUARE_AVERAGED = [
    {},
    instead("average", np.mean),
    instead("average", lambda terms: terms.mean(axis=0)),
    instead("average", lambda terms: terms.mean(axis=-1)),
]
WHOLE_START = before("descent", lambda x, y, start, *rest: (x, y, np.trunc(start), *rest))
WHOLE_HISTORY = after("descent", np.trunc)
WHOLE_STEPS = [
    after("next_value", np.trunc),
    instead("next_value", lambda value, by, rate: np.trunc(np.trunc(value) - rate * by)),
    instead("next_value", lambda value, by, rate: np.trunc(value) - np.trunc(rate * by)),
    around("step", lambda x, y, a, b, rate: (x, y, np.trunc(a), np.trunc(b), rate), np.trunc),
    before("step", lambda x, y, a, b, rate: (x, y, np.trunc(a), np.trunc(b), rate)),
]

# These two are known by an effect other than the result, too: see check.py and explanations.py.
CHANGED_INPUT = Mistake(
    "changed-input",
    "overwrites an array that belongs to its caller, so running a cell twice gives two answers.",
    "`b = a` gives one array a second name, and `-=` or `b[0] = ...` then changes it under both "
    "names. Work on a copy, or build a new array.",
    [],
)
INTEGER_PARAMETERS = Mistake(
    "integer-parameters",
    "keeps its numbers in an integer array or an `int`, which has no room for what comes after "
    "the decimal point. Small steps vanish.",
    "An array made from whole numbers, such as `np.array([0, 0])`, stays whole whatever you put "
    "into it. Look at its `dtype`.",
    [
        WHOLE_START,
        WHOLE_HISTORY,
        after("gradient", np.trunc),
        *(step | rest for step in WHOLE_STEPS for rest in ({}, WHOLE_START, WHOLE_HISTORY)),
    ],
)

# In the short functions below, a is the intercept and b the slope.
MISTAKES = [
    Mistake(
        "flipped-sign",
        "moves the way the error rises, so it climbs.",
        "The gradient points uphill. Check its sign first, and then which way you move along it.",
        [before("next_value", lambda value, by, rate: (value, -by, rate))],
    ),
    Mistake(
        "flipped-sign",
        "has the gradient's sign turned, so a descent that uses it climbs.",
        "When the line lies below the points, raising it lowers the error. What sign must the "
        "derivative have then? Check which way round you subtract.",
        [TURNED],
    ),
    Mistake(
        "flipped-sign",
        "has the sign turned for one of the two parameters, so that one climbs.",
        "Intercept and slope follow the same rule. Compare your two lines, sign by sign.",
        in_one_half(TURNED),
    ),
    Mistake(
        "flipped-sign",
        "gives every residual the opposite sign.",
        "A point above the line has a positive residual. Check which way round you subtract.",
        scaled("residuals", -1),
    ),
    Mistake(
        "flipped-sign",
        "corrects the intercept by the right amount, in the wrong direction.",
        "Put the scaled x into the line on paper, multiply out, and follow the minus sign.",
        [before("unscale", lambda a, b, mean, std: (a, b, -mean, std))],
    ),
    Mistake(
        "sum-not-mean",
        "adds up the rows and never divides by how many there are.",
        "The same points listed twice should give the same answer. What turns a total into a mean?",
        [SUMMED],
    ),
    Mistake(
        "sum-not-mean",
        "adds up the rows without dividing by how many there are, and has the sign turned. The "
        "textbook writes its gradient that way, and makes up for the sign by adding its step.",
        "Here the gradient is a mean over the rows, and points uphill.",
        [SUMMED | TURNED],
    ),
    Mistake(
        "sum-not-mean",
        "adds up the rows without dividing by how many there are, and leaves out the half too.",
        "This course's error is half of a mean. Turn the total into a mean first, and check again.",
        [SUMMED | twice for twice in scaled("error", 2) + scaled("derivative", 2)],
    ),
    Mistake(
        "sum-not-mean",
        "takes a mean over the rows for one parameter, but a total for the other.",
        "Compare your two lines: what does one of them do that the other does not?",
        in_one_half(SUMMED),
    ),
    Mistake(
        "averaged-twice",
        "divides by the number of rows twice.",
        "`np.mean` has already divided, and so has any function of yours that returns a mean.",
        [instead("average", lambda terms: terms.mean() / len(terms))],
    ),
    Mistake(
        "averaged-twice",
        "divides the running total by the number of rows again after every row.",
        "Look at the indentation: which lines belong in the loop, and which come after it?",
        [instead("average", lambda terms: reduce(lambda s, t: (s + t) / len(terms), terms, 0))],
    ),
    Mistake(
        "factor-of-two",
        "uses the mean squared residual without the half. Many books do, and it finds the same "
        "line, so your reasoning is sound: this course just follows the other convention.",
        "Our error has a half in front, so that the 2 from the derivative of a square cancels.",
        scaled("error", 2) + scaled("derivative", 2),
    ),
    Mistake(
        "factor-of-two",
        "halves once too often. Books differ on where the half goes, so this is easy to do, and "
        "the rest is right.",
        "The error is halved once. In its gradient, that half has cancelled against a 2.",
        scaled("error", 0.5) + scaled("derivative", 0.5),
    ),
    Mistake(
        "factor-of-two",
        "is off by a factor of two for one parameter. Books differ on where the 2 goes, but both "
        "parameters must follow the same book.",
        "Compare your two lines. In this course the half cancels the 2 in both.",
        in_one_half(*scaled("derivative", 2, 0.5)),
    ),
    Mistake(
        "times-n",
        "multiplies by the number of rows where it should divide.",
        "Python works from left to right: `1 / 2 * 10` is 5, not 0.05. Brackets change that.",
        [
            instead("average", lambda terms: terms.sum() * len(terms)),
            instead("average", lambda terms: terms.sum() * len(terms) / 2),
        ],
    ),
    Mistake(
        "wrong-count",
        "divides by 2, the number of parameters, and not by the number of rows.",
        "Print the count that you divide by. Does it grow when there are more points?",
        [instead("average", lambda terms: terms.sum() / 2)],
    ),
    Mistake(
        "wrong-count",
        "divides by one less than the number of rows.",
        "A sample's variance does that, but this is a plain mean. And after a loop over "
        "`range(n)`, the loop's variable is not n.",
        [instead("average", lambda terms: terms.sum() / (len(terms) - 1))],
    ),
    Mistake(
        "not-squared",
        "averages the residuals without squaring them, so misses above and below the line cancel.",
        "What should happen to each residual first? Mind that `* 2` doubles.",
        [
            {"half_mean_square": lambda use, residuals, by=by: by * use.average(residuals)}
            for by in (0.5, -0.5, 1, -1)
        ],
    ),
    Mistake(
        "not-squared",
        "averages the sizes of the residuals, not their squares. That is another error, known as "
        "the mean absolute error.",
        "In ours, a miss twice as large counts four times as much.",
        [
            instead("half_mean_square", lambda residuals: abs(residuals).mean() / 2),
            instead("half_mean_square", lambda residuals: abs(residuals).mean()),
        ],
    ),
    Mistake(
        "square-of-sum",
        "adds up the residuals first and squares afterwards, so misses above and below the line "
        "cancel.",
        "Each residual gets its own square. Look at where your brackets close.",
        [
            instead("half_mean_square", lambda residuals: residuals.sum() * residuals.mean() / 2),
            instead("half_mean_square", lambda residuals: residuals.mean() ** 2 / 2),
        ],
    ),
    Mistake(
        "missing-x",
        "gives a slope the same derivative as the intercept: the factor x is missing.",
        "Raising the intercept by 1 lifts every prediction by 1. By how much does raising the "
        "slope by 1 lift each of them?",
        [before("by_slope", lambda residuals, x: (residuals, 1.0))],
    ),
    Mistake(
        "squared-residual",
        "squares the residuals in the gradient, which then cannot tell too high from too low.",
        "The square belongs to the error. What is left of a square once you take its derivative?",
        [*SQUARED, *in_one_half(*SQUARED)],
    ),
    Mistake(
        "swapped",
        "has the intercept and the slope in each other's places.",
        "The intercept always comes first here, and the slope is the one that goes with x. Check "
        "your `def` line, each call and your `return`.",
        [
            before("predict", lambda x, a, b: (x, b, a)),
            *swaps("gradient", lambda x, y, a, b: (x, y, b, a)),
            *swaps("step", lambda x, y, a, b, rate: (x, y, b, a, rate)),
            *swaps("descent", lambda x, y, start, *rest: (x, y, start[::-1], *rest)),
            *swaps("unscale", lambda a, b, mean, std: (b, a, mean, std)),
        ],
    ),
    Mistake(
        "no-intercept",
        "leaves the intercept out of the prediction, so its line always passes through zero.",
        "What should the line predict where x is 0?",
        [
            before("predict", lambda x, a, b: (x, 0, b)),
            before("predict_many", lambda table, a, b: (table, 0, b)),
        ],
    ),
    Mistake(
        "one-row",
        "counts only one row, the first or the last.",
        "Look in your loop for an `=` that replaces what earlier rows gave, or for a `return` "
        "that is indented too far.",
        [
            *ONE_TERM,
            *in_one_half(*ONE_TERM),
            *(
                after(part, lambda rows, kept=kept: rows[kept])
                for part in ("predict", "residuals", "predict_many")
                for kept in (slice(1), slice(-1, None))
            ),
        ],
    ),
    Mistake(
        "one-row",
        "returns after the first step, however many were asked for.",
        "A `return` inside a loop ends the loop. Look at the indentation.",
        [after("descent", lambda history: history[:2])],
    ),
    Mistake(
        "broadcast",
        "subtracts every prediction from every y, which makes an n by n table of residuals. NumPy "
        "does that, without a warning, when a column meets a row.",
        "Print the `.shape` of both sides of your subtraction. They should be the same.",
        [table | average for table in ALL_AGAINST_ALL for average in SQUARE_AVERAGED],
    ),
    Mistake(
        "sequential-update",
        "updates one parameter, and then uses its new value to find the other's derivative.",
        "Both derivatives belong to the same line. Finish measuring before you move.",
        [one_after_the_other(0, 1), one_after_the_other(1, 0)],
    ),
    Mistake(
        "stale-gradient",
        "finds the gradient once, at the start, and repeats that same move on every step.",
        "The ground tilts differently wherever you stand. Which lines belong inside the loop, and "
        "do they use the newest parameters?",
        [{"descent": stale_descent}],
    ),
    Mistake(
        "no-learning-rate",
        "moves by the whole derivative: the learning rate is never applied.",
        "Half the rate should make half the move. Where does `learning_rate` come in?",
        [before("next_value", lambda value, by, rate: (value, by, 1))],
    ),
    Mistake(
        "no-learning-rate",
        "applies the learning rate to only one of the two parameters.",
        "Compare your two updates: what does one of them have that the other lacks?",
        [rate_on_one(True, False), rate_on_one(False, True)],
    ),
    Mistake(
        "aliased-history",
        "puts an array in the history and goes on changing it, so earlier entries show the last "
        "step's values.",
        "`append` stores the array itself, not a snapshot, and `-=` changes it in place. Each "
        "entry needs an array of its own.",
        [
            after("descent", lambda history: history[-1:] * len(history)),
            after("descent", lambda history: history[-1:] * (len(history) - 1)),
            after("descent", lambda history: history[:1] + history[-1:] * (len(history) - 1)),
        ],
    ),
    Mistake(
        "missing-start",
        "leaves the start out of the history.",
        "What should the history hold before the first step is taken?",
        [
            after("descent", lambda history: history[1:]),
            after("descent", lambda history: [np.zeros(2), *history[1:]]),
            around("descent", lambda *given: (*given[:-1], given[-1] + 1), lambda rows: rows[1:]),
        ],
    ),
    CHANGED_INPUT,
    Mistake(
        "aliased-history",
        "goes on changing the array that it stored first, so the start shows the last step's "
        "values.",
        "The first entry needs an array of its own, like the others.",
        [after("descent", lambda history: history[-1:] + history[1:])],
    ),
    INTEGER_PARAMETERS,
    Mistake(
        "intercept-not-unscaled",
        "converts the slope back, but leaves the intercept as it was.",
        "The fitted intercept is the prediction where x is at its mean. You need the prediction "
        "where x is 0.",
        [before("unscale", lambda a, b, mean, std: (a, b, 0, std))],
    ),
    Mistake(
        "intercept-not-unscaled",
        "converts the slope back, but corrects the intercept with the slope that is still scaled.",
        "The mean is in the units of x. Which of your two slopes is per unit of x?",
        [before("unscale", lambda a, b, mean, std: (a, b, mean * std, std))],
    ),
    Mistake(
        "intercept-not-unscaled",
        "converts the slope back, but divides the intercept's correction by `std` twice.",
        "Once you have changed `slope`, later lines see the new value. Is it divided already?",
        [before("unscale", lambda a, b, mean, std: (a, b, mean / std, std))],
    ),
    Mistake(
        "multiplied-by-std",
        "multiplies the slope by the standard deviation.",
        "The fitted slope is the rise over one standard deviation. If that is 5 cm, is the rise "
        "over 1 cm larger or smaller?",
        [
            before("unscale", lambda a, b, mean, std: (a, b, mean, 1 / std)),
            instead("unscale", lambda a, b, mean, std: (a - b * mean / std, b * std)),
            instead("unscale", lambda a, b, mean, std: (a - b * mean, b * std)),
            instead("unscale", lambda a, b, mean, std: (a, b * std)),
        ],
    ),
    Mistake(
        "missing-last-step",
        "ends its history one step early.",
        "The history holds the start, and then one entry after each step. Count the turns of your "
        "loop, and see whether it records before or after it moves.",
        [after("descent", lambda history: history[:-1])],
    ),
]
