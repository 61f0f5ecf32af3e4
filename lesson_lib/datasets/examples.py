"""The small examples that the lessons work through."""

import numpy as np

from lesson_lib.datasets.arrays import whole_number
from lesson_lib.datasets.dataset import Dataset


def height_weight() -> Dataset:
    """Five people, from chapter 6 of *Data Science Algorithms in a Week* (Packt)."""
    return Dataset(
        [180, 174, 184, 168, 178],
        [75, 71, 83, 63, 70],
        x_names="height (cm)",
        y_name="weight (kg)",
        to_predict=[172],
    )


def three_points() -> Dataset:
    """Few and small enough to work a step by hand. The best line is y = 1 + 2x."""
    return Dataset([1, 2, 3], [4, 3, 8])


def synthetic(rows: int = 100, noise: float = 1.0, seed: int = 0) -> Dataset:
    """y = 4 + 3x + noise, with x spread from 0 to 2 and the noise from 0 to `noise`."""
    rows = whole_number(rows, "rows", least=1)
    random = np.random.RandomState(seed)  # the legacy generator gives the tutorial's digits
    x = 2 * random.rand(rows)
    return Dataset(x, 4 + 3 * x + noise * random.rand(rows), to_predict=[2.5])
