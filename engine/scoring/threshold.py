"""Choosing the threshold between two classes."""

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.scoring.scores import EVEN, Scored

CANDIDATES = np.arange(20, 81) / 100


def balanced_accuracies(score: Scored) -> Floats | None:
    """For each of the candidates. None unless there is a threshold and rows of both classes."""
    labels = score.rows.labels
    if score.threshold is None or set(np.unique(labels).tolist()) != {0, 1}:
        return None
    negatives, positives = (np.sort(score.outputs[labels == label, 1]) for label in (0, 1))
    specificity = np.searchsorted(negatives, CANDIDATES) / len(negatives)
    recall = 1 - np.searchsorted(positives, CANDIDATES) / len(positives)
    right = score.outputs.argmax(axis=1) == labels  # an even threshold keeps the model's tie rule
    even = (right[labels == 0].mean() + right[labels == 1].mean()) / 2
    return np.where(CANDIDATES == EVEN, even, (specificity + recall) / 2)


def best_threshold(score: Scored) -> float | None:
    """The candidate with the highest balanced accuracy; of equals, the nearest to ½, then lower."""
    accuracies = balanced_accuracies(score)
    if accuracies is None:
        return None
    equals = CANDIDATES[accuracies >= accuracies.max() - 1e-12]
    return float(equals[np.abs(equals - EVEN).round(2).argmin()])
