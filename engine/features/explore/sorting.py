"""An order in which to show a table's rows. The table itself never changes its order."""

import numpy as np

from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.data.ordering import ordered
from chalkstep.engine.data.table import Column

MOST_NATURAL = 1000  # labels; more are sorted by the alphabet alone


def sorted_rows(column: Column, *, descending: bool) -> Ints:
    """Gaps come last either way, and equal cells keep the table's order."""
    keys, levels = column.values, column.levels
    if levels:
        order = ordered(levels, ()) if len(levels) <= MOST_NATURAL else sorted(levels)
        rank = {level: float(place) for place, level in enumerate(order)}
        ranks = np.array([*(rank[level] for level in levels), np.nan])
        keys = ranks[np.nan_to_num(keys, nan=len(levels)).astype(np.int64)]
    return np.argsort(-keys if descending else keys, kind="stable")


def carried_over(order: Ints, old_ids: Ints, new_ids: Ints) -> Ints:
    """The same order for an edited table: erased rows drop out, and new ones go last."""
    if np.array_equal(old_ids, new_ids):
        return order
    kept, stayed = np.isin(old_ids, new_ids), np.isin(new_ids, old_ids)
    places = np.full(len(old_ids), -1)
    places[kept] = np.flatnonzero(stayed)
    moved = places[order]
    return np.concatenate([moved[moved >= 0], np.flatnonzero(~stayed)])
