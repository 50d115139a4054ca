"""Shading round each point, in the colour of the model's answer for it."""

from functools import lru_cache

import numpy as np

from chalkstep.engine.base.arrays import Bytes, Floats, Ints
from chalkstep.engine.data.plane import Sample
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Image

CELLS = {False: 50_000, True: 500_000}  # the most, by whether the view is fine
REACH = 17.0  # pixels; the model is not asked about the empty space beyond


def shading(sample: Sample, codes: Bytes, window: Rect, view: View) -> Image:
    """Each cell takes the code of the sample's nearest point, if that is within reach."""
    owners = _owners(sample, window, view.width, view.height, CELLS[view.fine])
    return Image(np.append(codes, np.uint8(0)).take(owners), window, "classes")


@lru_cache(maxsize=4)  # the points hold still while the model learns, and four runs are compared
def _owners(sample: Sample, window: Rect, width: int, height: int, cells: int) -> Ints:
    """For each cell, a point or else −1."""
    from scipy.ndimage import distance_transform_edt

    side = max(1.0, float(np.sqrt(width * height / cells)))
    shape = max(1, round(height / side)), max(1, round(width / side))
    assert sample.xy is not None
    shares: Floats = (sample.xy - (window.left, window.bottom)) / (window.width, window.height)
    inside = np.flatnonzero(((shares >= 0) & (shares < 1)).all(axis=1))
    owners = np.full(shape, -1)
    if not len(inside):
        return owners
    column, row = (shares[inside] * shape[::-1]).astype(np.int64).T
    owners[row, column] = inside
    distances, nearest = distance_transform_edt(owners < 0, return_indices=True)
    return np.where(distances * side <= REACH, owners[tuple(nearest)], -1)
