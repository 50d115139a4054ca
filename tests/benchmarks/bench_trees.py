"""The k-NN boundary and growing a decision tree, against scikit-learn."""

from functools import partial

import numpy as np
from sklearn.datasets import make_classification, make_moons
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from engine.algorithms.knn.votes import shares
from engine.kernels.neighbours import index_of, nearest
from engine.kernels.tree import grow
from engine.scene.geometry import Rect
from tests.benchmarks.bench_clustering import best_ms


def compared(work, ours, peer, rows):
    repeats = 7 if rows <= 1000 else 2
    return {
        "work": work,
        "ours_ms": best_ms(ours, repeats),
        "peer": "scikit-learn",
        "peer_ms": best_ms(peer, repeats),
        "target": "2x",
    }


def boundary(rows):
    """From the bare points to the class of every cell."""
    x, labels = make_moons(rows, noise=0.3, random_state=0)
    grid = Rect.around(x).grid(256, 256)
    return compared(
        f"k-NN boundary, 256 x 256, {rows:,} points, k = 5",
        lambda: shares(labels[nearest(index_of(x), grid, 5).rows], 2).argmax(axis=1),
        lambda: KNeighborsClassifier(5).fit(x, labels).predict(grid),
        rows,
    )


def tree(rows, width):
    x, labels = make_classification(rows, width, n_redundant=0, flip_y=0.1, random_state=0)
    return compared(
        f"Growing a whole tree, {rows:,} x {width}",
        partial(grow, x.T, np.zeros(width, dtype=bool), labels),
        partial(DecisionTreeClassifier(criterion="entropy").fit, x, labels),
        rows,
    )


def measure() -> list[dict]:
    sizes = (1000, 100_000)
    return [boundary(rows) for rows in sizes] + [tree(n, width) for n in sizes for width in (2, 6)]
