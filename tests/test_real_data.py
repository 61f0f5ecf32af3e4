import numpy as np
import pytest

from lesson_lib import datasets


def r_squared(data):
    design = np.column_stack([np.ones(data.rows), data.columns])
    return 1 - np.linalg.lstsq(design, data.y)[1][0] / (data.rows * data.y.var())


def test_waist_explains_what_height_cannot():
    assert r_squared(datasets.adults("height")) == pytest.approx(0.208, abs=5e-4)
    assert r_squared(datasets.adults(["height", "waist"])) == pytest.approx(0.883, abs=5e-4)


def test_adult_features_come_in_the_order_asked_for():
    data = datasets.adults(["age", "height"])
    assert (data.rows, data.x_names, data.unit) == (4928, ("age (years)", "height (cm)"), "kg")
    assert (data.x[:, 0].min(), data.x[:, 0].max()) == (20, 80)


def test_the_species_share_out_the_penguins():
    rows = [datasets.penguins(name).rows for name in ("Adelie", "chinstrap", "GENTOO")]
    assert rows == [151, 68, 123]
    assert datasets.penguins().rows == sum(rows)


def test_an_unknown_choice_lists_the_known_ones():
    with pytest.raises(ValueError, match="height, waist, age"):
        datasets.adults("shoe size")
    with pytest.raises(ValueError, match="Adelie, Chinstrap, Gentoo"):
        datasets.penguins("Emperor")
