"""Array types shared across the engine."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

ArrayT = TypeVar("ArrayT", bound=NDArray[Any])


def frozen(array: ArrayT) -> ArrayT:
    """Mark an array read-only, so that history and threads can share it."""
    array.flags.writeable = False
    return array


def freeze_fields(record: object) -> None:
    """Mark every array that a dataclass holds directly as read-only."""
    for value in vars(record).values():
        if isinstance(value, np.ndarray):
            frozen(value)


def field_bytes(record: object) -> int:
    """The memory taken by the arrays that a dataclass holds directly."""
    return sum(value.nbytes for value in vars(record).values() if isinstance(value, np.ndarray))
