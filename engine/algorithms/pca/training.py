"""The principal components, worked out at once and revealed one by one."""

from dataclasses import dataclass

from chalkstep.engine.algorithms.shared.spectrum import Spectrum
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.records import State


@dataclass(frozen=True, eq=False, kw_only=True)
class Components(State):
    """The first `step` components have been found."""

    spectrum: Spectrum
    scores: Floats  # (rows, components to keep)

    @property
    def wanted(self) -> int:
        return int(self.scores.shape[1])
