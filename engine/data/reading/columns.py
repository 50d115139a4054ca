"""Deciding what kind each column is, and making its values."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.data.reading.gathering import Cells
from engine.data.reading.labels import read_labels
from engine.data.reading.notes import Notes, quoted
from engine.data.reading.numbers import is_number
from engine.data.reading.numeric import Numbers, read_both_ways, settle_mark
from engine.data.reading.roles import is_id_name
from engine.data.reading.rows import Source
from engine.data.table import Column, Form, Kind
from engine.errors import Fix, InputError, Progress

FEW_VALUES = 6  # numbers with this few values, like 0, 1, 2, 3+, are as likely to be labels


@dataclass
class ColumnMaker:
    """Makes the columns of one table, which share a decimal mark."""

    source: Source
    decimal: str | None
    chosen: Mapping[int, Form]
    notes: Notes
    progress: Progress

    def make(self, columns: list[Cells]) -> list[Column]:
        """Make every column, and leave the table's decimal mark in `decimal`."""
        made: dict[int, Column] = {}
        doubtful: dict[int, dict[str | None, Numbers]] = {}
        shown: set[str] = set()
        for index, cells in enumerate(columns):
            tick = partial(self.progress, index / len(columns))
            kind = self._kind(index)
            readings = {}
            if kind in (None, "number"):
                readings = read_both_ways(cells, self.decimal, tick, insist=kind == "number")
            if not readings or not self._is_numbers(index, cells, next(iter(readings.values()))):
                exact = bool(self.source.declared) and kind is not None
                made[index] = read_labels(cells, kind, exact, tick, self.notes)
                self._note_mixture(made[index], kind)
            elif len(readings) == 2:
                doubtful[index] = readings
            else:
                ((mark, numbers),) = readings.items()
                shown.update(mark or "")
                made[index] = self._number_column(cells, numbers)
        used = set(shown)
        for index, readings in doubtful.items():
            mark = settle_mark(columns[index], readings, shown, self.source.separator)
            made[index] = self._number_column(columns[index], readings[mark])
            used.add(mark)
        if len(used) == 2:
            self.notes.add("Some columns have decimal points and others have decimal commas.")
        else:
            self.decimal = self.decimal or next(iter(used), ".")
        return [made[index] for index in range(len(columns))]

    def _kind(self, index: int) -> Kind | None:
        declared = self.source.declared
        form = self.chosen.get(index, declared[index].kind if declared else None)
        return "text" if form == "date" else form

    def _is_numbers(self, index: int, cells: Cells, numbers: Numbers) -> bool:
        """Whether a column is numbers. One that is numbers but for a slip or two is an error."""
        if self.chosen.get(index) == "number":
            return True
        present = numbers.values[~np.isnan(numbers.values)]
        insist = self._kind(index) == "number"
        if not numbers.strays:
            if len(numbers.units) > 1:
                units = " and ".join(sorted(numbers.units))
                self.notes.add(f"Column {quoted(cells.name)} mixes {units}, so is not numbers.")
                return insist
            return insist or len(present) > 0 or cells.is_empty() or not len(cells.lines)
        row = numbers.strays[0]
        mostly = len(present) >= 4 * len(numbers.strays) and not is_id_name(cells.name)
        sample = present[:: max(1, len(present) // 10_000)]
        measured = len(np.unique(sample)) > FEW_VALUES or bool(np.any(sample != sample.round()))
        if not (insist or (mostly and measured)):
            return False
        text = cells.at(row)
        cause = "has a different decimal mark" if is_number(text) else "is not a number"
        raise InputError(
            f"Line {cells.lines[row]}: {quoted(text)} in column {quoted(cells.name)} {cause}. "
            "Correct it, write NA if it is missing, or choose the column's kind.",
            Fix("Treat it as missing", {"kinds": {**self.chosen, index: "number"}}),
            Fix("Read the column as text", {"kinds": {**self.chosen, index: "text"}}),
        )

    def _note_mixture(self, column: Column, kind: Kind | None) -> None:
        sample = column.levels[:: max(1, len(column.levels) // 100)]
        words = [level for level in sample if not is_number(level)]
        if kind is None and sample and 2 * len(words) <= len(sample):
            example = f", such as {quoted(words[0])}" if words else ""
            self.notes.add(
                f"Column {quoted(column.name)} was read as {column.kind}, because its cells are "
                f"not all numbers of one form{example}."
            )

    def _number_column(self, cells: Cells, numbers: Numbers) -> Column:
        name = quoted(cells.name)
        infinite = np.flatnonzero(np.isinf(numbers.values))
        numbers.values[infinite] = np.nan
        for rows, what in ((infinite, "infinite"), (numbers.strays, "not a number")):
            for row in rows:
                self.notes.at(int(cells.lines[row]), f"{name} is {what}, and was read as missing.")
        if unit := ", ".join(sorted(numbers.units)):
            self.notes.mended = True
            text = f"Column {name} was read as numbers, without the unit {unit}."
            self.notes.add(text, cells.name, form="number")
        return Column(cells.name, "number", numbers.values, unit=unit)
