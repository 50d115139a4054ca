"""Squaring up a file of distances whose rows would not otherwise read as a table.

That is a triangle with rows of uneven length or without its diagonal, or a square whose points
are numbered, so that its header looks like data.
"""

from dataclasses import replace
from itertools import chain, islice

from chalkstep.engine.data.reading import limits
from chalkstep.engine.data.reading.delimited import NO_SEPARATOR
from chalkstep.engine.data.reading.numbers import is_missing_number, is_number, parse_number
from chalkstep.engine.data.reading.rows import (
    Block,
    Declared,
    Row,
    Source,
    first_rows,
    is_blank,
    reach,
)

LOOK_AHEAD = 6  # rows
FEWEST_ROWS = 3


def squared_up(source: Source) -> Source:
    """The source with a name for each row and column if it is such a file, and else unchanged."""
    head = first_rows(source.blocks, LOOK_AHEAD)
    blocks = [head]
    if not source.declared and _promising(_written(blocks, source, LOOK_AHEAD)):
        blocks.append(first_rows(source.blocks, limits.MAX_COLUMNS))
        rows = _written(blocks, source)
        if square := _numbered_square(rows) or _from_triangle(rows):
            columns = [Declared(row[0], "number") for row in square]
            return replace(
                source,
                blocks=iter([Block(range(1, len(square) + 1), square)]),
                declared=[Declared("point", "category"), *columns],
            )
    return replace(source, blocks=chain(blocks, source.blocks))


def _written(blocks: list[Block], source: Source, most: int | None = None) -> list[Row]:
    rows = islice((row for block in blocks for row in block.rows() if not is_blank(row)), most)
    if source.separator == NO_SEPARATOR:  # rows of uneven length hide that spaces part their cells
        return [row[0].split() for row in rows]
    return [[cell.strip() for cell in row[: reach(row)]] for row in rows]


def _promising(rows: list[Row]) -> bool:
    """Whether the first rows give reason to look at all the others."""
    if len(rows) < FEWEST_ROWS:
        return False
    return _is_numbered(rows) or _step([_filled(row) for row in rows[1:]]) is not None


def _filled(row: Row) -> Row:
    return [cell for cell in row if not is_missing_number(cell)]


def _step(rows: list[Row]) -> int | None:
    """1 if each row is a cell longer than the one before, and −1 if it is a cell shorter."""
    lengths = [len(row) - len(rows[0]) for row in rows]
    return next((s for s in (1, -1) if lengths == list(range(0, s * len(rows), s))), None)


def _is_numbered(rows: list[Row]) -> bool:
    header, *body = rows
    names = [row[0] for row in body]
    return not header[0] and header[1 : len(rows)] == names and all(map(is_number, names))


def _is_zero(cell: str) -> bool:
    return any((number := parse_number(cell, mark)) and number.value == 0 for mark in ".,")


def _numbered_square(rows: list[Row]) -> list[Row] | None:
    header, *body = rows
    if not _is_numbered(rows) or {len(row) for row in rows} != {len(header), len(rows)}:
        return None
    return body if all(_is_zero(row[at]) for at, row in enumerate(body, 1)) else None


def _from_triangle(rows: list[Row]) -> list[Row] | None:
    """Rows of a name and a cell for every point, with the other triangle left empty."""
    for header, body in (([], rows), (_filled(rows[0]), rows[1:])):
        for named in (False, True):
            names = [row[0] for row in body] if named else []
            cells = [_filled(row[1:] if named else row) for row in body]
            if square := _square(header, names, cells):
                return square
    return None


def _square(header: Row, names: Row, cells: list[Row]) -> list[Row] | None:
    step = _step(cells)
    if step is None or len(cells) < 2 or min(map(len, cells)) > 1:
        return None
    if step < 0:  # read backwards, an upper triangle is a lower one
        header, names, cells = header[::-1], names[::-1], [row[::-1] for row in cells[::-1]]
    if not all(is_number(cell) for row in cells for cell in row):
        return None
    diagonal = all(row and _is_zero(row[-1]) for row in cells)
    if cells[0] and not diagonal:  # the first point has no row, so only the header names it
        if not names and len(cells) < FEWEST_ROWS:
            return None
        cells = [[], *cells]
        if names:
            first = [name for name in header if name not in names]
            if not first or not set(names[:-1]) <= set(header):
                return None
            names = [first[-1 if step > 0 else 0], *names]
    elif not diagonal and not (names and set(names[1:-1]) <= set(header)):
        return None  # without its zeros or its names twice over, it may be any table with gaps
    count = len(cells)
    if not names and header:
        if len(header) != count:
            return None
        names = header
    names = names or [str(number) for number in range(1, count + 1)][::step]
    if count < FEWEST_ROWS or len(set(names)) < count:
        return None
    whole = [[*row[:at], "0", *[""] * (count - at - 1)] for at, row in enumerate(cells)]
    return [[name, *row[::step]] for name, row in zip(names[::step], whole[::step], strict=True)]
