"""From chances to a decision: the threshold, and the vote among models of pairs."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints


def two_scores(chance: Floats, threshold: float) -> Floats:
    """Scores [row, class] that add up to 1, the second winning where `chance` ≥ `threshold`.

    At a threshold of ½ they are the chances themselves. Otherwise the odds are multiplied so that
    they meet at ½. That leaves no kink there, which would make a traced boundary jagged.
    """
    whole = threshold + chance.clip(0, 1) * (1 - 2 * threshold)
    share = chance * (1 - threshold) / np.maximum(whole, 1e-12)
    wins = chance >= threshold  # decided apart from the rounding above
    second = np.where(wins, np.maximum(share, np.nextafter(0.5, 1)), np.minimum(share, 0.5))
    return np.vstack([1 - second, second]).T


def one_hot(labels: Ints, classes: Sequence[int]) -> Floats:
    """Targets with a column for each of these classes: 1 for its rows, and 0 for the rest."""
    targets = np.empty((len(labels), len(classes)))
    for column, label in zip(targets.T, classes, strict=True):
        np.equal(labels, label, out=column)
    return targets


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
