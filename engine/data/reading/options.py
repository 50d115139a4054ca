"""What goes into the reader and what comes out."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.data.table import Kind, Table


@dataclass(frozen=True)
class ReadOptions:
    """The user's corrections. None means "work it out"."""

    separator: str | None = None  # one character, or a value of SEPARATORS
    decimal: str | None = None  # "." or ","
    encoding: str | None = None
    header: bool | None = None
    sheet: str | None = None
    kinds: Mapping[int, Kind] = field(default_factory=dict)  # by column index


@dataclass(frozen=True, eq=False)
class Reading:
    """A table, and an account of how it was read."""

    table: Table
    options: ReadOptions  # as resolved; None where an option does not apply
    sheets: tuple[str, ...]
    features: tuple[int, ...]
    targets: tuple[int, ...]
    notes: tuple[str, ...]
