"""What the benchmarks share: fair timing, and one form of table row."""

import time

import numpy as np


def best_seconds(*jobs, turns=3):
    """Each job's best time, taken in turns so that a busy moment hits them alike."""
    times = np.empty((turns, len(jobs)))
    for turn, place in np.ndindex(times.shape):
        start = time.perf_counter()
        jobs[place]()
        times[turn, place] = time.perf_counter() - start
    return times.min(axis=0)


def print_row(what, ours, instead, goal, unit="s"):
    """The ratio is the other way's figure over ours, so more is better."""
    if unit == "s" and max(ours, instead) < 1:
        ours, instead, unit = 1000 * ours, 1000 * instead, "ms"
    figures = [f"{x:,.0f} {unit}" if x >= 100 else f"{x:.3g} {unit}" for x in (ours, instead)]
    print(f"| {what} | {' | '.join(figures)} | {instead / ours:,.1f}× | {goal} |", flush=True)
