"""What can go wrong with a network, named for the student."""

import numpy as np

from engine.algorithms.contract import Notice
from engine.algorithms.descent.explain import divergence_notice
from engine.algorithms.descent.steps import DescentState
from engine.algorithms.network.problem import NetworkJob
from engine.algorithms.network.spot import affordable_rows
from engine.arithmetic import counted, figure, rounded
from engine.errors import Fix
from engine.models.descent import BLOW_UP
from engine.models.passes import activations

FLAILING = 3.0  # a loss this many times the one at the start means that the rate is too high
GLANCE = 256  # the rows that are tried first; most living units show themselves on these


def notice_for(state: DescentState, job: NetworkJob) -> Notice | None:
    if state.status == "diverged":
        return divergence_notice(state)
    trouble = _twins(state, job) or _dead_units(state, job) or _flailing(state)
    if trouble or state.status != "converged":
        return trouble
    return Notice(
        f"The gradient has faded to nothing after {counted(state.step, 'epoch')}, "
        f"at a loss of {figure(state.loss)}. Another start may end somewhere else.",
        trouble=False,
    )


def _twins(state: DescentState, job: NetworkJob) -> Notice | None:
    if job.settings.init != "zeros" or not job.settings.hidden or not state.step:
        return None
    return Notice(
        "Starting from zeros, the units of a layer all get the same gradient, "
        "so they can never learn different things.",
        (Fix("Start from random weights", {"init": "random"}),),
    )


def _dead_units(state: DescentState, job: NetworkJob) -> Notice | None:
    """Speak up once half a layer is dead: a few dead units are normal, and do no harm."""
    if job.settings.activation != "relu":
        return None
    problem = state.problem
    x = problem.examples.x[affordable_rows(problem)]
    for rows in (x[:GLANCE], x):
        hidden = activations(problem.network, state.params, rows)[1:-1]
        shares = [np.mean(values.max(axis=1) == 0) for values in hidden]
        if max(shares, default=0) < 0.5:
            return None
    layer = int(np.argmax(shares))
    size = len(hidden[layer])
    dead = round(shares[layer] * size)
    points = "every point" if len(x) == len(problem.examples) else f"all {len(x):,} points tried"
    return Notice(
        f"In layer {layer + 1}, {dead} of {counted(size, 'ReLU unit')} "
        f"{'is' if dead == 1 else 'are'} dead: the output is 0 for {points}, "
        "so no gradient gets through.",
        (
            Fix("Use leaky ReLU", {"activation": "leaky-relu"}),
            Fix("Draw new weights", command="reseed"),
        ),
    )


def _flailing(state: DescentState) -> Notice | None:
    """Bounded activations keep the loss from exploding, however hopeless the rate."""
    at_first = state.learner.ceiling / BLOW_UP * state.problem.units.loss_factor
    if state.loss <= FLAILING * at_first:
        return None
    rate = state.problem.recipe.learning_rate
    lower = rounded(min(rate / 10, 0.1), 1)
    return Notice(
        f"The loss is far higher than before training: at a rate of {figure(rate)} "
        "the weights jump over the valley instead of walking down it.",
        (Fix(f"Lower the rate to {figure(lower)}", {"learning_rate": lower}, command="reset"),),
    )
