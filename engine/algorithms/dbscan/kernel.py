"""DBSCAN, over a k-d tree from which points are removed as clusters claim them.

No list of neighbours is ever stored, so memory is linear. Counting stops at `min_points`, and a
spreading cluster looks only at unclaimed points, so a huge radius makes it quicker, not slower.
"""

from typing import NamedTuple

import numpy as np
from numba import types

from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.base.errors import Progress
from chalkstep.engine.base.progress import between
from chalkstep.engine.kernels.cores import in_shares
from chalkstep.engine.kernels.neighbours import Index, index_of, share_of
from chalkstep.engine.kernels.signatures import BOOLS, FLAG, IN_INTS, IN_TABLE, INTS, REAL, WHOLE
from chalkstep.engine.kernels.simd.compiling import LEAN, compiled, inlined
from chalkstep.engine.kernels.simd.sketches import (
    QUERY,
    ROUGH,
    STRIDE,
    TILE,
    TILES,
    Singles,
    aim,
    candidates,
    distance,
    move,
    rough_reach,
    sketcher_for,
    take_last,
    tiled,
)

MARGIN = 1e-9  # covers the rounding of a distance to a box, which is added up in any order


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

    rough: Singles  # the sketched points, in their own order
    rows: Ints  # the points, leaf after leaf
    tiles: Singles  # their sketch in that order
    first: Ints  # where each node's points begin
    size: Ints
    low: Floats  # the corners of each node's box
    high: Floats
    stack: Ints  # room to work in
    near: Ints
    query: Singles
    manhattan: bool  # or else Euclidean, and squared


_TREE = types.NamedTuple(
    (ROUGH, INTS, TILES, IN_INTS, INTS, IN_TABLE, IN_TABLE, INTS, INTS, QUERY, FLAG), _Tree
)


def dbscan(
    x: Floats,
    eps: float,
    min_points: int,
    progress: Progress = lambda _: None,
    *,
    manhattan: bool = False,
) -> Visits:
    x, count = np.ascontiguousarray(x), len(x)
    reach = eps if manhattan else eps * eps
    index = index_of(x, between(0, 0.2, progress))
    tree, core = _plant(x, index, manhattan), np.empty(count, np.bool_)
    share = 1 + share_of(x) // 4  # short, so that a newer edit need not wait
    progress(0.2)

    def find_core(part: slice) -> None:
        own = tree._replace(stack=tree.stack.copy(), near=tree.near.copy(), query=tree.query.copy())
        _find_core(own, x, reach, min_points, part.start, part.stop, core)

    in_shares(find_core, count, share, between(0.2, 0.5, progress))
    order, waiting = np.empty(count, np.int64), np.empty(count, np.int64)
    labels, joined, reached_from = (np.full(count, never) for never in (-1, count + 1, -1))
    log = core, order, waiting, labels, joined, reached_from
    seen, claimed, cursor = np.zeros(count, np.bool_), np.empty(count, np.int64), (0, 0, -1)
    for first in range(0, count, share):
        progress(0.5 + first / count / 2)
        last = min(first + share, count)
        cursor = _visit(tree, x, reach, *log, seen, claimed, *cursor, first, last)
    return Visits(order, waiting, core, labels, joined, reached_from)


def _plant(x: Floats, index: Index, manhattan: bool) -> _Tree:
    """The top of an index. Boxes rule out little in many dimensions, so leaves are then large."""
    sizes, nodes = index.ends - index.starts, len(index.starts)
    while nodes > 2 and sizes[nodes // 4 : nodes // 2].max() <= min(512, 12 * x.shape[1]):
        nodes //= 2
    rough = sketcher_for(x, manhattan=manhattan).draw(x)
    rows, tiles = index.rows.copy(), tiled(rough.take(index.rows, axis=0))
    stack, near = np.empty(128, np.int64), np.empty(sizes[nodes // 2 : nodes].max(), np.int64)
    room = stack, near, np.empty(len(tiles) * STRIDE, np.float32), manhattan
    return _Tree(rough, rows, tiles, index.starts, sizes[:nodes], index.low, index.high, *room)


@compiled(IN_TABLE, WHOLE, FLAG)
def summed_gaps(x: Floats, point: int, manhattan: bool) -> Floats:
    """From one point to all, measured as in the run, so that ties agree."""
    sums = np.zeros(len(x))
    for row in range(len(x)):
        sums[row] = distance(x, point, x, row, manhattan)
    return sums


@compiled(fastmath={"reassoc", "nnan", "nsz"}, forceinline=True, **LEAN)
def _to_box(tree: _Tree, node: int, x: Floats, point: int) -> tuple[float, float]:
    """Distances to the nearest and the farthest place in a node's box."""
    nearest = farthest = 0.0
    for feature in range(x.shape[1]):
        below = tree.low[np.uint64(node), feature] - x[np.uint64(point), feature]
        above = x[np.uint64(point), feature] - tree.high[np.uint64(node), feature]
        near, far = max(below, above, 0.0), -min(below, above)
        nearest += near if tree.manhattan else near * near
        farthest += far if tree.manhattan else far * far
    return nearest * (1 - MARGIN), farthest * (1 + MARGIN)


@inlined
def _scan(
    tree: _Tree, leaf: int, x: Floats, point: int, reach: float, limit: float, most: int
) -> int:
    """List up to `most` of a leaf's places within reach in `tree.near`, last first. Count them."""
    begin, end, count = tree.first[leaf], tree.first[leaf] + tree.size[leaf], 0
    for tile in range((end - 1) // TILE, begin // TILE - 1, -1):
        bits, _ = candidates(tree.tiles, tile, begin, end, tree.query, limit, tree.manhattan)
        while bits:
            place, bits = take_last(bits, tile)
            if distance(x, point, x, tree.rows[place], tree.manhattan) <= reach:
                tree.near[count], count = place, count + 1
                if count == most:
                    return count
    return count


@inlined
def _aim(tree: _Tree, point: int, reach: float) -> float:
    """Make a point the query, and return what `reach` comes to in the sketch."""
    return rough_reach(reach, aim(tree.query, tree.rough, point), len(tree.query), tree.manhattan)


@compiled(_TREE, IN_TABLE, REAL, WHOLE, WHOLE, WHOLE, BOOLS, **LEAN)
def _find_core(
    tree: _Tree, x: Floats, reach: float, min_points: int, begin: int, end: int, core: Bools
) -> None:
    """Judge the points whose places in the tree run from `begin` up to `end`."""
    leaves, stack = len(tree.size) // 2, tree.stack
    for home in range(leaves, 2 * leaves):
        first = tree.first[home]
        for place in range(max(begin, first), min(end, first + tree.size[home])):
            # Search the point's own leaf, then ever wider: its sibling, its parent's sibling …
            point, found, searched = tree.rows[place], 0, home
            stack[0], depth, limit = home, 1, _aim(tree, point, reach)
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
                    found += _scan(tree, node, x, point, reach, limit, min_points - found)
            core[point] = found >= min_points


@inlined
def _claim(tree: _Tree, x: Floats, point: int, reach: float, claimed: Ints) -> int:
    """Move the points within reach from the tree to `claimed`, and count them."""
    leaves, stack, count = len(tree.size) // 2, tree.stack, 0
    stack[0], depth, limit = 1, 1, _aim(tree, point, reach)
    while depth:
        depth -= 1
        node = stack[depth]
        if not tree.size[node] or _to_box(tree, node, x, point)[0] > reach:
            continue
        if node < leaves:
            stack[depth], stack[depth + 1], depth = 2 * node, 2 * node + 1, depth + 2
            continue
        gone = _scan(tree, node, x, point, reach, limit, len(x))
        for i in range(gone):
            place, last = tree.near[i], tree.first[node] + tree.size[node] - 1 - i
            claimed[count], count = tree.rows[place], count + 1
            tree.rows[place] = tree.rows[last]  # the last fills the gap
            move(tree.tiles, last, place)
        while gone and node:
            tree.size[node] -= gone
            node //= 2
    return count


@compiled(_TREE, IN_TABLE, REAL, BOOLS, INTS, INTS, INTS, INTS, INTS, BOOLS, INTS, *[WHOLE] * 5)
def _visit(
    tree: _Tree,
    x: Floats,
    reach: float,
    core: Bools,
    order: Ints,
    waiting: Ints,
    labels: Ints,
    joined: Ints,
    reached_from: Ints,
    seen: Bools,
    claimed: Ints,  # room to work in
    seed: int,  # these three carry over from one stretch of steps to the next
    queued: int,
    cluster: int,
    first: int,
    last: int,
) -> tuple[int, int, int]:
    """`order` is also the frontier: the points from `step` up to `queued` await their visit."""
    for step in range(first, last):
        if step == queued:
            while seen[seed]:
                seed += 1
            seen[seed], order[queued], queued = True, seed, queued + 1
            cluster += core[seed]
        point = order[step]
        for i in range(_claim(tree, x, point, reach, claimed) if core[point] else 0):
            other = claimed[i]
            labels[other], joined[other] = cluster, step + 1
            reached_from[other] = -1 if other == point else point
            if not seen[other]:  # otherwise it was taken for noise, and is now a border point
                seen[other], order[queued], queued = True, other, queued + 1
        waiting[step] = queued - step - 1
    return seed, queued, cluster
