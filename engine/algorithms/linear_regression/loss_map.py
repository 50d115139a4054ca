"""The loss as a map over the bias and one weight, with the path that descent takes across it."""

import math
from functools import lru_cache

import numpy as np

from engine.algorithms.linear_regression import shown
from engine.algorithms.linear_regression.bowl import Bowl
from engine.algorithms.linear_regression.state import LinearMoment
from engine.arithmetic import sub
from engine.arrays import Floats
from engine.scene.canvas import contour, grid_shape
from engine.scene.geometry import Axis, Rect, View
from engine.scene.marks import Curve, Image, Key, Lines, Mark, Points, Scene

CELLS = 9000
CONTOURS = 8  # at least, and fewer than twice as many
MOST_DOTS = 30
ARROW = 42.0  # pixels


def draw_map(moment: LinearMoment, view: View) -> Scene:
    state, index = moment.state, shown.slope_index(moment)
    recipe, pair = state.problem.recipe, [0, index]
    path, here = state.trail.weights[:, pair], shown.weights(moment)[pair]
    if state.last and moment.name != "update":
        path = path[:-1]
    bounds = _bounds(state.bowl.bottom[pair], path[0], view)
    window = view.fit(bounds, 1.0)
    pixel = window.width / view.width

    marks = list(_ground(state.bowl, index, recipe.l1, window, grid_shape(view, CELLS)))
    legend = [Key("start", "text", "ring"), Key("now", "warning", "circle")]
    if not recipe.l1:  # which would move the lowest place away from the bowl's
        marks.append(Points(state.bowl.bottom[None, pair], "text", 13.0, "star"))
        legend.append(Key("best", "text", "star"))
    visible = _thinned(np.vstack([path, here]), pixel)
    strides = np.hypot(*np.diff(visible, axis=0).T) / pixel
    tangled = strides.sum() > 3 * view.width  # a bold line would be a blot, and slow to paint
    apart = strides > 7  # updates with room for a dot
    apart[MOST_DOTS:] = False
    marks += [
        Curve(visible, "warning", 1.0 if tangled else 1.6, opacity=0.45 if tangled else 1.0),
        Points(visible[1:-1][apart[:-1]], "warning", 6.5, "circle"),
        Points(path[:1], "text", 11.0, "ring"),
    ]
    if state.last and moment.name == "gradient" and state.last.gradient[pair].any():
        downhill = -state.last.gradient[pair]
        tip = here + downhill / np.hypot(*downhill) * ARROW * pixel
        marks.append(Lines(np.array([[here, tip]]), "text", 2.0, arrow=True))
    marks.append(Points(here[None], "warning", 10.0, "circle", id="now"))

    bias = "bias, for scaled features" if state.problem.units.scaled else "bias"
    name = "slope" if len(state.params) == 2 else moment.job.data.names[index - 1]
    axes = Axis(f"w₀ ({bias})"), Axis(f"{sub('w', index)} ({name})")
    caption = "Each place is one line, and paler is a lower loss. Click to start from there."
    if moment.name == "gradient":
        exact = len(state.params) == 2 and len(shown.batch(moment)) == len(moment.job.data)
        way = "straight downhill" if exact else "only roughly down this map"
        caption = f"The arrow points against the gradient: {way}."
    elif len(state.params) > 2:
        caption = "The loss with the other weights at their best; paler is lower. Click to start."
    return Scene(marks, bounds, axes, 1.0, caption, legend, click="start")


def start_at(moment: LinearMoment, xy: tuple[float, float]) -> tuple[float, ...]:
    """The `init` for a place on the map. The weights that it does not show are at their best."""
    state, pair = moment.state, [0, shown.slope_index(moment)]
    weights = state.bowl.bottom.copy()
    # Rounded to about a pixel, which keeps the first step's arithmetic short.
    nearness = max(math.dist(xy, weights[pair]), 1e-300)
    weights[pair] = [round(value, 2 - math.floor(math.log10(nearness))) for value in xy]
    return tuple(state.problem.to_users(weights).tolist())


def _bounds(bottom: Floats, start: Floats, view: View) -> Rect:
    """Around the bottom and zero. It holds still, unless the start would be out of sight."""
    reach = float(np.abs(bottom).max()) or 1.0
    x, y = bottom * 0.7
    usual = Rect(x - reach, x + reach, y - reach, y + reach)
    seen = View(view.width, view.height).fit(usual, 1.0)
    over = max(abs(start[0] - x) / seen.width, abs(start[1] - y) / seen.height) * 2
    return usual if over <= 1 else usual.resized(2.3 * reach * over, 2.3 * reach * over)


@lru_cache(maxsize=4)
def _ground(
    bowl: Bowl, index: int, l1: float, window: Rect, shape: tuple[int, int]
) -> tuple[Mark, ...]:
    """Shading and contours. The square root of the rise spaces a bowl's contours evenly."""
    window = window.resized(window.width * 1.04, window.height * 1.04)
    biases, weights = window.cells(*shape)
    rise = bowl.rise(index, biases, weights)
    if l1:
        rise = rise + l1 * np.abs(weights)[:, None]
        rise -= rise.min()
    height = np.sqrt(rise)
    top = float(height.max()) or 1.0
    spacing = 2.0 ** math.floor(math.log2(top / CONTOURS))
    lines = contour(biases, weights, height, np.arange(spacing, top, spacing).tolist())
    shade = Image((height / top * 110).astype(np.uint8), window, "heat")
    return shade, Lines(lines, "accent", opacity=0.4)


def _thinned(path: Floats, pixel: float) -> Floats:
    """The path without the updates that stay on the same pixel."""
    moved = np.diff(np.rint(path[:-1] / pixel), axis=0).any(axis=1)
    return np.vstack([path[:1], path[1:-1][moved], path[-1:]])
