"""DBSCAN on a table of distances, by the same rules as the kernel has for coordinates."""

import numpy as np

from chalkstep.engine.algorithms.dbscan.kernel import Visits
from chalkstep.engine.base.arrays import Floats


def visit_given(distances: Floats, eps: float, min_points: int) -> Visits:
    count, near = len(distances), distances <= eps
    core = near.sum(axis=1) >= min_points
    labels, joined, reached_from = (np.full(count, never) for never in (-1, count + 1, -1))
    seen, cluster = np.zeros(count, dtype=bool), -1
    order: list[int] = []  # those beyond the present step are the frontier
    waiting = np.empty(count, dtype=np.int64)
    for step in range(count):
        if step == len(order):
            seed = int(seen.argmin())
            order.append(seed)
            seen[seed] = True
            cluster += int(core[seed])
        point = order[step]
        if core[point]:
            claimed = np.flatnonzero(near[point] & (labels < 0))
            labels[claimed], joined[claimed] = cluster, step + 1
            reached_from[claimed[claimed != point]] = point
            order += claimed[~seen[claimed]].tolist()
            seen[claimed] = True
        waiting[step] = len(order) - step - 1
    return Visits(np.array(order), waiting, core, labels, joined, reached_from)
