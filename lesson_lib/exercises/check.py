"""Try a learner's function on a few inputs, and say what it does."""

from collections.abc import Callable

import numpy as np

from lesson_lib.exercises import explanations
from lesson_lib.exercises.attempt import Attempt, arrays_put_back, attempt
from lesson_lib.exercises.catalogue import EXERCISES, Exercise
from lesson_lib.exercises.diagnosis import borrowed, find_mistake, is_right, observe, solve
from lesson_lib.exercises.feedback import Feedback
from lesson_lib.exercises.mistakes import CHANGED_INPUT


def check(name: str, function: Callable) -> Feedback:
    """Whether `function` solves the exercise `name`, and if not, which mistake it makes.

    >>> check("predict", lambda x, intercept, slope: intercept + slope * x)
    predict: correct.
    >>> check("predict", lambda x, intercept, slope: slope * x).mistake
    'no-intercept'
    """
    if not isinstance(name, str) or name not in EXERCISES:
        raise ValueError(
            'Give the name of an exercise and then your function, as in check("error", my_error). '
            f"The names are: {', '.join(EXERCISES)}."
        )
    exercise = EXERCISES[name]
    if not callable(function):
        return explanations.not_a_function(exercise)
    # Wrong answers overflow, and so do the known mistakes.
    with np.errstate(all="ignore"), arrays_put_back(function):
        return _judge(exercise, function)


def _judge(exercise: Exercise, function: Callable) -> Feedback:
    attempts: list[Attempt] = []
    for cases in exercise.cases, exercise.edges:
        wrong = []
        for case in cases:
            tried = attempt(function, case)
            if tried.error is not None:
                return explanations.raised(exercise, function, tried, tried.error)
            if tried.no_numbers:
                return explanations.no_numbers(exercise, tried, solve(exercise, case))
            attempts.append(tried)
            if tried.changed or not is_right(exercise, tried, exercise.tolerance):
                wrong.append(tried)
        if wrong:
            return _diagnose(exercise, function, attempts, wrong)
    if exercise.whole_numbers:
        tried = attempt(function, exercise.whole_numbers)
        if tried.error is None and not is_right(exercise, tried, exercise.tolerance):
            return explanations.only_for_floats(exercise, tried, solve(exercise, tried.case))
    return explanations.passed(exercise)


def _diagnose(
    exercise: Exercise, function: Callable, attempts: list[Attempt], wrong: list[Attempt]
) -> Feedback:
    mistake = find_mistake(exercise, attempts)
    tried = next(each for each in wrong if each.changed or mistake is not CHANGED_INPUT)
    shown = explanations.worked(exercise, tried, solve(exercise, tried.case))
    if mistake:
        return explanations.named(exercise, mistake, shown)
    return explanations.failed(
        exercise,
        "Your function gives a different answer, and it matches no mistake that `check` knows.",
        shown,
        borrowed(function),
        f"Hint: {observe(exercise, function, attempts, tried)}",
    )
