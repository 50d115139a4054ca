import numpy as np

from engine.data.catalogue import load_data
from engine.data.telling import telling_axes
from tests.support import dataset


def test_the_canvas_opens_on_the_columns_that_matter():
    x = np.random.default_rng(0).normal(size=(300, 6))
    x[:, 0], x[5, 2] = 7.0, np.nan
    total = 2 * x[:, 4] + x[:, 1]
    assert telling_axes(dataset(x, total), "regression")[0] == 4
    classes = np.where(total > 0, "yes", "no").tolist()
    assert telling_axes(dataset(x, classes), "classification") == (4, 1)
    assert telling_axes(dataset(x), "clustering") == "pca"


def test_two_columns_keep_their_order():
    assert telling_axes(load_data("moons"), "classification") is None
