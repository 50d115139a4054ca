"""Growing a decision tree level by level, and sending rows down it.

Each column is sorted once. A node owns the same stretch of every sorted list, so all its
thresholds are tried in one pass, and a split only has to deal that stretch out to the children.
"""

from typing import Any, NamedTuple

import numpy as np

from chalkstep.engine.base.arrays import Bools, Floats, Ints, frozen
from chalkstep.engine.kernels.signatures import (
    FLAG,
    IN_BOOLS,
    IN_INTS,
    IN_TABLE,
    IN_VECTOR,
    INT_TABLE,
    INTS,
    TABLE,
    VECTOR,
    WHOLE,
)
from chalkstep.engine.kernels.simd.compiling import compiled, inlined

KEPT = 12  # candidates recorded for each split
TIE = 1e-12  # remainders this close differ only by rounding


class Nodes(NamedTuple):
    """Numbered in the order made, so the tree after any number of splits is the first so many."""

    parent: Ints  # −1 for the root
    depth: Ints
    start: Ints  # a node's rows are `order[start:end]`
    end: Ints
    split: Ints  # which split divides it; −1 for a leaf
    branch: Floats  # the category that leads here, or 0 for "≤" and 1 for ">"
    impurity: Floats
    counts: Ints  # (nodes, classes)


class Splits(NamedTuple):
    """Each split's best candidates, (splits, up to KEPT), with the chosen one first."""

    node: Ints
    made: Ints  # split s makes the nodes from made[s] up to made[s + 1]
    column: Ints  # −1 where the candidates run out
    threshold: Floats
    remainder: Floats


class Tree(NamedTuple):
    """A whole tree, and its training rows listed leaf by leaf."""

    nodes: Nodes
    splits: Splits
    order: Ints
    categorical: Bools


def grow(
    columns: Floats,
    categorical: Bools,
    labels: Ints,
    *,
    gini: bool = False,
    max_depth: int = 0,
    min_leaf: int = 1,
) -> Tree:
    """`columns` is (columns, rows). A categorical one gets a branch for each of its values.

    Of equal gains the earlier column wins, and then the lower threshold. Depth 0 is no limit.
    """
    columns, count = np.ascontiguousarray(columns), len(labels)
    order = np.argsort(columns, axis=1)
    sizes = np.arange(count + 1.0)
    terms = sizes * sizes if gini else sizes * np.log2(sizes.clip(min=1))
    room, kept = 2 * count, (count, min(KEPT, len(columns)))
    parent, depth, start, end, split = (np.zeros(room, np.int64) for _ in range(5))
    counts = np.zeros((room, labels.max() + 1), np.int64)
    nodes = Nodes(parent, depth, start, end, split, np.zeros(room), np.zeros(room), counts)
    node, made = np.zeros(count, np.int64), np.ones(count + 1, np.int64)
    splits = Splits(node, made, np.empty(kept, np.int64), np.empty(kept), np.empty(kept))
    limits = min(max_depth or count, count), min(min_leaf, count)
    outputs: tuple[Any, ...] = (*nodes, *splits)
    done = _grow(columns, categorical, labels, order, terms, gini, *limits, *outputs)
    return Tree(
        Nodes._make(frozen(array[: made[done]].copy()) for array in nodes),
        Splits._make(frozen(array[: done + (array is made)].copy()) for array in splits),
        frozen(order[0].copy()),
        frozen(categorical.copy()),
    )


def descend(tree: Tree, columns: Floats, done: int) -> Ints:
    """The node where each row stops after `done` splits: a leaf, or one without its category."""
    nodes, splits = tree.nodes, tree.splits
    reached = np.zeros(columns.shape[1], np.int64)
    tests = splits.column[:done, 0].copy(), splits.threshold[:done, 0].copy()
    columns = np.ascontiguousarray(columns)
    _descend(columns, tree.categorical, nodes.split, nodes.branch, splits.made, *tests, reached)
    return reached


@inlined
def _mixed(size: int, summed: float, terms: Floats, gini: bool) -> float:
    """Size × impurity, given the sum over classes of c² (Gini) or of c log₂ c (entropy)."""
    return float(size - summed / size if gini else terms[size] - summed)


@compiled(error_model="numpy")
def _best_threshold(
    values: Floats,
    labels: Ints,
    counts: Ints,
    below: Ints,
    terms: Floats,
    gini: bool,
    min_leaf: int,
) -> tuple[float, float]:
    """The least remainder and its threshold, halfway between two neighbouring values."""
    size, least, threshold = len(values), np.inf, 0.0
    below[:] = 0
    upper = values[0]
    for taken in range(1, size - min_leaf + 1):
        below[labels[taken - 1]] += 1
        lower, upper = upper, values[taken]
        if taken < min_leaf or lower == upper:
            continue
        left = right = 0.0
        for label in range(len(counts)):
            left += terms[below[label]]
            right += terms[counts[label] - below[label]]
        mixed = _mixed(taken, left, terms, gini) + _mixed(size - taken, right, terms, gini)
        if mixed < least - TIE * size:
            middle = lower / 2 + upper / 2
            least, threshold = mixed, middle if middle < upper else lower
    return least / size, threshold


@compiled(error_model="numpy")
def _by_category(
    values: Floats, labels: Ints, within: Ints, terms: Floats, gini: bool, min_leaf: int
) -> float:
    """The remainder with a branch for each value, or infinity if that is not allowed."""
    within[:] = 0
    mixed, size = 0.0, 0
    for i in range(len(values)):
        within[labels[i]] += 1
        size += 1
        if i + 1 == len(values) or values[i + 1] != values[i]:
            if size < min_leaf or size == len(values):
                return np.inf
            summed = 0.0
            for label in range(len(within)):
                summed += terms[within[label]]
                within[label] = 0
            mixed += _mixed(size, summed, terms, gini)
            size = 0
    return mixed / len(values)


@compiled()
def _deal(
    rows: Ints,
    first: int,
    last: int,
    child_of: Ints,
    start: Ints,
    children_from: int,
    children_to: int,
    dealt: Ints,
    filled: Ints,
) -> None:
    """Move a stretch of rows into their children's stretches, keeping them in sorted order."""
    for child in range(children_from, children_to):
        filled[child] = start[child]
    for i in range(first, last):
        child = child_of[rows[i]]
        dealt[filled[child]] = rows[i]
        filled[child] += 1
    for i in range(first, last):
        rows[i] = dealt[i]


@compiled(
    IN_TABLE, IN_BOOLS, IN_INTS, INT_TABLE, IN_VECTOR, FLAG, WHOLE, WHOLE, INTS, INTS, INTS,
    INTS, INTS, VECTOR, VECTOR, INT_TABLE, INTS, INTS, INT_TABLE, TABLE, TABLE,
    error_model="numpy",
)  # fmt: skip
def _grow(
    columns: Floats,
    categorical: Bools,
    labels: Ints,
    order: Ints,
    terms: Floats,
    gini: bool,
    max_depth: int,
    min_leaf: int,
    parent: Ints,
    depth: Ints,
    start: Ints,
    end: Ints,
    split: Ints,
    branch: Floats,
    impurity: Floats,
    counts: Ints,
    divided: Ints,
    made: Ints,
    column: Ints,
    threshold: Floats,
    remainder: Floats,
) -> int:
    count, kept = len(labels), column.shape[1]
    tally, child_of = np.empty(counts.shape[1], np.int64), np.empty(count, np.int64)
    dealt, filled = np.empty(count, np.int64), np.empty(2 * count, np.int64)
    # A node's values and labels in sorted order. Gathering them first halves the time.
    values, classes = np.empty(count), np.empty(count, np.int64)
    parent[0], end[0] = -1, count
    for label in labels:
        counts[0, label] += 1
    node, done = -1, 0
    while node + 1 < made[done]:
        node += 1
        first, last, summed = start[node], end[node], 0.0
        for members in counts[node]:
            summed += terms[members]
        impurity[node] = _mixed(last - first, summed, terms, gini) / (last - first)
        split[node] = -1
        if impurity[node] == 0 or depth[node] == max_depth:
            continue

        # Rank each column's best question.
        column[done], threshold[done], remainder[done] = -1, 0.0, 0.0
        for c in range(len(columns)):
            size, cut = last - first, 0.0
            for i in range(size):
                row = order[c, first + i]
                values[i], classes[i] = columns[c, row], labels[row]
            if categorical[c]:
                left = _by_category(values[:size], classes, tally, terms, gini, min_leaf)
            else:
                left, cut = _best_threshold(
                    values[:size], classes, counts[node], tally, terms, gini, min_leaf
                )
            rank = kept if left < np.inf else 0
            while rank and (column[done, rank - 1] < 0 or left < remainder[done, rank - 1] - TIE):
                rank -= 1
                if rank + 1 < kept:
                    column[done, rank + 1] = column[done, rank]
                    threshold[done, rank + 1] = threshold[done, rank]
                    remainder[done, rank + 1] = remainder[done, rank]
                column[done, rank], threshold[done, rank], remainder[done, rank] = c, cut, left
        chosen = column[done, 0]
        if chosen < 0:
            continue

        # In the chosen column's list, each run of one answer is a child.
        child = made[done] - 1
        for i in range(first, last):
            row = order[chosen, i]
            value = columns[chosen, row]
            answer = value if categorical[chosen] else 1.0 * (value > threshold[done, 0])
            if i == first or answer != branch[child]:
                child += 1
                parent[child], depth[child] = node, depth[node] + 1
                start[child], branch[child] = i, answer
            end[child], child_of[row] = i + 1, child
            counts[child, labels[row]] += 1
        for c in range(len(columns)):
            if c != chosen:
                _deal(order[c], first, last, child_of, start, made[done], child + 1, dealt, filled)
        split[node], divided[done], made[done + 1] = done, node, child + 1
        done += 1
    return done


@compiled(IN_TABLE, IN_BOOLS, IN_INTS, IN_VECTOR, IN_INTS, IN_INTS, IN_VECTOR, INTS)
def _descend(
    columns: Floats,
    categorical: Bools,
    split: Ints,
    branch: Floats,
    made: Ints,
    column: Ints,
    threshold: Floats,
    reached: Ints,
) -> None:
    for row in range(len(reached)):
        node = 0
        while 0 <= split[node] < len(column):
            s = split[node]
            value, child = columns[column[s], row], made[s]
            if categorical[column[s]]:
                while child < made[s + 1] and branch[child] != value:
                    child += 1
                if child == made[s + 1]:
                    break
            elif value > threshold[s]:
                child += 1
            node = child
        reached[row] = node
