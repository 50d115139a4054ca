"""Laying out and cutting the tree that a linkage matrix describes."""

from typing import NamedTuple

import numpy as np
from numba import njit, types

from engine.arrays import Floats, Ints, frozen


class Layout(NamedTuple):
    """Where everything goes. Nodes are the n points, then one for each merge."""

    order: Ints  # the points from left to right, as SciPy's leaves_list gives them
    first: Ints  # a node's points are order[first : first + size]
    sizes: Ints
    across: Floats  # a node's position, midway between its children; leaves are at 0, 1, 2 ...
    joined_by: Ints  # the merge that joins each leaf to the one on its right

    def members(self, node: int) -> Ints:
        return self.order[self.first[node] : self.first[node] + self.sizes[node]]


def lay_out(merges: Floats) -> Layout:
    count = len(merges) + 1
    sizes = np.concatenate([np.ones(count), merges[:, 3]]).astype(np.int64)
    children = merges[:, :2].astype(np.int64, order="C")
    first, across = np.zeros(len(sizes), np.int64), np.empty(len(sizes))
    _place(children, sizes, first, across)
    order, joined_by = np.argsort(first[:count]), np.argsort(first[children[:, 1]])
    return Layout(frozen(order), frozen(first), frozen(sizes), frozen(across), frozen(joined_by))


def clusters_after(layout: Layout, merged: int) -> Ints:
    """Each point's cluster after so many merges, numbered from 0 along the dendrogram."""
    labels = np.zeros(len(layout.order), np.int64)
    labels[layout.order[1:]] = np.cumsum(layout.joined_by >= merged)
    return labels


def merges_below(merges: Floats, height: float) -> int:
    """How many merges a cut at this height keeps.

    An inversion is lower than a merge it builds on, and counts only once that one does.
    """
    return int(np.searchsorted(np.maximum.accumulate(merges[:, 2]), height, side="right"))


@njit(
    types.void(types.int64[:, ::1], types.int64[::1], types.int64[::1], types.float64[::1]),
    nogil=True,
    cache=True,
)
def _place(children: Ints, sizes: Ints, first: Ints, across: Floats) -> None:
    count = len(children) + 1
    for merge in range(len(children) - 1, -1, -1):
        left, right = children[merge, 0], children[merge, 1]
        first[left] = first[count + merge]
        first[right] = first[left] + sizes[left]
    for leaf in range(count):
        across[leaf] = first[leaf]
    for merge in range(len(children)):
        across[count + merge] = (across[children[merge, 0]] + across[children[merge, 1]]) / 2
