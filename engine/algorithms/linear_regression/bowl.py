"""The squared error of a linear model is a bowl: where its bottom is, and how steep its sides."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, freeze_fields
from engine.models.passes import Examples, Recipe


@dataclass(frozen=True, eq=False)
class Bowl:
    """The loss with any L2 penalty, as a function of the weights. Training never looks at it."""

    bottom: Floats  # the best weights, or one such set where several tie
    hessian: Floats  # the second derivatives
    lean: float  # the slope along the bias at the bottom, which is 0 unless there is no bias
    curvature: float  # the second derivative in the steepest direction

    def __post_init__(self) -> None:
        freeze_fields(self)

    @classmethod
    def of(cls, examples: Examples, l2: float, *, bias: bool = True) -> "Bowl":
        x, y = examples.x, examples.y[:, 0]
        means = np.ascontiguousarray(x.T).mean(axis=1)
        centre, level = (means, y.mean()) if bias else (0 * means, 0.0)
        centred = x - centre
        covariance = centred.T @ centred / len(x) + l2 * np.eye(len(means))
        spreads = covariance.diagonal()
        # Solving in standard units keeps a feature with small values from being rounded away.
        sizes = np.where(spreads > (1e-14 * centre) ** 2, np.sqrt(spreads), np.inf)
        inverse = np.linalg.pinv(covariance / np.outer(sizes, sizes), 1e-12, hermitian=True)
        slopes = inverse @ (centred.T @ (y - level) / len(x) / sizes) / sizes
        typical = np.append(1.0, centre)
        hessian = 2 * (np.outer(typical, typical) + np.pad(covariance, (1, 0)))
        hessian[0, 1:] = hessian[1:, 0] = 2 * means
        bottom = np.append(level - centre @ slopes, slopes)
        lean = 0.0 if bias else 2 * float(means @ slopes - y.mean())
        steepest = np.linalg.eigvalsh(hessian if bias else hessian[1:, 1:])[-1]
        return cls(bottom, hessian, lean, float(steepest) or 1.0)

    def rise(self, pair: list[int], places: Floats) -> Floats:
        """The loss above the bottom at places (…, 2) of two weights, the rest at their best."""
        away = places - self.bottom[pair]
        rise: Floats = ((away @ self.hessian[np.ix_(pair, pair)]) * away).sum(axis=-1) / 2
        return rise + self.lean * away[..., 0] if pair[0] == 0 else rise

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
