"""The boosting loop round the shared grower. Scores and predictions are (outputs, rows)."""

from typing import Any

import numpy as np

from chalkstep.engine.algorithms.shared.trees.growth_kernel import grow, round_the_grower
from chalkstep.engine.algorithms.shared.trees.prediction_kernel import link
from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.kernels.signatures import (
    FLAG,
    IN_BOOLS,
    IN_TABLE,
    IN_VECTOR,
    REAL,
    TABLE,
    WHOLE,
)
from chalkstep.engine.kernels.simd.compiling import compiled, inlined
from chalkstep.engine.scoring.scores import LEAST_CHANCE

FLAT = 1e-150  # a leaf whose loss bends less takes no step


@compiled(IN_VECTOR, REAL, IN_TABLE, FLAG, TABLE, error_model="numpy")
def respond(start: Floats, rate: float, sums: Floats, classes: bool, said: Floats) -> None:
    """From the sums of the trees: the numbers predicted, or the chances."""
    outputs, rows = sums.shape
    for k in range(outputs):
        for row in range(rows):
            said[k, row] = start[k] + rate * sums[k, row]
    for row in range(rows if classes else 0):
        if outputs == 1:
            said[0, row] = 1 / (1 + np.exp(-said[0, row]))
            continue
        top, whole = -np.inf, 0.0
        for k in range(outputs):
            top = max(top, said[k, row])
        for k in range(outputs):
            said[k, row] = np.exp(said[k, row] - top)
            whole += said[k, row]
        for k in range(outputs):
            said[k, row] /= whole


@compiled(IN_TABLE, IN_TABLE, FLAG, TABLE, error_model="numpy")
def compare(truth: Floats, said: Floats, classes: bool, residuals: Floats) -> float:
    """Fill in the residuals, and give the mean squared error or the cross-entropy."""
    outputs, rows = truth.shape
    summed = 0.0
    for k in range(outputs):
        low, high = np.inf, -np.inf
        for value in truth[k]:
            low, high = min(low, value), max(high, value)
        noise = 1e-13 * (high - low) + 1e-15 * max(high, -low)  # no tree should chase rounding
        for row in range(rows):
            gap = truth[k, row] - said[k, row]
            residuals[k, row] = gap if abs(gap) > noise else 0.0
            if not classes:
                summed += residuals[k, row] ** 2 / outputs
            elif truth[k, row] or outputs == 1:
                chance = said[k, row] if truth[k, row] else 1 - said[k, row]
                summed -= np.log(max(chance, LEAST_CHANCE))
    return float(summed / rows)


@inlined
def _newton(rows: Ints, chances: Floats, mean: float, outputs: int) -> float:
    bend = 0.0
    for row in rows:
        bend += chances[row] * (1 - chances[row])
    bend *= (outputs / (outputs - 1) if outputs > 1 else 1.0) / len(rows)
    return mean / bend if bend > FLAT else 0.0


def _boost(
    columns: Floats, lists: Ints, levels: Ints, labels: Ints, truth: Floats, terms: Floats,
    rules: tuple[int, ...], categorical: Bools, start: Floats, rate: float, classes: bool,
    newton: bool, steps: int, room: int, sums: Floats, watch: Ints,
) -> Any:  # fmt: skip
    """So many steps, adding to `sums`. No tree has more nodes than `room`.

    Gives the first fields of `Stack`, and by step: the loss, and then each column's gain.
    """
    outputs, rows = truth.shape
    starts, figures = np.zeros(steps * outputs + 1, np.int64), np.zeros((steps, 1 + len(columns)))
    room *= steps * outputs
    links, cuts, values = np.empty((room, 3), np.int32), np.empty(room), np.empty((room, 1))
    said, residuals, weights = np.empty(truth.shape), np.empty(truth.shape), np.ones(rows)
    respond(start, rate, sums, classes, said)
    compare(truth, said, classes, residuals)
    for tree in range(steps * outputs):
        if watch[1]:
            break
        (step, k), at = divmod(tree, outputs), starts[tree]
        targets = residuals[k].reshape(rows, 1)
        nodes, splits, order, heft = grow(
            columns, lists, levels, labels, targets, terms, rules, weights, 0, watch
        )
        divided, made, column, threshold, remainder = splits
        first, last, split, branch, impurity, counts = nodes[2:]
        link(
            split, branch, made, column, threshold, categorical, len(divided), links[at:], cuts[at:]
        )
        for node in range(len(heft)):
            own, value = order[first[node] : last[node]], counts[node, 1]
            values[at + node, 0] = _newton(own, said[k], value, outputs) if newton else value
            if split[node] < 0:
                for row in own:
                    sums[k, row] += values[at + node, 0]
            else:
                fall = max(impurity[node] - remainder[split[node], 0], 0.0)
                figures[step, 1 + column[split[node], 0]] += heft[node] * fall
        starts[tree + 1] = at + len(heft)
        if k == outputs - 1:
            respond(start, rate, sums, classes, said)
            figures[step, 0] = compare(truth, said, classes, residuals)
    return starts, links[: starts[-1]], cuts[: starts[-1]], values[: starts[-1]], figures


boost = round_the_grower(_boost, IN_BOOLS, IN_VECTOR, REAL, FLAG, FLAG, WHOLE, WHOLE, TABLE)
