"""DBSCAN against scikit-learn."""

from functools import partial

from sklearn.cluster import DBSCAN
from sklearn.datasets import make_moons

from engine.kernels.dbscan import dbscan
from tests.benchmarks.bench_clustering import best_ms


def moons(size, eps, repeats):
    points = make_moons(size, noise=0.1, random_state=0)[0]
    return {
        "work": f"DBSCAN, {size:,} x 2, eps = {eps}",
        "ours_ms": best_ms(partial(dbscan, points, eps, 5), repeats),
        "peer": "scikit-learn",
        "peer_ms": best_ms(partial(DBSCAN(eps, min_samples=5).fit, points), repeats),
        "target": "2x",
    }


def measure() -> list[dict]:
    covered = moons(5_000, 10.0, 2) | {"note": "eps covers every point"}
    return [moons(1_000, 0.1, 10), moons(100_000, 0.01, 2), moons(100_000, 0.04, 2), covered]
