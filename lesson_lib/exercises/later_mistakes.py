"""Mistakes in the smaller exercises around the main loop. The first that matches is named."""

import numpy as np

from lesson_lib.exercises.solutions import gradient_many
from lesson_lib.exercises.variants import Mistake, after, before, instead, scaled

BRACKETS = "Python multiplies and divides before it adds and subtracts, and goes left to right."
COMPARISON = "Read your comparison aloud, with the numbers above in it."
USUAL_NUDGES = [times * 10.0**-digits for digits in range(1, 9) for times in (1, 2)]

# In the short functions below, a is the intercept and b the slope.
LATER_MISTAKES = [
    # residuals
    Mistake(
        "missing-brackets",
        "subtracts one part of the prediction from y, and adds the other.",
        "A minus sign reaches only the next term, unless brackets carry it further.",
        [
            before("residuals", lambda x, y, intercept, slope: (x, y, intercept, -slope)),
            before("residuals", lambda x, y, intercept, slope: (x, y, -intercept, slope)),
        ],
    ),
    Mistake(
        "squared-residual",
        "squares the residuals too early.",
        "Squaring comes later, in the error. A residual says on which side of the line a point is.",
        [after("residuals", np.square)],
    ),
    Mistake(
        "lost-sign",
        "keeps the size of each residual and drops its sign.",
        "A point below the line has a negative residual, and descent needs to know that.",
        [after("residuals", abs)],
    ),
    # next_value
    Mistake(
        "move-only",
        "gives the move itself, not the place where the move ends.",
        "With a derivative of 0 nothing should change. Where does the present value come in?",
        [
            instead("next_value", lambda value, by, rate: -rate * by),
            instead("next_value", lambda value, by, rate: rate * by),
        ],
    ),
    Mistake(
        "rate-on-value",
        "multiplies the present value by the learning rate as well.",
        "The rate sets only the size of the move. With a rate of 0 the value should stay put.",
        [instead("next_value", lambda value, by, rate: (value - by) * rate)],
    ),
    Mistake(
        "upside-down",
        "divides by the learning rate, so a smaller rate makes a larger move.",
        "Half the rate should make half the move.",
        [instead("next_value", lambda value, by, rate: value - by / rate)],
    ),
    # nudge, numerical_gradient
    Mistake(
        "flipped-sign",
        "gives the derivative the opposite sign.",
        "Where the function rises to the right, its derivative is positive. Check which way round "
        "you subtract.",
        scaled("nudge", -1) + scaled("numerical_gradient", -1),
    ),
    Mistake(
        "factor-of-two",
        "is off by a factor of two.",
        "How far apart are the two places where you call the function? That depends on whether "
        "you nudge one way or both ways.",
        scaled("nudge", 2, 0.5) + scaled("numerical_gradient", 2, 0.5),
    ),
    Mistake(
        "rise-only",
        "gives how much the function changed, not how much it changed per unit.",
        "Half the nudge makes half the change, yet should give about the same derivative.",
        [
            {"nudge": lambda use, *given: use.rise(*given)},
            {"nudge": lambda use, *given: 2 * use.rise(*given)},
            *scaled("numerical_gradient", *USUAL_NUDGES),
        ],
    ),
    Mistake(
        "missing-brackets",
        "divides only one of the two values by the nudge, or multiplies by the nudge.",
        BRACKETS,
        [
            instead("nudge", lambda f, at, size: f(at + size) - f(at) / size),
            instead("nudge", lambda f, at, size: f(at + size) - f(at - size) / (2 * size)),
            {"nudge": lambda use, f, at, size: use.rise(f, at, size) * size},
        ],
    ),
    Mistake(
        "upside-down",
        "divides the nudge by the change, instead of the change by the nudge.",
        "A steeper function should give a larger number.",
        [after("nudge", np.reciprocal)],
    ),
    Mistake(
        "nudged-together",
        "nudges all the parameters at once, so their effects are added together.",
        "Each derivative asks what happens when one parameter moves and the others stay.",
        [
            after("numerical_gradient", np.sum),
            after("numerical_gradient", lambda slopes: np.full_like(slopes, slopes.sum())),
        ],
    ),
    Mistake(
        "nudge-not-undone",
        "leaves each nudge in place while it measures the next parameter.",
        "Every parameter's turn should begin at the original point.",
        [after("numerical_gradient", np.cumsum)],
    ),
    Mistake(
        "no-difference",
        "finds no change in any direction: the two values it compares are the same.",
        "`b = a` gives one array a second name, so nudging one nudges both. Print the two points "
        "just before you use them.",
        [after("numerical_gradient", np.zeros_like)],
    ),
    # is_diverging, should_stop, outside
    Mistake(
        "reversed-comparison",
        "says True where it should say False, and False where it should say True.",
        COMPARISON,
        [after(part, np.logical_not) for part in ("is_diverging", "should_stop", "outside")],
    ),
    Mistake(
        "reversed-comparison",
        "stops when both changes are large.",
        COMPARISON,
        [instead("all_within", lambda changes, tolerance: min(changes) > tolerance)],
    ),
    Mistake(
        "wrong-entries",
        "compares other entries than the first and the last.",
        "The question is where the run ended against where it began, whatever came between. "
        "Python counts from 0, and from the end with negative numbers.",
        [
            instead("is_diverging", lambda errors: errors[-1] > errors[-2]),
            instead("is_diverging", lambda errors: errors[-1] > errors[1]),
            instead("is_diverging", lambda errors: errors[1] > errors[0]),
            instead("is_diverging", lambda errors: max(errors) > errors[0]),
            instead("is_diverging", lambda errors: errors[-1] > min(errors)),
            instead("is_diverging", lambda errors: any(np.diff(errors) > 0)),
            instead("is_diverging", lambda errors: all(np.diff(errors) > 0)),
        ],
    ),
    Mistake(
        "lost-size",
        "takes a large move in one direction for a small one, because it is negative.",
        "A change of -5 is less than any tolerance. What matters is how large a change is.",
        [
            instead("should_stop", lambda old, new, tolerance: max(new - old) <= tolerance),
            instead("should_stop", lambda old, new, tolerance: max(old - new) <= tolerance),
        ],
    ),
    Mistake(
        "and-or",
        "stops as soon as either parameter has settled.",
        "If one of them is still moving, is the run over?",
        [instead("all_within", lambda changes, tolerance: min(changes) <= tolerance)],
    ),
    Mistake(
        "one-parameter",
        "looks at only one of the two parameters.",
        "One can stand still while the other is on its way.",
        [
            before("all_within", lambda changes, tolerance: (changes[:1], tolerance)),
            before("all_within", lambda changes, tolerance: (changes[1:], tolerance)),
        ],
    ),
    Mistake(
        "combined-changes",
        "combines the two changes into one distance. Some programs do, but not this rule.",
        "Hold each parameter's change against the tolerance by itself.",
        [
            instead("all_within", lambda changes, tolerance: sum(changes) <= tolerance),
            instead("all_within", lambda changes, tolerance: np.hypot(*changes) <= tolerance),
        ],
    ),
    Mistake(
        "and-or",
        "never finds a value outside the range.",
        "Can one value be too small and too large at the same time?",
        [after("outside", np.zeros_like)],
    ),
    Mistake(
        "one-side",
        "looks at only one end of the range.",
        "There are two ways to be outside.",
        [
            instead("outside", lambda x, new_x: new_x > x.max()),
            instead("outside", lambda x, new_x: new_x < x.min()),
        ],
    ),
    Mistake(
        "wrong-entries",
        "takes the first and last values of x for the ends of its range.",
        "The rows can come in any order.",
        [instead("outside", lambda x, new_x: (new_x < x[0]) | (new_x > x[-1]))],
    ),
    Mistake(
        "boundary",
        "is right except when the two things it compares are exactly equal.",
        "Read the exercise again: on which side does a tie fall? `<` and `<=` differ only there.",
        [
            instead("is_diverging", lambda errors: errors[-1] >= errors[0]),
            instead("all_within", lambda changes, tolerance: max(changes) < tolerance),
            instead("outside", lambda x, new_x: (new_x <= x.min()) | (new_x >= x.max())),
        ],
    ),
    # stability_limit, mean_rate
    Mistake(
        "factor-of-two",
        "gives the rate that lands on the minimum in one step.",
        "A larger rate overshoots and can still settle. How far must a step go to land as high "
        "on the other side as it started?",
        scaled("stability_limit", 0.5),
    ),
    Mistake(
        "upside-down",
        "gives a larger limit for a more sharply curved valley.",
        "Does a sharp curve allow longer steps, or call for shorter ones?",
        [after("stability_limit", np.reciprocal), instead("stability_limit", lambda c: 2 * c)],
    ),
    Mistake(
        "upside-down",
        "divides by the number of rows.",
        "The mean gradient is smaller than the summed one. To make the same move with it, must "
        "the rate be smaller or larger?",
        [instead("mean_rate", lambda summed_rate, rows: summed_rate / rows)],
    ),
    Mistake(
        "sum-not-mean",
        "returns the summed gradient's rate unchanged.",
        "How many times smaller is a mean than a sum? The rate has to make up for that.",
        [instead("mean_rate", lambda summed_rate, rows: summed_rate)],
    ),
    # standardize
    Mistake(
        "flipped-sign",
        "mirrors the values: the largest becomes the smallest.",
        "A value above the mean should come out positive.",
        scaled("standardize", -1),
    ),
    Mistake(
        "wrong-count",
        "uses the standard deviation that divides by one less than the number of rows, as pandas "
        "and `statistics.stdev` do. That scales just as well, but this course uses the other.",
        "NumPy's own default is the one we want.",
        [instead("standardize", lambda x: (x - x.mean()) / x.std(ddof=1))],
    ),
    Mistake(
        "multiplied-by-std",
        "multiplies by the standard deviation, which spreads wide data even wider.",
        "The result should count how many standard deviations each value lies from the mean.",
        [instead("standardize", lambda x: (x - x.mean()) * x.std())],
    ),
    Mistake(
        "missing-brackets",
        "divides only the mean by the standard deviation.",
        BRACKETS,
        [instead("standardize", lambda x: x - x.mean() / x.std())],
    ),
    Mistake(
        "not-centred",
        "scales the values, but does not centre them.",
        "The result should have a mean of 0.",
        [instead("standardize", lambda x: x / x.std())],
    ),
    Mistake(
        "not-scaled",
        "centres the values, but does not scale them.",
        "The result should have a standard deviation of 1.",
        [instead("standardize", lambda x: x - x.mean())],
    ),
    Mistake(
        "wrong-spread",
        "divides by the variance or by the range, not by the standard deviation.",
        "Print the standard deviation of your result: it should be 1.",
        [
            instead("standardize", lambda x: (x - x.mean()) / x.var()),
            instead("standardize", lambda x: (x - x.mean()) / np.ptp(x)),
            instead("standardize", lambda x: (x - x.min()) / np.ptp(x)),
        ],
    ),
    # predict_many, gradient_many
    Mistake(
        "not-summed",
        "multiplies each feature by its slope, but never adds up a row's products.",
        "Each row needs one prediction. `*` works entry by entry, and does no adding.",
        [instead("predict_many", lambda table, a, slopes: a + table * slopes)],
    ),
    Mistake(
        "wrong-axis",
        "adds up the wrong way through the table.",
        "Print the `.shape` of your sum. `axis=0` leaves one number for each column, `axis=1` one "
        "for each row, and no axis just one number.",
        [
            instead("predict_many", lambda table, a, slopes: a + (table * slopes).sum(axis=0)),
            instead("predict_many", lambda table, a, slopes: a + (table * slopes).sum()),
            after("gradient_many", lambda pair: (pair[0], pair[1].sum())),
            after("gradient_many", lambda pair: (pair[0], pair[1].mean())),
        ],
    ),
    Mistake(
        "repeated-intercept",
        "adds the intercept once for every feature.",
        "A prediction has one intercept, however many features there are.",
        [before("predict_many", lambda table, a, slopes: (table, a * len(slopes), slopes))],
    ),
    Mistake(
        "one-feature",
        "uses only one feature, the first or the last.",
        "Every column has a slope, and each adds its share to the prediction.",
        [
            before("predict_many", lambda table, a, slopes: (table[:, :1], a, slopes[:1])),
            before("predict_many", lambda table, a, slopes: (table[:, -1:], a, slopes[-1:])),
        ],
    ),
    Mistake(
        "wrong-count",
        "divides by the number of features or parameters, not by the number of rows.",
        "`table.shape` holds two counts. Which of them is the number of rows?",
        [
            {
                "gradient_many": lambda use, table, *rest, more=more: [
                    half * len(table) / (table.shape[1] + more)
                    for half in gradient_many(use, table, *rest)
                ]
            }
            for more in (0, 1)
        ],
    ),
    Mistake(
        "swapped",
        "returns the slopes' derivatives first, and the intercept's last.",
        "The intercept always comes first here.",
        [after("gradient_many", lambda pair: pair[::-1])],
    ),
    # r_squared, typical_residual
    Mistake(
        "unexplained-share",
        "gives the share of the variation that the predictions miss.",
        "Perfect predictions should score 1, and always guessing the mean should score 0.",
        [after("r_squared", lambda explained: 1 - explained)],
    ),
    Mistake(
        "sum-not-mean",
        "compares a total over the rows with a mean over the rows.",
        "Two totals or two means will do, but not one of each. A variance is a mean.",
        [
            instead("r_squared", lambda y, guess: 1 - np.sum((y - guess) ** 2) / y.var()),
            instead("r_squared", lambda y, guess: 1 - np.mean((y - guess) ** 2) / y.var() / len(y)),
        ],
    ),
    Mistake(
        "factor-of-two",
        "halves the squared residuals, as our error does, but not what it compares them with.",
        "Measure the predictions and the baseline in the same way.",
        [after("r_squared", lambda explained: 1 - (1 - explained) / 2)],
    ),
    Mistake(
        "upside-down",
        "divides the variation in y by the squared residuals.",
        "Smaller residuals should raise the score.",
        [after("r_squared", lambda explained: 1 - 1 / (1 - explained))],
    ),
    Mistake(
        "wrong-baseline",
        "compares the residuals with something other than the spread of y around its own mean.",
        "The score to beat belongs to someone who knows no features, and guesses the same for "
        "every row. What is their best guess, and by how much do they miss?",
        [
            before("r_squared", lambda y, guess: (guess, y)),
            instead("r_squared", lambda y, guess: 1 - np.sum((y - guess) ** 2) / np.sum(y**2)),
            instead("r_squared", lambda y, p: 1 - sum((y - p) ** 2) / sum((y - p.mean()) ** 2)),
        ],
    ),
    Mistake(
        "other-convention",
        "uses a formula that gives R² only for a best line on the rows it was fitted to.",
        "On other rows it can praise predictions that are far off. Start from the residuals.",
        [
            instead("r_squared", lambda y, guess: np.corrcoef(y, guess)[0, 1] ** 2),
            instead("r_squared", lambda y, guess: np.mean((guess - y.mean()) ** 2) / y.var()),
            instead("r_squared", lambda y, guess: 1 - (y - guess).var() / y.var()),
        ],
    ),
    Mistake(
        "no-root",
        "stops at the mean squared residual, which is in squared units.",
        "If y is in kilograms, the answer should be in kilograms too.",
        [after("typical_residual", np.square)],
    ),
    Mistake(
        "factor-of-two",
        "keeps the half from our error.",
        "If every prediction misses by 3, the typical residual should be 3.",
        scaled("typical_residual", 0.5**0.5),
    ),
    Mistake(
        "sum-not-mean",
        "takes the root of the total of the squares, not of their mean.",
        "The same points listed twice should give the same answer. Mind what is under the root.",
        [
            instead("typical_residual", lambda y, guess: np.linalg.norm(y - guess)),
            instead("typical_residual", lambda y, guess: np.linalg.norm(y - guess) / len(y)),
        ],
    ),
    Mistake(
        "not-squared",
        "averages the residuals or their sizes, not their squares.",
        "A root taken straight after a square undoes it. What comes between the two?",
        [
            instead("typical_residual", lambda y, guess: np.mean(abs(y - guess))),
            instead("typical_residual", lambda y, guess: np.mean(y - guess)),
        ],
    ),
    Mistake(
        "square-of-sum",
        "averages the residuals first and squares afterwards, so misses above and below cancel.",
        "Each residual gets its own square. Look at where your brackets close.",
        [instead("typical_residual", lambda y, guess: abs(np.mean(y - guess)))],
    ),
    Mistake(
        "other-convention",
        "gives the residuals' standard deviation, which overlooks a miss that all rows share.",
        "If every prediction is 3 too low, the typical residual should be 3.",
        [instead("typical_residual", lambda y, guess: np.std(y - guess))],
    ),
    # batch_gradient, decay, momentum
    Mistake(
        "wrong-rows",
        "uses all the rows, or the first few, and not the ones in the batch.",
        "`rows` holds positions, and an array can be indexed with an array of them.",
        [
            before("batch_gradient", lambda x, y, a, b, rows: (x, y, a, b, np.arange(len(x)))),
            before("batch_gradient", lambda x, y, a, b, rows: (x, y, a, b, np.arange(len(rows)))),
        ],
    ),
    Mistake(
        "wrong-count",
        "adds up the batch's rows, but divides by the number of rows in all the data.",
        "A batch's gradient is a mean over that batch.",
        [
            {
                "batch_gradient": lambda use, x, y, a, b, rows: (
                    use.gradient(x[rows], y[rows], a, b) * len(rows) / len(x)
                )
            }
        ],
    ),
    Mistake(
        "missing-brackets",
        "does its divisions and its addition in another order than the formula.",
        BRACKETS,
        [
            instead("decay", lambda first, step, halfway: first + step / halfway),
            instead("decay", lambda first, step, halfway: first / (1 + step) / halfway),
            instead("decay", lambda first, step, halfway: first / (1 + step) * halfway),
        ],
    ),
    Mistake(
        "upside-down",
        "makes the rate grow as the steps go by.",
        "Work out step 0 and step `halfway` by hand: they should give the first rate, and half.",
        [
            instead("decay", lambda first, step, halfway: first * (1 + step / halfway)),
            instead("decay", lambda first, step, halfway: first * step / (step + halfway)),
        ],
    ),
    Mistake(
        "whole-division",
        "lowers the rate in jumps, and holds it still in between.",
        "`//` rounds down to a whole number.",
        [instead("decay", lambda first, step, halfway: first / (1 + step // halfway))],
    ),
    Mistake(
        "other-convention",
        "halves the rate again every `halfway` steps. That schedule is in use too, but it falls "
        "faster than ours.",
        "At twice `halfway`, ours is down to a third.",
        [instead("decay", lambda first, step, halfway: first * 0.5 ** (step / halfway))],
    ),
    Mistake(
        "flipped-sign",
        "subtracts the gradient. Some books do, and then add the velocity to the parameters.",
        "Our velocity gathers gradients as they are. The minus sign comes later, in the step.",
        [before("momentum", lambda velocity, gradient, carry: (velocity, -gradient, carry))],
    ),
    Mistake(
        "misplaced-carry",
        "applies the carry to the new gradient, or to nothing.",
        "Only the past fades. With a carry of 0 this should be plain gradient descent.",
        [
            instead("momentum", lambda velocity, gradient, carry: velocity + carry * gradient),
            instead("momentum", lambda velocity, gradient, carry: carry * (velocity + gradient)),
            instead("momentum", lambda velocity, gradient, carry: velocity + gradient),
        ],
    ),
    Mistake(
        "other-convention",
        "takes a weighted average of velocity and gradient. Adam does that, and it works with a "
        "larger rate.",
        "In ours the new gradient counts in full.",
        [before("momentum", lambda old, new, carry: (old, (1 - carry) * new, carry))],
    ),
    # sigmoid
    Mistake(
        "flipped-sign",
        "falls as the score rises.",
        "A large score should give nearly 1. What must the exponential be then?",
        [before("sigmoid", lambda score: (-score,))],
    ),
    Mistake(
        "missing-brackets",
        "divides by 1 alone, and adds the exponential afterwards.",
        BRACKETS,
        [instead("sigmoid", lambda score: 1 + np.exp(-score))],
    ),
    Mistake(
        "flipped-sign",
        "subtracts the exponential, so its answers do not stay between 0 and 1.",
        "A score of 0 should give one half. Work that one out by hand.",
        [instead("sigmoid", lambda score: 1 / (1 - np.exp(-score)))],
    ),
]
