"""From a file or pasted text to a `Reading`."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from chalkstep.engine.base.errors import Fix, InputError, Progress
from chalkstep.engine.data.distances import recognise
from chalkstep.engine.data.origin import Origin
from chalkstep.engine.data.reading import limits
from chalkstep.engine.data.reading.columns import ColumnMaker
from chalkstep.engine.data.reading.formats import OpenFile, open_source
from chalkstep.engine.data.reading.gathering import Cells, gather, rejoined
from chalkstep.engine.data.reading.layout import SAMPLE_ROWS, TablePlace, find_layout
from chalkstep.engine.data.reading.matrices import as_column
from chalkstep.engine.data.reading.notes import Notes, quoted
from chalkstep.engine.data.reading.numbers import MARKS
from chalkstep.engine.data.reading.options import LineUse, Reading, ReadOptions
from chalkstep.engine.data.reading.roles import Chosen, choose_roles
from chalkstep.engine.data.reading.rows import Block, Source, first_rows, reach
from chalkstep.engine.data.reading.triangles import squared_up
from chalkstep.engine.data.table import Column, Table

NO_CORRECTIONS = ReadOptions()
MOST_OFFERED_SHEETS = 3
TURN = 0.01  # seconds of work between pauses
SPLITTING = 0.6  # the share of the work that is done once the text is in columns


def read_table(
    source: Path | str | OpenFile,
    options: ReadOptions = NO_CORRECTIONS,
    progress: Progress | None = None,
) -> Reading:
    """Read a file, a `str` of pasted text, or arrays. An error's fixes change `options`."""
    report = _courteous(progress)
    if options.decimal not in (None, *MARKS):
        raise InputError("The decimal mark must be a point or a comma.")
    notes = Notes()
    if isinstance(source, OpenFile):
        opened = source
    else:
        opened = open_source(source, options, notes, lambda done: report(SPLITTING * done))
    options = replace(options, encoding=opened.encoding, sheet=opened.sheet)
    try:
        return _read(opened, options, notes, report)
    except InputError as error:
        others = [sheet for sheet in opened.sheets if sheet != opened.sheet][:MOST_OFFERED_SHEETS]
        error.fixes += tuple(Fix(f"Read sheet {quoted(s)}", {"sheet": s}) for s in others)
        raise


def _read(opened: OpenFile, options: ReadOptions, notes: Notes, report: Progress) -> Reading:
    rows = opened.rows
    cells: Sequence[Cells | Column]
    if opened.arrays:
        header, line = None, None
        options = options.for_columns(list(opened.arrays))
        arrays = enumerate(opened.arrays.items())
        cells = [
            as_column(name, values, index in options.kinds) for index, (name, values) in arrays
        ]
    else:
        if options.header is not False and not options.lines:
            rows = squared_up(rows)
            notes.mended |= rows.declared != opened.rows.declared
        cells, layout = _split(rows, options, notes)
        header, line = bool(rows.declared) or layout.header is not None, layout.line
    given = [column.name for column in cells]
    named = [replace(c, name=name) for c, name in zip(cells, _unique(given, notes), strict=True)]
    options = options.for_columns([column.name for column in named])
    maker = ColumnMaker(
        rows, options, notes, lambda done: report(SPLITTING + (1 - SPLITTING) * done)
    )
    columns, options = maker.make(named)
    table = Table.of(columns)
    if distances := recognise(table):
        notes.add(distances.note)
        features, targets, guess = Chosen(distances.columns, (), None)
    else:
        features, targets, guess = choose_roles(
            columns, given, rows.declared, notes, lambda: report(1)
        )
    origin = Origin(
        opened.path,
        rows.format,
        opened.packed,
        rows.separator,
        options.decimal,
        options.encoding,
        options.sheet,
        header=line,
        skipped=tuple(sorted(notes.skipped)),
        gaps=tuple(sorted(notes.gaps - {""})),
        plain=not notes.mended,
        checksum=table.checksum,
        day_first=maker.day_first,
    )
    options = replace(options, separator=rows.separator, header=header)
    if opened.arrays:
        options = replace(options, decimal=None)
    account = notes.written(), guess, origin, dict(sorted(notes.skipped.items()))
    return Reading(table, options, opened.sheets, features, targets, *account)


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


def _split(source: Source, options: ReadOptions, notes: Notes) -> tuple[list[Cells], TablePlace]:
    """The columns of text, and where in the file they stand."""
    blocks = _without_skipped(source.blocks, options.lines, notes)
    if source.declared:
        names = [column.name for column in source.declared]
        source.declared = source.declared[: reach(names)]
        names = [name or f"column {i}" for i, name in enumerate(names[: reach(names)], 1)]
        limits.check_shape(columns=len(names))
        layout = TablePlace(names, None, len(names), source.start, above=source.titles)
        return gather(blocks, layout, source, options, notes), layout
    named_at = max((line for line, use in options.lines.items() if use == "names"), default=0)
    head = first_rows(blocks, SAMPLE_ROWS + named_at)
    layout = find_layout(head, options.header, named_at, source.separator, notes)
    cells = gather(chain([head], blocks), layout, source, options, notes)
    if layout.header and source.separator:
        cells = rejoined(cells, source.separator, notes)
    limits.check_shape(columns=len(cells))
    if not cells:
        raise InputError("There is no table here: no column has a name or a value.")
    return cells, layout


def _without_skipped(
    blocks: Iterator[Block], uses: Mapping[int, LineUse], notes: Notes
) -> Iterator[Block]:
    unwanted = {line for line, use in uses.items() if use == "skip"}
    for block in blocks:
        if not unwanted or unwanted.isdisjoint(block.lines):
            yield block
            continue
        rows = dict(block.numbered())
        for line in sorted(unwanted.intersection(rows)):
            notes.skip(line, rows.pop(line), "you asked")
        yield Block(list(rows), list(rows.values()))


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
