"""A photograph of a digit reaches the CNN looking like the row that it was made from."""

import numpy as np
import pytest
from PIL import Image

from chalkstep.engine.algorithms.cnn.pen import Habit
from chalkstep.engine.algorithms.cnn.photo import ink_of, picture_image
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.catalogue import load_data


def photograph(ink, side, path, *, dark=True):
    """Its corners get half the light of its middle."""
    ink = np.asarray(Image.fromarray(ink.astype(np.float32)).resize((side, side))).clip(0, 1)
    down, across = np.indices(ink.shape) / side - 0.5
    grey = 235 * (1 - down**2 - across**2) * (1 - 0.8 * ink if dark else 0.2 + 0.8 * ink)
    Image.fromarray(grey.astype(np.uint8)).save(path)
    return load_data(path)


@pytest.mark.parametrize("dark", [True, False])
@pytest.mark.parametrize("side", [40, 84, 280])
def test_uneven_light_leaves_the_figure_as_it_was(side, dark, tmp_path):
    mnist = load_data("mnist")
    habit, likeness = Habit(mnist.layout, 20, (14, 14)), []
    for row in range(0, 5000, 700):
        digit = np.array([mnist.table.columns[i].values[row] for i in mnist.features]) / 255
        picture = photograph(digit.reshape(28, 28), side, tmp_path / f"{row}.jpg", dark=dark)
        likeness.append(np.corrcoef(digit, picture_image(ink_of(picture), habit).ravel())[0, 1])
    assert np.mean(likeness) > 0.9


def test_blank_paper_is_refused_however_it_is_lit(tmp_path):
    with pytest.raises(InputError, match="Nothing stands out"):
        ink_of(photograph(np.zeros((28, 28)), 200, tmp_path / "blank.jpg"))
