"""The principal components of some data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from chalkstep.engine.base.arrays import Bools, Floats, freeze_fields, frozen
from chalkstep.engine.base.errors import Progress
from chalkstep.engine.data.prepared import Data

BLOCK_VALUES = 32_000


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Every component of some data, the one with most variance first."""

    mean: Floats
    directions: Floats  # (components, features), each of length 1
    variances: Floats

    def __post_init__(self) -> None:
        freeze_fields(self)

    @property
    def shares(self) -> Floats:
        return self.variances / float(self.variances.sum())

    def scores(self, x: Floats, count: int) -> Floats:
        """How far each row lies from the mean along the first few components."""
        directions = self.directions[:count]
        scores = np.empty((len(x), len(directions)))
        for rows in _blocks(x):
            scores[rows] = (directions @ _centred(x[rows], self.mean)).T
        return scores

    def rebuilt(self, scores: Floats) -> Floats:
        return self.mean + scores @ self.directions[: scores.shape[-1]]


def _blocks(x: Floats) -> list[slice]:
    """The rows, in stretches that stay in the processor's cache if they are narrow."""
    size = max(BLOCK_VALUES // x.shape[1], 40 * x.shape[1])
    return [slice(start, start + size) for start in range(0, len(x), size)]


def _centred(x: Floats, centre: Floats) -> Floats:
    """(features, rows), since NumPy is far quicker along long rows than along short ones."""
    columns: Floats = np.subtract(x.T, centre[:, None], order="C")
    return columns


def spectrum_of(data: Data, lost: int = 1, progress: Progress = lambda _: None) -> Spectrum:
    sums = _sums_of_squares(data, progress)
    return replace(sums, variances=sums.variances / (len(data) - lost))


@lru_cache(maxsize=1)
def _means(data: Data) -> tuple[Floats, Bools]:
    """Each feature's mean, and whether it varies."""
    x = data.x
    offsets, varies = np.zeros(x.shape[1]), np.zeros(x.shape[1], dtype=bool)
    for rows in _blocks(x):
        # Measuring from the first row is exact for a constant column, and sound near 1e12.
        away = _centred(x[rows], x[0])
        offsets += away.sum(axis=1)
        varies |= away.any(axis=1)
    return x[0] + offsets / len(x), varies


@lru_cache(maxsize=1)
def _sums_of_squares(data: Data, progress: Progress) -> Spectrum:
    """The spectrum before its variances are divided."""
    x, triangles = data.x, []
    mean, varies = _means(data)
    # The covariance matrix's eigenvectors are the centred rows' singular vectors. This way never
    # forms that matrix, so it keeps the digits of small components and suits any width.
    # A block's triangle has the same singular vectors and values as its rows, in far fewer numbers.
    for rows in _blocks(x):
        progress(rows.start / len(x) / 2)
        triangles.append(np.linalg.qr(_centred(x[rows], mean).T, mode="r"))
    progress(0.5)
    _, sizes, directions = np.linalg.svd(np.vstack(triangles), full_matrices=False)
    progress(0.9)
    largest = directions[np.arange(len(sizes)), np.abs(directions).argmax(axis=1)]
    sizes[sizes < 1e-13 * sizes[0]] = 0  # rounding noise
    directions[np.ix_(sizes > 0, ~varies)] = 0  # likewise, in constant columns
    return Spectrum(mean, directions * np.sign(largest)[:, None] + 0.0, sizes**2)


def covariance_of(data: Data, lost: int, chosen: Callable[[Floats], Floats]) -> Floats:
    """Of the quantities that `chosen` makes from the centred features."""
    mean, _ = _means(data)
    blocks = (chosen(_centred(data.x[rows], mean)) for rows in _blocks(data.x))
    matrix: Floats = np.sum([block @ block.T for block in blocks], axis=0) / (len(data) - lost)
    sizes = np.sqrt(matrix.diagonal())
    matrix[np.abs(matrix) < 1e-12 * np.outer(sizes, sizes)] = 0  # rounding noise
    return frozen(matrix)
