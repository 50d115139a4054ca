"""The algorithms. Each is imported on first use, so that launching stays quick."""

from functools import cache
from importlib import import_module

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.description import Niche

# By menu heading: the name on the command line, and the package whose ALGORITHM it is.
FAMILIES = {
    "Supervised": {
        "linear-regression": "linear_regression",
        "perceptron": "perceptron",
        "logistic-regression": "logistic_regression",
        "likelihood": "likelihood",
        "network": "network",
        "k-nn": "knn",
        "decision-tree": "decision_tree",
        "random-forest": "random_forest",
        "adaboost": "adaboost",
        "gradient-boosting": "gradient_boosting",
        "svm": "svm",
        "naive-bayes": "naive_bayes",
        "discriminant": "discriminant",
        "recommender": "recommender",
    },
    "Unsupervised": {
        "k-means": "kmeans",
        "gaussian-mixture": "mixture",
        "hierarchical": "hierarchical",
        "dbscan": "dbscan",
        "pca": "pca",
        "t-sne": "tsne",
        "anomalies": "anomalies",
    },
    "From reward": {
        "value-iteration": "value_iteration",
        "q-learning": "q_learning",
    },
    "Deep learning": {
        "matrix-product": "matrix_product",
        "autodiff": "autodiff",
        "convolution": "convolution",
        "cnn": "cnn",
        "autoencoder": "autoencoder",
        "embeddings": "embeddings",
        "attention": "attention",
        "byte-pairs": "byte_pairs",
        "transformer": "transformer",
        "translator": "translator",
    },
}
FIRST = "network"  # that the window opens on
MODULES = {name: module for family in FAMILIES.values() for name, module in family.items()}


@cache
def algorithm_named(name: str) -> AnyAlgorithm:
    if name not in MODULES:
        raise InputError(f"There is no algorithm “{name}”. Choose from: {', '.join(MODULES)}.")
    algorithm: AnyAlgorithm = import_module(f"{__name__}.{MODULES[name]}.algorithm").ALGORITHM
    return algorithm


def stand_in(niche: Niche) -> AnyAlgorithm:
    """The algorithm that takes such data over from one that cannot use it."""
    return next(one for one in map(algorithm_named, MODULES) if niche in one.stands_in_for)
