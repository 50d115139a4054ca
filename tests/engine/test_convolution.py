"""Convolution by hand agrees with torch, and explains sizes that cannot be."""

from itertools import product

import numpy as np
import pytest
import torch
from PIL import Image
from torch.nn.functional import avg_pool2d, conv2d, max_pool2d

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.editing import erase_points
from chalkstep.engine.data.media import picture_data
from chalkstep.engine.scene.marks import Focus
from chalkstep.engine.session.session import Session
from tests.support import result, run

HOUSE = load_data("house")
POOLS = {
    "max": lambda x: max_pool2d(x, 2),
    "average": lambda x: avg_pool2d(x, 2),
    "sum": lambda x: avg_pool2d(x, 2, divisor_override=1),
}


@pytest.mark.parametrize("colour", ["binary", "grey", "rgb"])
@pytest.mark.parametrize("pooling", POOLS)
def test_it_matches_torch(colour, pooling):
    rng = np.random.default_rng(0)
    picture = picture_data("noise", rng.integers(0, 256, (9, 12, 3), dtype=np.uint8))
    for side, stride, padding in product((1, 2, 3, 5), (1, 2, 3), (0, 2)):
        kernel = rng.normal(size=(side, side))
        chosen = {"kernel": kernel.tolist(), "stride": stride, "padding": padding, "size": 12}
        found = result(run("convolution", picture, colour=colour, pooling=pooling, **chosen))
        x = torch.tensor(found["input"], dtype=torch.float64)
        weights = torch.tensor(kernel).expand(1, len(x), side, side)
        wanted = conv2d(x, weights, stride=stride, padding=padding)
        assert len(found["output"]) == (9 - side + 2 * padding) // stride + 1
        np.testing.assert_allclose(found["output"], wanted[0].numpy(), atol=1e-9)
        np.testing.assert_allclose(found["pooled"], POOLS[pooling](wanted)[0].numpy(), atol=1e-9)


def test_the_textbook_example_cell_by_cell():
    image = [[1, 1, 1, 0, 0], [0, 1, 1, 1, 0], [0, 0, 1, 1, 1], [0, 0, 1, 1, 0], [0, 1, 1, 0, 0]]
    kernel = [[1, 0, 1], [0, 1, 0], [1, 0, 1]]
    session = run("convolution", HOUSE, 1, image=image, kernel=kernel, colour="binary")
    assert result(session)["output"][0] == [4, None, None]
    nine = "1 × 1 + 1 × 0 + 1 × 1 + 0 × 0 + 1 × 1 + 1 × 0 + 0 × 1 + 0 × 0 + 1 × 1"
    assert str(session.frame({}).explanation.lines[0]) == f"y = {nine} = 4"
    session.timeline.forward(99)
    assert result(session)["output"] == [[4, 3, 4], [2, 4, 3], [2, 3, 4]]


def test_a_file_is_shrunk_and_made_grey_as_pillow_does(tmp_path):
    pixels = np.random.default_rng(1).integers(0, 256, (4, 8, 3), dtype=np.uint8)
    Image.fromarray(pixels.repeat(10, axis=0).repeat(10, axis=1)).save(tmp_path / "a.png")
    found = result(run("convolution", load_data(tmp_path / "a.png")))
    np.testing.assert_allclose(found["input"][0], Image.fromarray(pixels).convert("L"), atol=1)


def test_painting_keeps_the_place_and_gives_way_to_another_picture():
    session = run("convolution", HOUSE, 5)
    session.drag(Focus("paint"), (160, 200))
    assert np.count_nonzero(np.equal(result(session)["input"], 255)) == 1
    assert session.moment().state.step == 5
    session.load(load_data("sunset"))
    assert np.shape(result(session)["input"]) == (1, 6, 8)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"size": 2, "pooling": "none"}, "2 − 3 + 2 × 0 is below 0"),
        ({"stride": 6}, "does not fit on the 1 × 1 feature map"),
    ],
)
def test_impossible_sizes_are_explained_with_a_remedy(changes, words):
    session = run("convolution", HOUSE, 3)
    session.change(changes)
    assert words in str(session.problem)
    session.change(session.problem.fixes[0].changes)
    assert session.running


@pytest.mark.parametrize(
    "changes", [{"kernel": [[1, 2]]}, {"kernel": []}, {"image": [[1], [1, 2]]}, {"image": [[256]]}]
)
def test_bad_grids_are_refused(changes):
    with pytest.raises(InputError):
        Session("convolution", HOUSE, changes)


def test_a_picture_with_rows_erased_is_refused():
    assert "every pixel" in str(Session("convolution", erase_points(HOUSE, np.array([1]))).problem)


def test_a_dial_of_a_larger_kernel_changes_nothing():
    session = Session("convolution", load_data("house"))
    before = session.settings
    session.drag(Focus("weight", (3, 0)), (5.0, 0.0))
    assert session.settings == before
