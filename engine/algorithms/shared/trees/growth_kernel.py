"""Growing a tree level by level."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import types

from chalkstep.engine.algorithms.shared.trees.compiling import compiled
from chalkstep.engine.algorithms.shared.trees.lists_kernel import ROW, deal, sort_rows
from chalkstep.engine.algorithms.shared.trees.prediction_kernel import goes_right, link, wholes
from chalkstep.engine.algorithms.shared.trees.question_kernel import (
    GINI,
    SQUARES,
    Desk,
    ask,
    disorder,
)
from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.kernels.chance import scramble, shuffle
from chalkstep.engine.kernels.signatures import (
    IN_BOOLS,
    IN_INT_TABLE,
    IN_INTS,
    IN_TABLE,
    IN_VECTOR,
    INTS,
    WHOLE,
)
from chalkstep.engine.kernels.simd.compiling import inlined

# The columns, their sorted lists, each one's number of categories, the labels or targets, c log₂ c
# for whole c, and the rules.
PROBLEM = IN_TABLE, IN_INT_TABLE, IN_INTS, IN_INTS, IN_TABLE, IN_VECTOR, types.UniTuple(WHOLE, 9)


@inlined
def _weigh(
    entries: Ints, labels: Ints, targets: Floats, pulls: Floats, tally: Floats, measure: int
) -> tuple[float, float]:
    """Fill in a node's tally and its rows' pulls. Gives its weight and, for numbers, impurity.

    A row's pulls are its weight, and then weight × distance from the node's mean of each target.
    """
    weight = squares = size = 0.0
    if measure != SQUARES:
        tally[:] = 0
        for entry in entries:
            tally[labels[entry & ROW]] += pulls[entry & ROW, 0]
        for share in tally:
            weight += share
        if pulls.shape[1] == 2:  # Gini of two classes is twice the variance of their labels
            mean = tally[1] / weight
            for entry in entries:
                pulls[entry & ROW, 1] = pulls[entry & ROW, 0] * (labels[entry & ROW] - mean)
        return weight, 0.0
    for t in range(targets.shape[1]):
        origin, weight, mean = targets[entries[0] & ROW, t], 0.0, 0.0
        for entry in entries:
            weight += pulls[entry & ROW, 0]
            mean += pulls[entry & ROW, 0] * (targets[entry & ROW, t] - origin)
        mean /= weight
        for entry in entries:
            gap = targets[entry & ROW, t] - origin - mean
            pulls[entry & ROW, 1 + t] = pulls[entry & ROW, 0] * gap
            squares += pulls[entry & ROW, 1 + t] * gap
        tally[0], tally[1 + t] = weight, origin + mean
        size += (origin + mean) ** 2
    return weight, squares / (weight * targets.shape[1]) if squares / weight > 1e-30 * size else 0.0


@inlined
def _branch_out(
    entries: Ints, values: Floats, threshold: float, category: bool, side: Any, sizes: Ints,
    branch: Floats,
) -> int:  # fmt: skip
    """Say which child each row goes to, and each child's size and answer. Gives how many."""
    if category and not threshold:
        child = -1
        for i in range(len(entries)):
            if i == 0 or (entries[i] ^ entries[i - 1]) > ROW:
                child += 1
                sizes[child], branch[child] = 0, values[entries[i] & ROW]
            side[entries[i] & ROW] = child
            sizes[child] += 1
        return child + 1
    right = 0
    for entry in entries:
        side[entry & ROW] = goes_right(values[entry & ROW], threshold, category)
        right += side[entry & ROW]
    sizes[0], sizes[1], branch[0], branch[1] = len(entries) - right, right, 0.0, 1.0
    return 2


@inlined
def _deal_rest(
    lists: Ints, first: int, last: int, done: int, side: Any, sizes: Ints, filled: Ints, spare: Ints
) -> None:
    """Deal out a stretch of every list but the first, and the one that is `done`."""
    for c in range(1, len(lists)):
        if c != done:
            deal(lists[c, first:last], side, sizes, filled, spare)


@compiled(*PROBLEM, IN_VECTOR, WHOLE, INTS, error_model="numpy")
def grow(  # noqa: C901 (its many buffers would make any helper's signature longer than its body)
    columns: Floats, sorted_lists: Ints, levels: Ints, labels: Ints, targets: Floats,
    terms: Floats, rules: tuple[int, ...], weights: Floats, key: int, watch: Ints,
) -> Any:  # fmt: skip
    """The fields of `Nodes` and of `Splits`, and the rows leaf by leaf.

    Another thread may read the depth reached from `watch[0]`, and set `watch[1]` to cut it short.
    """
    measure, _, outputs, max_depth, _, drawn, _, kept, by_row = rules
    width, rows = columns.shape
    numeric, count, widest = measure == SQUARES, 0, 2
    pulls = np.empty((rows, 1 + outputs if numeric else 1 + (measure == GINI and outputs == 2)))
    lists = np.empty((1 if by_row else width, rows), np.int64)
    afresh, digits = wholes(rows), wholes(257)
    for row in range(rows):
        pulls[row, 0] = weights[row]
    for c in range(width):
        widest = max(widest, levels[c])
    for c in range(len(lists)):
        count = 0
        for entry in sorted_lists[c]:
            lists[c, count] = entry
            count += weights[entry & ROW] > 0
    room = int(min(2.0 * count, 2 * float(widest) ** max_depth))
    parent, depth, split = wholes(room), wholes(room), wholes(room)
    start, end, divided, made = wholes(room), wholes(room), wholes(room), wholes(room)
    branch, impurity, heft = np.empty(room), np.empty(room), np.empty(room)
    counts, column = np.empty((room, outputs + numeric)), np.empty((room // 2, kept), np.int64)
    threshold, remainder = np.empty(column.shape), np.empty(column.shape)
    side, spare = np.empty(rows, np.int32), wholes(rows)
    sizes, filled = wholes(widest), wholes(widest)
    order, ranked, found = np.arange(width), wholes(kept), np.empty((width, 4))
    desk = Desk(
        order, found, ranked, afresh, spare, digits, np.empty((rows, 2)), np.empty(outputs),
        np.empty(outputs), np.empty((widest, 3 + outputs)), np.empty((3, 3 + outputs)),
    )  # fmt: skip

    # Node −1 stands above the root, so that the root is weighed as any child is.
    node, done, first, last, children = -1, 0, 0, count, 1
    made[0], sizes[0], branch[0] = 1, count, 0.0
    while True:
        at, growing = first, False
        for child in range(made[done] - children, made[done]):
            parent[child], depth[child] = node, depth[node] + 1 if child else 0
            start[child], split[child] = at, -1
            end[child] = at = at + sizes[child - made[done] + children]
            entries, tally = lists[0, start[child] : at], counts[child]
            heft[child], impurity[child] = _weigh(entries, labels, targets, pulls, tally, measure)
            if not numeric and tally.max() < heft[child]:
                impurity[child] = max(disorder(tally, heft[child], measure, terms), 0) / heft[child]
            growing |= impurity[child] > 0 and depth[child] < max_depth
        if done and numeric:  # exact, where the search's own figure has lost digits
            remainder[done - 1, 0] = 0.0
            for child in range(made[done - 1], made[done]):
                remainder[done - 1, 0] += heft[child] / heft[node] * impurity[child]
        if done and growing:
            c = column[done - 1, 0]  # a number's own list is already in its children's order
            _deal_rest(
                lists, first, last, -1 if levels[c] else c, side, sizes[:children], filled, spare
            )

        # Go on to the next node that has a question to ask, and find each column's best.
        asked = 0
        while not asked and node + 1 < made[done] and not watch[1]:
            node += 1
            if depth[node] > watch[0]:  # seldom, as trees on other cores may share it
                watch[0] = depth[node]
            if impurity[node] == 0 or depth[node] == max_depth:
                continue
            first, last = start[node], end[node]
            if drawn:
                shuffle(order, scramble(key, node))
            asked = ask(
                columns, sorted_lists, levels, labels, terms, rules, lists, first, last, pulls,
                counts[node], heft[node], impurity[node], desk,
            )  # fmt: skip
        if not asked:
            break

        column[done], threshold[done], remainder[done] = -1, 0.0, 0.0
        for place in range(asked):
            best = found[ranked[place]]
            column[done, place], threshold[done, place] = int(best[0]), best[1]
            remainder[done, place] = best[2]
        c = column[done, 0]
        entries = afresh[: last - first] if by_row else lists[c, first:last]
        if by_row:
            sort_rows(sorted_lists[c], lists[0, first:last], entries, spare, digits)
        test = threshold[done, 0], levels[c] > 0
        children = _branch_out(entries, columns[c], *test, side, sizes, branch[made[done] :])
        deal(lists[0, first:last], side, sizes[:children], filled, spare)
        split[node], divided[done], made[done + 1] = done, node, made[done] + children
        done += 1

    for i in range(count):
        spare[i] = lists[0, i] & ROW
    n = made[done]
    nodes = parent[:n], depth[:n], start[:n], end[:n], split[:n], branch[:n], impurity[:n]
    splits = divided[:done], made[: done + 1], column[:done], threshold[:done], remainder[:done]
    return (*nodes, counts[:n]), splits, spare[:count], heft[:n]


def round_the_grower(loop: Callable[..., Any], *more_types: Any) -> Callable[..., Any]:
    """Compile a loop whose arguments begin with the `PROBLEM` and end with `watch`."""
    return compiled(*PROBLEM, *more_types, INTS, error_model="numpy")(loop)


def _grow_many(
    columns: Floats, sorted_lists: Ints, levels: Ints, labels: Ints, targets: Floats,
    terms: Floats, rules: tuple[int, ...], weights: Floats, keys: Ints, categorical: Bools,
    watch: Ints,
) -> Any:  # fmt: skip
    """A tree for each row of weights: the first fields of `Stack`, and each column's gains."""
    room, outputs, numeric = 2 * weights.size, rules[2], rules[0] == SQUARES
    starts, gains = np.zeros(len(keys) + 1, np.int64), np.zeros((len(keys), len(columns)))
    links, cuts, values = np.empty((room, 3), np.int32), np.empty(room), np.empty((room, outputs))
    for tree in range(len(keys)):
        nodes, splits, _, heft = grow(
            columns, sorted_lists, levels, labels, targets, terms, rules, weights[tree], keys[tree],
            watch,
        )  # fmt: skip
        divided, made, column, threshold, remainder = splits
        split, branch, impurity, counts = nodes[4:]
        at, done = starts[tree], len(divided)
        link(split, branch, made, column, threshold, categorical, done, links[at:], cuts[at:])
        for node in range(len(heft)):
            for o in range(outputs):
                values[at + node, o] = counts[node, o + numeric] / (1.0 if numeric else heft[node])
        for s in range(done):
            fall = max(impurity[divided[s]] - remainder[s, 0], 0.0)
            gains[tree, column[s, 0]] += heft[divided[s]] / heft[0] * fall
        starts[tree + 1] = at + len(heft)
    return starts, links[: starts[-1]], cuts[: starts[-1]], values[: starts[-1]], gains


@cache
def many_grower() -> Callable[..., Any]:
    """Compiled only when it is asked for, so that a single tree does not wait for it."""
    return round_the_grower(_grow_many, IN_TABLE, IN_INTS, IN_BOOLS)
