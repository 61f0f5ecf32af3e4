"""The data with a line through them; with several features, predicted against actual."""

from functools import cached_property
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lesson_lib.datasets.arrays import Array
from lesson_lib.datasets.dataset import Dataset
from lesson_lib.views import style
from lesson_lib.views.panels.trail import segments
from lesson_lib.views.style import Look

MOST_STILL, MOST_MOVING = 2000, 120  # points that are drawn once, and in every frame


def sample(rows: int, most: int) -> Any:
    """The numbers of at most `most` rows, the same every time. Fewer are a part of more."""
    if rows <= most:
        return np.arange(rows)
    return np.random.default_rng(0).choice(rows, min(rows, MOST_STILL), replace=False)[:most]


def points_look(rows: int) -> Look:
    size, alpha = (7, 1) if rows <= 20 else (4, 0.8) if rows <= 300 else (2.5, 0.4)
    return style.DATA | {"markersize": size, "alpha": alpha}


class DataPanel:
    def __init__(self, data: Dataset, room: float = 0.3) -> None:
        self.data, self.room = data, room
        self.single = data.features == 1

    @cached_property
    def few(self) -> Any:
        return sample(self.data.rows, MOST_MOVING)

    @cached_property
    def limits(self) -> tuple[tuple[float, float], tuple[float, float]]:
        up = style.padded([self.data.y.min(), self.data.y.max()], self.room)
        return style.padded([self.data.x.min(), self.data.x.max()], 0.12) if self.single else up, up

    def draw_background(self, axes: Axes, entries: dict[str, Look], points: bool = True) -> None:
        data = self.data
        axes.set(xlim=self.limits[0], ylim=self.limits[1])
        shown = sample(data.rows, MOST_STILL) if self.single else self.few
        title = "The data and the line" if self.single else "Predicted against actual"
        if len(shown) < data.rows:
            title = f"A sample: {len(shown):,} of {data.rows:,} rows"
        if self.single:
            style.label(axes, title, data.x_names[0], data.y_name)
            if points:
                style.plot(axes, data.x[shown], data.y[shown], **points_look(data.rows))
            style.key(axes, entries)
        else:
            style.label(axes, title, f"actual {data.y_name}", f"predicted {data.y_name}")
            style.plot(axes, self.limits[0], self.limits[0], **style.GROUND)
            style.key(axes, {"a row": style.NOW, "predicted = actual": style.GROUND})

    def draw_lines(self, axes: Axes, lines: Any, look: Look) -> None:
        """One line, or several at once, each given as (intercept, slope)."""
        if self.single:
            lines, (left, right) = np.atleast_2d(lines), self.limits[0]
            heights = self._near(lines[:, :1] + lines[:, 1:] * [left, right])
            ends = np.full(len(lines), left), np.full(len(lines), right)
            style.plot(axes, segments(*ends), segments(*heights.T), **look)

    def draw_fit(self, axes: Axes, parameters: Array, data: Dataset | None = None) -> bool:
        """The line with its residuals. Returns whether any of it is in view."""
        data = data or self.data
        y, (bottom, top) = data.y[self.few], self.limits[1]
        predicted = self._near(parameters[0] + data.columns[self.few] @ parameters[1:])
        if self.single:
            x = data.x[self.few]
            faint: Look = {"linewidth": 0.7, "alpha": 0.6} if len(x) > 20 else {}
            inside = np.clip(predicted, bottom, top)
            style.plot(axes, segments(x, x), segments(y, inside), **style.RESIDUAL | faint)
            self.draw_lines(axes, parameters, style.RUN | {"linewidth": 2.4})
        else:
            dots: Look = style.NOW | {"markersize": 4}
            style.plot(axes, y, predicted, **dots)
        over, under = predicted > top, predicted < bottom
        # A line that passes from under the panel to over it is seen on the way; dots are not.
        if not (over.all() or under.all() if self.single else (over | under).all()):
            return True
        above = over.sum() >= under.sum()
        arrow: Look = style.GONE | {"marker": "^" if above else "v"}
        style.plot(axes, 0.5, 0.96 if above else 0.04, transform=axes.transAxes, **arrow)
        return False

    def _near(self, heights: Array) -> Array:
        """Heights of 1e70 would overflow the drawing, and 1e6 panels up looks no different."""
        bottom, top = self.limits[1]
        return np.clip(heights, bottom - 1e6 * (top - bottom), top + 1e6 * (top - bottom))
