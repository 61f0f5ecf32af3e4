"""Data to fit a line to."""

from lesson_lib.datasets.dataset import Dataset
from lesson_lib.datasets.examples import height_weight, synthetic, three_points
from lesson_lib.datasets.real import adults, penguins, penguins_file

__all__ = [
    "Dataset",
    "adults",
    "height_weight",
    "penguins",
    "penguins_file",
    "synthetic",
    "three_points",
]
