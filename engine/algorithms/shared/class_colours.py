"""How the algorithms without labels show things: class colours, images, an axis, long sums."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from chalkstep.engine.base.arrays import Bytes, Floats, Ints, frozen
from chalkstep.engine.contract.canvas import class_keys
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.scene.geometry import Axis, View
from chalkstep.engine.scene.marks import Key, Labels
from chalkstep.engine.scene.shapes import shade_codes

MOST_NUMERALS, MOST_KEYS = 12, 6
NAME_WIDTH = 90  # the most pixels for a class's name on a map
NO_IMAGE = "Some pixels are not among the features, so there is no image."


def counting_axis(title: str, count: int) -> Axis:
    """An axis for 1 … count, with no ticks between whole numbers."""
    return Axis(title, ("", *map(str, range(1, count + 1))) if count <= MOST_NUMERALS else ())


def largest_first(terms: Floats) -> Ints:
    """The order to write features in, when only a few fit: an image's blank corner says nothing."""
    return np.argsort(-np.abs(terms), kind="stable") if len(terms) > 4 else np.arange(len(terms))


@lru_cache(maxsize=1)
def class_inks(dataset: Dataset, data: Data) -> Ints:
    """Each row's class, which is only for show, or −1 if it has none."""
    if dataset.natural_task != "classification":
        return frozen(np.full(len(data), -1))
    return frozen(np.nan_to_num(dataset.classes.values[data.rows], nan=-1).astype(np.int64))


def colour_keys(dataset: Dataset, inks: Ints) -> list[Key]:
    """A legend of the classes that colour the points, if there are few enough to list."""
    styles = np.flatnonzero(np.bincount(inks + 1)[1:]).tolist()
    return class_keys(dataset, styles) if 0 < len(styles) <= MOST_KEYS else []


def class_names(dataset: Dataset, xy: Floats, inks: Ints, pixel: Floats, scatter: float) -> Labels:
    """Each class's name amid its points on a map, unless another name is there already.

    A class gets none if its points lie more than `scatter` from their middle, on average.
    """
    places, names = np.empty((0, 2)), list[str]()
    for ink in np.flatnonzero(np.bincount(inks[inks >= 0])).tolist():
        own, name = xy[inks == ink], dataset.classes.levels[ink]
        middle = np.sort(own, axis=0)[len(own) // 2]
        room = np.array([min(NAME_WIDTH, 8 * len(name)) + 12, 22]) * pixel
        clear = (np.abs(places - middle) > room).any(axis=1).all()
        if clear and np.hypot(*(own - middle).T).mean() < scatter:
            places, names = np.vstack([places, middle]), [*names, name]
    return Labels(places, names, size=14, bold=True, backed=True, room=NAME_WIDTH)


def two_rows(
    view: View, titles: Sequence[str], count: int, left: float, pitch: float
) -> tuple[Floats, Labels]:
    """The centres of `count` pictures above as many more, from `left`, and each row's title."""
    across, heights = left + pitch * (np.arange(count) + 0.5), view.height * np.array([0.28, 0.74])
    corners = np.column_stack([np.full(2, left + 0.04 * pitch), heights - pitch / 2 - 10])
    xy = np.column_stack([np.tile(across, 2), np.repeat(heights, count)])
    return xy, Labels(corners, titles, align="left", bold=True)


def has_images(dataset: Dataset, data: Data) -> bool:
    """Whether the rows are images, with every pixel among the features."""
    layout = dataset.layout
    return layout.kind == "images" and len(data.names) == layout.height * layout.width


def upright(dataset: Dataset, rows: Floats) -> Floats:
    """Rows of pixels as the images of `Tiles`, which begin at the bottom."""
    return rows.reshape(len(rows), dataset.layout.height, dataset.layout.width)[:, ::-1]


def grey_images(dataset: Dataset, data: Data, x: Floats) -> Bytes:
    """Scaled rows as images in the grey palette."""
    return shade_codes(upright(dataset, data.scale.undo(x)) / _darkest(data))


@lru_cache(maxsize=1)
def _darkest(data: Data) -> float:
    return float(data.scale.undo(data.x.max(axis=0)).max()) or 1.0
