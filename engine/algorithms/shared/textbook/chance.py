"""The kernels' random numbers in plain Python, so that a script draws the very same ones."""

import numpy as np
from numpy import ndarray as Array


def scramble(key: int, count: int) -> int:
    """Chalkstep's random numbers (SplitMix64), so that the luck is the same."""
    bits = (key + (count + 1) * 0x9E3779B97F4A7C15) % 2**64
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB % 2**64
    return bits ^ bits >> 31


def shuffled(count: int, size: int, seed: int, epoch: int) -> list[Array]:
    """An epoch's batches of rows, in Chalkstep's order. Any shuffle would train as well."""
    key, order = scramble(seed, epoch), list(range(count))
    for i in range(count):
        j = scramble(key, i) % 2**36 * (i + 1) >> 36
        order[i], order[j] = order[j], i
    return np.split(np.array(order), range(size, count, size))


class Dropout:
    """Silences hidden units at random, as Chalkstep does, and scales up the rest."""

    def __init__(self, chance: float, sizes: list[int], seed: int) -> None:
        self.chance, self.sizes, self.seed = chance, sizes, seed

    def __call__(self, epoch: int, rows: Array) -> list[Array]:
        """A mask [row, unit] for each hidden layer."""
        keys = [scramble(~scramble(self.seed, epoch), row) for row in rows.tolist()]
        units = range(self.sizes[0], sum(self.sizes[:-1]))
        lots = np.array([[scramble(key, u) % 2**32 for u in units] for key in keys])
        masks = (lots / 2**32 >= self.chance) / (1 - self.chance)
        return np.split(masks, np.cumsum(self.sizes[1:-2], dtype=int), axis=1)
