"""The one query that the pictures and the arithmetic are about."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.knn.training import KnnMoment, answers, neighbours
from chalkstep.engine.algorithms.shared.figures import pixel_size
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.contract.canvas import data_points
from chalkstep.engine.data.plane import Plane

SNAP_PIXELS = 10


@dataclass(frozen=True, eq=False)
class Query:
    """A place, its neighbours from the nearest outwards, and their answer."""

    name: str
    row: int | None  # if it is one of the points, which is then left out
    x: Floats
    xy: Floats
    rows: Ints
    distances: Floats
    answer: Floats

    @property
    def votes(self) -> Ints:
        return np.rint(self.answer * len(self.rows)).astype(np.int64)


@lru_cache(maxsize=1)
def query_of(moment: KnnMoment) -> Query:
    """The cursor, or else the selected point, this step's point, or the middle of the canvas."""
    data, plane, state = moment.job.data, moment.plane, moment.state
    row, name, xy = moment.point, "the star", np.array(plane.bounds.centre)
    if moment.pointer is not None:
        name, xy = "the cursor", np.array(moment.pointer)
        if not plane.sliced:  # a place says too little of the features, so only points are asked
            row = _nearest(moment, xy)
        elif row is not None and not _touches(moment, xy, plane.xy[row]):
            row = None
    elif row is None and (state.step or not plane.sliced):
        row = int(state.rows[state.step - 1])  # at the start the last, which gives nothing away
    if row is None:
        x = plane.lift(xy[None])[0]
    else:
        name, x, xy = f"point {data.ids[row]}", data.x[row], plane.at([row])[0]
    found = neighbours(moment.job, x[None], None if row is None else np.array([row]))
    answer = answers(data, found.rows)[0]
    if data.task == "regression" and row is None:
        xy = np.array([xy[0], answer[0]])
    return Query(name, row, x, xy, found.rows[0], found.distances[0], answer)


def _nearest(moment: KnnMoment, xy: Floats) -> int:
    """The training row that is drawn nearest to a place."""
    plane = moment.plane
    assert plane.sample
    pixels = (_drawn_places(plane) - xy) / pixel_size(plane, moment.canvas)
    index, chosen = int(np.hypot(*pixels.T).argmin()), plane.sample.chosen
    return index if chosen is None else int(chosen[index])


@lru_cache(maxsize=1)
def _drawn_places(plane: Plane) -> Floats:
    return data_points(plane).xy


def _touches(moment: KnnMoment, xy: Floats, point: Floats) -> bool:
    pixels = (xy - point) / pixel_size(moment.plane, moment.canvas)
    return bool(np.hypot(*pixels) <= SNAP_PIXELS)
