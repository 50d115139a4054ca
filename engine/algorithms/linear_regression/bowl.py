"""The squared error of a linear model is a bowl: where its bottom is, and how steep its sides."""

from dataclasses import dataclass

import numpy as np

from engine.algorithms.linear_regression.wide import WideHessian, is_wide, narrowed, wide_slopes
from engine.arrays import Floats, freeze_fields
from engine.models.passes import Examples, Recipe


@dataclass(frozen=True, eq=False)
class Bowl:
    """The loss with any L2 penalty, as a function of the weights. Training never looks at it."""

    bottom: Floats  # the best weights, or one such set where several tie
    hessian: Floats | WideHessian  # the second derivatives
    lean: float  # the slope along the bias at the bottom, which is 0 unless there is no bias
    curvature: float  # the second derivative in the steepest direction

    def __post_init__(self) -> None:
        freeze_fields(self)

    @classmethod
    def of(cls, examples: Examples, l2: float, *, bias: bool = True) -> "Bowl":
        x, y = examples.x, examples.y[:, 0]
        means = np.ascontiguousarray(x.T).mean(axis=1)
        centre, level = (means, y.mean()) if bias else (0 * means, 0.0)
        hessian: Floats | WideHessian
        if is_wide(x):
            slopes, hessian = wide_slopes(x, centre, y - level, l2), WideHessian(x, l2)
            # Turning the rows turns the bowl, and leaves it as steep as it was.
            square = WideHessian(narrowed(x), l2).between(list(range(1 + len(x))))
        else:
            slopes, hessian = _from_covariance(x, centre, y - level, l2)
            hessian[0, 1:] = hessian[1:, 0] = 2 * means
            square = hessian
        bottom = np.append(level - centre @ slopes, slopes)
        lean = 0.0 if bias else 2 * float(means @ slopes - y.mean())
        steepest = np.linalg.eigvalsh(square if bias else square[1:, 1:])[-1]
        return cls(bottom, hessian, lean, float(steepest) or 1.0)

    def rise(self, pair: list[int], places: Floats) -> Floats:
        """The loss above the bottom at places (…, 2) of two weights, the rest at their best."""
        away, whole = places - self.bottom[pair], self.hessian
        bend = whole.between(pair) if isinstance(whole, WideHessian) else whole[np.ix_(pair, pair)]
        rise: Floats = ((away @ bend) * away).sum(axis=-1) / 2
        return rise + self.lean * away[..., 0] if pair[0] == 0 else rise

    def stable_rate(self, recipe: Recipe) -> float:
        """Descent on every row at once, plain or with momentum, diverges above exactly this."""
        return 2 * (1 + recipe.momentum * (recipe.optimizer == "momentum")) / self.curvature

    def safe_rate(self, examples: Examples, recipe: Recipe) -> float:
        """Below this, a plain update cannot overshoot further, whichever rows its batch has."""
        rows = len(examples)
        size = rows % recipe.batch_rows(rows) or recipe.batch_rows(rows)  # the smallest batch
        lengths = 1 + np.einsum("ij,ij->i", examples.x, examples.x)
        longest = lengths if size == rows else np.partition(lengths, rows - size)[-size:]
        worst = 2 * float(longest.mean() + recipe.l2)
        return 2 / min(worst, self.curvature * rows / size)


def _from_covariance(x: Floats, centre: Floats, wanted: Floats, l2: float) -> tuple[Floats, Floats]:
    """The best slopes about `centre`, and the second derivatives."""
    centred = x - centre
    covariance = centred.T @ centred / len(x) + l2 * np.eye(len(centre))
    spreads = covariance.diagonal()
    # Solving in standard units keeps a feature with small values from being rounded away.
    sizes = np.where(spreads > (1e-14 * centre) ** 2, np.sqrt(spreads), np.inf)
    inverse = np.linalg.pinv(covariance / np.outer(sizes, sizes), 1e-12, hermitian=True)
    slopes = inverse @ (centred.T @ wanted / len(x) / sizes) / sizes
    typical = np.append(1.0, centre)
    return slopes, 2 * (np.outer(typical, typical) + np.pad(covariance, (1, 0)))
