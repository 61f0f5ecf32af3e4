"""One look for every picture. A colour means the same everywhere, and is never the only cue."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from lesson_lib.wording import number

Look = dict[str, Any]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
INK, GREY, PALE = "#222222", "#6e6e6e", "#b4b4b4"
ORANGE, GREEN, SKY, BLUE, PINK, GOLD = (
    "#D55E00", "#009E73", "#56B4E9", "#0072B2", "#CC79A7", "#E69F00"
)  # fmt: skip

DATA: Look = {"color": INK, "linestyle": "", "marker": "o", "markersize": 5, "markeredgewidth": 0}
RUN: Look = {"color": ORANGE, "linewidth": 1.8, "solid_joinstyle": "bevel", "zorder": 4}
EARLIER: Look = {"color": ORANGE, "linewidth": 0.8, "alpha": 0.35}
NOW: Look = DATA | {"color": ORANGE, "markersize": 8, "zorder": 6}
START: Look = DATA | {"marker": "s", "markersize": 7, "zorder": 5}
BEST: Look = {"color": GREEN, "linewidth": 1.6, "linestyle": "--", "zorder": 3}
MINIMUM: Look = DATA | {"color": GREEN, "marker": "*", "markersize": 17, "zorder": 5}
RESIDUAL: Look = {"color": SKY, "linewidth": 1.2}
COMPARED: Look = {"color": GREY, "linewidth": 1.6, "linestyle": ":", "zorder": 3}
GROUND: Look = {"color": PALE, "linewidth": 0.9}
CURVE: Look = {"color": GREY, "linewidth": 1.8}
TANGENT: Look = {"color": BLUE, "linewidth": 2, "linestyle": "-."}
WHOLE: Look = NOW | {"clip_on": False}  # for a place known to be on the panel, even at its edge
GONE: Look = WHOLE | {"marker": "^", "markersize": 11}
RACERS: list[Look] = [
    RUN | {"color": colour, "linestyle": dashes}
    for colour, dashes in [(ORANGE, "-"), (BLUE, "--"), (PINK, "-."), (GOLD, ":"), (INK, "-")]
]

# matplotlib's own font lacks Chinese, Japanese and Korean, which a column's name may be in.
_EASTERN = {"Noto Sans CJK JP", "PingFang SC", "Hiragino Sans", "Microsoft YaHei", "Malgun Gothic"}
FONTS = ["DejaVu Sans", *sorted(_EASTERN & set(fontManager.get_font_names()))]


def plot(axes: Axes, x: Any, y: Any, **look: Any) -> None:
    """Like `axes.plot` in under half the time, since the limits of a frame are already set."""
    axes.add_artist(Line2D(np.atleast_1d(x), np.atleast_1d(y), **look))


def label(axes: Axes, title: str, across: str, up: str) -> None:
    """Name a panel and its axes. Names may be users' text, so $ starts no mathematics."""
    plain: Look = {"color": INK, "parse_math": False, "family": FONTS}
    axes.text(
        0.5, 1.04, _short(title, 40), transform=axes.transAxes, ha="center", size=10.5, **plain
    )
    axes.set_xlabel(_short(across, 38), size=10.5, labelpad=2, **plain)
    axes.set_ylabel(_short(up, 34), size=10.5, labelpad=3, **plain)
    axes.tick_params(labelsize=9.5, colors=INK, pad=2, length=3)
    axes.spines[["top", "right"]].set_visible(False)
    for axis, most in (axes.xaxis, 5), (axes.yaxis, 6):
        axis.set_minor_locator(NullLocator())
        if axis.get_scale() == "linear":
            low, high = axis.get_view_interval()
            wordy = max(abs(low), abs(high)) >= 1e4 or abs(high - low) < 0.05
            axis.set_major_locator(MaxNLocator(most - wordy, steps=[1, 2, 5, 10]))
            if abs(high - low) < 1e-3 * abs(high):
                continue  # such as timestamps: matplotlib writes their common part once
        elif axis.get_scale() == "log":
            low, high = axis.get_view_interval()
            axis.set_major_locator(LogLocator(subs=[1, 3] if high < 99 * low else [1], numticks=6))
        axis.set_major_formatter(FuncFormatter(lambda value, _: tick(value)))


def key(axes: Axes, entries: dict[str, Look]) -> None:
    """Say under a panel what its marks mean."""
    if not entries:
        return
    marks = [Line2D([], [], **look) for look in entries.values()]
    names = [_short(name, 24) for name in entries]
    legend = axes.figure.legend(
        marks,
        names,
        loc="lower center",
        ncols=3 if max(map(len, names)) <= 14 and len(names) != 4 else 2,
        bbox_to_anchor=(0.54, -0.012),
        frameon=False,
        fontsize=9,
        labelcolor=INK,
        markerscale=0.8,
        handlelength=1.7,
        handletextpad=0.4,
        columnspacing=0.9,
        labelspacing=0.15,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)


def tick(value: float) -> str:
    """A number short enough to stand beside an axis."""
    for size, letter in (1e9, "B"), (1e6, "M"), (1e3, "k"):
        if 1e4 <= abs(value) < 1e12 and abs(value) >= size:
            return number(value / size) + letter
    if 0 < abs(value) < 1e-3 or abs(value) >= 1e12:
        front, exponent = f"{value:.3e}".split("e")
        return f"{float(front):g}e{int(exponent)}"
    return number(value).replace(",", "")


def padded(values: Sequence[float] | Any, share: float = 0.08) -> tuple[float, float]:
    """A range that holds all the values, with some room around them."""
    low, high = float(min(values)), float(max(values))
    room = share * (high - low) or 0.1 * abs(high) or 1
    return low - room, high + room


def _short(text: str, most: int) -> str:
    text = " ".join(text.split())
    most -= sum(map(str.isupper, text[:most])) // 6  # capitals are wider
    return text if len(text) <= most else text[: most - 1] + "…"
