"""An experiment as a short Python script that runs without Chalkstep."""

from importlib import import_module

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.features.export.scripts.run import run_of
from chalkstep.engine.features.export.scripts.script import Script
from chalkstep.engine.session.session import Session

# For each algorithm, the module here and its function that writes the script.
WRITERS = {
    "linear-regression": "regression.linear",
    "logistic-regression": "regression.logistic",
    "network": "dense.network",
    "perceptron": "classifiers.perceptron",
    "k-nn": "classifiers.k_nn",
    "decision-tree": "trees.decision_tree",
    "k-means": "clusters.k_means",
    "hierarchical": "clusters.hierarchical",
    "dbscan": "clusters.dbscan",
    "pca": "structure.pca",
    "t-sne": "structure.t_sne",
    "anomalies": "structure.anomalies",
    "value-iteration": "reward.value_iteration",
    "q-learning": "reward.q_learning",
    "convolution": "vision.convolution",
    "cnn": "vision.cnn",
    "autoencoder": "deep.autoencoder",
    "attention": "language.attention",
    "transformer": "language.transformer",
}


def script_for(session: Session) -> str:
    """The script for the position on show. Raises InputError if there is nothing to write."""
    algorithm = session.algorithm
    if algorithm.name not in WRITERS:
        raise InputError(f"{algorithm.title} cannot be exported as a script.")
    module, function = WRITERS[algorithm.name].split(".")
    run, script = run_of(session), Script()
    getattr(import_module(f"{__name__}.{module}"), function)(script, run)
    return script.text(f"{algorithm.title}, exported from Chalkstep {run.position}.")
