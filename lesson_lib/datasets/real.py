"""The two real data sets that come with the lessons. data/README.md credits them."""

import csv
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from lesson_lib.datasets.dataset import Dataset
from lesson_lib.shipped import shipped_folder

ADULT_FEATURES = {"height": "height (cm)", "waist": "waist (cm)", "age": "age (years)"}
SPECIES = ("Adelie", "Chinstrap", "Gentoo")


def adults(features: str | Sequence[str] = ("height", "waist", "age")) -> Dataset:
    """The weights of 4,928 US adults (NHANES 2017-2018, CDC/NCHS) against the chosen features.

    >>> adults("height").x_names
    ('height (cm)',)
    """
    chosen = [features] if isinstance(features, str) else list(features)
    if not chosen or not set(chosen) <= set(ADULT_FEATURES):
        raise ValueError(f"Choose features from {', '.join(ADULT_FEATURES)}, not {features!r}.")
    table = np.loadtxt(shipped_folder("data") / "adults.csv", delimiter=",", skiprows=1)
    return Dataset(
        table[:, [list(ADULT_FEATURES).index(name) for name in chosen]],
        table[:, -1],
        x_names=[ADULT_FEATURES[name] for name in chosen],
        y_name="weight (kg)",
    )


def penguins(species: str | None = None) -> Dataset:
    """Body mass against flipper length, for all the measured Palmer penguins or for one species.

    >>> penguins().rows, penguins(species="Gentoo").rows
    (342, 123)
    """
    kept = SPECIES if species is None else (str(species).capitalize(),)
    if kept[0] not in SPECIES:
        raise ValueError(f"Choose a species from {', '.join(SPECIES)}, not {species!r}.")
    rows = csv.DictReader(penguins_file().read_text(encoding="utf-8").splitlines())
    measured = [row for row in rows if row["species"] in kept and row["body_mass_g"] != "NA"]
    return Dataset(
        [float(row["flipper_length_mm"]) for row in measured],
        [float(row["body_mass_g"]) for row in measured],
        x_names="flipper length (mm)",
        y_name="body mass (g)",
    )


def penguins_file() -> Path:
    """The penguins' whole table, with its text columns and missing values, to practise on."""
    return shipped_folder("data") / "penguins.csv"
