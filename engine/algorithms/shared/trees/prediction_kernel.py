"""Sending rows down many trees."""

import math
from typing import Any

import numpy as np
from numba import types

from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.kernels.signatures import (
    IN_BOOLS,
    IN_INT_TABLE,
    IN_INTS,
    IN_TABLE,
    IN_VECTOR,
    INT_TABLE,
    INTS,
    TABLE,
    VECTOR,
    WHOLE,
)
from chalkstep.engine.kernels.simd.compiling import LEAN, compiled, inlined

BITS = 53  # in a threshold; of a category with more values, one is set against the rest

LINKS = types.int32[:, ::1]
IN_LINKS = LINKS.copy(readonly=True)


@compiled(WHOLE)
def wholes(count: int) -> Ints:
    return np.empty(count, np.int64)


@inlined
def goes_right(value: float, threshold: float, category: bool) -> bool:
    if category:
        if threshold >= 2.0**BITS:  # a single value
            return threshold != math.ldexp(1.0, int(value))
        return value >= BITS or not int(threshold) >> int(value) & 1
    return value > threshold


@compiled(IN_INTS, IN_VECTOR, IN_INTS, IN_INT_TABLE, IN_TABLE, IN_BOOLS, WHOLE, LINKS, VECTOR)
def link(
    split: Ints, branch: Floats, made: Ints, column: Ints, threshold: Floats, categorical: Bools,
    done: int, links: Any, cuts: Floats,
) -> None:  # fmt: skip
    """Write a tree after `done` splits in the form that `Stack` describes."""
    for node in range(made[done]):
        s = split[node]
        links[node, 0], links[node, 1], links[node, 2], cuts[node] = 0, node, branch[node], np.inf
        if 0 <= s < done:
            links[node, 0], links[node, 1], cuts[node] = column[s, 0], made[s], threshold[s, 0]
            if categorical[column[s, 0]] and not threshold[s, 0]:
                cuts[node] = made[s] - made[s + 1]


@inlined
def _part(rows: Ints, values: Floats, cut: float, category: bool, level: float, spare: Ints) -> int:
    """Move to the front the rows that go left or, if `level` is one, have it. Gives how many."""
    left = right = np.uint64(0)
    for i in range(len(rows)):
        rows[left] = spare[right] = row = rows[i]
        value = values[np.uint64(row)]
        right += np.uint64(value != level if level >= 0 else goes_right(value, cut, category))
        left = np.uint64(i + 1) - right
    for i in range(np.int64(right)):
        rows[left + np.uint64(i)] = spare[i]
    return len(rows) - int(np.int64(right))


@compiled(IN_TABLE, WHOLE, IN_BOOLS, IN_LINKS, IN_VECTOR, INTS, INTS, INT_TABLE, INTS, **LEAN)
def _descend(
    columns: Floats, offset: int, categorical: Bools, links: Any, cuts: Floats, rows: Ints,
    spare: Ints, waiting: Ints, at: Ints,
) -> None:  # fmt: skip
    """Set `at[row]` to the node where each of these rows, counted from `offset`, stops.

    All the rows in a node answer its question together, which is several times quicker than
    following one row at a time. `waiting` has the nodes yet to ask, and their stretches of `rows`.
    """
    waiting[0, 0], waiting[0, 1], waiting[0, 2], count = 0, 0, len(rows), 1
    while count:
        count -= 1
        node, first, last = waiting[count, 0], waiting[count, 1], waiting[count, 2]
        c, child, cut = links[node, 0], links[node, 1], cuts[node]
        each = categorical[c] and cut < 0
        for turn in range(0 if child == node else int(-cut) if each else 2):
            size = last - first
            if each or not turn:
                level = links[child + turn, 2] if each else -1.0
                values = columns[c, offset:]
                size = _part(rows[first:last], values, cut, categorical[c], level, spare)
            if size:
                waiting[count, 0], waiting[count, 1] = child + turn, first
                waiting[count, 2], first, count = first + size, first + size, count + 1
        for row in rows[first:last]:
            at[np.uint64(row)] = node


@compiled(IN_TABLE, IN_BOOLS, IN_INTS, IN_LINKS, IN_VECTOR, IN_INTS, INTS)
def reach(
    columns: Floats, categorical: Bools, roots: Ints, links: Any, cuts: Floats, bounds: Ints,
    rows: Ints,
) -> None:  # fmt: skip
    """Replace each row by its node. Tree t takes `rows[bounds[t] : bounds[t + 1]]`."""
    count = columns.shape[1]
    own, spare, at = wholes(count), wholes(count), wholes(count)
    waiting = np.empty((count + 1, 3), np.int64)
    for tree in range(len(roots)):
        root, some = roots[tree], rows[bounds[tree] : bounds[tree + 1]]
        for i in range(len(some)):
            own[i] = some[i]
        taken = own[: len(some)]
        _descend(columns, 0, categorical, links[root:], cuts[root:], taken, spare, waiting, at)
        for i in range(len(some)):
            some[i] = root + at[some[i]]


@compiled(IN_TABLE, IN_BOOLS, IN_INTS, IN_LINKS, IN_VECTOR, IN_TABLE, WHOLE, TABLE)
def add_up(
    columns: Floats, categorical: Bools, roots: Ints, links: Any, cuts: Floats, values: Floats,
    offset: int, sums: Floats,
) -> None:  # fmt: skip
    """Add each tree's values to `sums`, which is of the rows from `offset`."""
    count = len(sums)
    rows, spare, at = wholes(count), wholes(count), wholes(count)
    waiting = np.empty((count + 1, 3), np.int64)
    for root in roots:
        for row in range(count):
            rows[row] = row
        _descend(columns, offset, categorical, links[root:], cuts[root:], rows, spare, waiting, at)
        for o in range(sums.shape[1]):
            for row in range(count):
                sums[row, o] += values[np.uint64(root + at[row]), o]
