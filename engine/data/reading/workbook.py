"""Excel and OpenDocument workbooks."""

import datetime as dt
import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from xml.parsers.expat import ExpatError

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.base.progress import between
from chalkstep.engine.data.dates import time_text
from chalkstep.engine.data.reading import archives, limits
from chalkstep.engine.data.reading.notes import Notes, quoted
from chalkstep.engine.data.reading.ods import Span, Survey
from chalkstep.engine.data.reading.options import ReadOptions
from chalkstep.engine.data.reading.rows import Row, Source, in_blocks

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

XLSX, ODS = "xl/workbook.xml", "content.xml"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
DAMAGED = "The workbook is damaged. Save it again as xlsx or CSV."
# The address of a cell that has content; one that is only formatted ends in "/>".
_ADDRESS = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d{1,18})["'][^<>/]*>""")


def is_workbook(data: bytes, members: list[str]) -> bool:
    """`members` are the files inside it, if it is a zip archive."""
    return data.startswith(OLD_EXCEL) or XLSX in members or ODS in members


def open_workbook(
    data: bytes, options: ReadOptions, notes: Notes, progress: Progress
) -> tuple[Source, str, tuple[str, ...]]:
    """The rows of one sheet, its name, and the names of all the sheets."""
    import python_calamine as calamine

    wanted, survey = options.sheet, None
    try:
        if ODS in archives.names_in(data):
            survey = Survey()
            with archives.open_zip(data) as archive, archive.open(ODS) as content:
                survey.read(content, progress)
        if XLSX in archives.names_in(data):
            _check_archive(data, between(0, 0.3, progress))
        with calamine.load_workbook(io.BytesIO(data)) as book:
            tabs = [t for t in book.sheets_metadata if t.typ == calamine.SheetTypeEnum.WorkSheet]
            names = tuple(tab.name for tab in tabs)
            if wanted is not None and wanted not in names:
                listed = ", ".join(map(quoted, names))
                raise InputError(f"There is no sheet {quoted(wanted)}. The sheets are: {listed}.")
            visible = [t.name for t in tabs if t.visible == calamine.SheetVisibleEnum.Visible]
            sheet = _first_table(
                book.get_sheet_by_name(name, load_merged_cells=survey is None)
                for name in ([wanted] if wanted else visible or names)
            )
            merged = survey.merged.get(sheet.name, []) if survey else sheet.merged_cell_ranges
    except calamine.PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (calamine.CalamineError, ExpatError, *archives.FAULTS):
        raise InputError(DAMAGED) from None
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, whose class cannot be imported
            raise
        raise InputError(DAMAGED) from None
    if wanted is None and len(names) > 1:
        notes.add(f"The workbook has {len(names)} sheets, and {quoted(sheet.name)} was read.")
    cells = _unmerged(sheet, merged, notes)
    rows = _rows(sheet, cells, options.decimal or ".", between(0.3, 1, progress))
    return Source(in_blocks(rows), format="workbook"), sheet.name, names


def _first_table(sheets: "Iterator[CalamineSheet]") -> "CalamineSheet":
    """The first sheet with several rows and columns, since a cover or notes may come before it."""
    best = None
    for sheet in sheets:
        if sheet.height > 2 and sheet.width > 1:
            return sheet
        if best is None or sheet.height * sheet.width > best.height * best.width:
            best = sheet
    if best is None:
        raise InputError("The workbook has no sheet of cells.")
    return best


def _check_archive(data: bytes, progress: Progress) -> None:
    """Refuse a small file that would fill the memory, before the library unpacks it."""
    with archives.open_zip(data) as archive:
        total = sum(member.file_size for member in archive.infolist())
        done = 0
        for member in archive.infolist():
            rows = columns = 0
            with archive.open(member) as stream:
                tail = b""
                while chunk := stream.read(1 << 18):
                    if found := _ADDRESS.findall(tail + chunk):
                        letters, numbers = map(set, zip(*found, strict=True))
                        rows = max(rows, *map(int, numbers))
                        columns = max(columns, *map(_column_number, letters))
                    limits.check_sheet(rows, columns)
                    tail = chunk[-200:]
                    done += len(chunk)
                    progress(done / total)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:8]:
        number = 26 * number + letter - ord("A") + 1
    return number


def _values(sheet: "CalamineSheet") -> Iterator[list[Any]]:
    try:
        yield from sheet.iter_rows()
    except OverflowError:
        raise InputError(
            "A cell that is formatted as a time holds too large a number. Format it as a number."
        ) from None


def _unmerged(sheet: "CalamineSheet", merged: list[Span], notes: Notes) -> Iterator[list[Any]]:
    """Each row's values. A merged cell's value stands in every row that it covers."""
    if sheet.end is None:
        return
    starting: dict[int, list[Span]] = {}
    for span in merged:
        starting.setdefault(span[0][0], []).append(span)
    covering: dict[int, tuple[int, Any]] = {}  # by column: the last row, and the value
    for row, values in enumerate(_values(sheet)):
        left = sheet.end[1] + 1 - len(values)  # empty columns on the left are not listed
        # Spread across a row without numbers, a title would look like a header.
        across = row in starting and any(isinstance(value, float) for value in values)
        covering = {column: own for column, own in covering.items() if own[0] >= row}
        across = across and len(covering) + sum(value != "" for value in values) > 1
        for (_, first), (bottom, last) in starting.get(row, ())[: len(values)]:
            if 0 <= first - left < len(values):
                end = min(last - left, len(values) - 1) if across else first - left
                for column in range(first - left, end + 1):
                    covering[column] = bottom, values[first - left]
        empty = [column for column, own in covering.items() if values[column] == "" != own[1]]
        for column in empty:
            values[column] = covering[column][1]
        if empty:
            notes.at(row + 1, "a merged cell’s value was repeated.")
            notes.mended = True
        yield values


def _rows(
    sheet: "CalamineSheet", cells: Iterator[list[Any]], mark: str, progress: Progress
) -> Iterator[tuple[int, Row]]:
    if sheet.end is None:
        return
    size = 0
    for line, values in enumerate(cells, 1):
        row = [_text(value, mark) for value in values]
        size += sum(map(len, row))  # many cells can share one long string
        if line % 100 == 0:
            limits.check_size(size, "Written out in full, the table is")
            progress(line / (sheet.end[0] + 1))
        yield line, row


def _text(value: object, mark: str) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0").replace(".", mark)
        # A stored 1.234 must not be taken for a thousand and more.
        return text + "0" if text[-4:-3] == mark and "e" not in text else text
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, dt.timedelta):  # with its seconds, as a time of day has them
        text = time_text(value / dt.timedelta(hours=1))
        return text if text.count(":") == 2 else f"{text}:00"
    if isinstance(value, dt.date):
        return str(value).removesuffix(" 00:00:00")
    return str(value).replace("\0", "")
