"""Find where a table's data begin, and what its columns are called."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from lesson_lib.datasets.reading.cells import (
    UNIT,
    Row,
    is_comment,
    looks_like_data,
    number_places,
    word_places,
)
from lesson_lib.datasets.reading.source import MOST_COLUMNS, TOO_WIDE

SAMPLE_ROWS = 300
YEAR = re.compile(r"(19|20)\d\d")


@dataclass(frozen=True)
class Header:
    titles: list[str]  # one for each column, and empty where the file gives none
    cells: list[str]  # as written, to know the header if it comes again
    first_line: int  # of the data
    lines_above: list[int]  # a title, or other text that is no part of the table

    @property
    def names(self) -> list[str]:
        """A distinct name for each column."""
        names = [title or f"column {place}" for place, title in enumerate(self.titles, 1)]
        uses = Counter(names)
        return [f"{n} #{place}" if uses[n] > 1 else n for place, n in enumerate(names, 1)]


def find_header(all_rows: Iterable[Row], separator: str) -> Header:
    rows = list(islice(((line, cells) for line, cells in all_rows if any(cells)), SAMPLE_ROWS))
    if not rows:
        raise ValueError("The table is empty. Give a column for x and one for y.")
    data = [cells for _, cells in rows if looks_like_data(cells)]
    data = data or [cells for _, cells in rows if number_places(cells)]
    if not data:
        raise ValueError(
            f'There are no rows of numbers below "{", ".join(rows[0][1])[:60]}" '
            f"(line {rows[0][0]}). Add rows with a number for x and one for y."
        )
    votes = Counter(place for cells in data for place in number_places(cells))
    votes.subtract(place for cells in data for place in word_places(cells))
    numeric = {place for place, vote in votes.items() if vote > 0}
    clean = next((cells for cells in data if not word_places(cells) & numeric), data[0])
    first = next(place for place, (_, cells) in enumerate(rows) if cells is clean)
    width = Counter(map(_filled_width, data)).most_common(1)[0][0]

    above = [place for place in range(first) if _names_columns(rows[place][1], numeric, width)]
    above = [place for place in above if not is_comment(rows[place][1])] or above
    if not above and _named_by_numbers(clean, data[1:]):
        above = [first]
    if not above:
        while first and number_places(rows[first - 1][1]) and not _is_prose(rows[first - 1][1]):
            first -= 1
        top, first_line, cells = first, rows[first][0], []
        titles = [""] * (max(width, len(clean)) if separator else max(map(len, data)))
    else:
        top = above[-1]
        first_line, cells = rows[top][0] + 1, rows[top][1]
        titles = [_tidy(cell) for cell in cells]
        if top - 1 in above and _are_units(cells, rows[top - 1][1], numeric):
            top, cells = top - 1, rows[top - 1][1]
            units = [title.strip("()[]-") for title in titles] + [""] * len(cells)
            titles = [_tidy(f"{c} ({u})" if u else c) for c, u in zip(cells, units, strict=False)]
        titles = _widen(titles, [row for row in data if row is not cells], width, rows[top][0])
    if max(_filled_width(titles), width) > MOST_COLUMNS:
        raise ValueError(TOO_WIDE)
    return Header(titles[:MOST_COLUMNS], cells, first_line, [line for line, _ in rows[:top]])


def _filled_width(cells: list[str]) -> int:
    return max((place for place, cell in enumerate(cells, 1) if cell), default=0)


def _tidy(title: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in title)
    return re.sub(r"^# |^'(.*)'$", r"\1", " ".join(printable.split()))


def _is_prose(cells: list[str]) -> bool:
    return is_comment(cells) or len(word_places(cells)) > len(number_places(cells)) + 1


def _names_columns(cells: list[str], numeric: set[int], width: int) -> bool:
    """Whether a row has words where the rows below have numbers."""
    words, numbers = word_places(cells), number_places(cells)
    if is_comment(cells) and len(cells) != width or not any(map(str.isalnum, "".join(cells))):
        return False
    if sum(map(bool, cells)) < min(width, 2) and not (width == 2 and not cells[0]):
        return False
    years = all(YEAR.fullmatch(cells[place]) for place in numbers)
    named = words & numeric or (len(cells) == width - 1 and len(words) > 1)
    return bool(named) and (years or len(words & numeric) > len(numbers)) and "?" not in cells


def _named_by_numbers(cells: list[str], below: list[list[str]]) -> bool:
    """Whether the top row is "Country, 2019, 2020", or the "0, 1, 2" that pandas writes."""
    places = sorted(number_places(cells))
    names = [cells[place] for place in places]
    others = [row[place] for row in below for place in places if place < len(row)]
    if len(names) < 2 or not others:
        return False
    if all(map(YEAR.fullmatch, names)):
        return sum(bool(YEAR.fullmatch(cell)) for cell in others) < len(others) / 4
    counting = names == [str(place) for place in range(len(names))]
    return counting and (not cells[0] or all(re.search(r"[.,]", cell) for cell in others))


def _are_units(cells: list[str], above: list[str], numeric: set[int]) -> bool:
    units = any(re.fullmatch(rf"{UNIT}|[(\[].*[)\]]", cell) for cell in cells)
    return units and len(above) <= len(cells) and numeric <= word_places(above)


def _widen(titles: list[str], data: list[list[str]], width: int, line: int) -> list[str]:
    """Share out the titles of a header that is shorter than its rows."""
    if len(titles) >= width:
        return titles
    used = sorted({place for cells in data for place, cell in enumerate(cells) if cell})
    if len(used) == len(titles):
        return [titles[used.index(place)] if place in used else "" for place in range(width)]
    labels = [cells[0] for cells in data]
    counted = all(map(str.isdecimal, labels)) and labels == sorted(set(labels), key=int)
    unnamed_text = all(max(number_places(cells)) < len(titles) for cells in data)
    if len(titles) == width - 1 and not unnamed_text and (counted or not number_places(labels)):
        return ["", *titles]  # R gives its column of row names no title
    if unnamed_text:
        return titles + [""] * (width - len(titles))
    raise ValueError(
        f"The header in line {line} has {len(titles)} names, but the rows have {width} cells. "
        "Name every column, and put quotes around any number that holds a comma."
    )
