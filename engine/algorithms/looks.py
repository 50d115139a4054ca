"""How the algorithms without labels show things: class colours, images, an axis, long sums."""

from functools import lru_cache

import numpy as np

from engine.arrays import Bytes, Floats, Ints, frozen
from engine.data.dataset import Dataset
from engine.data.prepare import Data
from engine.scene.geometry import Axis

MOST_NUMERALS = 12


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


def has_images(dataset: Dataset, data: Data) -> bool:
    """Whether the rows are images, with every pixel among the features."""
    layout = dataset.layout
    return layout.kind == "images" and len(data.names) == layout.height * layout.width


def upright(dataset: Dataset, rows: Floats) -> Floats:
    """Rows of pixels as the images of `Tiles`, which begin at the bottom."""
    return rows.reshape(len(rows), dataset.layout.height, dataset.layout.width)[:, ::-1]


def grey_images(dataset: Dataset, data: Data, x: Floats) -> Bytes:
    """Scaled rows as images in the grey palette."""
    shades = upright(dataset, data.scale.undo(x)) / _darkest(data)
    codes: Bytes = (shades.clip(0, 1) * 255).astype(np.uint8)
    return codes


@lru_cache(maxsize=1)
def _darkest(data: Data) -> float:
    return float(data.scale.undo(data.x.max(axis=0)).max()) or 1.0
