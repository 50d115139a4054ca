"""A decision tree. Y has a row for each point, with a 1 in its class's column."""

from collections.abc import Container

import numpy as np
from numpy import ndarray as Array

TIE = 1e-12  # gains this close differ only by rounding


class Node:
    """Some rows, and once it is split, a question with a child for each answer."""

    def __init__(self, rows: Array, Y: Array, depth: int) -> None:
        self.rows, self.counts, self.depth = rows, Y[rows].sum(axis=0), depth
        self.column, self.cut = 0, np.nan  # a category has no cut
        self.children: dict[float, Node] = {}

    def answer(self, X: Array) -> Array:
        x = X[..., self.column]
        return x if np.isnan(self.cut) else x > self.cut


def impurity(counts: Array, gini: bool) -> Array:
    # Impurity: how mixed the classes are, by Gini or entropy.
    p = counts / counts.sum(axis=-1, keepdims=True)
    if gini:
        return 1 - np.sum(p**2, axis=-1)
    return -np.sum(p * np.log2(np.where(p > 0, p, 1)), axis=-1)


def questions(x: Array, Y: Array, category: bool) -> tuple[Array, Array]:
    """The cuts in one column, and counts[cut, branch, class]."""
    values, place = np.unique(x, return_inverse=True)
    counts = np.zeros((len(values), len(Y.T)))
    np.add.at(counts, place, Y)
    if category and len(values) > 1:  # a branch for each value
        return np.array([np.nan]), counts[None]
    below = counts.cumsum(axis=0)[:-1]
    middle = values[:-1] / 2 + values[1:] / 2
    cuts = np.where(middle < values[1:], middle, values[:-1])
    return cuts, np.stack([below, Y.sum(axis=0) - below], axis=1)


def grow(
    X: Array, Y: Array, categories: Container[int], gini: bool, depth: int, leaf: int, splits: int
) -> list[Node]:
    """Level by level, to a greatest depth, smallest leaf and number of splits."""
    nodes = [Node(np.arange(len(X)), Y, 0)]
    for node in nodes:
        before, rows, best = impurity(node.counts, gini), node.rows, -np.inf
        if before == 0 or node.depth == depth or splits == 0:
            continue
        for column in range(len(X.T)):
            # Remainder: the impurity after a question.
            cuts, counts = questions(X[rows, column], Y[rows], column in categories)
            sizes = counts.sum(axis=2)
            remainder = np.sum(sizes * impurity(counts, gini), axis=1) / len(rows)

            # Gain: its fall. Of equals, the first wins.
            gain = np.where(sizes.min(axis=1) >= leaf, before - remainder, -np.inf)
            if gain.max(initial=-np.inf) > best + TIE:
                best = gain.max()
                node.column, node.cut = column, cuts[np.argmax(gain >= best - TIE)]

        if best > -np.inf:
            # Split: give each answer a child.
            answers = node.answer(X[rows])
            for answer in np.unique(answers):
                child = Node(rows[answers == answer], Y, node.depth + 1)
                node.children[float(answer)] = child
                nodes.append(child)
            splits -= 1
    return nodes


def predict(root: Node, X: Array) -> Array:
    """Each class's share of the node where a row stops."""
    shares = []
    for x in X:
        node = root
        while child := node.children.get(float(node.answer(x))):
            node = child
        shares.append(node.counts / len(node.rows))
    return np.array(shares)
