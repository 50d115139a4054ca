"""Deciding what kind each column is, and making its values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise

import numpy as np

from chalkstep.engine.base.errors import Fix, InputError, Progress
from chalkstep.engine.data.dataset import are_classes
from chalkstep.engine.data.dates import DATE, SERIAL_1970, SERIALS, TIME
from chalkstep.engine.data.reading.gathering import Cells
from chalkstep.engine.data.reading.labels import LabelReader
from chalkstep.engine.data.reading.names import is_id_name, names_classes, words_of
from chalkstep.engine.data.reading.notes import Notes, quoted
from chalkstep.engine.data.reading.numbers import is_missing_number, is_number
from chalkstep.engine.data.reading.numeric import Numbers, Tick, read_both_ways, settle_mark
from chalkstep.engine.data.reading.options import ReadOptions
from chalkstep.engine.data.reading.rows import JOIN, Declared, Source
from chalkstep.engine.data.reading.times import Dates, likely_day_first, read_dates
from chalkstep.engine.data.table import Column, Form

FEW_VALUES = 6  # numbers with this few values, like 0, 1, 2, 3+, are as likely to be labels
_CHOICES = re.compile(r"[1-9]\d?(?:, ?[1-9]\d?)*")


@dataclass
class ColumnMaker:
    """Makes the columns of one table, which share a decimal mark and an order of day and month."""

    source: Source
    options: ReadOptions
    notes: Notes
    progress: Progress
    day_first: bool | None = None  # once made: the order that the dates were read in
    _made: dict[int, Column] = field(default_factory=dict)
    _numbers: dict[int, dict[str | None, Numbers]] = field(default_factory=dict)
    _dates: dict[int, Dates] = field(default_factory=dict)

    def make(self, columns: Sequence[Cells | Column]) -> tuple[list[Column], ReadOptions]:
        """Every column, and the options as they were settled."""
        self._labels = LabelReader(self.options, self.notes)
        texts = {index: each for index, each in enumerate(columns) if isinstance(each, Cells)}
        for index, each in enumerate(columns):
            if isinstance(each, Column):
                self._made[index] = each
            else:
                self._read(index, each, partial(self.progress, index / len(columns)))
        decimal, day_first = self._settle_numbers(texts), self._settle_dates(texts)
        made = [self._numbered_labels(index, self._made[index]) for index in range(len(columns))]
        made = [self._serial_dates(index, column) for index, column in enumerate(made)]
        return made, replace(
            self.options,
            decimal=decimal,
            day_first=day_first,
            kinds={index: column.form for index, column in enumerate(made)},
            merge_case=self._labels.merge_case,
            na_label=self._labels.na_label,
        )

    def _declared(self, index: int) -> Declared:
        return self.source.declared[index] if self.source.declared else Declared("")

    def _kind(self, index: int) -> Form | None:
        return self.options.kinds.get(index, self._declared(index).kind)

    def _read(self, index: int, cells: Cells, tick: Tick) -> None:
        kind, mark = self._kind(index), self.options.decimal or self.source.decimal
        if kind is None and not mark and self._is_choices(cells):
            kind = "category"
        if kind in (None, "number"):
            readings = read_both_ways(cells, mark, tick, insist=kind == "number")
            if readings and self._is_numbers(index, cells, next(iter(readings.values()))):
                self._numbers[index] = readings
                return
        if kind in (None, "date"):
            if dates := read_dates(cells, self.options.day_first, tick, insist=kind == "date"):
                self._dates[index] = dates
                return
            if kind == "date":
                raise InputError(
                    f"Column {quoted(cells.name)} holds no date such as 2024-01-31.",
                    self._fix("Read it as text", index, "text"),
                    self._fix("Read it as numbers", index, "number"),
                )
        self._made[index] = self._labels.read(index, cells, kind, self._declared(index), tick)
        self._note_mixture(self._made[index], kind)

    def _is_choices(self, cells: Cells) -> bool:
        """Whether cells like 1,3 list the boxes that were ticked in a survey, beside a plain 2."""
        texts = {text.strip() for text in next(cells.pieces(), "").split(JOIN)}
        if not any("," in text for text in texts):
            return False
        written = [text for text in texts if not is_missing_number(text)]
        if not all(map(_CHOICES.fullmatch, written)):
            return False
        lists = [[int(part) for part in text.split(",")] for text in written]
        if any(a >= b for own in lists for a, b in pairwise(own)):
            return False
        lengths, seconds = set(map(len, lists)), {own[1] for own in lists if len(own) > 1}
        # Where commas do not separate cells, they are most likely decimal. So is 1,5 beside 2,5.
        plausible = self.source.separator in (",", None) and 1 in lengths and seconds != {5}
        if not (plausible or max(lengths, default=0) > 2):
            return False
        example = quoted(min(text for text in written if "," in text))
        self.notes.add(
            f"In column {quoted(cells.name)}, {example} was read as a list of choices. "
            "If it is a number with a decimal comma, choose the kind number.",
            cells.name,
            form="category",
        )
        return True

    def _is_numbers(self, index: int, cells: Cells, numbers: Numbers) -> bool:
        """Whether a column is numbers. One that is numbers but for a slip or two is an error."""
        if self.options.kinds.get(index) == "number":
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
            self._fix("Treat it as missing", index, "number"),
            self._fix("Read the column as text", index, "text"),
        )

    def _fix(self, label: str, index: int, kind: Form) -> Fix:
        others = {at: own for at, own in self.options.kinds.items() if at != index}
        return Fix(label, {"kinds": others | {index: kind}})

    def _note_mixture(self, column: Column, kind: Form | None) -> None:
        sample = column.levels[:: max(1, len(column.levels) // 100)]
        words = [level for level in sample if not is_number(level)]
        if kind is None and sample and 2 * len(words) <= len(sample):
            example = f", such as {quoted(words[0])}" if words else ""
            self.notes.add(
                f"Column {quoted(column.name)} was read as {column.kind}, because its cells are "
                f"not all numbers of one form{example}.",
                column.name,
                form=column.form,
            )

    def _settle_numbers(self, texts: dict[int, Cells]) -> str | None:
        """Make the columns of numbers, and return their decimal mark if they have only one."""
        plain = (next(iter(own)) for own in self._numbers.values() if len(own) == 1)
        shown = {mark for mark in plain if mark}
        used = set(shown)
        for index, readings in self._numbers.items():
            mark = next(iter(readings))
            if len(readings) == 2:
                mark = settle_mark(texts[index], readings, shown, self.source.separator)
                used.add(mark)
            self._made[index] = self._number_column(texts[index], readings[mark])
        given = self.options.decimal or self.source.decimal
        if len(used) < 2:
            return given or next(iter(used), ".")
        self.notes.add("Some columns have decimal points and others have decimal commas.")
        self.notes.mended = True
        return given

    def _number_column(self, cells: Cells, numbers: Numbers) -> Column:
        name, unit = quoted(cells.name), ", ".join(sorted(numbers.units))
        infinite = np.flatnonzero(np.isinf(numbers.values)).tolist()
        numbers.values[infinite] = np.nan
        self._note_lost(cells, infinite, "infinite")
        self._note_lost(cells, numbers.strays, "not a number")
        self.notes.gaps |= numbers.gaps
        self.notes.mended |= numbers.dressed
        text = f"Column {name} was read as numbers, without the unit {unit}."
        if unit == "%":
            unit, text = _one_scale(cells, numbers) or (unit, text)
        if numbers.units:
            self.notes.add(text, cells.name, form="number")
        if numbers.multiples:
            read = (
                f"{quoted(cell)} as {value:,.15g}" for cell, value in numbers.multiples.values()
            )
            text = f"In column {name}, multiples were written out: {', '.join(read)}."
            self.notes.add(text, cells.name, form="number")
        return Column(cells.name, "number", numbers.values, unit=unit)

    def _note_lost(self, cells: Cells, rows: list[int], what: str) -> None:
        remark = f"{quoted(cells.name)} is {what}, and was read as missing."
        for row in rows:
            self.notes.at(int(cells.lines[row]), remark)
            self.notes.mended = True

    def _settle_dates(self, texts: dict[int, Cells]) -> bool | None:
        """Make the columns of dates. Returns whether the day comes first, if that was in doubt."""
        plain = (next(iter(own)) for _, own in self._dates.values() if len(own) == 1)
        shown = {order for order in plain if order is not None}
        doubtful = [own for _, own in self._dates.values() if len(own) == 2]
        settled = self.options.day_first
        for index, (unit, readings) in self._dates.items():
            cells, numbers = texts[index], next(iter(readings.values()))
            if len(readings) == 2:
                settled = True in shown if shown else all(map(likely_day_first, doubtful))
                numbers = readings[settled]
            column = self._made[index] = Column(cells.name, "number", numbers.values, unit=unit)
            self._note_lost(cells, numbers.strays, "not a date")
            self.notes.gaps |= numbers.gaps
            name = quoted(cells.name)
            if len(readings) == 2 and len(shown) != 1:
                row = int(np.nanargmax(abs(readings[True].values - readings[False].values) > 0))
                other = column.text(readings[not settled].values[row])
                self.notes.add(
                    f"In column {name}, {quoted(cells.at(row))} (line {cells.lines[row]}) could be "
                    f"{column.cell(row)} or {other}. "
                    f"It was read with the {'day' if settled else 'month'} first.",
                    cells.name,
                    form="date",
                )
            counted = "times, in hours" if unit == TIME else "dates, in days since 1970"
            for role in ("feature", "target"):
                self.notes.add(f"A model reads {name} as {counted}.", cells.name, role, "date")
        self.day_first = next(iter(shown)) if len(shown) == 1 and settled is None else settled
        return settled

    def _serial_dates(self, index: int, column: Column) -> Column:
        """A spreadsheet may have saved its dates as the numbers that it keeps them in."""
        words = words_of(column.name)
        named = "date" in words and "to" not in words  # not "sales to date"
        if column.kind != "number" or column.unit or self._kind(index) or not named:
            return column
        values = column.values[~np.isnan(column.values)]
        if not len(values) or values.min() < SERIALS[0] or values.max() > SERIALS[1]:
            return column
        dates = replace(column, values=column.values - SERIAL_1970, unit=DATE)
        self.notes.mended = True
        self.notes.add(
            f"Column {quoted(column.name)} was read as a spreadsheet’s dates, so "
            f"{column.text(values[0])} is {dates.text(values[0] - SERIAL_1970)}.",
            column.name,
            form="date",
        )
        return dates

    def _numbered_labels(self, index: int, column: Column) -> Column:
        """Numbers that stand for labels: ticks beside blanks, and many numbered classes."""
        if column.kind != "number" or column.unit or index in self.options.kinds:
            return column
        labelled = names_classes(column.name)
        if self._kind(index) or not (labelled or column.has_gaps):
            return column
        known = ~np.isnan(column.values)
        values = column.values[known]
        if 1 < len(values) < len(known) - 1 and np.all(values == 1):
            reason = "its ones and blanks are ticks"
        elif labelled and _are_many_classes(values):
            reason = "its name says that its numbers are classes"
        else:
            return column
        text = f"Column {quoted(column.name)} was read as a category, because {reason}."
        self.notes.add(text, column.name, form="category")
        return column.as_category()


def _are_many_classes(values: np.ndarray) -> bool:
    if not len(values) or np.any(values != values.round()) or are_classes(values):
        return False
    distinct = np.unique(values)
    dense = distinct[-1] / 2 - distinct[0] / 2 < len(distinct)
    return 2 * len(distinct) <= len(values) or (dense and len(distinct) < len(values))


def _one_scale(cells: Cells, numbers: Numbers) -> tuple[str, str] | None:
    """Where 5% stands beside 0.07, bring both to one scale. Returns the unit, and a note."""
    signed = np.array(["%" in text for piece in cells.pieces() for text in piece.split(JOIN)])
    values = numbers.values
    bare = np.flatnonzero(~signed & (np.abs(values) > 0))
    if not len(bare):
        return None
    row = int(signed.argmax())
    both = f"Column {quoted(cells.name)} has both {quoted(cells.at(row))} and "
    both += quoted(cells.at(int(bare[0])))
    if np.any(np.abs(values[bare]) > 1) or not np.any(np.abs(values[signed]) > 1):
        return "%", f"{both}. All were read as percentages; correct any that is a fraction."
    values[signed] /= 100
    return "", f"{both}. All were read as fractions, so the first is {values[row]:.15g}."
