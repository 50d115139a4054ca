"""What goes into any model and what comes out, as reports and exports give them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.algorithm import AnyAlgorithm, Job, State
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.scoring.scores import loss_name


def input_scaling(state: State, data: Data) -> str:
    """A model that makes its own `features` may scale them, though the data was left alone."""
    return str(getattr(state, "features", data).scale.method)


def model_inputs(state: State, data: Data) -> Floats:
    """The training rows as the model's arithmetic shows them."""
    features = getattr(state, "features", None)
    return data.x if features is None else np.asarray(features(data.x))


def predictions(data: Data, outputs: Floats) -> list[Any]:
    """For each row: a number, a list of numbers, a class's name or a cluster's number."""
    if data.task == "regression":
        values = outputs.astype(object)
        values[~np.isfinite(outputs)] = None
        return list((values[:, 0] if values.shape[1] == 1 else values).tolist())
    names: Sequence[object] = data.classes or range(outputs.shape[1])
    winners = zip(outputs.argmax(axis=1), np.isnan(outputs.max(axis=1)), strict=True)
    return [None if lost else names[winner] for winner, lost in winners]


def chances(algorithm: AnyAlgorithm, job: Job[Any], outputs: Floats) -> Floats | None:
    """The chance of each class, from outputs at an even threshold.

    None if the scores are no chances: a perceptron's sum, a line fitted to 0 and 1, or duels won.
    """
    if job.data.task != "classification" or getattr(job.settings, "fit_classes", False):
        return None
    trained_for = loss_name(algorithm, job) == "cross-entropy"
    with np.errstate(all="ignore"):
        totals = outputs.sum(axis=1, keepdims=True)
        shares: Floats = outputs / totals  # one-vs-all's chances need not add up to 1
    voted = algorithm.curve_name != "loss" and outputs.min() >= 0 and np.allclose(totals, 1)
    return shares if trained_for or voted else None
