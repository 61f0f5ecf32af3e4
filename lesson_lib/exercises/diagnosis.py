"""Work out what a wrong function does, from its behaviour alone."""

import dis
import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from lesson_lib.exercises.answers import Answer, describe, flat, read, same, same_numbers, shape
from lesson_lib.exercises.attempt import Attempt, attempt
from lesson_lib.exercises.catalogue import Case, Exercise
from lesson_lib.exercises.later_mistakes import LATER_MISTAKES
from lesson_lib.exercises.mistakes import CHANGED_INPUT, MISTAKES
from lesson_lib.exercises.variants import Mistake, Program, Variant


def solve(exercise: Exercise, case: Case, variant: Variant | None = None) -> Answer:
    return read(getattr(Program(variant or {}), exercise.name)(*case))


def is_right(exercise: Exercise, tried: Attempt, tolerance: float) -> bool:
    return any(
        same(tried.answer, solve(exercise, tried.case, style), tolerance)
        for style in [{}, *exercise.also_right]
    )


def variants_of(exercise: Exercise, mistake: Mistake, parts: set[str]) -> Iterator[Variant]:
    """The ways to make this mistake in an exercise built from these parts."""
    for variant in mistake.variants:
        if variant.keys() <= parts:
            yield from (style | variant for style in [{}, *exercise.also_right])


def find_mistake(exercise: Exercise, attempts: Sequence[Attempt]) -> Mistake | None:
    """The first known mistake that accounts for every attempt."""
    right = Program({})
    getattr(right, exercise.name)(*exercise.cases[0])
    for mistake in [*MISTAKES, *LATER_MISTAKES]:
        if mistake is CHANGED_INPUT and any(tried.changed for tried in attempts):
            return mistake
        variants = variants_of(exercise, mistake, right.used)
        if any(_accounts_for(exercise, variant, attempts) for variant in variants):
            return mistake
    return None


def _accounts_for(exercise: Exercise, variant: Variant, attempts: Sequence[Attempt]) -> bool:
    def gives(tried: Attempt, variant: Variant) -> bool:
        return same_numbers(tried.answer, solve(exercise, tried.case, variant), exercise.tolerance)

    try:
        matches = all(gives(tried, variant) for tried in attempts)
    except ValueError:  # the mistake gives a shape that the next part cannot use
        return False
    # A variant that changes nothing here, as a turned residual in the error, explains nothing.
    return matches and not all(gives(tried, {}) for tried in attempts)


def observe(
    exercise: Exercise, function: Callable, attempts: Sequence[Attempt], wrong: Attempt
) -> str:
    """Something that is true of a function whose mistake has no name, and helps to find it."""
    expected = solve(exercise, wrong.case)
    if not np.isfinite(flat(wrong.answer)).all():
        return (
            "Its answer holds `nan` or `inf`. Look for a division by zero, the root of a negative "
            "number, or values that grow without limit."
        )
    if not same(attempt(function, wrong.case).answer, wrong.answer, exercise.tolerance):
        return (
            "Given the same input twice, it gives two answers. Does it draw random numbers, or "
            "keep something, such as a list, from one call to the next?"
        )
    if shape(wrong.answer) != shape(expected):
        return (
            f"It returns {describe(wrong.answer)}, and here there should be {describe(expected)}. "
            f"The exercise asks for {exercise.returns}."
        )
    if ignored := _ignored(exercise, function, wrong):
        return (
            f"Changing {' or '.join(ignored)} makes no difference to its answer here, and it "
            "should. Is something left out, or taken from a variable outside the function?"
        )
    if all(is_right(exercise, tried, 0.02 + 10 * exercise.tolerance) for tried in attempts):
        return (
            "It is close, but not close enough. If it rounds, leave that for printing; if it "
            "nudges, try a smaller nudge."
        )
    if wrong is not attempts[0]:
        return (
            "It was right on an earlier input. What is different about this one: its size, a "
            "zero, a negative number? Look for a number in your code that should be an argument."
        )
    ratios = (flat(wrong.answer) / flat(expected))[flat(expected) != 0]
    if len(ratios) > 1 and ratios[0] and np.allclose(ratios / ratios[0], 1, rtol=1e-3):
        return (
            f"Each of its numbers is {ratios[0]:.3g} times what it should be here. Look at what "
            "you divide by. Does it need brackets? Is it a fixed number that should be worked out?"
        )
    return (
        "Work this input through by hand, and print your values on the way to see where they part."
    )


def borrowed(function: Callable) -> str:
    """A question about the notebook's numbers that the function reads, if it reads any."""
    if not inspect.isfunction(function):
        return ""
    names = {
        f"`{each.argval}`"
        for each in dis.get_instructions(function)
        if each.opname == "LOAD_GLOBAL"
        and isinstance(function.__globals__.get(each.argval), np.ndarray | list | int | float)
    }
    if not names:
        return ""
    return (
        f"It takes {' and '.join(sorted(names))} from outside the function, but `check` tries "
        "numbers of its own. Should it work from its arguments instead?"
    )


def _ignored(exercise: Exercise, function: Callable, tried: Attempt) -> list[str]:
    """The arguments that change the right answer, but not this function's."""
    names = []
    for place, (name, value) in enumerate(zip(exercise.arguments, tried.case, strict=True)):
        if callable(value):
            changed = partial(_doubled, value)
        elif np.asarray(value).dtype.kind == "f" and not isinstance(value, list):
            changed = 1.5 * value + 0.25
        else:
            continue
        other = (*tried.case[:place], changed, *tried.case[place + 1 :])
        matters = not same(solve(exercise, other), solve(exercise, tried.case), exercise.tolerance)
        if matters and same(attempt(function, other).answer, tried.answer, 0):
            names.append(f"`{name}`")
    return names


def _doubled(function: Callable, at: Answer) -> float:
    return 2 * function(at)
