"""Data to fit a line to."""

from lesson_lib.datasets.dataset import Dataset
from lesson_lib.datasets.examples import height_weight, synthetic, three_points

__all__ = ["Dataset", "height_weight", "synthetic", "three_points"]
