"""DBSCAN, over a k-d tree from which points are removed as clusters claim them.

No list of neighbours is ever stored, so memory is linear. Counting stops at `min_points`, and a
spreading cluster looks only at unclaimed points, so a huge radius makes it quicker, not slower.
"""

from typing import NamedTuple

import numpy as np
from numba import njit, types

from engine.arrays import Bools, Floats, Ints
from engine.kernels.neighbours import index_of
from engine.kernels.signatures import (
    BOOLS,
    IN_INTS,
    IN_TABLE,
    INTS,
    REAL,
    TABLE,
    VECTOR,
    WHOLE,
)


class Visits(NamedTuple):
    """A whole run. Step t, counting from 1, visits point `order[t - 1]`."""

    order: Ints
    waiting: Ints  # the size of the frontier after each step
    core: Bools
    labels: Ints  # −1 for noise
    joined: Ints  # the step at which each point joined its cluster; past the last, for noise
    reached_from: Ints  # the core point that claimed each, or −1


class _Tree(NamedTuple):
    """Node 1 is the root, and node i has children 2i and 2i + 1. The last half are leaves."""

    rows: Ints  # the points, leaf after leaf
    columns: Floats  # their features in that order, (features, points)
    first: Ints  # where each node's points begin
    size: Ints
    low: Floats  # the corners of each node's box
    high: Floats
    stack: Ints  # room to work in
    squares: Floats


_TREE = types.NamedTuple((INTS, TABLE, IN_INTS, INTS, IN_TABLE, IN_TABLE, INTS, VECTOR), _Tree)


def dbscan(x: Floats, eps: float, min_points: int) -> Visits:
    x, tree, count = np.ascontiguousarray(x), _plant(x), len(x)
    core = np.empty(count, np.bool_)
    _find_core(tree, x, eps * eps, min_points, core)
    order, waiting = np.empty(count, np.int64), np.empty(count, np.int64)
    labels, joined, reached_from = (np.full(count, never) for never in (-1, count + 1, -1))
    _visit_all(tree, x, eps * eps, core, order, waiting, labels, joined, reached_from)
    return Visits(order, waiting, core, labels, joined, reached_from)


def _plant(x: Floats) -> _Tree:
    """The top of an index. Boxes rule out little in many dimensions, so leaves are then large."""
    index = index_of(x)
    sizes, nodes = index.ends - index.starts, len(index.starts)
    while nodes > 2 and sizes[nodes // 4 : nodes // 2].max() <= min(512, 12 * x.shape[1]):
        nodes //= 2
    rows, columns = index.rows.copy(), index.points.T.copy()
    room = np.empty(128, np.int64), np.empty(sizes[nodes // 2 : nodes].max())
    return _Tree(rows, columns, index.starts, sizes[:nodes], index.low, index.high, *room)


@njit(VECTOR(IN_TABLE, WHOLE), nogil=True, cache=True)
def squared_distances(x: Floats, point: int) -> Floats:
    """From one point to all, added up in the same order as in the run, so that ties agree."""
    squares = np.zeros(len(x))
    for row in range(len(x)):
        for feature in range(x.shape[1]):
            squares[row] += (x[row, feature] - x[point, feature]) ** 2
    return squares


@njit(inline="always")
def _to_box(tree: _Tree, node: int, x: Floats, point: int) -> tuple[float, float]:
    """Squared distances to the nearest and the farthest place in a node's box."""
    nearest = farthest = 0.0
    for feature in range(x.shape[1]):
        below = tree.low[node, feature] - x[point, feature]
        above = x[point, feature] - tree.high[node, feature]
        nearest += max(below, above, 0.0) ** 2
        farthest += min(below, above) ** 2
    return nearest, farthest


@njit(inline="always")
def _measure(tree: _Tree, leaf: int, count: int, x: Floats, point: int) -> None:
    """Put the squared distances to a leaf's first `count` points in `tree.squares`."""
    begin = np.uint64(tree.first[leaf])  # unsigned places let the loop use vector instructions
    for i in range(count):
        tree.squares[i] = 0.0
    for feature in range(x.shape[1]):
        centre = x[point, feature]
        for i in range(count):
            tree.squares[i] += (tree.columns[feature, begin + np.uint64(i)] - centre) ** 2


@njit(types.void(_TREE, IN_TABLE, REAL, WHOLE, BOOLS), nogil=True, cache=True)
def _find_core(tree: _Tree, x: Floats, reach: float, min_points: int, core: Bools) -> None:
    leaves, stack = len(tree.size) // 2, tree.stack
    for home in range(leaves, 2 * leaves):
        for place in range(tree.first[home], tree.first[home] + tree.size[home]):
            # Search the point's own leaf, then ever wider: its sibling, its parent's sibling …
            point, found, searched = tree.rows[place], 0, home
            stack[0], depth = home, 1
            while found < min_points and (depth or searched > 1):
                if not depth:
                    stack[0], depth, searched = searched ^ 1, 1, searched // 2
                depth -= 1
                node = stack[depth]
                nearest, farthest = _to_box(tree, node, x, point)
                if farthest <= reach:
                    found += tree.size[node]
                elif nearest <= reach and node < leaves:
                    stack[depth], stack[depth + 1], depth = 2 * node, 2 * node + 1, depth + 2
                elif nearest <= reach:
                    _measure(tree, node, tree.size[node], x, point)
                    for i in range(tree.size[node]):
                        found += tree.squares[i] <= reach
            core[point] = found >= min_points


@njit(inline="always")
def _claim(tree: _Tree, x: Floats, point: int, reach: float, claimed: Ints) -> int:
    """Move the points within reach from the tree to `claimed`, and count them."""
    leaves, stack, count = len(tree.size) // 2, tree.stack, 0
    stack[0], depth = 1, 1
    while depth:
        depth -= 1
        node = stack[depth]
        if not tree.size[node] or _to_box(tree, node, x, point)[0] > reach:
            continue
        if node < leaves:
            stack[depth], stack[depth + 1], depth = 2 * node, 2 * node + 1, depth + 2
            continue
        _measure(tree, node, tree.size[node], x, point)
        begin, left = tree.first[node], tree.size[node]
        for i in range(left - 1, -1, -1):
            if tree.squares[i] <= reach:
                claimed[count], count, left = tree.rows[begin + i], count + 1, left - 1
                tree.rows[begin + i] = tree.rows[begin + left]  # the last fills the gap
                for feature in range(x.shape[1]):
                    tree.columns[feature, begin + i] = tree.columns[feature, begin + left]
        gone = tree.size[node] - left
        while gone and node:
            tree.size[node] -= gone
            node //= 2
    return count


@njit(
    types.void(_TREE, IN_TABLE, REAL, BOOLS, INTS, INTS, INTS, INTS, INTS),
    nogil=True,
    cache=True,
)
def _visit_all(
    tree: _Tree,
    x: Floats,
    reach: float,
    core: Bools,
    order: Ints,
    waiting: Ints,
    labels: Ints,
    joined: Ints,
    reached_from: Ints,
) -> None:
    """`order` is also the frontier: the points from `step` up to `queued` await their visit."""
    seen, claimed = np.zeros(len(x), np.bool_), np.empty(len(x), np.int64)
    step, queued, cluster = 0, 0, -1
    for seed in range(len(x)):
        if seen[seed]:
            continue
        seen[seed], order[queued], queued = True, seed, queued + 1
        cluster += core[seed]
        while step < queued:
            point = order[step]
            for i in range(_claim(tree, x, point, reach, claimed) if core[point] else 0):
                other = claimed[i]
                labels[other], joined[other] = cluster, step + 1
                reached_from[other] = -1 if other == point else point
                if not seen[other]:  # otherwise it was taken for noise, and is now a border point
                    seen[other], order[queued], queued = True, other, queued + 1
            waiting[step], step = queued - step - 1, step + 1
