"""Rows to columns of text. Every row is kept, or noted as skipped, or reported as an error."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Ints
from engine.data.reading import limits
from engine.data.reading.layout import Layout
from engine.data.reading.notes import Notes, quoted
from engine.data.reading.numbers import is_number, mostly_numbers
from engine.data.reading.rows import JOIN, Block, Row, filled, is_blank, is_comment, reach
from engine.errors import InputError

PIECE = 60_000  # characters
TOTALS = ("total", "totals", "grand total", "sum", "summe", "gesamt")
AVERAGES = ("average", "mean")  # these can also be labels
FOOTER_ROWS = 10
SAMPLE_ABOVE = 200


@dataclass(frozen=True, eq=False)
class Cells:
    """One column's text. Joined into long strings, it takes no more memory than the file."""

    name: str
    parts: list[str]
    lines: Ints

    def pieces(self) -> Iterator[str]:
        """Runs of joined cells, each short enough to be handled in one go."""
        run: list[str] = []
        size = 0
        for part in self.parts:
            run.append(part)
            size += len(part) + 1
            if size >= PIECE:
                yield JOIN.join(run)
                run, size = [], 0
        if run:
            yield JOIN.join(run)

    def at(self, row: int) -> str:
        for part in self.parts:
            count = part.count(JOIN) + 1
            if row < count:
                return part.split(JOIN)[row]
            row -= count
        raise IndexError(row)

    def is_empty(self) -> bool:
        return not any(part.replace(JOIN, "").strip() for part in self.parts)


def gather(
    blocks: Iterable[Block], layout: Layout, separator: str | None, notes: Notes
) -> list[Cells]:
    parts: list[list[str]] = [[] for _ in layout.names]
    lines = [np.empty(0, np.int64)]
    count = 0
    for raw in _without_footer(blocks, layout, notes):
        block, joined = raw, raw.columns(len(parts))
        if not (joined and block.lines[0] >= layout.start and _is_only_data(joined[0], layout)):
            block = _mend(block, layout, separator, notes)
            joined = block.columns(len(parts))
        if joined:
            count += len(block.lines)
            limits.check_shape(rows=count)
            lines.append(_as_array(block.lines))
            for column, part in zip(parts, joined, strict=True):
                column.append(part)
    every_line = np.concatenate(lines)
    columns = [Cells(name, own, every_line) for name, own in zip(layout.names, parts, strict=True)]
    # Leading and trailing separators make columns with neither a name nor a value.
    return [column for column in columns if column.name or not column.is_empty()]


def _as_array(lines: Sequence[int]) -> Ints:
    unbroken = lines[-1] - lines[0] == len(lines) - 1
    return np.arange(lines[0], lines[-1] + 1) if unbroken else np.array(lines, np.int64)


def _is_only_data(first_column: str, layout: Layout) -> bool:
    """A quick test that spares most blocks a look at each row."""
    starts = JOIN + _squeeze(first_column) + JOIN
    suspects = [JOIN + JOIN, "#", "--", "=", "`"]
    if layout.header:
        suspects.append(JOIN + _squeeze(layout.header[0]) + JOIN)
    return not any(suspect in starts for suspect in suspects)


def _squeeze(text: str) -> str:
    return "".join(text.split())


def _mend(block: Block, layout: Layout, separator: str | None, notes: Notes) -> Block:
    width = len(layout.names)
    header = _tidy(layout.header) if layout.header else None
    if header and all(is_number(name) for name in header if name):
        header = None  # a row of data may equal it
    lines: list[int] = []
    rows: list[Row] = []
    for line, row in block.numbered():
        if line < layout.start:
            continue
        if is_blank(row):
            notes.skip(line, row, "blank")
        elif header and row[0].strip() == header[0] and _tidy(row) == header:
            notes.skip(line, row, "a repeat of the header")
        elif _is_remark(row, layout):
            notes.skip(line, row, "a comment")
        else:
            lines.append(line)
            rows.append(row if len(row) == width else _fit(row, line, layout, separator, notes))
    return Block(lines, rows)


def _tidy(row: Row) -> Row:
    return [cell.strip() for cell in row[: reach(row)]]


def _is_remark(row: Row, layout: Layout) -> bool:
    if not is_comment(row):
        return False
    return not layout.needed <= len(row) <= len(layout.names) or (
        row[0].startswith("# ") and not any(map(is_number, row))
    )


def _fit(row: Row, line: int, layout: Layout, separator: str | None, notes: Notes) -> Row:
    """Bring a row to the table's width, where there is only one way to do it."""
    width = len(layout.names)
    if len(row) >= layout.needed and reach(row) <= width:
        return row[:width] + [""] * (width - len(row))
    if separator == "\t" and filled(row) == width:
        notes.at(line, "doubled tabs were read as padding.")
        return [cell for cell in row if cell.strip()]
    if len(row) > width:
        count, fix = reach(row), "Put quotation marks round a cell that holds the separator"
    else:
        count, fix = len(row), "Write NA for each missing value"
    raise InputError(
        f"Line {line} has {count} {'cell' if count == 1 else 'cells'}, but the table has "
        f"{layout.needed} {'column' if layout.needed == 1 else 'columns'}. "
        f"{fix}, or choose another separator."
    )


def _without_footer(blocks: Iterable[Block], layout: Layout, notes: Notes) -> Iterator[Block]:
    """Hold back the last rows until it is known whether they are remarks or a total."""
    held = Block([], [])
    for block in blocks:
        if len(block.lines) >= 2 * FOOTER_ROWS and held.lines:
            yield held
            held = block
        else:
            held = Block([*held.lines, *block.lines], held.rows() + block.rows())
    lines, rows = held.lines, held.rows()
    end = _footer_start(lines, rows, layout)
    yield Block(lines[:end], rows[:end])
    for line, row in zip(lines[end:], rows[end:], strict=True):
        if line >= layout.start and not is_blank(row):
            notes.skip(line, row, f"a footer ({quoted(' '.join(row))})")


def _footer_start(lines: Sequence[int], rows: list[Row], layout: Layout) -> int:
    data = [i for i, row in enumerate(rows) if lines[i] >= layout.start and not is_blank(row)]
    for _ in range(FOOTER_ROWS):
        if len(data) < 2 or layout.needed < 2:
            break
        above = [rows[i][0] for i in data[-SAMPLE_ABOVE:-1]]
        if not _is_footer(rows[data[-1]], above, apart=data[-1] > data[-2] + 1):
            break
        data.pop()
    return data[-1] + 1 if data else 0


def _is_footer(row: Row, above: list[str], apart: bool) -> bool:
    first = row[0].strip()
    if is_number(first) or first in above:
        return False
    under_numbers = mostly_numbers(above)
    word = first.casefold().rstrip(":")
    if word in TOTALS or (word in AVERAGES and (under_numbers or apart)):
        return all(is_number(cell) or not cell.strip() for cell in row[1:])
    if any(map(is_number, row[1:])):
        return False
    wordy = " " in first or first.endswith(":")
    if reach(row) == 1:
        return (under_numbers and wordy) or ": " in first or (apart and wordy)
    return first.endswith(":") or (apart and under_numbers and first[:1].isalpha())
