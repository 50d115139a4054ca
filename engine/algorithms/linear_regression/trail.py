"""The path that the weights have taken, update by update, in bounded memory."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints, freeze_fields

DETAIL = 7  # the first 2⁷ updates are all kept, then every second, then every fourth …
RECENT = 128  # and so are the latest
MOST_WEIGHTS = 32


@dataclass(frozen=True, eq=False)
class Trail:
    """Whether an update is kept depends only on its number and the latest's, never on chunks."""

    updates: Ints
    weights: Floats  # [update, weight], for the first `MOST_WEIGHTS`

    def __post_init__(self) -> None:
        freeze_fields(self)

    @classmethod
    def starting(cls, weights: Floats) -> "Trail":
        return cls(np.zeros(1, np.int64), weights[None, :MOST_WEIGHTS].copy())

    def extended(self, path: Floats) -> "Trail":
        updates = np.append(self.updates, self.updates[-1] + 1 + np.arange(len(path)))
        stride = 1 << np.maximum(np.frexp(updates)[1].astype(np.int64) - DETAIL, 0)
        keep = (updates & (stride - 1) == 0) | (updates > updates[-1] - RECENT)
        old, new = keep[: len(self.updates)], keep[len(self.updates) :]
        return Trail(updates[keep], np.vstack([self.weights[old], path[new, :MOST_WEIGHTS]]))
