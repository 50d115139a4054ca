"""Optimisers. Each turns a gradient g into the direction of a step, and remembers the past."""

import numpy as np
from numpy import ndarray as Array


class Momentum:
    """A velocity v gathers the gradients, as a rolling ball does."""

    def __init__(self, v: Array | float = 0) -> None:
        self.v = v

    def __call__(self, g: Array) -> Array:
        # Update: this is the textbook's optimiser.
        self.v = 0.9 * self.v + g
        return self.v


class RMSProp:
    """Each weight's gradient is divided by its usual size, the root of s."""

    def __init__(self, s: Array | float = 0) -> None:
        self.s = s

    def __call__(self, g: Array) -> Array:
        # Update: this is the textbook's optimiser.
        self.s = 0.99 * self.s + 0.01 * g**2
        return g / (np.sqrt(self.s) + 1e-8)


class Adam:
    """The mean gradient m over its usual size, both corrected for starting at 0."""

    def __init__(self, m: Array | float = 0, s: Array | float = 0, t: int = 0) -> None:
        self.m, self.s, self.t = m, s, t

    def __call__(self, g: Array) -> Array:
        # Update: this is the textbook's optimiser.
        self.t += 1
        self.m = 0.9 * self.m + 0.1 * g
        self.s = 0.999 * self.s + 0.001 * g**2
        m, s = self.m / (1 - 0.9**self.t), self.s / (1 - 0.999**self.t)
        return m / (np.sqrt(s) + 1e-8)
