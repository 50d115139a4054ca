"""From data and settings to a network, its targets and its first weights."""

import numpy as np

from engine.algorithms.contract import Job
from engine.algorithms.descent.steps import DescentState, Problem
from engine.algorithms.descent.units import Units, converted, unscaled
from engine.algorithms.network.settings import NetworkSettings
from engine.arrays import Floats
from engine.data.prepare import Data
from engine.data.scaling import Scale, suitable_method
from engine.errors import Fix, InputError
from engine.models.dense import Activation, Loss, Network
from engine.models.passes import Examples, predict

NetworkJob = Job[NetworkSettings]

AUTOMATIC = Fix("Choose output and loss automatically", {"output": "auto", "loss": "auto"})


def problem_of(job: NetworkJob) -> Problem:
    data, settings = job.data, job.settings
    output, loss = _output_and_loss(data, settings)
    if data.task == "regression":
        scale = _target_scale(job) if output == "identity" else unscaled(data.y.shape[1])
        y = scale.apply(data.y)
    else:
        y = np.eye(len(data.classes))[data.labels]
        if len(data.classes) == 2 and output != "softmax":
            y = y[:, 1:]  # one unit is enough: the chance of the second class
        scale = unscaled(y.shape[1])
    sizes = (data.x.shape[1], *settings.hidden, y.shape[1])
    hidden: tuple[Activation, ...] = (settings.activation,) * len(settings.hidden)
    network = Network(sizes, (*hidden, output), loss)
    return Problem(
        network, Examples(data.x, y), Units(data.scale, scale), settings.recipe(job.seed)
    )


def _output_and_loss(data: Data, settings: NetworkSettings) -> tuple[Activation, Loss]:
    classifying = data.task == "classification"
    output: Activation = "softmax" if len(data.classes) > 2 else "sigmoid"
    if settings.output != "auto":
        output = settings.output
    elif not classifying and settings.loss != "cross-entropy":
        output = "identity"
    loss: Loss = "cross-entropy" if classifying and output != "identity" else "mse"
    if settings.loss != "auto":
        loss = settings.loss

    if output == "softmax" and not classifying:
        raise InputError("Softmax chooses between classes, and the target is a number.", AUTOMATIC)
    if loss == "cross-entropy" and output == "identity":
        raise InputError("Cross-entropy needs a sigmoid or softmax output.", AUTOMATIC)
    if loss == "cross-entropy" and np.any((data.y < 0) | (data.y > 1)):
        raise InputError("Cross-entropy needs classes, or targets from 0 to 1.", AUTOMATIC)
    return output, loss


def _target_scale(job: NetworkJob) -> Scale:
    """A network starts with outputs near 0 and moves them slowly, so far targets are brought in."""
    y, scaling = job.data.y, job.settings.scaling
    as_given = scaling == "none" or (scaling == "auto" and job.dataset.drawn)
    if as_given or suitable_method(y, "weights") == "none":
        return unscaled(y.shape[1])
    each = Scale.fit(y, "standard")
    return Scale("standard", each.shift, np.full(y.shape[1], each.size.max()))


def first_parameters(problem: Problem, job: NetworkJob) -> Floats:
    network, init = problem.network, job.settings.init
    if init == "random":
        # A stream of its own, since the same seed may have generated the data.
        return network.random_parameters(np.random.default_rng([job.seed, 2]))
    if init == "zeros":
        return np.zeros(network.parameter_count)
    try:
        return problem.from_users(network.flatten(init))
    except InputError as error:
        fix = Fix("Start from random weights", {"init": "random"})
        raise InputError(f"The starting weights do not fit. {error}", fix) from None


def with_new_classes(state: DescentState, old: Data, new: Data, problem: Problem) -> Floats:
    """Keep the hidden layers, and the output unit of each class that is still there."""
    before = state.problem
    inputs_only = Units(problem.units.inputs, before.units.outputs)
    *hidden, outputs = before.network.layers(
        converted(before.network, state.params, before.units, inputs_only)
    )
    if len(outputs) == 1:  # σ(z) is the softmax of −z/2 and z/2
        outputs = np.vstack([-outputs, outputs]) / 2
    known = dict(zip(old.classes, outputs, strict=True))
    outputs = np.array([known.get(name, outputs.mean(axis=0)) for name in new.classes])
    if problem.network.sizes[-1] == 1:
        outputs = outputs[1:] - outputs[:1]
    return problem.network.flatten([*hidden, outputs])


def predictions(problem: Problem, data: Data, params: Floats, x: Floats) -> Floats:
    """Targets in the user's units, or a score for each class."""
    outputs = predict(problem.network, params, x)
    if data.task == "regression":
        return problem.units.outputs.undo(outputs)
    return np.vstack([1 - outputs.T, outputs.T]).T if outputs.shape[1] == 1 else outputs
