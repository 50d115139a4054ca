"""An immutable table of named columns."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from chalkstep.engine.base.arrays import Bools, Floats, Ints, freeze_fields
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.dates import DATE, TIME, date_text, time_text

Kind = Literal["number", "category", "text"]
# A kind as the user sees it. Dates and times are numbers with the unit DATE or TIME.
Form = Literal["number", "category", "text", "date"]


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or for categories and text, positions in `levels`. NaN is a missing cell."""

    name: str
    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()
    unit: str = ""  # that the numbers were written with, such as "kg", "%" or "$"; DATE; TIME

    def __post_init__(self) -> None:
        freeze_fields(self)

    @property
    def form(self) -> Form:
        return "date" if self.unit in (DATE, TIME) else self.kind

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.values).any())

    @cached_property
    def whole(self) -> bool:
        """Whether it has numbers, and all are whole and below 10,000, like counts and years."""
        if (np.abs(np.modf(self.values[:8])[0]) > 0).any():  # most columns are told at a glance
            return False
        known = np.abs(self.values[~np.isnan(self.values)])
        return bool(len(known) and known.max() < 1e4 and (known == np.round(known)).all())

    @cached_property
    def used_levels(self) -> tuple[int, ...]:
        """Of a category or text, the positions in `levels` that some row has."""
        codes = self.values[~np.isnan(self.values)].astype(np.int64)
        return tuple(np.flatnonzero(np.bincount(codes)).tolist())

    def as_category(self) -> "Column":
        """A column of numbers, with each different one as a label."""
        known = ~np.isnan(self.values)
        distinct = np.unique(self.values[known])
        codes = np.where(known, np.searchsorted(distinct, self.values), np.nan)
        return Column(self.name, "category", codes, tuple(map(self.text, distinct.tolist())))

    def cell(self, row: int) -> str:
        """One cell as text; empty when it is missing."""
        return self.text(self.values[row])

    def text(self, value: float) -> str:
        """A value as a cell of this column would show it."""
        if math.isnan(value):
            return ""
        if self.form == "date":
            return date_text(value) if self.unit == DATE else time_text(value)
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

    @cached_property
    def checksum(self) -> int:
        """Changes with any edit to the names, kinds or cells."""
        total = 0
        for column in self.columns:
            texts = "\0".join((column.name, column.kind, *column.levels))
            total = zlib.crc32(texts.encode(errors="replace"), total)
            total = zlib.crc32(np.ascontiguousarray(column.values).data, total)
        return total

    @property
    def nbytes(self) -> int:
        return self.ids.nbytes * (len(self.columns) + 1)

    def take(self, rows: Ints | Bools) -> "Table":
        """The chosen rows, which must be in rising order."""
        columns = tuple(replace(c, values=c.values[rows]) for c in self.columns)
        return Table(columns, self.ids[rows])

    def find(self, key: str) -> int:
        return find_column(self.names, key)


def find_column(names: Sequence[str], key: str) -> int:
    """The index of a column given by name, in any letter case, or by position from 1."""
    key = key.strip()
    if key in names:
        return names.index(key)
    folded = [name.casefold() for name in names]
    if key.casefold() in folded:
        return folded.index(key.casefold())
    if key.isdecimal() and 1 <= int(key) <= len(names):
        return int(key) - 1
    shown = ", ".join(names[:12]) + (", …" if len(names) > 12 else "")
    raise InputError(f"There is no column “{key}”. The columns are: {shown}.")
