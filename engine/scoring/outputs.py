"""What goes into any model and what comes out, as reports and exports give them."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.records import Job, State
from chalkstep.engine.data.prepared import Data


def input_scaling(state: State, data: Data) -> str:
    """A model that makes its own `features` may scale them, though the data was left alone."""
    return (state.inputs() or data).scale.method


def model_inputs(state: State, data: Data) -> Floats:
    """The training rows as the model's arithmetic shows them."""
    features = state.inputs()
    return data.x if features is None else features(data.x)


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
    if job.data.task != "classification" or not algorithm.outputs(job).chances:
        return None
    with np.errstate(all="ignore"):
        shares: Floats = outputs / outputs.sum(axis=1, keepdims=True)  # one-vs-all's need this
    return shares
