"""A run of DBSCAN: its settings, its log, and the point that a moment is about."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from chalkstep.engine.algorithms.dbscan.reach import knee_radius
from chalkstep.engine.base.arrays import Bools, Floats, Ints, frozen
from chalkstep.engine.base.settings import Settings, Trials, Ui
from chalkstep.engine.contract.records import Moment, State
from chalkstep.engine.data.distances import Placed
from chalkstep.engine.data.prepared import Data

WIDEST = 1e150  # its square is still a number


class DbscanSettings(Settings):
    """What counts as dense."""

    trials: ClassVar = Trials(compared=("eps",), values={"eps": (0.15, 0.3, 0.6)})

    eps: Annotated[
        Annotated[float, Field(gt=0, le=WIDEST)] | Literal["auto"],
        Ui(
            "Radius ε",
            "Points this close are neighbours. Auto chooses it from the k-distance plot.",
            slider=(0.02, 2),
        ),
    ] = "auto"
    min_points: Annotated[
        int,
        Field(ge=1, le=1000),
        Ui(
            "Minimum points",
            "A core point has at least this many points in its circle, counting itself.",
            slider=(1, 30),
        ),
    ] = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class Spread(State):
    """The whole run, as in the kernel's `Visits`, of which `step` visits are revealed."""

    eps: float
    order: Ints
    waiting: Ints
    core: Bools
    labels: Ints
    joined: Ints
    reached_from: Ints
    visited: Ints  # the step that visits each point

    def labels_after(self, steps: int) -> Ints:
        return np.where(self.joined <= steps, self.labels, -1)

    def noise_after(self, steps: int) -> Bools:
        return (self.visited <= steps) & (self.joined > steps)


DMoment = Moment[DbscanSettings, Spread]


def spread(data: Data, settings: DbscanSettings) -> Spread:
    from chalkstep.engine.algorithms.dbscan.given import visit_given
    from chalkstep.engine.algorithms.dbscan.kernel import dbscan

    eps = knee_radius(data, settings.min_points) if settings.eps == "auto" else settings.eps
    if isinstance(data, Placed):
        visits = visit_given(data.given.matrix, eps, settings.min_points)
    else:
        visits = dbscan(data.x, eps, settings.min_points)
    visited = np.empty_like(visits.order)
    visited[visits.order] = np.arange(1, len(data) + 1)
    return Spread(eps=eps, visited=visited, **visits._asdict())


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
