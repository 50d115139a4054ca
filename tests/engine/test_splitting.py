from dataclasses import replace

import numpy as np
import pytest

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.editing import add_points, move_point
from chalkstep.engine.data.plane import plane_of
from chalkstep.engine.data.preparation import Preparation
from chalkstep.engine.data.prepared import prepare
from tests.support import dataset

X = np.random.default_rng(0).normal(size=(1000, 3))
SKEWED = dataset(X, ["a"] * 900 + ["b"] * 100)


def split(data=SKEWED, task="classification", **options):
    data = replace(data, preparation=Preparation(**options))
    return prepare(data, task, "standard", "weights")


def counts(data):
    return np.bincount(data.labels).tolist()


def test_everything_trains_by_default():
    data = split()
    assert len(data) == 1000 and data.validation is None and data.test is None


def test_a_split_is_exact_stratified_and_disjoint():
    data = split(split=(70, 15, 15))
    parts = data, data.validation, data.test
    assert [counts(part) for part in parts] == [[630, 70], [135, 15], [135, 15]]
    assert sorted(np.concatenate([part.ids for part in parts])) == list(range(1, 1001))
    other = split(split=(70, 15, 15), split_seed=1)
    assert len(np.intersect1d(data.test.ids, other.test.ids)) < 50


@pytest.mark.parametrize("stratified", [True, False])
def test_every_row_validates_in_exactly_one_fold(stratified):
    folds = [split(fold=i, stratified=stratified).validation for i in range(5)]
    assert [len(fold) for fold in folds] == [200] * 5
    assert all(counts(fold) == [180, 20] for fold in folds) == stratified
    assert sorted(np.concatenate([fold.ids for fold in folds])) == list(range(1, 1001))


def test_folds_leave_the_test_rows_alone_and_stay_even():
    tested = split(split=(70, 15, 15)).test.ids
    folds = [split(split=(70, 15, 15), fold=i, folds=7) for i in range(7)]
    assert all(np.array_equal(fold.test.ids, tested) for fold in folds)
    assert sorted(len(fold.validation) for fold in folds) == [121] * 4 + [122] * 3


def test_edits_barely_change_who_is_held_out():
    before = split(split=(60, 20, 20)).validation.ids
    moved = split(move_point(SKEWED, (0, 1), 5, (9.0, 9.0)), split=(60, 20, 20))
    assert np.array_equal(moved.validation.ids, before)
    added = split(add_points(SKEWED, (0, 1), np.zeros((1, 2)), 0), split=(60, 20, 20))
    assert len(np.setxor1d(added.validation.ids, before)) <= 4


def test_a_class_that_training_lacks_comes_last():
    lonely = dataset(X[:9], list("abbbbcccc"))
    assert split(lonely, split=(20, 40, 40)).classes == ("a", "b", "c")
    folds = [split(lonely, fold=i, folds=2) for i in range(2)]
    data = next(fold for fold in folds if fold.classes == ("b", "c"))
    assert data.validation.classes == ("b", "c", "a") and data.validation.labels[0] == 2
    with pytest.raises(InputError, match="10 folds need at least 10 rows"):
        split(lonely, fold=0, folds=10)


def test_shares_nest():
    small, large = (split(split=(80, 20, 0), train_share=share) for share in (0.1, 0.5))
    assert counts(small) == [72, 8] and set(small.ids) < set(large.ids)
    assert np.array_equal(small.validation.ids, large.validation.ids)


@pytest.mark.parametrize(("balance", "each"), [("oversample", 720), ("undersample", 80)])
def test_only_training_rows_are_resampled(balance, each):
    data = split(split=(80, 0, 20), balance=balance)
    assert counts(data) == [each, each] and counts(data.test) == [180, 20]
    assert not set(data.ids) & set(data.test.ids)
    assert all(data.ids[data.find(point)] == point for point in data.ids)


def test_a_leak_puts_copies_on_both_sides():
    data = split(split=(80, 0, 20), balance="oversample", leak=True)
    assert counts(data.test) == [180, 180]
    assert set(data.test.ids[data.test.labels == 1]) <= set(data.ids)
    assert np.allclose(data.scale.shift, X.mean(axis=0))


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_held_out_rows_have_places_on_the_canvas(task):
    data = split(task=task, split=(70, 30, 0))
    held = data.validation
    columns = [0, 2] if task == "regression" else [0, 1]
    assert np.array_equal(plane_of(SKEWED, data, None).places(held), X[held.rows][:, columns])
    principal = plane_of(SKEWED, data, "pca")
    assert np.allclose(principal.places(data), principal.xy)


def test_the_options_survive_json_and_refuse_nonsense():
    options = Preparation(split=(60, 20, 20), fold=1, orders=(("size", ("s", "l")),))
    assert Preparation.model_validate_json(options.model_dump_json()) == options
    for wrong in ({"split": (60, 20, 30)}, {"split": (0, 50, 50)}, {"fold": 5}):
        with pytest.raises(InputError):
            Preparation.checked(wrong)
