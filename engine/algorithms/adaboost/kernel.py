"""The boosting loop round the shared grower. `votes` is the say so far, (rows, classes)."""

from typing import Any

import numpy as np

from chalkstep.engine.algorithms.shared.trees.growth_kernel import grow, round_the_grower
from chalkstep.engine.algorithms.shared.trees.prediction_kernel import link
from chalkstep.engine.algorithms.shared.trees.question_kernel import TIE
from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.kernels.signatures import (
    IN_BOOLS,
    IN_INTS,
    IN_TABLE,
    REAL,
    TABLE,
    VECTOR,
    WHOLE,
)
from chalkstep.engine.kernels.simd.compiling import compiled, inlined

LIGHTEST = 1e-100  # of the heaviest row's weight, since the grower drops a row that has none
CHANCE_MARGIN = 1e-10


@compiled(IN_TABLE, IN_INTS, REAL, VECTOR, error_model="numpy")
def weigh(votes: Floats, labels: Ints, scale: float, weights: Floats) -> None:
    """The more say a row's own class has had, the less it weighs. `scale` is α's ½ or 1."""
    least, whole = np.inf, 0.0
    for row in range(len(labels)):
        least = min(least, votes[row, labels[row]])
    for row in range(len(labels)):
        weights[row] = max(np.exp((least - votes[row, labels[row]]) / scale), LIGHTEST)
        whole += weights[row]
    for row in range(len(labels)):
        weights[row] /= whole


@inlined
def _first_most(amounts: Floats, tie: float) -> int:
    """Of those within a share `tie` of the largest."""
    most, first = 0.0, 0
    for amount in amounts:
        most = max(most, amount)
    while amounts[first] < most * (1 - tie):
        first += 1
    return first


def _boost(
    columns: Floats, lists: Ints, levels: Ints, labels: Ints, targets: Floats, terms: Floats,
    rules: tuple[int, ...], categorical: Bools, scale: float, rounds: int, room: int, votes: Floats,
    watch: Ints,
) -> Any:  # fmt: skip
    """Up to so many rounds, adding to `votes`. No tree has more nodes than `room`.

    Gives the first fields of `Stack`, and by round: α, the error, and the vote's mistakes.
    """
    (rows, classes), done, room = votes.shape, 0, room * rounds
    links, cuts, values = np.empty((room, 3), np.int32), np.empty(room), np.empty((room, classes))
    starts, figures = np.zeros(rounds + 1, np.int64), np.empty((rounds, 3))
    weights, said = np.empty(rows), np.empty(rows, np.int64)
    while done < rounds and (not done or figures[done - 1, 1]):
        weigh(votes, labels, scale, weights)
        nodes, splits, order, _ = grow(
            columns, lists, levels, labels, targets, terms, rules, weights, 0, watch
        )
        divided, made, column, threshold, _ = splits
        first, last, split, branch, _, counts = nodes[2:]
        for node in range(len(counts)):
            if split[node] < 0:
                answer = _first_most(counts[node], TIE)
                for row in order[first[node] : last[node]]:
                    said[row] = answer
        error, mistakes, at = 0.0, 0, starts[done]
        for row in range(rows):
            error += weights[row] * (said[row] != labels[row])
        if error and error > 1 - 1 / classes - CHANCE_MARGIN:
            break
        alpha = 1 + votes[0].sum()  # for a stump that makes no mistake: more than all the rest
        if error:
            alpha = scale * (np.log((1 - error) / error) + np.log(classes - 1))
        for row in range(rows):
            votes[row, said[row]] += alpha
            mistakes += _first_most(votes[row], 0.0) != labels[row]
        link(
            split, branch, made, column, threshold, categorical, len(divided), links[at:], cuts[at:]
        )
        for node in range(len(counts)):
            values[at + node] = 0.0
            values[at + node, _first_most(counts[node], TIE)] = alpha
        figures[done, 0], figures[done, 1], figures[done, 2] = alpha, error, mistakes
        done += 1
        starts[done] = at + len(counts)
    end = starts[done]
    return starts[: done + 1], links[:end], cuts[:end], values[:end], figures[:done]


boost = round_the_grower(_boost, IN_BOOLS, REAL, WHOLE, WHOLE, TABLE)
