"""Find the rows of a table that are not data: comments, footers and totals."""

import numpy as np

from lesson_lib.datasets.reading.cells import Kind
from lesson_lib.datasets.reading.grid import Grid, Mask

LAST_ROWS = 5  # where a sum or a mean is looked for


def find_asides(grid: Grid) -> tuple[Mask, Mask]:
    """The rows to set aside: those of text alone, and those that hold a number."""
    numeric, words, kinds = grid.numeric, grid.words, grid.kinds
    rows = np.arange(len(kinds))
    label_column = (kinds != Kind.EMPTY).argmax(axis=1)
    label, label_misplaced = kinds[rows, label_column], numeric[label_column]
    has_number = grid.numbers.any(axis=1)
    wordy = ~has_number & words.any(axis=1) & ~(kinds == Kind.QUESTION).any(axis=1)
    alone = (kinds != Kind.EMPTY).sum(axis=1) == 1

    text = (label == Kind.COMMENT) & (label_misplaced | ~has_number) | wordy & alone
    totals = (label == Kind.TOTAL) | (label == Kind.REMARK) & label_misplaced
    misfit = words[:, numeric].any(axis=1) | grid.too_long
    good = np.flatnonzero(has_number & ~misfit & ~totals)
    if good.size:
        last = good[-1]
        after_a_gap = grid.lines - grid.lines[last] > rows - last
        text |= (rows > last) & (wordy | after_a_gap & words[rows, label_column])

    for row in rows[-LAST_ROWS:]:
        above = grid.values[:row][~(text | totals)[:row]]
        filled = numeric & ~np.isnan(grid.values[row])
        if len(above) > 1 and filled.any():
            own, sums = grid.values[row, filled], np.nansum(above[:, filled], axis=0)
            # With no label, a row must not be taken for a sum by chance, as (3, 6) after (1, 2)
            # and (2, 4) would be.
            telling = (
                words[row, label_column[row]]
                and label_misplaced[row]
                or (len(above) > 3 and sums.all() and filled.sum() > 1)
            )
            totals[row] |= telling and np.allclose(own, sums, rtol=1e-9, atol=0)
            if label[row] == Kind.REMARK:
                means = sums / np.maximum((~np.isnan(above[:, filled])).sum(axis=0), 1)
                totals[row] |= any(np.allclose(own, v, rtol=5e-3, atol=0) for v in (sums, means))
    return (text | totals) & ~has_number, (text | totals) & has_number
