"""Signals, video and adaptive pooling, against torch."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image
from torch.nn import functional

from chalkstep.engine.base.explanation import Worked
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus
from tests.engine.checks import check_scene, check_worked
from tests.support import result, run

HOUSE = load_data("house")


def checked(session):
    """Its result, once every output's arithmetic and pictures have been checked."""
    moment, algorithm = session.moment(), session.algorithm
    for index in range(len(moment.state.outputs)):
        chosen = replace(moment, focus=Focus("output", (index,)))
        (*_, line) = algorithm.explain(chosen).lines
        assert isinstance(line, Worked)
        check_worked(line)
    for panel in (algorithm.canvas, *algorithm.panels_for(session.settings, session.dataset)):
        check_scene(algorithm.draw(panel.key, moment, View(600, 500)))
    return {key: torch.tensor(value, dtype=torch.float64) for key, value in result(session).items()}


@pytest.mark.parametrize(("stride", "padding", "taps"), [(1, 0, 3), (2, 1, 4), (3, 2, 1)])
def test_a_signal_is_conv1d_and_max_pool1d(stride, padding, taps):
    rng = np.random.default_rng(stride)
    x, w = torch.tensor(rng.normal(size=(1, 1, 11))), torch.tensor(rng.normal(size=(1, 1, taps)))
    given = {"signal": x.ravel().tolist(), "taps": w.ravel().tolist()}
    found = checked(
        run("convolution", HOUSE, input="signal", stride=stride, padding=padding, **given)
    )
    wanted = functional.conv1d(x, w, stride=stride, padding=padding)[0]
    np.testing.assert_allclose(found["output"], wanted, atol=1e-12)
    np.testing.assert_allclose(found["pooled"], functional.max_pool1d(wanted, 2), atol=1e-12)


@pytest.mark.parametrize(("size", "side"), [(8, 4), (7, 2), (8, 1), (4, 3)])
@pytest.mark.parametrize(("how", "name"), [("max", "max"), ("average", "avg")])
def test_adaptive_pooling_is_torch_s(size, side, how, name):
    found = checked(
        run("convolution", HOUSE, size=size, pooling=how, adaptive=True, pooled_size=side)
    )
    wanted = getattr(functional, f"adaptive_{name}_pool2d")(found["output"][None], side)[0]
    np.testing.assert_allclose(found["pooled"], wanted, atol=1e-9)


@pytest.mark.parametrize("count", [2, 3, 6])
def test_an_animation_is_conv3d_over_its_frames(count, tmp_path):
    frames = np.random.default_rng(0).integers(0, 256, (count, 6, 7), dtype=np.uint8)
    first, *rest = map(Image.fromarray, frames)
    first.save(tmp_path / "clip.gif", save_all=True, append_images=rest)
    clip, times = load_data(tmp_path / "clip.gif"), (-1, 0.5, 2)
    session = run("convolution", clip, input="video", frame_weights=times)
    x = torch.tensor(frames[np.arange(3) * count // 3], dtype=torch.float64)
    w = torch.tensor(np.multiply.outer(times, session.settings.kernel))
    wanted = functional.conv3d(x[None], w[None, None])[0, 0]
    np.testing.assert_allclose(checked(session)["output"], wanted, atol=1e-9)


def test_a_difference_of_frames_shows_only_what_moved():
    found = checked(run("convolution", HOUSE, input="video", kernel=[[1]]))
    assert found["output"].nonzero().tolist() == [[1, 2], [1, 6]]


def test_a_signal_needs_no_whole_picture_while_that_panel_is_still_open():
    torn = replace(HOUSE, table=HOUSE.table.take(np.arange(10)))
    session = run("convolution", torn, input="signal")
    check_scene(session.frame({"whole": View()}).scenes["whole"])
