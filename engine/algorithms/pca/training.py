"""The principal components, worked out at once and revealed one by one."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from chalkstep.engine.base.arrays import Floats, freeze_fields, frozen
from chalkstep.engine.base.settings import Formerly, Settings, Trials, Ui
from chalkstep.engine.contract.records import Job, Moment, State
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.data.prepared import Data

BLOCK_VALUES = 32_000


class PcaSettings(Settings):
    """The angle is only for looking: it changes no component."""

    trials: ClassVar = Trials(per_feature=("components",))

    components: Annotated[
        int,
        Field(ge=1),
        Ui("Components", "How many directions to keep.", slider=(1, 20)),
    ] = 2
    angle: Annotated[
        float,
        Field(ge=0, le=180),
        Ui(
            "Your axis, degrees",
            "An axis to turn by hand before the first step, in search of the most variance.",
            effect="view",
            slider=(0, 180),
        ),
    ] = 160.0
    divisor: Annotated[
        Literal["auto", "n-1", "n"],
        Ui(
            "Divide sums by",
            "For variances and covariances. Auto divides by n − 1, or by n if the features are "
            "standardised, as standardising did: the covariances are then the correlations.",
            folded=True,
            names={"n-1": "n − 1"},
        ),
        Formerly("n-1"),
    ] = "auto"


def lost_rows(job: Job[PcaSettings]) -> int:
    """What is taken from the number of rows before dividing by it: NumPy's `ddof`."""
    if job.settings.divisor == "auto":
        return 0 if job.data.scale.method == "standard" else 1
    return 0 if job.settings.divisor == "n" else 1


def correlates(job: Job[PcaSettings]) -> bool:
    """Whether the covariance matrix is the correlation matrix of the user's columns."""
    return job.data.scale.method == "standard" and not lost_rows(job)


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


def spectrum_of(data: Data, lost: int = 1) -> Spectrum:
    sums = _sums_of_squares(data)
    return replace(sums, variances=sums.variances / (len(data) - lost))


@lru_cache(maxsize=1)
def _sums_of_squares(data: Data) -> Spectrum:
    """The spectrum before its variances are divided."""
    x = data.x
    offsets, varies = np.zeros(x.shape[1]), np.zeros(x.shape[1], dtype=bool)
    for rows in _blocks(x):
        # Measuring from the first row is exact for a constant column, and sound near 1e12.
        away = _centred(x[rows], x[0])
        offsets += away.sum(axis=1)
        varies |= away.any(axis=1)
    mean = x[0] + offsets / len(x)
    # The covariance matrix's eigenvectors are the centred rows' singular vectors. This way never
    # forms that matrix, so it keeps the digits of small components and suits any width.
    # A block's triangle has the same singular vectors and values as its rows, in far fewer numbers.
    triangles = [np.linalg.qr(_centred(x[rows], mean).T, mode="r") for rows in _blocks(x)]
    _, sizes, directions = np.linalg.svd(np.vstack(triangles), full_matrices=False)
    largest = directions[np.arange(len(sizes)), np.abs(directions).argmax(axis=1)]
    sizes[sizes < 1e-13 * sizes[0]] = 0  # rounding noise
    directions[np.ix_(sizes > 0, ~varies)] = 0  # likewise, in constant columns
    return Spectrum(mean, directions * np.sign(largest)[:, None] + 0.0, sizes**2)


@dataclass(frozen=True, eq=False, kw_only=True)
class Components(State):
    """The first `step` components have been found."""

    spectrum: Spectrum
    scores: Floats  # (rows, components to keep)

    @property
    def wanted(self) -> int:
        return int(self.scores.shape[1])


PMoment = Moment[PcaSettings, Components]


@dataclass(frozen=True, eq=False)
class Flat:
    """The data as the canvas shows it, in the model's units: where the axis is turned."""

    sides: Floats  # (2, features), of length 1; the second is zero if the canvas is only a line
    covariance: Floats  # (2, 2)

    def unit(self, degrees: float | Floats) -> Floats:
        """The cosine and sine. On a line there is only one direction."""
        angle = np.radians(degrees) * self.sides[1].any()
        return np.stack([np.cos(angle), np.sin(angle)], axis=-1)

    def variance(self, degrees: float | Floats) -> Floats:
        unit = self.unit(degrees)
        variance: Floats = np.maximum((unit @ self.covariance * unit).sum(axis=-1), 0)
        return variance

    @property
    def best_angle(self) -> float:
        (across, both), (_, up) = self.covariance
        return float(np.degrees(np.arctan2(2 * both, across - up) / 2) % 180)


def flat_of(moment: PMoment) -> Flat:
    return _flat(moment.plane, lost_rows(moment.job))


@lru_cache(maxsize=1)
def _flat(plane: Plane, lost: int) -> Flat:
    lengths = np.linalg.norm(plane.dual, axis=0)
    sides = (plane.dual / np.where(lengths > 0, lengths, 1)).T
    if abs(sides[0] @ sides[1]) > 0.5:  # the same column on both axes
        sides[1] = 0
    return Flat(frozen(sides), _covariance(plane.data, lost, lambda columns: sides @ columns))


@lru_cache(maxsize=4)
def covariances(data: Data, lost: int, features: tuple[int, ...]) -> Floats:
    """The covariance matrix of some features."""
    return _covariance(data, lost, lambda columns: columns[list(features)])


def _covariance(data: Data, lost: int, chosen: Callable[[Floats], Floats]) -> Floats:
    """Of the quantities that `chosen` makes from the centred features."""
    mean = _sums_of_squares(data).mean
    blocks = (chosen(_centred(data.x[rows], mean)) for rows in _blocks(data.x))
    matrix: Floats = np.sum([block @ block.T for block in blocks], axis=0) / (len(data) - lost)
    sizes = np.sqrt(matrix.diagonal())
    matrix[np.abs(matrix) < 1e-12 * np.outer(sizes, sizes)] = 0  # rounding noise
    return frozen(matrix)


def example_row(moment: PMoment) -> int:
    return moment.point or 0


def example_cell(moment: PMoment) -> tuple[int, int]:
    """The two features whose covariance is worked out."""
    key, width = moment.selected("cell"), len(moment.job.data.names)
    if key and key[0] < width and 0 < key[1] <= width:  # the table's first column holds names
        return key[0], key[1] - 1
    varying = np.flatnonzero(moment.state.spectrum.directions[0])[:2]  # not an image's blank corner
    return (int(varying[0]), int(varying[1])) if len(varying) == 2 else (0, min(1, width - 1))
