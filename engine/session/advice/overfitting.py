"""A model that fits its training rows far better than rows it has not seen."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.engine.base.arithmetic import figure, rounded
from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.contract.algorithm import AnyAlgorithm, Job, Notice
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.scoring.scores import at_most, loss_name, scored
from chalkstep.engine.session.advice.memory import remembered
from chalkstep.engine.session.advice.penalty import descending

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
    return algorithm.constructive or getattr(job.settings, "solver", "") == "exact"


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
    quick = job
    if hasattr(job.settings, "solver") and not job.settings.l1:
        quick = replace(job, settings=job.settings.changed({"solver": "exact"}))
    if not is_fitted_at_once(algorithm, quick):
        return _restraint(state, job)
    fixes, held = list(_simpler(job)), job.data.validation
    if not fixes:
        return None
    if part == "test" or held is None or job.data.x.size > MOST_TRIED_VALUES:
        return fixes[len(fixes) // 2]
    losses = [_tried(algorithm, quick, fix, held) for fix in fixes]
    helps = min(losses) < BETTER * _loss(algorithm, state, job, held)
    return fixes[int(np.argmin(losses))] if helps else None


def _simpler(job: Job[Any]) -> Iterator[Fix]:
    """Changes that leave the model less freedom, the mildest first."""
    settings = dict(job.settings)
    if "max_depth" in settings:
        for depth in (8, 6, 4, 3, 2, 1):
            if depth < (settings["max_depth"] or np.inf):
                yield Fix(f"Prune to depth {depth}", {"max_depth": depth})
    if "k" in settings:
        for k in (5, 11, 21):
            if settings["k"] < k < len(job.data) / 2:
                yield Fix(f"Use k = {k}", {"k": k})
    if "l2" in settings:
        yield from (_penalty(l2) for l2 in (0.0001, 0.001, 0.01, 0.1, 1.0) if l2 > settings["l2"])


def _penalty(l2: float) -> Fix:
    return Fix(f"Use an L2 penalty of {figure(l2)}", {"l2": l2})


def _tried(algorithm: AnyAlgorithm, job: Job[Any], fix: Fix, held: Data) -> float:
    job = replace(job, settings=job.settings.changed(fix.changes))
    try:
        state = algorithm.start(job)
    except InputError:
        return np.inf
    if state.status == "running":
        state = algorithm.advance(state, job, algorithm.horizon)[0]
    return _loss(algorithm, state, job, held)


def _restraint(state: Any, job: Job[Any]) -> Fix | None:
    """For a model that takes too long to train to try several remedies."""
    from chalkstep.engine.algorithms.network.automatic import STRONGEST, suited_to

    if model := descending(state):
        problem, least = model.problem, 0.03
        if len(problem.network.activations) > 1:
            least = max(suited_to(problem.network, problem.examples).l2, 0.002)
        l2 = rounded(min(max(3 * problem.recipe.l2, least), STRONGEST), 1)
        return replace(_penalty(l2), command="reset") if l2 > problem.recipe.l2 else None
    if getattr(job.settings, "dropout", 1.0) < 0.3:
        return Fix("Use a dropout of 0.4", {"dropout": 0.4}, command="reset")
    return None
