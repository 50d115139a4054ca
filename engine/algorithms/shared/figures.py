"""Shapes and small diagrams that several algorithms draw."""

from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.canvas import canvas_window, fitted_curve
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.viewpoint import Model
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import rows_that_fit, text_grid, whole_rows
from chalkstep.engine.scene.marks import Boxes, Curve, Ink, Key, Labels, Mark, Points
from chalkstep.engine.scene.shapes import text_at

WIRES = 13
WAYS = "→↗↑↖←↙↓↘"


def pixel_size(plane: Plane, view: View) -> Floats:
    """The canvas units in a pixel, across and up."""
    window = canvas_window(plane, view)
    return np.array([window.width / view.width, window.height / view.height])


def circle(sides: int) -> Floats:
    """Places round a circle of radius 1, ending where they began."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def spokes(hub: ArrayLike, ends: Floats) -> Floats:
    """Segments from one place to each of some others."""
    return np.stack([np.broadcast_to(hub, ends.shape), ends], axis=1)


def segments_of(paths: Floats) -> Floats:
    """The segments that make up a path, (places, 2), or several paths of one length."""
    return np.stack([paths[..., :-1, :], paths[..., 1:, :]], axis=-2).reshape(-1, 2, 2)


def beyond_view(plane: Plane, view: View, xy: Floats, inset: float) -> tuple[Floats, list[str]]:
    """The places, with any that are out of view brought to `inset` pixels within the edge.

    With them comes an arrow for each that points to where it really is, or "" if it is in view.
    """
    pixel, middle = pixel_size(plane, view), canvas_window(plane, view).centre
    pixels, half = (xy - middle) / pixel, np.array([view.width, view.height]) / 2
    sides = np.sign(pixels) * (np.abs(pixels) > half)
    eighths = np.rint(np.arctan2(sides[:, 1], sides[:, 0]) / (np.pi / 4)).astype(int)
    gone, room = sides.any(axis=1), np.maximum(half - inset, 0)
    places = np.where(gone[:, None], middle + pixels.clip(-room, room) * pixel, xy)
    return places, [WAYS[way] if out else "" for way, out in zip(eighths, gone, strict=True)]


def fit_marks(plane: Plane, view: View, model: Model, ink: Ink = "accent") -> list[Mark]:
    """A regression model, as this plane can show it. `model` is for a slice to ask."""
    if plane.sliced:
        fit = fitted_curve(plane, view, model, ink)
        return [fit, *_lost_curve(plane, view, fit)]
    assert plane.model
    assert plane.sample
    if plane.solid:
        floor = plane.solid.floor_grid(WIRES)
        heights = plane.model.predict(plane.data.scale.apply(floor.reshape(-1, 2)))[:, :1]
        return [plane.solid.mesh(np.dstack([floor, heights.reshape(WIRES, WIRES)]), ink)]
    if plane.look == "predicted":
        window = canvas_window(plane, view)
        return [Curve(np.repeat([[window.left], [window.right]], 2, axis=1), ink, 2.0)]
    assert plane.outputs is not None
    rows = plane.sample.train
    guesses = np.nan_to_num(plane.outputs[: len(rows), 0])
    return [Points(plane.places(rows, guesses), ink, 6.0, "circle", id="predictions")]


def fit_key(plane: Plane, name: str, ink: Ink = "accent") -> Key:
    if plane.look == "answers":
        return Key("predictions", ink, "circle")
    return Key("predicted = actual" if plane.look == "predicted" else name, ink)


def _lost_curve(plane: Plane, view: View, fit: Curve) -> list[Mark]:
    """A note at the canvas's edge, if a fitted curve passes wholly above or below the view."""
    window, heights = canvas_window(plane, view), fit.xy[:, 1]
    if heights.max() < window.bottom:
        y, words, offset = window.bottom, "↓ the model is below the view", (0, -14)
    elif heights.min() > window.top:
        y, words, offset = window.top, "↑ the model is above the view", (0, 14)
    else:
        return []
    return [text_at(window.centre[0], y, words, "accent", offset=offset, bold=True, backed=True)]


def square_grid(
    count: int, room: ArrayLike, gap: ArrayLike, largest: float
) -> tuple[Floats, float]:
    """The cells (column, row) about the origin, and the side, of the largest squares that fit.

    `room` and the `gap` that each square needs beside it are in pixels, across and down.
    """
    across = np.arange(1, count + 1)
    grids = np.column_stack([across, -(-count // across)])
    sides = np.minimum((np.divide(room, grids) - gap).min(axis=1), largest)
    cells = np.column_stack(np.divmod(np.arange(count), across[sides.argmax()])[::-1])
    return cells - cells.max(axis=0) / 2, float(sides.max())


def row_table(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    area: Rect,
    lit: Collection[int] = (),
    pick: str | None = None,
    keys: ArrayLike | None = None,
) -> list[Mark]:
    """A `text_grid` whose rows light up whole, and are picked whole by their `keys`."""
    return text_grid(header, rows, area, whole_rows(lit, header), pick, keys)


def class_bars(data: Data, area: Rect, shares: Floats, texts: Sequence[str]) -> list[Mark]:
    """A bar for each class, or for the leading ones if they do not all fit."""
    shown = np.sort(np.argsort(-shares, kind="stable")[: rows_that_fit(area) + 1])
    pitch = min((area.bottom - area.top) / len(shown), 27.0)
    ys = area.top + (np.arange(len(shown)) + 0.5) * pitch
    lefts = np.column_stack([np.full(len(ys), area.left), ys])
    rights = lefts + np.array([area.width, 0])
    tips = lefts + np.outer(shares[shown], [area.width, 0])
    half, names = np.array([0, pitch * 0.42]), [data.classes[k] for k in shown]
    return [
        Boxes(np.stack([lefts - half, rights + half], axis=1)),
        Boxes(np.stack([lefts - half, tips + half], axis=1), data.styles[shown], 0, 0.45),
        Labels(lefts, names, align="left", offset=(6, 0), room=area.width / 2),
        Labels(rights, [texts[k] for k in shown], align="right", offset=(-6, 0), bold=True),
    ]
