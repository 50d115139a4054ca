"""A model that fits its training rows far better than rows it has not seen."""

from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.remembering import remembered
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.records import Job, Notice
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.scoring.scores import at_most, loss_name, scored

FEWEST_HELD = 10
MOST_ROWS = 300  # of each part, to score a model on
MOST_TRIED_VALUES = 200_000  # with more, fitting other models to try them would be felt
# Held-out loss over training loss, and the gap between them as a share of the loss of a plain
# guess. Past the first pair it is overfitting, and within the second it is mended.
CLEAR, NARROWED = (2.5, 0.3), (1.8, 0.2)
BETTER = 0.9  # of the held-out loss, which a remedy must reach

MOST_KEPT = 8

# The latest remedies, and what they were chosen for. Neither play nor a drag chooses one again.
_kept: list[tuple[tuple[object, ...], Ints, Fix | None]] = []


def overfitting_along(
    algorithm: AnyAlgorithm, state: Any, job: Job[Any], checks: Floats, edited: int
) -> Notice | None:
    """From the checks so far: rows of a step, a training loss and a validation loss.

    They are made anyway, so this costs play nothing, and the words do not change from step to step.
    The verdict stands through the jitter of small batches, until the validation loss is at a new
    low, or the gap has narrowed since the run was `edited`, at that step.
    """
    held = job.data.validation
    if held is None or len(held) < FEWEST_HELD or not len(checks):
        return None
    guess = _guessing_loss(job.data, loss_name(algorithm, job))
    train, unseen = checks[:, 1], checks[:, 2]
    best = np.minimum.accumulate(unseen)  # a fit that is still getting better needs no remedy
    clear = _apart(train, unseen, guess, CLEAR) & (unseen > 1.25 * best)
    if not clear.any():
        return None
    last = np.flatnonzero(clear)[-1]
    narrowed = ~_apart(train, unseen, guess, NARROWED) & (checks[:, 0] > edited)
    if best[-1] < best[last] or (edited and narrowed[last:].any()):
        return None
    return _notice(algorithm, state, job, "validation")


@remembered
def overfitting_of(job: Job[Any], algorithm: AnyAlgorithm, state: Any, part: str) -> Notice | None:
    """For a finished model, judged on the "validation" or the "test" rows."""
    held: Data | None = getattr(job.data, part)
    if held is None or len(held) < FEWEST_HELD or job.data.task == "clustering":
        return None
    train, unseen = (np.array(_loss(algorithm, state, job, rows)) for rows in (job.data, held))
    guess = _guessing_loss(job.data, loss_name(algorithm, job))
    if not np.isfinite(train) or not _apart(train, unseen, guess, CLEAR):
        return None
    return _notice(algorithm, state, job, part)


def is_fitted_at_once(algorithm: AnyAlgorithm, job: Job[Any]) -> bool:
    return algorithm.at_once(job) is job


def _apart(train: Floats, unseen: Floats, guess: float, limits: tuple[float, float]) -> Bools:
    return (unseen > limits[0] * train) & (unseen - train > limits[1] * guess)


@remembered
def _guessing_loss(data: Data, name: str) -> float:
    """The training loss of a model that knows only the mean, or the mix of classes."""
    if data.task == "regression":
        return float(data.y.var(axis=0).mean())
    shares = np.bincount(data.labels) / len(data)
    return float(1 - shares.max() if name == "error rate" else -shares @ np.log(shares))


def _loss(algorithm: AnyAlgorithm, state: Any, job: Job[Any], rows: Data) -> float:
    score = scored(algorithm, state, job, at_most(rows, MOST_ROWS))
    return np.inf if score is None or score.loss is None else score.loss


def _notice(algorithm: AnyAlgorithm, state: Any, job: Job[Any], part: str) -> Notice | None:
    """None if the model has no setting that would help."""
    dataset = job.dataset
    case = job.settings, job.seed, dataset.features, dataset.targets, dataset.preparation, part
    kept = [entry for entry in _kept if entry[1] is dataset.table.ids]
    if fixes := [fix for known, _, fix in kept if known == case]:
        fix = fixes[0]
    else:
        fix = _remedy(algorithm, state, job, part)
        _kept[:] = [(case, dataset.table.ids, fix), *kept[:MOST_KEPT]]
    text = (
        "The model is overfitting: it has learned the noise in its training rows, and does much "
        f"worse on the {part} rows."
    )
    return Notice(text, (fix,)) if fix else None


def _remedy(algorithm: AnyAlgorithm, state: Any, job: Job[Any], part: str) -> Fix | None:
    """A model that fits at once tries each remedy, but never on test rows: that would be tuning."""
    fixes, held = list(algorithm.simpler(state, job)), job.data.validation
    if not fixes:
        return None
    if (quick := algorithm.at_once(job)) is None:
        return fixes[0]
    if part == "test" or held is None or job.data.x.size > MOST_TRIED_VALUES:
        return fixes[len(fixes) // 2]
    losses = [_tried(algorithm, quick, fix, held) for fix in fixes]
    helps = min(losses) < BETTER * _loss(algorithm, state, job, held)
    return fixes[int(np.argmin(losses))] if helps else None


def _tried(algorithm: AnyAlgorithm, job: Job[Any], fix: Fix, held: Data) -> float:
    job = replace(job, settings=job.settings.changed(fix.changes))
    try:
        state = algorithm.start(job)
    except InputError:
        return np.inf
    if state.status == "running":
        state = algorithm.advance(state, job, algorithm.horizon)[0]
    return _loss(algorithm, state, job, held)
