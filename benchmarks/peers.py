"""Notebook cells that show the explorer's three panels in the two usual ways."""

SET_UP = """
import ipywidgets
import numpy as np
from lesson_lib import datasets

x, y = datasets.synthetic().x, datasets.synthetic().y
across, up = np.meshgrid(np.linspace(0, 8, 60), np.linspace(-2, 6, 60))
heights = np.log(np.mean((across[..., None] + up[..., None] * x - y) ** 2, axis=-1))
slider = ipywidgets.FloatLogSlider(0.01, min=-3, max=-0.05, step=0.05, description="Learning rate")

def history(rate):
    rows, a, b = [], 1.13, -1.08
    for _ in range(1000):
        misses = a + b * x - y
        rows.append((a, b, np.mean(misses**2) / 2))
        a, b = a - rate * np.mean(misses), b - rate * np.mean(misses * x)
    return np.transpose(rows)
"""

DRAW = """
import matplotlib.pyplot as plt

def draw(rate):
    a, b, errors = history(rate)
    panels = plt.subplots(1, 3, figsize=(11, 3.7))[1]
    panels[0].plot(x, y, ".", [0, 2], [a[-1], a[-1] + 2 * b[-1]])
    panels[1].contour(across, up, heights, 12)
    panels[1].plot(a, b)
    panels[2].semilogy(errors)
    return panels
"""

INTERACT = (
    f"{SET_UP}{DRAW}\nipywidgets.interact(lambda rate: [draw(rate), plt.show()][1], rate=slider);"
)

BQPLOT = f"""{SET_UP}
import bqplot

def figure(x_ends, y_ends, vertical=bqplot.LinearScale):
    scales = dict(
        x=bqplot.LinearScale(min=x_ends[0], max=x_ends[1]), y=vertical(min=y_ends[0], max=y_ends[1])
    )
    axes = [bqplot.Axis(scale=scales["x"]), bqplot.Axis(scale=scales["y"], orientation="vertical")]
    size = dict(width="330px", height="330px")
    return bqplot.Figure(marks=[bqplot.Lines(scales=scales)], axes=axes, layout=size)

figures = [figure((0, 2), (3, 12)), figure((0, 8), (-2, 6))]
figures.append(figure((0, 1000), (0.01, 100), bqplot.LogScale))
figures[0].marks += [bqplot.Scatter(x=x, y=y, scales=figures[0].marks[0].scales, default_size=12)]

def update(_=None):
    a, b, errors = history(slider.value)
    curves = ([0, 2], [a[-1], a[-1] + 2 * b[-1]]), (a, b), (np.arange(1000), errors)
    for shown, curve in zip(figures, curves):
        with shown.marks[0].hold_sync():
            shown.marks[0].x, shown.marks[0].y = curve

slider.observe(update, "value")
update()
ipywidgets.VBox([slider, ipywidgets.HBox(figures)])
"""
