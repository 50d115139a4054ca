"""Cross-validation: each fold of the rows in turn judges a model that was trained on the others."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.jobs import make_job
from chalkstep.engine.contract.records import Job
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.scoring.scores import Scored, scored
from chalkstep.engine.timeline.running import run_to_step
from chalkstep.engine.timeline.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Fold:
    """One fold's model, and its answers for the rows that it never saw."""

    job: Job[Any]
    state: Any
    validation: Scored


def fold_of(dataset: Dataset, fold: int) -> Dataset:
    """The data with this fold, from 0, as its validation rows. Test rows belong to no fold."""
    return replace(dataset, preparation=dataset.preparation.changed({"fold": fold}))


def trained(
    algorithm: AnyAlgorithm, job: Job[Any], steps: float, progress: Progress = lambda _: None
) -> Any:
    """The state that the window's own run has after so many steps, or where it ends before."""
    timeline = Timeline(algorithm, job, aside=True)
    timeline.stop_early(job.settings)
    run_to_step(timeline, steps, progress)
    return timeline.stop.state


def fit_fold(
    algorithm: AnyAlgorithm, job: Job[Any], steps: float, progress: Progress = lambda _: None
) -> Fold:
    """Train and score a job that was made from `fold_of`."""
    if job.data.task == "clustering":
        raise InputError(f"{algorithm.title} predicts no target, so there is nothing to score.")
    if job.data.validation is None:
        raise InputError("A fold has no rows left to score. Use fewer folds, or fill the gaps.")
    state = trained(algorithm, job, steps, progress)
    validation = scored(algorithm, state, job, job.data.validation)
    if validation is None:
        raise InputError(f"{algorithm.title} cannot predict for held-out rows of this data.")
    return Fold(job, state, validation)


def cross_validate(
    algorithm: AnyAlgorithm,
    dataset: Dataset,
    settings: Settings,
    seed: int,
    steps: float,
    progress: Progress = lambda _: None,
) -> Iterator[Fold]:
    """The folds that `dataset.preparation` asks for, each prepared anew from its training rows."""
    count = dataset.preparation.folds
    for fold in range(count):
        job = make_job(algorithm, fold_of(dataset, fold), settings, seed)
        yield fit_fold(algorithm, job, steps, part_of(progress, fold, count))


def mean_and_spread(scores: Sequence[float | None]) -> tuple[float, float] | None:
    """The spread is the standard deviation, dividing by k. None if any score is undefined."""
    values = np.array(scores, dtype=np.float64)
    with np.errstate(all="ignore"):
        mean, spread = float(values.mean()), float(values.std())
    return (mean, spread) if math.isfinite(spread) else None


def part_of(progress: Progress, index: int, count: int) -> Progress:
    """The progress of one of `count` equal parts of the work."""
    return lambda fraction: progress((index + fraction) / count)
