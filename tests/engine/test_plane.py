from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.dataset import Roles
from chalkstep.engine.data.plane import plane_of
from chalkstep.engine.data.prepared import prepare
from tests.support import dataset

X = np.random.default_rng(0).normal((5, -300, 0.1), (1, 40, 0.01), (30, 3))
WIDE = dataset(X, "ABC" * 10)
SCALINGS = pytest.mark.parametrize("scaling", ["none", "standard", "min-max"])


def plane(data, task="classification", axes=None, scaling="none"):
    return plane_of(data, prepare(data, task, scaling, "nothing"), axes)


@SCALINGS
@pytest.mark.parametrize("axes", [(0, 1), (2, 0), (1, 1)])
def test_the_canvas_is_in_the_user_s_units_with_hidden_features_at_their_means(axes, scaling):
    shown = plane(WIDE, axes=axes, scaling=scaling)
    assert np.array_equal(shown.xy, X[:, axes]) and shown.hidden == 3 - len(set(axes))
    assert np.allclose(shown.project(shown.data.x), shown.xy)
    expected = np.where(np.isin(range(3), axes), X, X.mean(axis=0))
    assert np.allclose(shown.data.scale.undo(shown.lift(shown.xy)), expected)


@SCALINGS
def test_equal_lengths_on_screen_are_equal_distances_to_the_model(scaling):
    shown = plane(WIDE, scaling=scaling)
    origin, across, up = shown.lift(np.array([[0, 0], [1, 0], [0, shown.aspect]]))
    assert np.linalg.norm(across - origin) == pytest.approx(np.linalg.norm(up - origin))


@SCALINGS
def test_a_category_stands_at_whole_numbers(scaling):
    data = replace(WIDE, features=(0, 3), targets=())
    shown = plane(data, "clustering", (3, 0), scaling)
    assert shown.axes[0].names == ("A", "B", "C") and list(shown.xy[:4, 0]) == [0, 1, 2, 0]
    assert np.allclose(shown.lift(shown.xy + np.array([0.3, 0])), shown.data.x)
    assert np.allclose(shown.project(shown.data.x), shown.xy)


def test_principal_components_agree_with_scikit_learn():
    shown = plane(WIDE, axes="pca", scaling="standard")
    pca = PCA(2).fit(shown.data.x)
    assert np.allclose(shown.xy, pca.transform(shown.data.x))
    assert np.allclose(shown.lift(shown.xy), pca.inverse_transform(shown.xy))
    assert f"{pca.explained_variance_ratio_[1]:.0%}" in shown.axes[1].title


@pytest.mark.parametrize("rows", [1, 2, 3, 40])
def test_so_do_those_of_a_very_wide_table(rows):
    x = np.random.default_rng(1).normal(size=(rows, 1200))
    shown = plane(dataset(x), "clustering", "pca")
    kept = min(2, rows - 1)
    assert np.allclose(shown.xy[:, kept:], 0)
    if kept:
        pca = PCA(kept, svd_solver="full").fit(x)
        assert np.allclose(shown.xy[:, :kept], pca.transform(x))
        assert f"({pca.explained_variance_ratio_[0]:.0%}" in shown.axes[0].title


def test_for_regression_up_is_the_target():
    shown = plane(dataset(X[:, :2], X[:, 2]), "regression", (1, 0), "standard")
    assert np.array_equal(shown.xy, X[:, 1:]) and shown.aspect is None
    assert np.array_equal(shown.lift(shown.xy), shown.lift(shown.xy * (1, 0)))


@pytest.mark.parametrize("axes", [None, "pca"])
@pytest.mark.parametrize("x", [[[3, 3]], [[0, 0]] * 3, [1, 2], X * 1e12, X * 1e-12, X + 1e12])
def test_the_frame_holds_every_point_with_room_to_spare(x, axes):
    shown = plane(dataset(x), "clustering", axes)
    box = shown.bounds
    assert np.all((box.left, box.bottom) < shown.xy) and np.all(shown.xy < (box.right, box.top))


@pytest.mark.parametrize(
    ("target", "task"),
    [
        ("ABABAB", "classification"),
        ([0, 1, 1, 0, np.nan, 1], "classification"),
        ([1, 2, 3, 1, 2, 3], "classification"),
        ([3, 4, 5, 6, 7, 8], "regression"),
        ([0.5, 1.5] * 3, "regression"),
        (None, "clustering"),
    ],
)
def test_the_target_suggests_the_task(target, task):
    assert dataset(range(6), target).natural_task == task


def test_the_same_points_serve_every_task():
    assert WIDE.roles("regression") == Roles((0, 1), (2,))
    assert WIDE.roles("clustering") == Roles((0, 1, 2), ())
    with pytest.raises(InputError, match="does not name classes"):
        plane(dataset(X[:, 0], X[:, 1]))


def test_clustering_leaves_out_a_last_column_only_if_it_names_classes():
    assert dataset(X[:, :2], X[:, 2]).roles("clustering").features == (0, 1, 2)
    assert dataset(X[:, :2], [0, 1] * 15).roles("clustering").features == (0, 1)
    assert dataset([0, 0, 9, 9], [0, 1, 0, 1]).roles("clustering").features == (0, 1)
