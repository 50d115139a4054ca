import json

import numpy as np
import pytest
from sklearn import metrics as reference

from chalkstep.engine.scoring.metrics import classification_metrics, regression_metrics


def classified(truth, predicted, classes=2):
    truth, predicted = np.array(truth, dtype=int), np.array(predicted, dtype=int)
    return classification_metrics(truth, predicted, np.eye(classes)[predicted])


def undefined(metrics):
    json.dumps(metrics, allow_nan=False)
    return {key for key, value in metrics.items() if value is None}


def regressed(truth, predicted):
    return regression_metrics(np.c_[truth].astype(float), np.c_[predicted].astype(float))


@pytest.mark.parametrize("targets", [1, 3])
def test_regression_agrees_with_scikit_learn(targets):
    truth, predicted = np.random.default_rng(0).normal(2, 3, (2, 50, targets))
    assert regression_metrics(truth, predicted) == pytest.approx(
        {
            "rows": 50,
            "mse": reference.mean_squared_error(truth, predicted),
            "rmse": reference.mean_squared_error(truth, predicted) ** 0.5,
            "mae": reference.mean_absolute_error(truth, predicted),
            "mape": reference.mean_absolute_percentage_error(truth, predicted),
            "r2": reference.r2_score(truth, predicted),
        },
        rel=1e-12,
    )
    assert regression_metrics(truth, predicted)["r2"] < 0


@pytest.mark.parametrize("classes", [2, 3, 7])
@pytest.mark.parametrize("levels", [3, 10**9])  # with few levels most scores are tied
def test_classification_agrees_with_scikit_learn(classes, levels):
    rng = np.random.default_rng(classes)
    truth = np.minimum(rng.integers(classes + 2, size=300), classes - 1)
    scores = rng.integers(levels, size=(300, classes)) + np.eye(classes)[truth] * (levels // 3)
    predicted, each = scores.argmax(axis=1), np.eye(classes)[truth]
    average, positive = ("binary", [1]) if classes == 2 else ("macro", list(range(classes)))
    got = classification_metrics(truth, predicted, scores)
    assert got.pop("confusion") == reference.confusion_matrix(truth, predicted).tolist()
    assert got == pytest.approx(
        {
            "rows": 300,
            "accuracy": reference.accuracy_score(truth, predicted),
            "balanced_accuracy": reference.balanced_accuracy_score(truth, predicted),
            "precision": reference.precision_score(truth, predicted, average=average),
            "recall": reference.recall_score(truth, predicted, average=average),
            "specificity": np.mean(
                [reference.recall_score(truth != k, predicted != k) for k in positive]
            ),
            "f1": reference.f1_score(truth, predicted, average=average),
            "auc": reference.roc_auc_score(each[:, positive], scores[:, positive]),
        },
        rel=1e-12,
    )


def test_the_course_s_confusion_matrix():
    counts = [69, 2, 7, 35]
    got = classified(np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts))
    assert got["confusion"] == [[69, 2], [7, 35]]
    percents = [round(100 * got[key], 1) for key in ("accuracy", "recall", "specificity")]
    assert percents == [92.0, 83.3, 97.2]


def test_undefined_regression_metrics_are_none():
    assert undefined(regressed([0, 1], [0, 2])) == {"mape"}
    assert undefined(regressed([0.1] * 7, [0.2] * 7)) == {"r2"}
    assert undefined(regressed([1, 2], [1e200, 1])) == {"mse", "rmse", "r2"}
    assert undefined(regressed([], [])) == {"mse", "rmse", "mae", "mape", "r2"}


def test_undefined_classification_metrics_are_none():
    assert undefined(classified([0, 1], [0, 0])) == {"precision"}
    assert undefined(classified([0, 0], [0, 1])) == {"recall", "auc"}
    assert undefined(classified([1, 1], [0, 1])) == {"specificity", "auc"}
    assert undefined(classified([0, 1, 2], [0, 1, 1], 3)) == {"precision"}
    assert undefined(classified([0, 2], [0, 2], 3)) == set()  # a class that never occurs
    assert set(classified([], [])) - undefined(classified([], [])) == {"rows", "confusion"}
