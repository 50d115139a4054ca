"""Whether the gradient gets through: its size in each layer, and the units that block it."""

from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.network.selection import NetworkMoment, spot_of
from chalkstep.engine.algorithms.shared.dense.passes import Recipe, activations, probe
from chalkstep.engine.algorithms.shared.descent.steps import DescentState, Problem
from chalkstep.engine.algorithms.shared.sampling import sample_of
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.marks import Boxes, Labels, Mark, Scene

GLANCE = 256  # the rows that are tried first; most living units show themselves on these
SAMPLE = 64
SMALLEST, LARGEST = 1e-8, 10.0  # what the bars span


def tried_rows(problem: Problem) -> Ints:
    """Those on which a unit must give 0 to count as dead."""
    return sample_of(len(problem.examples), problem.network.parameter_count)


@lru_cache(maxsize=1)  # the banner and the pictures all ask
def dead_units(state: DescentState) -> list[Bools]:
    """For each hidden layer, its ReLU units that give 0 for every row tried."""
    problem = state.problem
    network = problem.network
    if "relu" not in network.activations:
        return [np.zeros(size, bool) for size in network.sizes[1:-1]]
    tried = tried_rows(problem)
    for rows in (tried[:GLANCE], tried):
        layers = activations(network, state.params, problem.examples.x.take(rows, axis=0))
        hidden = zip(layers[1:-1], network.activations, strict=False)
        dead = [(values.max(axis=1) == 0) & (kind == "relu") for values, kind in hidden]
        if len(rows) == len(tried) or not any(layer.any() for layer in dead):
            break
    return dead


def gradient_sizes(problem: Problem, params: Floats) -> Floats:
    """Each layer's mean |δ| on a sample of the rows. In a batch's gradient, signs would cancel."""
    count = len(problem.examples)
    rows = np.arange(0, count, -(-count // SAMPLE) | 1)  # an odd stride, as classes may alternate
    passes = probe(problem.network, params, problem.examples, Recipe(), rows)
    return np.array([np.abs(delta).mean() for delta in passes.delta[1:]])


def draw_gradients(moment: NetworkMoment, view: View) -> Scene:
    state = moment.state
    sizes, dead = gradient_sizes(state.problem, spot_of(moment).params), dead_units(state)
    ys, ends = np.arange(len(sizes)), sizes.clip(SMALLEST, LARGEST)
    bars = np.array([[(SMALLEST, y - 0.3), (x, y + 0.3)] for x, y in zip(ends, ys, strict=True)])
    names = (*map(str, range(1, len(sizes))), "output")
    texts = [figure(size, 2) for size in sizes]
    for index, layer in enumerate(dead):
        if layer.any():
            texts[index] += f", {layer.sum()} of {len(layer)} dead"
    marks: list[Mark] = [
        Boxes(bars, "accent", width=0, fill=0.7),
        Labels(np.column_stack([ends, ys]), texts, align="left", offset=(6, 0), backed=True),
    ]
    caption = "The usual size of δ in each layer. One with a short bar hardly learns."
    bounds = Rect(SMALLEST, 1000 * LARGEST, len(sizes) - 0.5, -0.5)  # with room for the texts
    return Scene(marks, bounds, (Axis("mean |δ|", log=True), Axis("layer", names)), caption=caption)
