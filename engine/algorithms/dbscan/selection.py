"""The point that a moment is about, and its circle."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.dbscan.settings import DbscanSettings
from chalkstep.engine.algorithms.dbscan.training import Spread
from chalkstep.engine.base.arrays import Floats, Ints, frozen
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.data.distances import Placed
from chalkstep.engine.data.prepared import Data

DMoment = Moment[DbscanSettings, Spread]


def steps_shown(moment: DMoment) -> int:
    """A visit changes the picture only in its last phase."""
    return moment.state.step - (moment.phase < len(moment.phases) - 1)


def visiting(moment: DMoment) -> int:
    """The point of this step; before any, the first."""
    return int(moment.state.order[max(0, moment.state.step - 1)])


def subject(moment: DMoment) -> int:
    """The point with the circle: the selected one, or else the one being visited.

    Another ε changes the order of visits, so a circle's handle names its point and step. The
    circle then stays under the pointer, until the run moves on.
    """
    row, held = moment.point, moment.selected("circle")
    if held and held[1] == moment.state.step:
        row = moment.job.data.find(held[0])
    return visiting(moment) if row is None else row


@dataclass(frozen=True, eq=False)
class Circle:
    """What lies round one point."""

    squares: Floats  # the squared distance to every point
    inside: Ints  # the points within ε, itself included


@lru_cache(maxsize=2)
def circle_round(data: Data, point: int, eps: float) -> Circle:
    from chalkstep.engine.algorithms.dbscan.kernel import squared_distances

    if isinstance(data, Placed):
        row = data.given.matrix[point]
        return Circle(frozen(row**2), frozen(np.flatnonzero(row <= eps)))
    squares = frozen(squared_distances(np.ascontiguousarray(data.x), point))
    return Circle(squares, frozen(np.flatnonzero(squares <= eps * eps)))
