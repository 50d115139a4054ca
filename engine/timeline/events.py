"""Live edits, recorded compactly enough that a long drag over a large table stays small."""

from dataclasses import dataclass, replace

import numpy as np

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.records import Edit
from chalkstep.engine.data.table import Table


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
        kept, known = _among(old.ids, new.ids), _among(new.ids, old.ids)
        # While a point is dragged every row stays, and a slice copies nothing.
        olds, news = (slice(None) if mask.all() else mask for mask in (kept, known))
        changed = np.zeros(np.count_nonzero(known), dtype=bool)
        for before, after in zip(old.columns, new.columns, strict=True):
            if before.values is not after.values:
                changed |= before.values.view(np.int64)[olds] != after.values.view(np.int64)[news]
        differs = ~known
        differs[news] = changed
        rows = np.flatnonzero(differs)
        values = np.array([column.values[rows] for column in new.columns])
        levels = tuple(column.levels for column in new.columns)
        if kept.all() and not len(rows) and levels == tuple(c.levels for c in old.columns):
            return None
        return cls(old.ids[~kept], new.ids[rows], values, levels)

    def apply(self, table: Table) -> Table:
        kept = ~np.isin(table.ids, np.concatenate([self.erased, self.ids]))
        places = np.searchsorted(table.ids[kept], self.ids)
        columns = tuple(
            replace(column, values=np.insert(column.values[kept], places, values), levels=levels)
            for column, values, levels in zip(table.columns, self.values, self.levels, strict=True)
        )
        return Table(columns, np.insert(table.ids[kept], places, self.ids))


def alike(one: Table, other: Table) -> bool:
    return len(one) == len(other) and (not len(one) or Patch.between(one, other) is None)


def _among(ids: Ints, others: Ints) -> Bools:
    return np.ones(len(ids), dtype=bool) if ids is others else np.isin(ids, others)


@dataclass(frozen=True, eq=False)
class Event:
    """What the user changed after `tick` parts. Events of one drag share a `gesture`."""

    tick: int
    settings: Settings
    patch: Patch | None
    edits: tuple[Edit, ...]
    label: str
    gesture: int | None = None


@dataclass(frozen=True)
class Segment:
    """A stretch between live edits, and where it begins."""

    tick: int
    step: int
    part: int
    parts: int  # per step

    def steps_at(self, tick: int) -> float:
        return self.step + (self.part + tick - self.tick) / self.parts

    def tick_of(self, step: int) -> int:
        return self.tick + (step - self.step) * self.parts - self.part


def describe(old: Settings, new: Settings, patch: Patch | None, edits: tuple[Edit, ...]) -> str:
    """What a live edit changed, for its mark on the timeline."""
    declared = new.declared()
    changes = [
        declared[key].label.lower()
        + (" edited" if declared[key].hidden else f" → {figure(v) if isinstance(v, float) else v}")
        for key, v in old.differences(new).items()
        if declared[key].effect != "view"
    ]
    if patch is not None:
        changes.append("points edited")
    changes += dict.fromkeys(f"{edit.kind} changed by hand" for edit in edits)
    return ", ".join(changes) or "edit undone"
