"""Three ideas of normal. Each gives a place an anchor, and its score is the distance to that."""

from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from chalkstep.engine.algorithms.anomalies.settings import AnomalySettings
from chalkstep.engine.algorithms.shared.lloyd import best_start, settle, squared_distances
from chalkstep.engine.algorithms.shared.neighbour_index import index_for, same_rows
from chalkstep.engine.algorithms.shared.sampling import distinct_rows
from chalkstep.engine.algorithms.shared.spectrum import Spectrum, spectrum_of
from chalkstep.engine.base.arrays import Floats, Ints, freeze_fields
from chalkstep.engine.base.errors import Progress
from chalkstep.engine.base.progress import between, report
from chalkstep.engine.contract.records import Job, State
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.prepared import Data

if TYPE_CHECKING:
    from chalkstep.engine.kernels.neighbours import Index

STARTS = 5
NOISE = 1e-9  # a score must clear the automatic threshold by this share of the data's spread

_scored: deque[tuple[Data, int, Floats]] = deque(maxlen=1)  # the latest rows, k and their scores


@dataclass(frozen=True, eq=False)
class Crowd:
    """Normal is near other points."""

    x: Floats
    index: "Index"
    count: int

    def nearest(self, places: Floats, progress: Progress = lambda _: None) -> Ints:
        """One more than k, since the nearest to a point of the data is itself."""
        from chalkstep.engine.kernels.neighbours import nearest

        return nearest(self.index, places, self.count + 1, progress=progress).rows

    def anchors(self, places: Floats) -> Floats:
        return self.x[self.nearest(places)[:, -1]]


@dataclass(frozen=True, eq=False)
class Centres:
    """Normal is near a centroid."""

    centroids: Floats
    count: int

    def anchors(self, places: Floats) -> Floats:
        from chalkstep.engine.kernels.kmeans import assign

        return self.centroids[assign(places, self.centroids).labels]


@dataclass(frozen=True, eq=False)
class Trend:
    """Normal is near the line or plane of the first components."""

    spectrum: Spectrum
    count: int

    def anchors(self, places: Floats) -> Floats:
        return self.spectrum.rebuilt(self.spectrum.scores(places, self.count))


Normal = Crowd | Centres | Trend


def score(normal: Normal, places: Floats) -> Floats:
    distances: Floats = np.linalg.norm(places - normal.anchors(places), axis=1)
    return distances


@dataclass(frozen=True, eq=False)
class Ranking:
    """Every point's score. It does not depend on the threshold, which can so be dragged freely."""

    normal: Normal
    scores: Floats
    order: Ints  # rows from the highest score down; of equals, the earlier first
    quartiles: tuple[float, float]
    noise: float

    def __post_init__(self) -> None:
        freeze_fields(self)

    @property
    def fence(self) -> float:
        low, high = self.quartiles
        return high + 1.5 * (high - low)


@dataclass(frozen=True, eq=False, kw_only=True)
class Inquiry(State):
    """The `step` highest scores have been judged."""

    ranking: Ranking
    threshold: float
    above: int  # how many scores are above the threshold

    @property
    def last_step(self) -> int:
        """The first normal point ends the run, since all that follow score no higher."""
        return min(self.above + 1, len(self.ranking.scores))


def open_inquiry(job: Job[AnomalySettings]) -> Inquiry:
    settings = job.settings
    ranking = _ranking(job.dataset, job.data, settings.changed({"threshold": 0.0}), job.seed)
    threshold = settings.threshold or ranking.fence + ranking.noise
    above = int(np.count_nonzero(ranking.scores > threshold))
    return Inquiry(ranking=ranking, threshold=threshold, above=above)


@lru_cache(maxsize=1)
def _ranking(dataset: Dataset, data: Data, settings: AnomalySettings, seed: int) -> Ranking:
    normal = _normal(Job(dataset, data, settings, seed))
    scores = _crowd_scores(normal, data) if isinstance(normal, Crowd) else score(normal, data.x)
    report(0.95)
    order = _highest_first(scores)
    low, high = np.quantile(scores, (0.25, 0.75)).tolist()
    noise = NOISE * float(np.ptp(np.ascontiguousarray(data.x.T), axis=1).max())
    return Ranking(normal, scores, order, (low, high), noise)


def _highest_first(scores: Floats) -> Ints:
    """Of equals, the earlier first. Two quick sorts take a fraction of the time of a stable one."""
    order = np.argsort(-scores)
    ties = np.append(0, np.cumsum(np.diff(scores[order]) != 0))  # equal scores share a number
    ordered: Ints = np.sort(ties * len(scores) + order) % len(scores)
    return ordered


def _crowd_scores(crowd: Crowd, data: Data) -> Floats:
    """Every point's score. While one is dragged, only those near it are scored again."""
    scores, rows = np.empty(len(data)), crowd.index.rows  # box by box, which is quickest to search
    for old, count, known in tuple(_scored):
        if same_rows(old, data) and count == crowd.count:
            width = data.x.shape[1]  # one more changed number than this means two moved rows
            moved = np.unique(np.flatnonzero(old.x != data.x)[: width + 1] // width)
            if len(moved) <= 1:
                scores, rows = known.copy(), _disturbed(old.x, data.x, moved, known)
    report(0.2)
    places = data.x[rows]
    kth = crowd.nearest(places, between(0.2, 0.9))[:, -1]
    scores[rows] = np.linalg.norm(places - data.x[kth], axis=1)
    _scored.append((data, crowd.count, scores))
    return scores


def _disturbed(before: Floats, after: Floats, moved: Ints, scores: Floats) -> Ints:
    """The rows among whose nearest a moved point was, or now is. That includes itself."""
    if not len(moved):
        return moved
    gaps = np.sqrt(squared_distances(before, np.vstack([before[moved], after[moved]])))
    return np.flatnonzero(gaps <= scores * (1 + 1e-9))


def _normal(job: Job[AnomalySettings]) -> Normal:
    """Each count is lowered to the most that the data allows."""
    settings, x = job.settings, job.data.x
    if settings.method == "neighbours":
        return Crowd(x, index_for(job.data), min(settings.k, len(x) - 1))
    if settings.method == "centroid":
        k = distinct_rows(x, settings.clusters)
        start = best_start(job.data, k, "k-means++", job.seed, STARTS, report)
        return Centres(settle(start, x).centroids, k)
    spectrum = spectrum_of(job.data, progress=report)
    return Trend(spectrum, min(settings.components, len(spectrum.variances) - 1))
