"""What goes into the reader and what comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.origin import Guess, Note, Origin
from chalkstep.engine.data.table import Form, Table, find_column

LineUse = Literal["data", "names", "skip"]


@dataclass(frozen=True)
class ReadOptions:
    """The user's corrections. None, or no entry for a column or line, means "work it out"."""

    separator: str | None = None  # one character, or a value of SEPARATORS
    decimal: str | None = None  # "." or ","
    encoding: str | None = None
    header: bool | None = None
    sheet: str | None = None
    member: str | None = None  # of a zip file that holds several tables
    day_first: bool | None = None  # whether 01/02/2024 is in February
    kinds: Mapping[int, Form] = field(default_factory=dict)  # by column index
    merge_case: Mapping[int, bool] = field(default_factory=dict)  # whether Yes and yes are one
    na_label: Mapping[int, bool] = field(default_factory=dict)  # whether NA is a label, not a gap
    lines: Mapping[int, LineUse] = field(default_factory=dict)  # by line, from 1
    # Further entries for the mappings by column, as (mapping, column's name or position, value).
    by_name: tuple[tuple[str, str, object], ...] = ()
    keep_empty: bool = False  # a line of separators alone is a row of gaps, not a blank line

    def for_columns(self, names: Sequence[str]) -> "ReadOptions":
        """With `by_name` looked up, now that the names are known."""
        options = replace(self, by_name=())
        for mapping, key, value in self.by_name:
            changes: dict[str, Any] = {
                mapping: {**getattr(options, mapping), find_column(names, key): value}
            }
            options = replace(options, **changes)
        return options


@dataclass(frozen=True, eq=False)
class Reading:
    """A table, and an account of how it was read."""

    table: Table
    options: ReadOptions  # as resolved; None or no entry where an option does not apply
    sheets: tuple[str, ...]
    features: tuple[int, ...]
    targets: tuple[int, ...]
    remarks: tuple[Note, ...] = ()
    guess: Guess | None = None
    origin: Origin | None = None
    skipped: Mapping[int, str] = field(default_factory=dict)  # the start of each line's text

    @property
    def notes(self) -> tuple[str, ...]:
        return self.dataset("").reading_notes()

    def dataset(self, name: str) -> Dataset:
        """The table with the roles that the reader chose, and all that it assumed."""
        roles = self.features, self.targets
        return Dataset(
            name, self.table, *roles, notes=self.remarks, guess=self.guess, origin=self.origin
        )
