"""What someone who knows scikit-learn writes first, and what it is called here.

The answers are hints and not aliases, since defaults and meanings differ between the two.
"""

import re
from collections.abc import Mapping

import numpy as np

from chalkstep.engine.algorithms import MODULES, algorithm_named
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.contract.algorithm import AnyAlgorithm

ALGORITHMS = {
    "network": ("mlp", "neuralnetwork"),
    "k-nn": ("kneighbors", "knearestneighbors", "knearestneighbours"),
    "svm": ("svc",),
    "naive-bayes": ("gaussiannb", "multinomialnb", "categoricalnb"),
    "discriminant": ("lda", "qda", "lineardiscriminantanalysis"),
    "hierarchical": ("agglomerativeclustering",),
    "gaussian-mixture": ("gmm",),
}
SETTINGS = {
    "k": ("n_clusters", "n_neighbors", "n_components"),
    "components": ("n_components",),
    "restarts": ("n_init",),
    "trees": ("n_estimators",),
    "rounds": ("n_estimators",),
    "min_leaf": ("min_samples_leaf",),
    "min_points": ("min_samples",),
    "features_per_split": ("max_features",),
    "hidden": ("hidden_layer_sizes",),
    "learning_rate": ("lr", "eta0", "learning_rate_init"),
    "distance": ("metric",),
    "tolerance": ("tol",),
    "c": ("C",),
}
KEYWORDS = {
    "data": ("X", "x"),
    "target": ("y",),
    "seed": ("random_state",),
    "steps": ("epochs", "max_iter", "n_iter", "iterations"),
    "split=(80, 20)": ("test_size", "train_size"),
    "folds": ("cv",),
}
MEMBERS = {
    "`chalkstep.run` has trained it already, and `step()` goes on": ("fit", "fit_predict"),
    "Use `transform(rows)`": ("fit_transform",),
    "Use `probabilities(rows)`": ("predict_proba",),
    "Read `metrics`, or score `predict(rows)` yourself": ("score",),
    "Use `importance()`": ("feature_importances_",),
    "Read `classes`": ("classes_",),
    "Use `show()`": ("plot",),
}


def algorithm_called(name: object) -> AnyAlgorithm:
    """Case, spaces and hyphens do not matter."""
    if not isinstance(name, str):
        raise InputError('Name the algorithm first, as in chalkstep.run("k-nn", X, y).')
    plain = _plain(name)
    for known in MODULES:
        if plain == _plain(known):
            return algorithm_named(known)
        if re.sub("(classifier|regressor)$", "", plain) in (
            _plain(known),
            *ALGORITHMS.get(known, ()),
        ):
            raise InputError(f"There is no algorithm “{name}”. Here it is called “{known}”.")
    return algorithm_named(name)


def check_settings(algorithm: AnyAlgorithm, settings: Mapping[str, object]) -> None:
    declared = algorithm.settings.declared()
    names = {key: others for key, others in SETTINGS.items() if key in declared} | KEYWORDS
    for key, value in settings.items():
        if key not in declared and (own := _own_name(names, key)):
            raise InputError(f"There is no setting “{key}”. Here it is `{own}`.")
        if key in declared and value is None and (off := declared[key].names.get(0)):
            raise InputError(f"{key} cannot be None. Give 0 for “{off}”.")


def check_data(data: object) -> None:
    """A data set of scikit-learn's holds the rows and the target together."""
    if isinstance(data, Mapping) and np.ndim(data.get("data", ())) == 2 and "target" in data:
        raise InputError("Give its rows and its target apart: `.data` and then `.target`.")
    if isinstance(data, tuple) and [getattr(part, "ndim", 0) for part in data] == [2, 1]:
        raise InputError("Give the rows and the target apart, as X, y and not (X, y).")


def no_member(name: str) -> str:
    fitted = name.endswith("_") and not name.startswith("_")
    hint = _own_name(MEMBERS, name) or ("What it has learnt is in `result`" if fitted else "")
    return f"A run has no `{name}`." + (f" {hint}." if hint else "")


def in_keywords(message: str) -> str:
    """With the command line's options named as Python's arguments."""
    return re.sub(r"(?<!\S)--(target|features|steps)\b", r"`\1`", message)


def _own_name(names: Mapping[str, tuple[str, ...]], other: str) -> str | None:
    return next((own for own, others in names.items() if other in others), None)


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())
