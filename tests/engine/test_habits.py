"""What someone who knows scikit-learn tries first with `import chalkstep`."""

import numpy as np
import pytest
from sklearn.decomposition import PCA

import chalkstep
from chalkstep.engine.algorithms import MODULES
from chalkstep.engine.api import habits

X = np.random.default_rng(0).normal(size=(30, 3)) * [3, 2, 1]
Y = (X[:, 0] > 0).astype(int)


@pytest.mark.parametrize("name", ["kmeans", "KMeans", "K means", "k_means"])
def test_an_algorithms_name_may_be_spelt_loosely(name):
    assert chalkstep.run(name, X, k=2).result == chalkstep.run("k-means", X, k=2).result


@pytest.mark.parametrize(
    ("arguments", "keywords", "hint"),
    [
        ([X, Y], {}, "Name the algorithm first"),
        (["RandomForestClassifier", X, Y], {}, "called “random-forest”"),
        (["MLPRegressor", X, Y], {}, "called “network”"),
        (["k-means", X], {"n_clusters": 2}, "Here it is `k`"),
        (["pca", X], {"n_components": 2}, "Here it is `components`"),
        (["k-means", X], {"random_state": 2}, "Here it is `seed`"),
        (["k-means", X], {"n_estimators": 2}, "The settings are"),
        (["k-nn", X], {"y": Y}, "Here it is `target`"),
        (["k-nn", (X, Y)], {}, "apart"),
        (["k-nn", {"data": X, "target": Y}], {}, "apart"),
        (["decision-tree", X, Y], {"max_depth": None}, "Give 0 for “any”"),
        (["linear-regression", "iris", "species"], {}, "with `target`"),
    ],
)
def test_a_habit_is_answered_with_what_to_write(arguments, keywords, hint):
    with pytest.raises(ValueError, match=hint):
        chalkstep.run(*arguments, **keywords)


def test_every_hint_names_something_that_exists():
    assert habits.ALGORITHMS.keys() <= MODULES.keys()
    names = ("k-means", "pca", "random-forest", "adaboost", "dbscan", "network", "svm")
    declared = {key for name in names for key in habits.algorithm_called(name).settings.declared()}
    assert habits.SETTINGS.keys() <= declared


def test_a_missing_member_points_to_the_one_that_there_is():
    run = chalkstep.run("k-nn", X, Y)
    for name, hint in (("predict_proba", "probabilities"), ("coef_", "`result`")):
        with pytest.raises(AttributeError, match=hint):
            getattr(run, name)
    assert dir(chalkstep) == ["Run", "load", "run"]


def test_pca_transforms_new_rows_as_scikit_learn_does():
    run, theirs = chalkstep.run("pca", X[:25], scaling="none"), PCA(2).fit(X[:25])
    signs = np.sign(np.sum(theirs.components_ * run.result["components"], axis=1))
    np.testing.assert_allclose(run.transform(X[25:]), theirs.transform(X[25:]) * signs)
    with pytest.raises(ValueError, match="no coordinates"):
        chalkstep.run("k-nn", X, Y).transform(X)


def test_a_lone_number_is_a_row_of_one_feature():
    line = chalkstep.run("linear-regression", [0, 1, 2, 3], [1, 3, 5, 7], solver="exact")
    assert line.predict(10) == pytest.approx([21])
