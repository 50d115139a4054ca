"""The curves that the timeline shows, in bounded memory."""

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints

CAPACITY = 4096


class CurveValues:
    """One value per step. A long run keeps every second step, then every fourth, and the last."""

    def __init__(self, first: float) -> None:
        self.steps: Ints = np.zeros(1, dtype=np.int64)
        self.values: Floats = np.array([first])
        self.more: Floats = np.empty((1, 0))  # a column for each further curve; NaN where unknown

    def record(self, last_step: int, values: Floats) -> None:
        """Note the values of the steps up to `last_step`. Steps already known are ignored."""
        new = min(len(values), last_step - int(self.steps[-1]))
        if new <= 0:
            return
        steps = np.concatenate([self.steps, np.arange(last_step - new + 1, last_step + 1)])
        stride = 1 << (last_step // CAPACITY).bit_length()
        keep = steps & (stride - 1) == 0
        keep[-1] = True
        rows = values[-new:].reshape(new, -1)
        if self.more.shape != (len(self.steps), rows.shape[1] - 1):
            self.more = np.full((len(self.steps), rows.shape[1] - 1), np.nan)
        self.steps, self.values = steps[keep], np.concatenate([self.values, rows[:, 0]])[keep]
        self.more = np.concatenate([self.more, rows[:, 1:]])[keep]

    def forget_after(self, step: int) -> None:
        keep = self.steps <= step
        self.steps, self.values, self.more = self.steps[keep], self.values[keep], self.more[keep]
