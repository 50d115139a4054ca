"""Writing the names of a few points on the canvas."""

import numpy as np

from chalkstep.engine.algorithms.shared.figures import circle
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.data.distances import point_name
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.scene.marks import Labels

MOST_NAMES = 30
LONGEST_NAME = 16  # characters
_SIDES = 15 * circle(48)[[12, 0, 24, 36, 6, 18, 30, 42]]  # in pixels: above is best


def point_names(plane: Plane, pixel: Floats) -> Labels:
    """Each point's name or number, on whichever side of it is clearest."""
    xy = plane.xy
    taken = (xy - xy[0]) / pixel
    for row in range(len(xy)):
        places = taken[row] + _SIDES
        room = np.minimum(np.linalg.norm(places[:, None] - taken, axis=2).min(axis=1), 14.9)
        taken = np.vstack([taken, places[room.argmax()]])
    names = [point_name(plane.data, row) for row in range(len(xy))]
    beside = taken[len(xy) :] - taken[: len(xy)]
    lengths = np.minimum([len(name) for name in names], LONGEST_NAME)
    beside[:, 0] *= 1 + 0.23 * np.maximum(lengths - 2, 0)  # a long name stands farther off
    return Labels(xy + beside * pixel, names, room=7.0 * LONGEST_NAME)
