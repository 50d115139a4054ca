import numpy as np

from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.default_axes import telling_axes
from chalkstep.engine.data.viewpoint import Viewpoint
from tests.support import dataset


def test_the_canvas_opens_on_the_columns_that_matter():
    x = np.random.default_rng(0).normal(size=(300, 6))
    x[:, 0], x[5, 2] = 7.0, np.nan
    total = 2 * x[:, 4] + x[:, 1]
    assert telling_axes(dataset(x, total), "regression").sides[0] == 4
    classes = np.where(total > 0, "yes", "no").tolist()
    assert telling_axes(dataset(x, classes), "classification") == Viewpoint((4, 1))
    assert telling_axes(dataset(x), "clustering") == "pca"


def test_two_columns_keep_their_order():
    assert telling_axes(load_data("moons"), "classification").sides is None


def test_categories_are_chosen_too():
    tennis = load_data("play-tennis")
    sides = telling_axes(tennis, "classification").sides
    assert {tennis.table.names[side].lower() for side in sides} == {"outlook", "humidity"}
