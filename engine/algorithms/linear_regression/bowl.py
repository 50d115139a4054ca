"""The squared error of a linear model is a bowl: where its bottom is, and how steep its sides."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, freeze_fields
from engine.models.passes import Examples, Recipe


@dataclass(frozen=True, eq=False)
class Bowl:
    """The loss with any L2 penalty, as a function of the weights. Training never looks at it."""

    bottom: Floats  # the best weights, or one such set where several tie
    means: Floats  # of the features
    spreads: Floats  # each feature's variance, plus the penalty
    curvature: float  # the second derivative in the steepest direction

    def __post_init__(self) -> None:
        freeze_fields(self)

    @classmethod
    def of(cls, examples: Examples, l2: float) -> "Bowl":
        x, y = examples.x, examples.y[:, 0]
        means = np.ascontiguousarray(x.T).mean(axis=1)
        centred = x - means
        covariance = centred.T @ centred / len(x) + l2 * np.eye(len(means))
        spreads = covariance.diagonal().copy()
        # Solving in standard units keeps a feature with small values from being rounded away.
        sizes = np.where(spreads > (1e-14 * means) ** 2, np.sqrt(spreads), np.inf)
        inverse = np.linalg.pinv(covariance / np.outer(sizes, sizes), 1e-12, hermitian=True)
        slopes = inverse @ (centred.T @ (y - y.mean()) / len(x) / sizes) / sizes
        typical = np.append(1.0, means)
        hessian = 2 * (np.outer(typical, typical) + np.pad(covariance, (1, 0)))
        bottom = np.append(y.mean() - means @ slopes, slopes)
        return cls(bottom, means, spreads, float(np.linalg.eigvalsh(hessian)[-1]))

    def rise(self, index: int, biases: Floats, weights: Floats) -> Floats:
        """The loss above the bottom, [weight, bias], with all but weight `index` at their best."""
        across, up = biases - self.bottom[0], weights[:, None] - self.bottom[index]
        rise: Floats = (across + self.means[index - 1] * up) ** 2 + self.spreads[index - 1] * up**2
        return rise

    def stable_rate(self, recipe: Recipe) -> float:
        """Descent on every row at once, plain or with momentum, diverges above exactly this."""
        return 2 * (1 + recipe.momentum * (recipe.optimizer == "momentum")) / self.curvature

    def safe_rate(self, examples: Examples, recipe: Recipe) -> float:
        """Below this, a plain update cannot overshoot further, whichever rows its batch has."""
        rows = len(examples)
        size = rows % recipe.batch_rows(rows) or recipe.batch_rows(rows)  # the smallest batch
        lengths = 1 + np.einsum("ij,ij->i", examples.x, examples.x)
        worst = 2 * float(np.partition(lengths, rows - size)[-size:].mean() + recipe.l2)
        return 2 / min(worst, self.curvature * rows / size)
