"""Array types shared across the engine."""

from dataclasses import is_dataclass
from functools import lru_cache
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


@lru_cache(maxsize=8)
def every_row(count: int) -> Ints:
    """0, 1, 2 …, shared because making a million of them takes a good part of a frame."""
    return frozen(np.arange(count))


def even_rows(total: int, most: int) -> Ints:
    """All of `total` rows or, if there are more than `most`, that many evenly spread."""
    count = min(total, most)
    return np.arange(count) * total // count


def random_rows(total: int, most: int) -> Ints:
    """All of `total` rows or, if there are more than `most`, always the same draw of them."""
    if total <= most:
        return np.arange(total)
    return np.sort(np.random.default_rng(0).choice(total, most, replace=False))


def freeze_fields(record: object) -> None:
    """Mark every array that a dataclass holds directly as read-only."""
    for value in vars(record).values():
        if isinstance(value, np.ndarray):
            frozen(value)


def footprint(value: object) -> dict[int, int]:
    """Bytes held by each array within dataclasses and tuples, keyed so that sharing counts once."""
    sizes: dict[int, int] = {}
    waiting, seen = [value], set[int]()  # the stops of a run share most of what they hold
    while waiting:
        item = waiting.pop()
        if isinstance(item, np.ndarray):
            owner = item.base if isinstance(item.base, np.ndarray) else item
            sizes[id(owner)] = owner.nbytes
        elif id(item) not in seen:
            seen.add(id(item))
            if isinstance(item, tuple):
                waiting += (part for part in item if not isinstance(part, str | int | float))
            elif is_dataclass(item):
                waiting += vars(item).values()
    return sizes
