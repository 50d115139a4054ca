"""What can go wrong with a network, named for the student."""

import numpy as np

from chalkstep.engine.algorithms.network.panels.health import dead_units, gradient_sizes, tried_rows
from chalkstep.engine.algorithms.network.problem import NetworkJob
from chalkstep.engine.algorithms.network.training import NetworkState
from chalkstep.engine.algorithms.shared.descent.explain import divergence_notice
from chalkstep.engine.algorithms.shared.descent.steps import DescentState
from chalkstep.engine.base.arithmetic import counted, figure, rounded
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Notice

VANISHED = 500.0  # how many times smaller the first layer's gradient is than the last's


def notice_for(state: NetworkState, job: NetworkJob) -> Notice | None:
    if state.status == "diverged":
        return divergence_notice(state)
    trouble = _no_slope(state) or _twins(state, job) or _dead_units(state) or _flailing(state)
    trouble = _out_of_reach(state, job) or trouble or _vanishing(state)
    if trouble or state.status != "converged":
        return trouble
    return Notice(
        f"The gradient has faded to nothing after {counted(state.step, 'epoch')}, "
        f"at a loss of {figure(state.loss)}. Another start may end somewhere else.",
        trouble=False,
    )


def _out_of_reach(state: DescentState, job: NetworkJob) -> Notice | None:
    if state.problem.network.activations[-1] != "sigmoid" or job.data.task != "regression":
        return None
    low, high = float(job.data.y.min()), float(job.data.y.max())
    if low >= 0 and high <= 1:
        return None
    return Notice(
        f"A sigmoid output stays between 0 and 1, so it can never reach a target of "
        f"{figure(high if high > 1 else low)}.",
        (Fix("Use a linear output", {"output": "identity"}),),
    )


def _no_slope(state: DescentState) -> Notice | None:
    if "threshold" not in state.problem.network.activations or not (state.step or state.part):
        return None
    return Notice(
        "A threshold is flat on both sides, so no gradient passes it and nothing before it can "
        "learn. Set such weights by hand, or use a smooth activation.",
        (Fix("Use sigmoid units", {"activation": "sigmoid", "output": "auto"}),),
    )


def _vanishing(state: DescentState) -> Notice | None:
    """Only in a deep network that has hardly learned, since a trained one's gradient is small."""
    kinds = state.problem.network.activations
    if len(kinds) < 4 or not state.step or state.loss < 0.5 * state.first_loss:
        return None
    first, *_, last = gradient_sizes(state.problem, state.params)
    if first * VANISHED >= last:
        return None
    return Notice(
        f"The gradient is vanishing: it shrinks at every layer on its way back, to less than "
        f"1/{VANISHED:g} of its size by layer 1, which hardly learns.",
        (Fix("Use tanh and a suitable start", {"activation": "tanh", "init": "random"}),),
    )


def _twins(state: DescentState, job: NetworkJob) -> Notice | None:
    if job.settings.init != "zeros" or not job.settings.hidden or not state.step:
        return None
    return Notice(
        "Starting from zeros, the units of a layer all get the same gradient, "
        "so they can never learn different things.",
        (Fix("Start from random weights", {"init": "random"}),),
    )


def _dead_units(state: DescentState) -> Notice | None:
    """Speak up once half a layer is dead: a few dead units are normal, and do no harm."""
    layers = dead_units(state)
    shares = [np.count_nonzero(layer) / len(layer) for layer in layers]
    if max(shares, default=0) < 0.5:
        return None
    layer, problem = int(np.argmax(shares)), state.problem
    size, dead = len(layers[layer]), int(layers[layer].sum())
    tried = len(tried_rows(problem))
    points = "every point" if tried == len(problem.examples) else f"all {tried:,} points tried"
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
    if not state.flailing:
        return None
    rate = state.problem.recipe.learning_rate
    lower = rounded(min(rate / 10, 0.1), 1)
    return Notice(
        f"The loss is far higher than before training: at a rate of {figure(rate)} "
        "the weights jump over the valley instead of walking down it.",
        (Fix(f"Lower the rate to {figure(lower)}", {"learning_rate": lower}, command="reset"),),
    )
