"""An immutable table of named columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from engine.arrays import Bools, Floats, Ints, freeze_fields
from engine.errors import InputError

Kind = Literal["number", "category", "text"]


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or for categories and text, positions in `levels`. NaN is a missing cell."""

    name: str
    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        freeze_fields(self)

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.values).any())

    @cached_property
    def used_levels(self) -> tuple[int, ...]:
        """Of a category or text, the positions in `levels` that some row has."""
        codes = self.values[~np.isnan(self.values)].astype(np.int64)
        return tuple(np.flatnonzero(np.bincount(codes)).tolist())

    def cell(self, row: int) -> str:
        """One cell as text; empty when it is missing."""
        value = self.values[row]
        if np.isnan(value):
            return ""
        return f"{value:.15g}" if self.kind == "number" else self.levels[int(value)]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length. `ids` rise from row to row and stay with a row through edits."""

    columns: tuple[Column, ...]
    ids: Ints

    def __post_init__(self) -> None:
        freeze_fields(self)

    @classmethod
    def of(cls, columns: Sequence[Column]) -> "Table":
        """A new table whose rows are numbered from 1."""
        return cls(tuple(columns), np.arange(1, len(columns[0].values) + 1))

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def nbytes(self) -> int:
        return self.ids.nbytes * (len(self.columns) + 1)

    def take(self, rows: Ints | Bools) -> "Table":
        """The chosen rows, which must be in rising order."""
        columns = tuple(Column(c.name, c.kind, c.values[rows], c.levels) for c in self.columns)
        return Table(columns, self.ids[rows])

    def find(self, key: str) -> int:
        """The index of a column given by name, in any letter case, or by position from 1."""
        key = key.strip()
        if key in self.names:
            return self.names.index(key)
        folded = [name.casefold() for name in self.names]
        if key.casefold() in folded:
            return folded.index(key.casefold())
        if key.isdecimal() and 1 <= int(key) <= len(self.columns):
            return int(key) - 1
        shown = ", ".join(self.names[:12]) + (", …" if len(self.columns) > 12 else "")
        raise InputError(f"There is no column “{key}”. The columns are: {shown}.")
