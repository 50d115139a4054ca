"""How the algorithms without labels show things: class colours, images, an axis, long sums."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from engine.arrays import Bytes, Floats, Ints, frozen
from engine.data.dataset import Dataset
from engine.data.prepare import Data
from engine.scene.geometry import Axis
from engine.scene.shapes import shade_codes

MOST_NUMERALS = 12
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


def class_middles(xy: Floats, inks: Ints) -> Iterator[tuple[int, Floats, Floats]]:
    """Each class on a map, its points, and their median, where its name can stand."""
    for ink in np.flatnonzero(np.bincount(inks[inks >= 0])).tolist():
        own = xy[inks == ink]
        yield ink, own, np.sort(own, axis=0)[len(own) // 2]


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
