"""The two directions that the canvas shows, and the way to and from the model's features."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from engine.arrays import Floats, frozen
from engine.data.dataset import Dataset, Task
from engine.data.distances import PICTURE_AXES, Placed, given_distances
from engine.data.encoding import spans
from engine.data.pipeline import run_steps
from engine.data.prepare import Data
from engine.data.table import Table
from engine.data.viewpoint import Sides, Viewpoint, sides_of
from engine.errors import InputError
from engine.scene.geometry import Axis, Rect

# Sides alone stand for the slice at the other features' means.
Axes = Sides | Viewpoint
# The column along each side of the canvas. A single feature leaves the vertical side without one.
Shown = tuple[int, int | None]

DRAWING_AREA = Rect(-3.0, 3.0, -3.0, 3.0)
MOST_TICKS = 200  # a category with more levels makes no axis
MOST_DECOMPOSED = 1000  # features; finding every direction of 5,000 would take half a minute

_best_columns: WeakKeyDictionary[Dataset, dict[Task, tuple[int, ...]]] = WeakKeyDictionary()


def used_columns(dataset: Dataset, task: Task) -> tuple[int, ...]:
    """The feature columns that reach the model, once only the best are kept."""
    if not dataset.preparation.best:
        return dataset.roles(task).features
    known = _best_columns.setdefault(dataset, {})
    if task not in known:
        try:
            known[task] = tuple(encoder.column for encoder in run_steps(dataset, task).encoders)
        except InputError:  # nothing can be trained, and the points are shown all the same
            known[task] = dataset.roles(task).features
    return known[task]


def shown_columns(dataset: Dataset, task: Task, axes: Axes) -> Shown | None:
    """The columns on the canvas, or None when the data has none to show."""
    if given_distances(dataset):
        return None
    axes = sides_of(axes)
    if axes is None and dataset.layout.kind == "images":
        return None  # two pixels say next to nothing, so the principal components stand in
    roles, columns = dataset.roles(task), dataset.table.columns
    used = [i for i in used_columns(dataset, task) if len(columns[i].levels) <= MOST_TICKS]
    usable = [i for kind in ("number", "category") for i in used if columns[i].kind == kind]
    if not usable:
        return None
    wanted = [i for i in axes if i in usable] if isinstance(axes, tuple) else []
    if task == "regression":
        return (wanted or usable)[0], roles.targets[0] if roles.targets else None
    if len(wanted) == 2:
        return wanted[0], wanted[1]
    return usable[0], usable[1] if len(usable) > 1 else None


def column_axes(dataset: Dataset, shown: Shown) -> tuple[Axis, Axis]:
    across, up = (None if i is None else dataset.table.columns[i] for i in shown)
    first, second = (Axis(c.name, c.levels) if c else Axis("", ("",)) for c in (across, up))
    return first, second


def framing(dataset: Dataset, xy: Floats) -> Rect:
    """The part of the plane to show at first, with room to click around the points."""
    if dataset.drawn and len(xy) < 2:
        return DRAWING_AREA
    return Rect.around(xy, 0.3 if len(xy) <= 12 else 0.1)


@dataclass(frozen=True, eq=False)
class Plane:
    """Where the training rows lie on the canvas. For regression, up is the target."""

    data: Data
    axes: tuple[Axis, Axis]
    xy: Floats
    bounds: Rect
    shown: Shown | None  # None for principal components
    origin: Floats  # the features at canvas (0, 0); hidden ones are at their means
    basis: Floats  # (2, features): the change in the features per canvas unit
    dual: Floats  # (features, 2): the change on the canvas per feature unit
    lookups: tuple[tuple[int, slice, Floats], ...]  # a category's side, features and their levels
    aspect: float | None  # vertical units that look as long as one horizontal unit
    table: Table = field(repr=False)

    def places(self, rows: Data) -> Floats:
        """Where held-out rows, such as `data.validation`, lie on the canvas."""
        xy = self.project(rows.x) if self.shown is None else _places(self.table, rows, self.shown)
        if rows.task == "regression":
            xy[:, 1] = rows.y[:, 0]
        return xy

    def lift(self, xy: Floats) -> Floats:
        """Scaled features for places on the canvas."""
        x = self.origin + xy @ self.basis
        for side, features, codes in self.lookups:
            x[:, features] = codes[np.clip(np.rint(xy[:, side]), 0, len(codes) - 1).astype(int)]
        return x

    def project(self, x: Floats) -> Floats:
        """Places on the canvas for scaled features. For regression only the first column counts."""
        xy = (x - self.origin) @ self.dual
        for side, features, codes in self.lookups:
            if codes.shape[1] == 1:  # ordinal codes need not rise along the axis
                ranks, levels = np.unique(codes, return_index=True)
                xy[..., side] = np.interp(x[..., features.start], ranks, levels)
        return xy

    @cached_property
    def hidden(self) -> int:
        """How many feature columns the canvas leaves out; a boundary is then only a slice."""
        if self.shown is None:
            return max(0, len(self.data.names) - (1 if self.data.task == "regression" else 2))
        return sum(encoder.column not in self.shown for encoder in self.data.encoders)


def plane_of(dataset: Dataset, data: Data, axes: Axes) -> Plane:
    if not len(data):
        nowhere, sides = np.empty((0, 2)), (Axis(""), Axis(""))
        mapping = np.empty(0), nowhere.T, nowhere, ()
        return Plane(data, sides, nowhere, DRAWING_AREA, None, *mapping, None, dataset.table)
    if isinstance(data, Placed):
        return replace(_principal_plane(dataset, data), axes=PICTURE_AXES)
    shown = None if sides_of(axes) == "pca" else shown_columns(dataset, data.task, axes)
    if shown is None:
        return _principal_plane(dataset, data)
    width, scale = len(data.names), data.scale
    hiding = any(encoder.column not in shown for encoder in data.encoders)
    origin = np.full(len(data), 1 / len(data)) @ data.x if hiding else np.zeros(width)
    basis, dual = np.zeros((2, width)), np.zeros((width, 2))
    xy, lookups, sizes = _places(dataset.table, data, shown), [], []
    for encoder, part in zip(data.encoders, spans(data.encoders), strict=True):
        for side in (s for s in (0, 1) if shown[s] == encoder.column):
            if encoder.codes is None:
                origin[part] = -scale.shift[part] / scale.size[part]
                basis[side, part] = 1 / scale.size[part] / shown.count(encoder.column)
                dual[part, side] = scale.size[part]
                sizes.append((side, float(scale.size[part][0])))
            else:
                codes = (encoder.codes - scale.shift[part]) / scale.size[part]
                origin[part] = codes[0]
                dual[part, side] = np.linalg.pinv(codes - codes[0]) @ np.arange(len(codes))
                lookups.append((side, part, codes))
    if data.task == "regression":
        xy[:, 1] = data.y[:, 0]
    # Equal scale in the model's own units keeps distances and right angles true.
    size = dict(sizes)
    aspect = size[1] / size[0] if len(size) == 2 else None
    return Plane(
        data,
        column_axes(dataset, shown),
        frozen(xy),
        framing(dataset, xy),
        shown,
        origin,
        basis,
        dual,
        tuple(lookups),
        aspect,
        dataset.table,
    )


def _places(table: Table, data: Data, shown: Shown) -> Floats:
    numbers = tuple(e.column if e.codes is None else -1 for e in data.encoders)
    if numbers == shown and data.scale.method == "none":
        return data.x  # the features are the places
    xy = np.zeros((len(data), 2))
    for encoder in data.encoders:
        for side in (s for s in (0, 1) if shown[s] == encoder.column):
            xy[:, side] = encoder.read(table, data.rows)
    return xy


def _widest_directions(centred: Floats) -> tuple[Floats, Floats]:
    """Sums of squares in rising order, and their directions as columns: at least the last two."""
    width = centred.shape[1]
    if width <= MOST_DECOMPOSED:
        return np.linalg.eigh(centred.T @ centred)
    if not centred.any():
        return np.zeros(2), np.eye(width, 2)
    from scipy.sparse.linalg import aslinearoperator, eigsh

    rows, start = aslinearoperator(centred), np.random.default_rng(0).normal(size=width)
    variances, directions = eigsh(rows.T @ rows, 2, v0=start)
    return variances, directions


def _principal_plane(dataset: Dataset, data: Data) -> Plane:
    regression = data.task == "regression"
    origin = data.x.mean(axis=0)
    centred = data.x - origin
    variances, directions = _widest_directions(centred)
    total = float(np.vdot(centred, centred))
    basis, axes = np.zeros((2, len(origin))), [Axis("", ("",))] * 2
    for side in range(min(len(origin), 1 if regression else 2)):
        direction = directions[:, -1 - side]
        basis[side] = direction * np.sign(direction[np.abs(direction).argmax()])
        share = max(0.0, variances[-1 - side]) / (total or 1.0)
        axes[side] = Axis(f"component {side + 1} ({share:.0%} of the variance)")
    xy = centred @ basis.T
    if regression:
        xy[:, 1], axes[1] = data.y[:, 0], Axis(data.target_names[0])
    return Plane(
        data,
        (axes[0], axes[1]),
        frozen(xy),
        framing(dataset, xy),
        None,
        origin,
        basis,
        basis.T,
        (),
        None if regression else 1.0,
        dataset.table,
    )
