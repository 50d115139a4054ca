"""Other clusterings of the same points, to compare: one for each k, and one for each start.

They are found on a sample, when first looked at, and kept for as long as the data is.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from chalkstep.engine.algorithms.kmeans.settings import KJob
from chalkstep.engine.algorithms.kmeans.silhouette import mean_silhouette
from chalkstep.engine.algorithms.shared.lloyd import best_start, draw_start, placed_at, settle
from chalkstep.engine.algorithms.shared.sampling import distinct_rows
from chalkstep.engine.base.arrays import Bytes, Floats, Ints, random_rows
from chalkstep.engine.data.prepared import Data

MOST_K = 10
STARTS_PER_K = 5
STARTS = 8
MOST_ROWS, LEAST_ROWS, MOST_VALUES = 2000, 300, 200_000


@dataclass(frozen=True, eq=False)
class Outcome:
    """Where one run ended."""

    centroids: Floats
    inertia: float  # of all the rows
    labels: Bytes  # of the sample
    silhouette: float | None = None  # of the sample


Survey = tuple[Outcome, ...]
_kept: WeakKeyDictionary[Data, dict[tuple[int, int | None], Survey]] = WeakKeyDictionary()


def sample_rows(data: Data) -> Ints:
    count = max(LEAST_ROWS, min(MOST_ROWS, MOST_VALUES // len(data.names)))
    return random_rows(len(data), count)


def over_k(job: KJob, *, wait: bool) -> Survey | None:
    """The best of a few starts for k = 1, 2 … None if that is not known and there is no time."""
    return _recall(job, None, _try_each_k if wait else None)


def over_starts(job: KJob, *, wait: bool) -> Survey | None:
    """Runs from random points, which go wrong more often than k-means++ does."""
    return _recall(job, job.settings.k, _try_starts if wait else None)


def _recall(job: KJob, k: int | None, work: Callable[[KJob], Survey] | None) -> Survey | None:
    known = _kept.setdefault(job.data, {})
    if work and (job.seed, k) not in known:
        known[job.seed, k] = work(job)
    return known.get((job.seed, k))


def _sample(job: KJob) -> Data:
    rows = sample_rows(job.data)
    return replace(job.data, x=job.data.x[rows], ids=job.data.ids[rows])


def _outcome(job: KJob, centroids: Floats) -> Outcome:
    assignment = placed_at(centroids, job.data.x).assignment
    return Outcome(centroids, assignment.inertia, assignment.labels[sample_rows(job.data)])


def _try_each_k(job: KJob) -> Survey:
    from scipy.spatial.distance import pdist, squareform

    sample = _sample(job)
    distances, outcomes = squareform(pdist(sample.x)), []
    for k in range(1, distinct_rows(sample.x, MOST_K) + 1):
        start = best_start(sample, k, "k-means++", job.seed, STARTS_PER_K)
        outcome = _outcome(job, settle(start, sample.x).centroids)
        outcomes.append(replace(outcome, silhouette=mean_silhouette(distances, outcome.labels)))
    return tuple(outcomes)


def _try_starts(job: KJob) -> Survey:
    sample = _sample(job)
    if distinct_rows(sample.x, job.settings.k) < job.settings.k:
        return ()
    starts = (draw_start(sample, job.settings.k, "random", job.seed, n) for n in range(STARTS))
    return tuple(_outcome(job, settle(start, sample.x).centroids) for start in starts)
