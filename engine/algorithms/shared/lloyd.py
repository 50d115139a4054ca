"""Lloyd's algorithm: draw the centroids, then assign and move until nothing changes."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from chalkstep.engine.base.arrays import Bytes, Floats, frozen
from chalkstep.engine.base.errors import Progress
from chalkstep.engine.contract.records import State
from chalkstep.engine.data.prepared import Data

if TYPE_CHECKING:
    from chalkstep.engine.kernels.kmeans import Assignment

MOST_CENTROIDS = 256
TRAIL_LENGTH = 30
TRIAL_STEPS = 300  # a start is judged after at most this many iterations


@dataclass(frozen=True)
class Draw:
    """The point that a centroid was put on, and the odds of that."""

    row: int
    weight: float
    total: float


@dataclass(frozen=True, eq=False)
class Trace:
    """One iteration."""

    centroids: Floats  # before they moved
    assignment: "Assignment"
    earlier: Bytes | None  # the labels of the iteration before, if there was one
    moves: Floats  # how far each centroid went
    jumps: dict[int, int]  # the row that each centroid without points jumped to


@dataclass(frozen=True, eq=False, kw_only=True)
class Clustering(State):
    """The centroids in scaled units. `assignment` gives their inertia, and begins the next step."""

    centroids: Floats
    assignment: "Assignment"
    trail: tuple[Floats, ...] = ()  # where the centroids have been
    draws: tuple[Draw, ...] = ()  # only at the start
    trace: Trace | None = None


def placed_at(centroids: Floats, x: Floats, step: int = 0) -> Clustering:
    from chalkstep.engine.kernels.kmeans import assign

    return Clustering(step=step, centroids=centroids, assignment=assign(x, centroids))


def squared_distances(x: Floats, centroids: Floats) -> Floats:
    """D²: from each point to the nearest of the centroids."""
    from chalkstep.engine.kernels.kmeans import assign

    squared = np.empty(len(x))
    assign(x, centroids, squared)
    return squared


def draw_start(data: Data, k: int, init: str, seed: int, attempt: int) -> Clustering:
    """Put the centroids on different points: by k-means++, or else all equally likely."""
    from chalkstep.engine.kernels.kmeans import draw

    x, draws = data.x, []
    weights, nearest = np.ones(len(x)), np.full(len(x), np.inf)
    for number in range(k):
        row = draw(weights, data.ids, seed, attempt * MOST_CENTROIDS + number)
        draws.append(Draw(row, float(weights[row]), float(weights.sum())))
        nearest = np.minimum(nearest, squared_distances(x, x[[row]]))
        weights = nearest if init == "k-means++" else np.sign(nearest)
    return replace(placed_at(x[[drawn.row for drawn in draws]], x), draws=tuple(draws))


def best_start(
    data: Data, k: int, init: str, seed: int, tries: int, progress: Progress = lambda _: None
) -> Clustering:
    """Of the starts to try, the first that ends with the least inertia."""
    if tries == 1:
        return draw_start(data, k, init, seed, 0)
    inertias = []
    for attempt in range(tries):
        progress(attempt / tries)
        end = settle(draw_start(data, k, init, seed, attempt), data.x)
        inertias.append(end.assignment.inertia)
    return draw_start(data, k, init, seed, int(np.argmin(inertias)))


def settle(state: Clustering, x: Floats) -> Clustering:
    """Where a start ends."""
    while state.status == "running" and state.step < TRIAL_STEPS:
        state = iterate(state, x, tolerance=1e-9)
    return state


def iterate(state: Clustering, x: Floats, tolerance: float) -> Clustering:
    """Move each centroid to the mean of the points assigned to it, and assign them again."""
    assignment = state.assignment
    centroids, jumps = assignment.means.copy(), {}
    # A centroid without points has no mean, so it jumps to the point that is served worst.
    useful = assignment.counts > 0
    for empty in np.flatnonzero(~useful).tolist():
        jumps[empty] = int(squared_distances(x, centroids[useful]).argmax())
        centroids[empty], useful[empty] = x[jumps[empty]], True

    moves = frozen(np.linalg.norm(centroids - state.centroids, axis=1))
    typical = np.sqrt(assignment.inertia / len(x))
    settled = tolerance > 0 and not jumps and moves.max() <= tolerance * typical
    earlier = state.trace.assignment.labels if state.trace else None
    return replace(
        placed_at(centroids, x, state.step + 1),
        status="converged" if settled else "running",
        trail=(*state.trail, state.centroids)[-TRAIL_LENGTH:],
        trace=Trace(state.centroids, assignment, earlier, moves, jumps),
    )
