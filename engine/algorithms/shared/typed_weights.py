"""Starting weights that the user typed, for a model that is one weighted sum."""

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix, InputError

LARGEST = 1e70  # the square of a product of two such numbers cannot overflow


def given_weights(init: tuple[float, ...], count: int) -> Floats:
    zeros = Fix("Start from zeros", {"init": "zeros"})
    if len(init) != count:
        raise InputError(
            f"This data needs {count} starting weights, the bias first, not {len(init)}.", zeros
        )
    if max(map(abs, init)) > LARGEST:
        raise InputError("The starting weights are too large to work with.", zeros)
    return np.array(init)
