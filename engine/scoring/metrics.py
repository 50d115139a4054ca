"""How well predictions match the truth, as plain JSON values. What is undefined is None."""

import math
from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import Bools, Floats, Ints

Metrics = dict[str, Any]


def regression_metrics(truth: Floats, predicted: Floats) -> Metrics:
    """For (rows, targets). MAPE is a fraction; with several targets R² is the mean of theirs."""
    if not len(truth):
        return {"rows": 0} | dict.fromkeys(("mse", "rmse", "mae", "mape", "r2"))
    with np.errstate(all="ignore"):
        errors = np.abs(predicted - truth)
        squares = (errors**2).mean(axis=0)
        # A constant column's variance can come out as rounding noise instead of zero.
        variances = np.where(np.ptp(truth, axis=0) > 0, truth.var(axis=0), np.nan)
        return {
            "rows": len(truth),
            "mse": _mean(squares),
            "rmse": _mean(np.sqrt(squares.mean())),
            "mae": _mean(errors),
            "mape": _mean(errors / np.abs(truth)),
            "r2": _mean(1 - squares / variances),
        }


def classification_metrics(truth: Ints, predicted: Ints, scores: Floats) -> Metrics:
    """`scores` has a column per class. Of two classes, the last is the positive one.

    With more, each class that occurs is positive in turn and the results are averaged.
    """
    classes = scores.shape[1]
    confusion = confusion_matrix(truth, predicted, classes)
    hits, actual, called = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    others = len(truth) - actual
    positive = np.array([1]) if classes == 2 else np.flatnonzero(actual + called)
    with np.errstate(all="ignore"):
        return {
            "rows": len(truth),
            "accuracy": _mean(truth == predicted),
            "balanced_accuracy": _mean((hits / actual)[actual > 0]),
            "precision": _mean((hits / called)[positive]),
            "recall": _mean((hits / actual)[positive]),
            "specificity": _mean(((others - (called - hits)) / others)[positive]),
            "f1": _mean((2 * hits / (actual + called))[positive]),
            "auc": _mean(np.array([_auc(truth == k, scores[:, k]) for k in positive])),
            "confusion": confusion.tolist(),
        }


def confusion_matrix(truth: Ints, predicted: Ints, classes: int) -> Ints:
    """Counts, with a row per true class and a column per predicted one."""
    return np.bincount(truth * classes + predicted, minlength=classes**2).reshape(classes, classes)


def roc_curve(positive: Bools, scores: Floats) -> tuple[Floats, Floats]:
    """The false and true positive rates at each corner, and the least score called positive.

    Rows with equal scores cross over together. There must be rows of both kinds.
    """
    counts, least = _called(positive, scores)
    return counts / counts[-1], least


def precision_recall_curve(positive: Bools, scores: Floats) -> tuple[Floats, Floats]:
    """The same for recall and precision. With no row called positive, precision counts as 1."""
    counts, least = _called(positive, scores)
    hits = counts[:, 1]
    precision = np.append(1.0, hits[1:] / counts[1:].sum(axis=1))
    return np.column_stack([hits / hits[-1], precision]), least


def average_precision(curve: Floats) -> float:
    """Each gain in recall, times the precision that it was gained at."""
    return float(np.diff(curve[:, 0]) @ curve[1:, 1])


def _called(positive: Bools, scores: Floats) -> tuple[Ints, Floats]:
    """The false and true positives as the threshold falls past each score, and those scores."""
    order = np.argsort(-scores)
    last = np.append(np.flatnonzero(scores[order][1:] != scores[order][:-1]), len(order) - 1)
    hits = np.cumsum(positive[order])[last]
    counts = np.column_stack([np.append(0, last + 1 - hits), np.append(0, hits)])
    return counts, np.append(np.inf, scores[order][last])


def _auc(positive: Bools, scores: Floats) -> float:
    """The chance that a positive row outscores a negative one. A tie counts as half."""
    ours, theirs = np.sort(scores[positive]), np.sort(scores[~positive])
    if not len(ours) or not len(theirs):
        return math.nan
    beaten = np.searchsorted(theirs, ours, "left") + np.searchsorted(theirs, ours, "right")
    return int(beaten.sum()) / (2 * len(ours) * len(theirs))


def _mean(values: Floats | Bools) -> float | None:
    mean = float(values.mean()) if values.size else math.nan
    return mean if math.isfinite(mean) else None
