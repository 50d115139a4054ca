"""From chances to a decision: the threshold, and the vote among models of pairs."""

from itertools import combinations

import numpy as np

from engine.arrays import Floats


def two_scores(chance: Floats, threshold: float) -> Floats:
    """Scores [row, class] that add up to 1, the second winning where `chance` ≥ `threshold`.

    At a threshold of ½ they are the chances themselves. Otherwise each side is stretched to meet
    at ½, which keeps the rows in the same order.
    """
    below = 0.5 * chance / (threshold or 1.0)
    above = 0.5 + 0.5 * (chance - threshold) / ((1 - threshold) or 1.0)
    second = np.where(chance >= threshold, np.maximum(above, np.nextafter(0.5, 1)), below)
    return np.vstack([1 - second, second]).T


def leaning(shares: Floats, threshold: float) -> Floats:
    """Scores for shares of a vote, [row, class]. At ½ they are the shares, ties and all."""
    return (
        shares if threshold == 0.5 or shares.shape[1] != 2 else two_scores(shares[:, 1], threshold)
    )


def pairs(classes: int) -> list[tuple[int, int]]:
    """The models of one-vs-one, in order. Each gives the chance of its second class."""
    return list(combinations(range(classes), 2))


def votes(chances: Floats, classes: int) -> tuple[Floats, Floats]:
    """From chances [row, pair]: each class's votes, and the mean chance that its pairs gave it."""
    first, second = np.eye(classes)[np.array(pairs(classes)).T]
    won = (chances >= 0.5).astype(np.float64)
    support = (chances @ second + (1 - chances) @ first) / (classes - 1)
    return won @ second + (1 - won) @ first, support
