"""What a moment is about: the plane in which the axis turns, a row and a covariance."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.pca.settings import PcaSettings, lost_rows
from chalkstep.engine.algorithms.pca.training import Components
from chalkstep.engine.algorithms.shared.spectrum import covariance_of
from chalkstep.engine.base.arrays import Floats, frozen
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.data.prepared import Data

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
    return Flat(frozen(sides), covariance_of(plane.data, lost, lambda columns: sides @ columns))


@lru_cache(maxsize=4)
def covariances(data: Data, lost: int, features: tuple[int, ...]) -> Floats:
    """The covariance matrix of some features."""
    return covariance_of(data, lost, lambda columns: columns[list(features)])


def example_row(moment: PMoment) -> int:
    return moment.point or 0


def example_cell(moment: PMoment) -> tuple[int, int]:
    """The two features whose covariance is worked out."""
    key, width = moment.selected("cell"), len(moment.job.data.names)
    if key and key[0] < width and 0 < key[1] <= width:  # the table's first column holds names
        return key[0], key[1] - 1
    varying = np.flatnonzero(moment.state.spectrum.directions[0])[:2]  # not an image's blank corner
    return (int(varying[0]), int(varying[1])) if len(varying) == 2 else (0, min(1, width - 1))
