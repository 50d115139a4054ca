"""Finding rows that repeat an earlier row."""

from collections.abc import Sequence

import numpy as np

from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.data.table import Column


def originals(columns: Sequence[Column], rows: Ints) -> Ints:
    """For each of `rows`, the first of them with the same cells. A gap equals a gap."""
    first = rows.copy()
    # Each column splits the groups further, and a row that is left alone needs no more looking at.
    places, groups = np.arange(len(rows)), np.zeros(len(rows), dtype=np.int64)
    for column in columns:
        distinct, codes = np.unique(column.values[rows[places]], return_inverse=True)
        keys = groups * len(distinct) + codes
        _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        shared = sizes[groups] > 1
        places, groups = places[shared], groups[shared]
    _, starts, groups = np.unique(groups, return_index=True, return_inverse=True)
    first[places] = rows[places[starts]][groups]
    return first
