"""Laying out and cutting the tree that a linkage matrix describes."""

from typing import NamedTuple

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints, frozen
from chalkstep.engine.kernels.signatures import INT_TABLE, INTS, VECTOR
from chalkstep.engine.kernels.simd.compiling import compiled


class Layout(NamedTuple):
    """Where everything goes. Nodes are the n points, then one for each merge."""

    children: Ints  # the two nodes that each merge joins
    order: Ints  # the points from left to right, as SciPy's leaves_list gives them
    first: Ints  # a node's points are order[first : first + size]
    sizes: Ints
    across: Floats  # a node's position, midway between its children; leaves are at 0, 1, 2 ...
    joined_by: Ints  # the merge that joins each leaf to the one on its right
    # A merge keeps the lineage of its larger child. The last k clusters have lineages 0 to k − 1,
    # so colours taken from these hold still while the tree grows or the cut moves.
    lineage: Ints

    def members(self, node: int) -> Ints:
        return self.order[self.first[node] : self.first[node] + self.sizes[node]]


def lay_out(merges: Floats) -> Layout:
    count = len(merges) + 1
    sizes = np.concatenate([np.ones(count), merges[:, 3]]).astype(np.int64)
    children = merges[:, :2].astype(np.int64, order="C")
    first, across = np.zeros(len(sizes), np.int64), np.empty(len(sizes))
    lineage = np.zeros(len(sizes), np.int64)
    _place(children, sizes, first, lineage, across)
    order, joined_by = np.argsort(first[:count]), np.argsort(first[children[:, 1]])
    layout = Layout(children, order, first, sizes, across, joined_by, lineage)
    for array in layout:
        frozen(array)
    return layout


def clusters_after(layout: Layout, merged: int) -> Ints:
    """The node that holds each point after so many merges."""
    count = len(layout.order)
    runs = np.concatenate([[0], np.cumsum(layout.joined_by >= merged)])  # of joined leaves
    # The node of a run is its latest merge, or the leaf itself if it stands alone.
    nodes = np.empty(count - merged, np.int64)
    nodes[runs] = layout.order
    inside = np.flatnonzero(layout.joined_by < merged)
    np.maximum.at(nodes, runs[inside], count + layout.joined_by[inside])
    holders = np.empty(count, np.int64)
    holders[layout.order] = nodes[runs]
    return holders


def merges_below(merges: Floats, height: float) -> int:
    """How many merges a cut at this height keeps.

    An inversion is lower than a merge it builds on, and counts only once that one does.
    """
    return int(np.searchsorted(np.maximum.accumulate(merges[:, 2]), height, side="right"))


@compiled(INT_TABLE, INTS, INTS, INTS, VECTOR)
def _place(children: Ints, sizes: Ints, first: Ints, lineage: Ints, across: Floats) -> None:
    count = len(children) + 1
    for merge in range(len(children) - 1, -1, -1):
        left, right = children[merge, 0], children[merge, 1]
        first[left] = first[count + merge]
        first[right] = first[left] + sizes[left]
        lineage[left] = lineage[right] = lineage[count + merge]
        lineage[left if sizes[left] < sizes[right] else right] = count - 1 - merge
    for leaf in range(count):
        across[leaf] = first[leaf]
    for merge in range(len(children)):
        across[count + merge] = (across[children[merge, 0]] + across[children[merge, 1]]) / 2
