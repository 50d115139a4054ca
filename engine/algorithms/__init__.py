"""The algorithms. Each is imported on first use, so that launching stays quick."""

from functools import cache
from importlib import import_module

from engine.algorithms.contract import AnyAlgorithm
from engine.errors import InputError

# The name on the command line, and the module whose ALGORITHM it is. The menu keeps this order.
MODULES = {
    "linear-regression": "linear_regression",
    "perceptron": "perceptron",
    "network": "network",
    "k-means": "kmeans",
    "hierarchical": "hierarchical",
}


@cache
def algorithm_named(name: str) -> AnyAlgorithm:
    if name not in MODULES:
        raise InputError(f"There is no algorithm “{name}”. Choose from: {', '.join(MODULES)}.")
    algorithm: AnyAlgorithm = import_module(f"{__name__}.{MODULES[name]}").ALGORITHM
    return algorithm
