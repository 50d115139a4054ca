"""Strokes of the mouse as an image, centred and scaled as the training images are."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.cnn.settings import Drawing
from chalkstep.engine.algorithms.cnn.training import full_ink
from chalkstep.engine.algorithms.shared.deep.library import Singles
from chalkstep.engine.algorithms.shared.figures import segments_of
from chalkstep.engine.base.arrays import Floats, frozen
from chalkstep.engine.data.dataset import Layout
from chalkstep.engine.data.prepared import Data

SAMPLE = 200  # training images to measure
PEN = 0.13  # its width, as a share of the figure's longer side
THINNEST_PEN = 1.5  # pixels


@dataclass(frozen=True)
class Habit:
    """How the training images sit in their frame, in pixels."""

    layout: Layout
    side: float  # the longer side of the box round the ink
    middle: tuple[float, float]  # the ink's centre of mass, across and down


@lru_cache(maxsize=1)
def habit_of(data: Data, layout: Layout) -> Habit:
    some = data.x[:: 1 + len(data) // SAMPLE].reshape(-1, layout.height, layout.width)
    inked = some > 0.1 * full_ink(data)
    sides = np.maximum(inked.any(axis=1).sum(axis=1), inked.any(axis=2).sum(axis=1))
    across, down = centre_of_mass(np.abs(some).mean(axis=0))
    return Habit(layout, max(float(np.median(sides)), 2 * THINNEST_PEN), (across, down))


@lru_cache(maxsize=4)
def drawn_image(drawing: Drawing, habit: Habit) -> Singles:
    """(1, 1, height, width). However large the drawing was, the pen is as wide as usual."""
    strokes = [np.array((stroke[0], *stroke)) for stroke in drawing]
    segments = np.concatenate([segments_of(each) for each in strokes])
    low, high = segments.min(axis=(0, 1)), segments.max(axis=(0, 1))
    pen = max(PEN * habit.side, THINNEST_PEN)
    scale = (habit.side - pen) / max((high - low).max(), 0.05)  # a dot stays a dot
    frame = np.array([habit.layout.width, habit.layout.height])
    segments = (segments - (low + high) / 2) * scale + (frame - 1) / 2
    # Move the centre of mass to its usual place, as far as the frame allows.
    room = np.maximum((frame - (high - low) * scale - pen) / 2, 0)
    move = habit.middle - centre_of_mass(_inked(segments, pen, habit.layout))
    image = _inked(segments + move.clip(-room, room), pen, habit.layout)
    return frozen(image.astype(np.float32)[None, None])


def _inked(segments: Floats, pen: float, layout: Layout) -> Floats:
    """Each pixel is as dark as the pen covers it, judged by the nearest segment."""
    start, run = segments[:, 0], segments[:, 1] - segments[:, 0]
    x = np.arange(layout.width)[None, :, None] - start[:, 0]
    y = np.arange(layout.height)[:, None, None] - start[:, 1]
    along = ((x * run[:, 0] + y * run[:, 1]) / (run**2).sum(axis=1).clip(1e-9)).clip(0, 1)
    gap = np.sqrt(((x - along * run[:, 0]) ** 2 + (y - along * run[:, 1]) ** 2).min(axis=2))
    image: Floats = (pen / 2 + 0.5 - gap).clip(0, 1)
    return image


def centre_of_mass(image: Floats) -> Floats:
    ink = image + 1e-12  # a blank image balances on its middle
    return np.array([np.average(places, weights=ink) for places in np.indices(ink.shape)[::-1]])
