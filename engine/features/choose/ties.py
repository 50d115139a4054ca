"""Whether two models that were scored on the same folds differ by more than chance."""

import math
from dataclasses import dataclass

import numpy as np

from chalkstep.engine.base.arrays import Floats

LEVEL = 0.05  # two-sided


@dataclass(frozen=True)
class Gap:
    """The corrected resampled t-test of Nadeau and Bengio, on the folds' differences.

    Folds share most of their training rows, so the plain paired test finds gaps that are not there.
    """

    mean: float
    deviation: float  # of the differences, dividing by k − 1
    folds: int

    @classmethod
    def between(cls, better: Floats, worse: Floats) -> "Gap":
        differences = np.subtract(better, worse)
        differences[np.abs(differences) <= 1e-9 * np.abs(better)] = 0  # rounding noise
        return cls(abs(float(differences.mean())), float(differences.std(ddof=1)), len(differences))

    @property
    def margin(self) -> float:
        """The largest mean difference that chance could well give."""
        return self.critical * self.deviation * math.sqrt(1 / self.folds + 1 / (self.folds - 1))

    @property
    def critical(self) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.folds - 1, 1 - LEVEL / 2))

    @property
    def tie(self) -> bool:
        return self.mean <= self.margin
