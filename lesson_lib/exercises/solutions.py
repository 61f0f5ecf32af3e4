"""The right answer to each exercise, in parts small enough for a mistake to replace one.

A part calls the others through `use`. That is how a mistake in `average` shows up in the error,
the gradient, the step and the whole descent without being written four times.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Use = Any  # a Program: each of its attributes is a part of this file, or a stand-in for one


def predict(use: Use, x: Array, intercept: float, slope: float) -> Array:
    return intercept + slope * x


def residuals(use: Use, x: Array, y: Array, intercept: float, slope: float) -> Array:
    return y - use.predict(x, intercept, slope)


def average(use: Use, terms: Array) -> float:
    return terms.sum() / len(terms)


def half_mean_square(use: Use, residuals: Array) -> float:
    return use.average(residuals**2) / 2


def error(use: Use, x: Array, y: Array, intercept: float, slope: float) -> float:
    return use.half_mean_square(use.residuals(x, y, intercept, slope))


def derivative(use: Use, residuals: Array, factor: Array | float) -> float:
    """The error's derivative by the parameter that multiplies `factor` in the prediction."""
    return -use.average(residuals * factor)


def by_intercept(use: Use, residuals: Array) -> float:
    return use.derivative(residuals, 1.0)


def by_slope(use: Use, residuals: Array, x: Array) -> float:
    return use.derivative(residuals, x)


def gradient(use: Use, x: Array, y: Array, intercept: float, slope: float) -> Array:
    misses = use.residuals(x, y, intercept, slope)
    return np.array([use.by_intercept(misses), use.by_slope(misses, x)])


def next_value(use: Use, value: float, derivative: float, learning_rate: float) -> float:
    return value - learning_rate * derivative


def step(
    use: Use, x: Array, y: Array, intercept: float, slope: float, learning_rate: float
) -> Array:
    pairs = zip((intercept, slope), use.gradient(x, y, intercept, slope), strict=True)
    return np.array([use.next_value(*pair, learning_rate) for pair in pairs])


def descent(use: Use, x: Array, y: Array, start: Array, learning_rate: float, steps: int) -> list:
    history = [start]
    for _ in range(steps):
        history.append(use.step(x, y, *history[-1], learning_rate))
    return history


def unscale(use: Use, intercept: float, slope: float, mean: float, std: float) -> tuple:
    return intercept - slope * mean / std, slope / std


def rise(use: Use, function: Callable, at: float, size: float) -> float:
    return function(at + size) - function(at)


def nudge(use: Use, function: Callable, at: float, size: float) -> float:
    return use.rise(function, at, size) / size


def is_diverging(use: Use, errors: list[float]) -> bool:
    return errors[-1] > errors[0]


def stability_limit(use: Use, curvature: float) -> float:
    return 2 / curvature


def all_within(use: Use, changes: Array, tolerance: float) -> bool:
    return max(changes) <= tolerance


def should_stop(use: Use, old: Array, new: Array, tolerance: float) -> bool:
    return use.all_within(abs(new - old), tolerance)


def mean_rate(use: Use, summed_rate: float, rows: int) -> float:
    return summed_rate * rows


def standardize(use: Use, x: Array) -> Array:
    return (x - x.mean()) / x.std()


def predict_many(use: Use, table: Array, intercept: float, slopes: Array) -> Array:
    return intercept + table @ slopes


def gradient_many(use: Use, table: Array, y: Array, intercept: float, slopes: Array) -> tuple:
    misses = y - use.predict_many(table, intercept, slopes)
    return use.by_intercept(misses), np.array([use.by_slope(misses, x) for x in table.T])


def r_squared(use: Use, y: Array, predictions: Array) -> float:
    return 1 - np.mean((y - predictions) ** 2) / y.var()


def batch_gradient(
    use: Use, x: Array, y: Array, intercept: float, slope: float, rows: Array
) -> Array:
    return use.gradient(x[rows], y[rows], intercept, slope)


def decay(use: Use, first_rate: float, step: int, halfway: int) -> float:
    return first_rate / (1 + step / halfway)


def momentum(use: Use, velocity: Array, gradient: Array, carry: float) -> Array:
    return carry * velocity + gradient


def numerical_gradient(use: Use, function: Callable, point: Array) -> Array:
    size = 1e-5
    nudges = size * np.eye(len(point))
    return np.array([function(point + by) - function(point - by) for by in nudges]) / (2 * size)


def sigmoid(use: Use, score: Array) -> Array:
    return 1 / (1 + np.exp(-score))


def typical_residual(use: Use, y: Array, predictions: Array) -> float:
    return np.sqrt(np.mean((y - predictions) ** 2))


def outside(use: Use, x: Array, new_x: Array) -> Array:
    return (new_x < x.min()) | (new_x > x.max())
