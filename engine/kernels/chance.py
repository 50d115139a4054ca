"""Random numbers without a state, so that how a run is cut into calls never matters."""

from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.kernels.simd.compiling import inlined


@inlined
def scramble(key: int, counter: int) -> Any:
    """64 random bits: item `counter` of the SplitMix64 sequence that starts at `key`."""
    bits = np.uint64(key) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))


@inlined
def random_whole(key: int, counter: int, bits: int) -> Any:
    """A whole number from 0 up to 2 to the power of `bits`."""
    return np.uint64(scramble(key, counter)) >> np.uint64(64 - bits)


@inlined
def shuffle(order: Ints, key: int) -> None:
    """Fill `order` with 0, 1, 2 … in a random order."""
    for i in range(len(order)):
        j = ((scramble(key, i) & 0xFFFFFFFFF) * (i + 1)) >> 36
        order[i] = order[j]
        order[j] = i
