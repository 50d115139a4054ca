"""Linear regression's settings and state, and the problem that it hands to gradient descent."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from engine.algorithms.contract import Job, Moment
from engine.algorithms.descent.settings import DescentSettings
from engine.algorithms.descent.steps import DescentState, Problem
from engine.algorithms.descent.units import Units, unscaled
from engine.algorithms.given import LARGEST, given_weights
from engine.algorithms.linear_regression.bowl import Bowl
from engine.algorithms.linear_regression.trail import Trail
from engine.arithmetic import rounded
from engine.arrays import Floats
from engine.errors import Fix, InputError
from engine.models.dense import Network
from engine.models.passes import Examples, Recipe
from engine.settings import Ui

USUAL_RATE = 0.1


class LinearSettings(DescentSettings):
    """No one rate suits every table, so by default it is chosen from the data."""

    learning_rate: Annotated[
        Literal["auto"] | Annotated[float, Field(gt=0, le=1e12)],
        replace(
            DescentSettings.declared()["learning_rate"],
            help="How far each update moves the weights. Too low crawls, and too high explodes. "
            "Auto picks a rate that is safe for the data.",
        ),
    ] = "auto"  # type: ignore[assignment]
    init: Annotated[
        Literal["zeros", "random"] | tuple[float, ...],
        Ui(
            "Starting weights",
            "Zeros, random, or a list with the bias first. A click on the loss map sets them.",
        ),
    ] = "zeros"


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearState(DescentState):
    """The target is never scaled, so predictions and losses are in the user's units."""

    bowl: Bowl
    trail: Trail


LinearJob = Job[LinearSettings]
LinearMoment = Moment[LinearSettings, LinearState]


def pose(job: LinearJob) -> tuple[Problem, Bowl]:
    """Linear regression is the network with no hidden layer and no activation."""
    data = job.data
    if len(data.target_names) > 1:
        raise InputError(
            f"Linear regression predicts one number, not {len(data.target_names)}.",
            Fix("Use a neural network", algorithm="network"),
        )
    if np.abs(data.y).max() > LARGEST:
        raise InputError("The target’s values are too large to work out a squared error.")
    if np.abs(data.x).max() > LARGEST:
        raise InputError(
            "The features’ values are too large to work out a gradient.",
            Fix("Standardise the data", {"scaling": "standard"}),
        )
    examples, recipe = Examples(data.x, data.y), job.settings.recipe(job.seed)
    bowl = Bowl.of(examples, recipe.l2)
    if job.settings.learning_rate == "auto":
        recipe = replace(recipe, learning_rate=_suitable_rate(examples, recipe, bowl))
    network = Network((len(data.names), 1), ("identity",))
    return Problem(network, examples, Units(data.scale, unscaled(1)), recipe), bowl


def first_weights(job: LinearJob, problem: Problem) -> Floats:
    init, count = job.settings.init, problem.network.parameter_count
    if init == "zeros":
        return np.zeros(count)
    if init == "random":  # of a size that makes predictions about as large as the targets
        sizes = np.append(1.0, [_size(column) for column in job.data.x.T])
        reach = 2 * _size(job.data.y) / sizes / math.sqrt(count)
        weights: Floats = np.random.default_rng(job.seed).uniform(-reach, reach)
        return weights
    return problem.from_users(given_weights(init, count))


def _size(values: Floats) -> float:
    return math.sqrt(np.mean(values**2)) or 1.0


def _suitable_rate(examples: Examples, recipe: Recipe, bowl: Bowl) -> float:
    """A round number, well within what is safe."""
    if recipe.optimizer in ("rmsprop", "adam"):  # their steps are about as long as the rate
        lever = 1 + examples.x.shape[1] * _size(examples.x)  # every weight moves a prediction
        return rounded(0.05 * _size(examples.y) / lever, 1)
    rate = min(USUAL_RATE, bowl.safe_rate(examples, recipe) / 2)
    if recipe.optimizer == "momentum" and recipe.batches(len(examples)) > 1:
        rate *= 1 - recipe.momentum  # momentum piles up the batches' noise
    return rounded(rate, 1)
