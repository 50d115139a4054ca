"""Scoring each feature by how much it tells about the target on its own."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.base.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Scores:
    """The share of each feature's variation that goes with the target: r², or η² for classes.

    It ranks features as the F statistic does, and stays between 0 and 1.
    """

    explained: Floats  # sums of squares
    total: Floats

    @classmethod
    def for_classes(cls, x: Floats, labels: Ints) -> "Scores":
        centred, between = _centred(x), np.zeros(x.shape[1])
        for label in np.unique(labels):
            members = centred[labels == label]
            between += len(members) * members.mean(axis=0) ** 2
        return cls(between, (centred**2).sum(axis=0))

    @classmethod
    def for_number(cls, x: Floats, y: Floats) -> "Scores":
        centred, target = _centred(x), _centred(y)
        direction = target / (np.linalg.norm(target) or 1.0)
        return cls((direction @ centred) ** 2, (centred**2).sum(axis=0))

    @property
    def shares(self) -> Floats:
        return self.explained / np.where(self.total > 0, self.total, 1.0)

    @property
    def ranking(self) -> Ints:
        """The features from best to worst. Of equals, the earlier comes first."""
        return np.argsort(-self.shares.round(12), kind="stable")

    def best(self, count: int) -> Bools:
        return np.argsort(self.ranking) < count


def _centred(values: Floats) -> Floats:
    shifted = values - values[0]  # so that a constant column is exactly 0
    centred: Floats = shifted - shifted.mean(axis=0)
    return centred
