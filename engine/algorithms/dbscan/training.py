"""A run of DBSCAN, worked out at once and revealed visit by visit."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.algorithms.dbscan.reach import knee_radius
from chalkstep.engine.algorithms.dbscan.settings import DbscanSettings
from chalkstep.engine.base.arrays import Bools, Ints
from chalkstep.engine.base.progress import between, report
from chalkstep.engine.contract.records import State
from chalkstep.engine.data.distances import Placed
from chalkstep.engine.data.prepared import Data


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


def spread(data: Data, settings: DbscanSettings, exercise: bool = False) -> Spread:
    from chalkstep.engine.algorithms.dbscan.given import visit_given
    from chalkstep.engine.algorithms.dbscan.kernel import dbscan

    eps = settings.eps
    if eps == "auto":
        eps = knee_radius(data, settings.min_points, exercise)
    report(0.1)
    if isinstance(data, Placed):
        visits = visit_given(data.given.matrix, eps, settings.min_points)
    else:
        visits = dbscan(data.x, eps, settings.min_points, between(0.1, 1))
    visited = np.empty_like(visits.order)
    visited[visits.order] = np.arange(1, len(data) + 1)
    return Spread(eps=eps, visited=visited, **visits._asdict())
