"""The same model fitted to many resamples of the training rows: bias and variance."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.records import Job
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.scoring.scores import taken
from chalkstep.engine.timeline.timeline import Timeline

FITS = 16


def resampled(job: Job[Any], index: int) -> Job[Any]:
    """Training rows drawn with replacement, class by class so that none goes missing."""
    data, rng = job.data, np.random.default_rng([job.seed, index])
    groups = data.labels if data.task == "classification" else np.zeros(len(data))
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    chosen = np.sort(np.concatenate([rng.choice(rows, len(rows)) for rows in members]))
    return replace(job, data=taken(data, chosen), seed=job.seed + index + 1)


class Refit:
    """One of the fits, brought to a step a little at a time."""

    def __init__(self, algorithm: AnyAlgorithm, job: Job[Any], index: int) -> None:
        self._recipe = algorithm, job, index
        self._timeline: Timeline | None = None
        self.failed = False  # it could not start on its rows, or it diverged

    @property
    def state(self) -> Any:
        return self._timeline.stop.state if self._timeline else None

    def work(self, step: float, seconds: float) -> bool:
        """Move towards a step, and say whether there is no more to do."""
        algorithm, job, index = self._recipe
        if self._timeline is None:
            try:
                self._timeline = Timeline(algorithm, resampled(job, index), aside=True)
            except InputError:
                self.failed = True
                return True
        timeline = self._timeline
        if step <= timeline.furthest:
            timeline.go(0, timeline.segments[0].tick_of(int(step)))
        else:
            timeline.go(*timeline.frontier)
            timeline.forward(math.inf, step, seconds)
        self.failed = self.state.status == "diverged"
        return timeline.ended or self.state.step >= step

    def predict(self, x: Floats, settings: Any) -> Floats:
        """`settings` may differ from the fit's own in those that only change the view."""
        assert self._timeline
        job = replace(self._timeline.stop.job, settings=settings)
        with np.errstate(all="ignore"):
            outputs = self._timeline.algorithm.predict(self.state, job, x)
        assert outputs is not None
        return outputs


@dataclass(frozen=True)
class Parts:
    """The mean error of the fits, and what it is made of."""

    error: float
    bias: float  # the error of their mean or their vote, noise included
    variance: float  # how far they stray from that


def decomposed(outputs: Floats, rows: Data) -> Parts:
    """For outputs [fit, row, target or class]. With squared error the two parts add up exactly."""
    if rows.task == "regression":
        with np.errstate(all="ignore"):
            mean = outputs.mean(axis=0)
            gaps = outputs - rows.y, mean - rows.y, outputs - mean
            return Parts(*(float((gap**2).mean()) for gap in gaps))
    said = outputs.argmax(axis=2)
    vote = np.eye(outputs.shape[2])[said].sum(axis=0).argmax(axis=1)
    misses = said != rows.labels, vote != rows.labels, said != vote
    return Parts(*(float(miss.mean()) for miss in misses))
