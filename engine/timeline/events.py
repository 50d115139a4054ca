"""Live edits, recorded compactly enough that a long drag over a large table stays small."""

from dataclasses import dataclass, replace

import numpy as np

from engine.algorithms.contract import Edit
from engine.arrays import Floats, Ints
from engine.data.table import Table
from engine.settings import Settings


@dataclass(frozen=True, eq=False)
class Patch:
    """The difference between two tables with the same columns."""

    erased: Ints  # ids
    ids: Ints  # of the rows that are new or changed
    values: Floats  # (columns, those rows)
    levels: tuple[tuple[str, ...], ...]

    @classmethod
    def between(cls, old: Table, new: Table) -> "Patch | None":
        """None if the tables are alike."""
        if old is new:
            return None
        # A row of `new` differs if `old` lacks its id or holds other values under it.
        source = np.searchsorted(old.ids, new.ids).clip(max=len(old) - 1)
        differs = old.ids[source] != new.ids
        kept = np.zeros(len(old), dtype=bool)
        kept[source[~differs]] = True
        for before, after in zip(old.columns, new.columns, strict=True):
            if before.values is not after.values:
                differs |= before.values.view(np.int64)[source] != after.values.view(np.int64)
        values = np.array([column.values[differs] for column in new.columns])
        levels = tuple(column.levels for column in new.columns)
        if kept.all() and not differs.any() and levels == tuple(c.levels for c in old.columns):
            return None
        return cls(old.ids[~kept], new.ids[differs], values, levels)

    def apply(self, table: Table) -> Table:
        kept = ~np.isin(table.ids, np.concatenate([self.erased, self.ids]))
        places = np.searchsorted(table.ids[kept], self.ids)
        columns = tuple(
            replace(column, values=np.insert(column.values[kept], places, values), levels=levels)
            for column, values, levels in zip(table.columns, self.values, self.levels, strict=True)
        )
        return Table(columns, np.insert(table.ids[kept], places, self.ids))


@dataclass(frozen=True, eq=False)
class Event:
    """What the user changed after `tick` parts. Events of one drag share a `gesture`."""

    tick: int
    settings: Settings
    patch: Patch | None
    edits: tuple[Edit, ...]
    label: str
    gesture: int | None = None
