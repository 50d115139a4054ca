"""From a file or pasted text to a `Reading`."""

import stat
import time
from dataclasses import replace
from itertools import chain
from pathlib import Path

from engine.data.origin import Origin
from engine.data.reading import limits
from engine.data.reading.columns import ColumnMaker
from engine.data.reading.declared import is_arff, open_arff, with_orange_header
from engine.data.reading.delimited import open_delimited
from engine.data.reading.gathering import Cells, gather
from engine.data.reading.layout import SAMPLE_ROWS, Layout, find_layout
from engine.data.reading.notes import Notes, quoted
from engine.data.reading.numbers import MARKS
from engine.data.reading.options import Reading, ReadOptions
from engine.data.reading.roles import choose_roles
from engine.data.reading.rows import Source, first_rows, reach
from engine.data.reading.text import detect_encoding, read_lines
from engine.data.reading.workbook import is_workbook, open_workbook
from engine.data.table import Table
from engine.errors import Fix, InputError, Progress

NO_CORRECTIONS = ReadOptions()
MOST_OFFERED_SHEETS = 3
TURN = 0.01  # seconds of work between pauses
SPLITTING = 0.6  # the share of the work that is done once the text is in columns


def read_table(
    source: Path | str, options: ReadOptions = NO_CORRECTIONS, progress: Progress | None = None
) -> Reading:
    """Read a file, or a `str` of pasted text. An error's fixes are changes to `options`."""
    report = _courteous(progress)
    if options.decimal not in (None, *MARKS):
        raise InputError("The decimal mark must be a point or a comma.")
    notes, path = Notes(), "" if isinstance(source, str) else str(source.absolute())
    rows, options, sheets = _open(source, options, notes, lambda done: report(SPLITTING * done))
    try:
        return _read(rows, options, sheets, notes, report, path)
    except InputError as error:
        others = [sheet for sheet in sheets if sheet != options.sheet][:MOST_OFFERED_SHEETS]
        error.fixes += tuple(Fix(f"Read sheet {quoted(s)}", {"sheet": s}) for s in others)
        raise


def _read(
    rows: Source,
    options: ReadOptions,
    sheets: tuple[str, ...],
    notes: Notes,
    report: Progress,
    path: str,
) -> Reading:
    cells, layout = _split(rows, options.header, notes)
    given = [column.name for column in cells]
    named = [replace(c, name=name) for c, name in zip(cells, _unique(given, notes), strict=True)]
    maker = ColumnMaker(
        rows,
        options.decimal or rows.decimal,
        options.kinds,
        notes,
        lambda done: report(SPLITTING + (1 - SPLITTING) * done),
    )
    columns = maker.make(named)
    features, targets = choose_roles(columns, given, rows.declared, notes, lambda: report(1.0))
    resolved = replace(
        options,
        separator=rows.separator,
        decimal=maker.decimal,
        header=bool(rows.declared) or layout.header is not None,
        kinds={index: column.kind for index, column in enumerate(columns)},
    )
    table = Table.of(columns)
    origin = Origin(
        path,
        "workbook" if sheets else "delimited",
        separator=resolved.separator,
        decimal=resolved.decimal,
        encoding=resolved.encoding,
        sheet=resolved.sheet,
        header=layout.line,
        skipped=tuple(sorted(notes.skipped)),
        plain=not notes.mended,
        checksum=table.checksum,
    )
    return Reading(table, resolved, sheets, features, targets, notes.written(), None, origin)


def _courteous(progress: Progress | None) -> Progress:
    """Report progress, and pause now and then so that the window's thread can run.

    Python would switch threads by itself, but each brief release of its lock inside NumPy
    restarts the other thread's wait.
    """
    rested = time.perf_counter()

    def report(done: float) -> None:
        nonlocal rested
        if progress:
            progress(done)
        if time.perf_counter() - rested > TURN:
            time.sleep(TURN / 100)
            rested = time.perf_counter()

    return report


def _open(
    source: Path | str, options: ReadOptions, notes: Notes, progress: Progress
) -> tuple[Source, ReadOptions, tuple[str, ...]]:
    """The rows, the options with their encoding and sheet resolved, and a workbook's sheets."""
    if isinstance(source, str):
        limits.check_size(len(source), "The text is")
        data, encoding = source.encode(errors="replace"), "utf-8"
        options = replace(options, encoding=None, sheet=None)
    else:
        data = _read_bytes(source)
        if is_workbook(data):
            rows, sheet, sheets = open_workbook(data, options, notes, progress)
            return (
                with_orange_header(rows, notes),
                replace(options, encoding=None, sheet=sheet),
                sheets,
            )
        encoding = options.encoding or detect_encoding(data)
        options = replace(options, encoding=encoding, sheet=None)
    arff = is_arff(read_lines(data, encoding, lambda done: progress(0)))
    lines = read_lines(data, encoding, progress)
    if arff:
        return open_arff(lines, data.count(b"\n")), options, ()
    rows = open_delimited(lines, options.separator, notes)
    return rows if options.header is False else with_orange_header(rows, notes), options, ()


def _read_bytes(path: Path) -> bytes:
    name = quoted(path.name)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise InputError(f"{name} is not a file. Choose a file that holds a table.")
        limits.check_size(status.st_size, f"{name} is")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from None
    if not data:
        raise InputError(f"{name} is empty.")
    return data


def _split(source: Source, header: bool | None, notes: Notes) -> tuple[list[Cells], Layout]:
    """The columns of text, and whether the file names them."""
    if source.declared:
        names = [column.name for column in source.declared]
        source.declared = source.declared[: reach(names)]
        names = [name or f"column {i}" for i, name in enumerate(names[: reach(names)], 1)]
        limits.check_shape(columns=len(names))
        layout = Layout(names, None, len(names), start=1)
        return gather(source.blocks, layout, source.separator, notes), layout
    head = first_rows(source.blocks, SAMPLE_ROWS)
    layout = find_layout(head, header, notes)
    cells = gather(chain([head], source.blocks), layout, source.separator, notes)
    limits.check_shape(columns=len(cells))
    if not cells:
        raise InputError("There is no table here: no column has a name or a value.")
    return cells, layout


def _unique(given: list[str], notes: Notes) -> list[str]:
    names: dict[str, None] = {}
    copies: dict[str, int] = {}
    reserved = set(given)
    for position, own in enumerate(given, 1):
        name = base = own or f"column {position}"
        while name in names or (name != own and name in reserved):
            copies[base] = copies.get(base, 1) + 1
            name = f"{base} ({copies[base]})"
        if own and name != own:
            notes.add(f"Column {position} is also called {quoted(own)}, so it is {quoted(name)}.")
        names[name] = None
    return list(names)
