"""Change the features so that the error's valley becomes a round bowl, and change back."""

from typing import Any

import numpy as np

from lesson_lib.datasets.arrays import Array, as_numbers
from lesson_lib.datasets.dataset import Dataset


class Scaled(Dataset):
    """Data whose original x equals `mean + (self.columns @ mixing) * std`."""

    def __init__(self, data: Dataset, x: Array, mean: Array, std: Array, mixing: Array) -> None:
        super().__init__(x, data.y, x_names=data.x_names, y_name=data.y_name)
        self.mean, self.std, self.mixing = mean, std, mixing

    def unscale(self, parameters: Any) -> Array:
        """The same line in the original units: for one set of parameters, or a whole history."""
        scaled = self._checked(parameters)
        slopes = np.linalg.solve(self.mixing, scaled[..., 1:].T).T / self.std
        return np.concatenate([scaled[..., :1] - slopes @ self.mean[:, None], slopes], axis=-1)

    def scale(self, parameters: Any) -> Array:
        """The opposite of `unscale`."""
        given = self._checked(as_numbers(parameters, "parameters"))
        intercept = given[..., :1] + given[..., 1:] @ self.mean[:, None]
        return np.concatenate([intercept, (given[..., 1:] * self.std) @ self.mixing.T], axis=-1)

    def _checked(self, parameters: Any) -> Array:
        if np.shape(parameters)[-1:] != (self.features + 1,):
            raise ValueError(f"Give {self.features + 1} parameters, the intercept first.")
        return np.asarray(parameters, dtype=float)


def standardize(data: Dataset) -> Scaled:
    """Give each feature mean 0 and standard deviation 1: (x - mean) / std.

    A constant feature has no spread to divide by, and becomes zero.

    >>> scaled = standardize(Dataset([10, 30], [1, 5]))
    >>> scaled.x, scaled.unscale((3, 2))
    (array([-1.,  1.]), array([-1. ,  0.2]))
    """
    if not isinstance(data, Dataset):
        raise ValueError("standardize takes a Dataset. Make one with Dataset(x, y).")
    constant = np.ptp(data.columns, axis=0) == 0
    mean = np.where(constant, data.columns[0], data.columns.mean(axis=0))
    x = data.columns - mean
    x -= x.mean(axis=0)  # the mean of large numbers, such as timestamps, was itself rounded
    std = np.sqrt(np.einsum("ij,ij->j", x, x) / data.rows)
    std[std == 0] = 1
    x /= std
    return Scaled(data, x, mean, std, np.eye(data.features))


def decorrelate(scaled: Scaled) -> Scaled:
    """Take out of each feature what the earlier ones already say (QR), so none move together."""
    unrelated, mixing = np.linalg.qr(scaled.columns)
    root = np.sqrt(scaled.rows)
    return Scaled(scaled, unrelated * root, scaled.mean, scaled.std, mixing / root)
