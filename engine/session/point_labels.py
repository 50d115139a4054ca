"""Writing the names of a few points on the canvas, each where it covers the least."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.labelling import MOST_NAMES
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.prepared import Data, no_rows
from chalkstep.engine.data.row_names import row_names
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Labels, Points, Scene

LETTER, LINE, ROOM = 7.0, 13.0, 112.0  # pixels: across a character, up a name, and across one
CLEARANCE = 12.0  # pixels from a point to its name, which clears a ring round it
MARKER = 12.0
NAMES = "point names"  # the id of the labels
# Rightwards and upwards. Above is best.
SIDES = np.array([[0, 1], [1, 0], [-1, 0], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]])


def with_names(canvas: Scene, data: Data, view: View) -> Scene:
    """With each point's name, or else its number. Points in one place share a label."""
    drawn = [mark for mark in canvas.marks if isinstance(mark, Points) and mark.pick == "point"]
    named = any(mark.id == NAMES for mark in canvas.marks)
    if named or sum(len(mark.xy) for mark in drawn) > MOST_NAMES:
        return canvas
    names: dict[tuple[float, ...], dict[str, None]] = {}
    for mark in drawn:
        for xy, point in zip(mark.xy, () if mark.keys is None else mark.keys, strict=False):
            names.setdefault(tuple(xy), {})[data.name_of(int(point))] = None
    if not names:
        return canvas
    window = view.fit(canvas.bounds, canvas.aspect)
    corner = np.array([window.left, window.bottom])
    pixel = np.array([window.width / view.width, window.height / view.height])
    texts = [", ".join(shared) for shared in names.values()]
    boxes, places = _taken(canvas, corner, pixel), []
    for at, text in zip((np.array(list(names)) - corner) / pixel, texts, strict=True):
        half = np.array([min(LETTER * len(text), ROOM), LINE]) / 2
        centres = at + SIDES * (half + CLEARANCE / np.hypot(*SIDES.T)[:, None])
        overlaps = (half + boxes[:, 2:] - np.abs(centres[:, None] - boxes[:, :2])).clip(min=0)
        outside = (centres < half) | (centres + half > (view.width, view.height))
        cost = overlaps.prod(axis=2).sum(axis=1) + LINE**2 * outside.any(axis=1)
        places.append(centres[cost.argmin()])
        boxes = np.vstack([boxes, [*places[-1], *half]])
    labels = Labels(corner + np.array(places) * pixel, texts, room=ROOM, id=NAMES)
    return replace(canvas, marks=[*canvas.marks, labels])


def with_table_names(canvas: Scene, dataset: Dataset, view: View) -> Scene:
    """The same for rows that no model has read, if the table names them."""
    if not (names := row_names(dataset)):
        return canvas
    return with_names(canvas, replace(no_rows("clustering"), row_names=names), view)


def _taken(canvas: Scene, corner: Floats, pixel: Floats) -> Floats:
    """The markers and labels that are there: rows of a centre and half a size, in pixels."""
    boxes = [np.empty((0, 4))]
    for mark in canvas.marks:
        if not isinstance(mark, Points | Labels) or not 0 < len(mark.xy) <= 2 * MOST_NAMES:
            continue
        centres = (mark.xy - corner) / pixel + (mark.offset[0], -mark.offset[1])
        halves = np.full(centres.shape, MARKER / 2)
        if isinstance(mark, Labels):
            halves[:, 0] = [LETTER * len(text) / 2 for text in mark.texts]
            centres[:, 0] += halves[:, 0] * {"left": 1, "centre": 0, "right": -1}[mark.align]
        elif mark.shape in ("star", "centroid"):
            halves *= 2
        boxes.append(np.hstack([centres, halves]))
    return np.concatenate(boxes)
