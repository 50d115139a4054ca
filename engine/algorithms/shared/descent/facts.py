"""The live figures above the canvas, without a pass over every row of a large table."""

from collections.abc import Sequence

import numpy as np

from chalkstep.engine.algorithms.shared.descent.steps import DescentState
from chalkstep.engine.algorithms.shared.sampling import sample_of
from chalkstep.engine.base.arithmetic import figure, percent
from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.scene.geometry import View

Fact = tuple[str, str]

ROW_WORK = 45  # what scoring a row costs besides its weights, in multiplications


def scored_rows(data: Data, weights: int, view: View) -> Ints:
    """The rows that a frame can afford to run through a model with so many weights."""
    return sample_of(len(data), weights + ROW_WORK, fine=view.fine)


def loss_fact(models: Sequence[DescentState], shown: Sequence[Floats], *, exact: bool) -> Fact:
    """The models' mean loss at the parameters on show, if that is known or `exact` is afforded."""
    losses = []
    for model, params in zip(models, shown, strict=True):
        loss = _recorded_loss(model, params)
        if loss is None and not exact:
            return "last epoch’s loss", figure(float(np.mean([each.loss for each in models])))
        losses.append(model.problem.loss(params) if loss is None else loss)
    return "loss", figure(float(np.mean(losses)))


def _recorded_loss(model: DescentState, params: Floats) -> float | None:
    """Training measures every row after each epoch, and before an update that uses them all."""
    last, problem = model.last, model.problem
    if params is model.params and (last is None or not model.part):
        return model.loss
    whole = last and len(last.rows) == len(problem.examples) and not problem.recipe.dropout
    if last and whole and params is last.before:
        return last.loss * problem.units.loss_factor
    return None


def accuracy_fact(data: Data, rows: Ints, scores: Floats) -> tuple[Fact, Bools | None]:
    """From some rows' scores. If they are all the rows, also which of them are wrong."""
    wrong, exact = scores.argmax(axis=1) != data.labels[rows], len(rows) == len(data)
    fact = "accuracy", ("about " if not exact else "") + percent((~wrong).mean())
    return fact, wrong if exact else None
