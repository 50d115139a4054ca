"""Counts at which even the oddest point can pass for normal."""

import numpy as np

from chalkstep.engine.algorithms.anomalies.settings import AnomalySettings
from chalkstep.engine.algorithms.anomalies.training import Centres, Crowd, Inquiry
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Job, Notice


def blind_spot(state: Inquiry, job: Job[AnomalySettings]) -> Notice | None:
    normal, points = state.ranking.normal, len(job.data)
    if isinstance(normal, Crowd) and normal.count == points - 1 > 1:
        fewer = normal.count // 2
        return Notice(
            f"With only {points} points, k = {normal.count} measures to the farthest one. An odd "
            "point then raises every score, and cannot stand out.",
            (Fix(f"Use k = {fewer}", {"k": fewer}),),
        )
    on_a_centroid = state.ranking.scores[state.ranking.order[-1]] <= state.ranking.noise
    if isinstance(normal, Centres) and on_a_centroid and _has_lone_point(normal, job.data.x):
        return Notice(
            "A point has a centroid to itself, so it scores 0 however odd it is.",
            (Fix("Score by neighbours", {"method": "neighbours"}),),
        )
    return None


def _has_lone_point(normal: Centres, x: Floats) -> bool:
    from chalkstep.engine.kernels.kmeans import assign

    return 1 in np.bincount(assign(x, normal.centroids).labels)
