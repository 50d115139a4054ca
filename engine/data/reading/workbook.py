"""Excel workbooks."""

import datetime as dt
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from engine.data.reading import limits
from engine.data.reading.notes import Notes, quoted
from engine.data.reading.options import ReadOptions
from engine.data.reading.rows import Row, Source, in_blocks
from engine.errors import InputError, Progress

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
CELL_BYTES = 32  # what the workbook library holds for each cell of a sheet, even an empty one
# The address of a cell that has content; one that is only formatted ends in "/>".
_ADDRESS = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)(\d{1,18})["'][^<>/]*>""")


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP, OLD_EXCEL))


def open_workbook(
    data: bytes, options: ReadOptions, notes: Notes, progress: Progress
) -> tuple[Source, str, tuple[str, ...]]:
    """The rows of one sheet, its name, and the names of all the sheets."""
    import python_calamine as calamine

    wanted = options.sheet
    try:
        if data.startswith(ZIP):
            _check_archive(data, lambda done: progress(0.3 * done))
        with calamine.load_workbook(io.BytesIO(data)) as book:
            tabs = [t for t in book.sheets_metadata if t.typ == calamine.SheetTypeEnum.WorkSheet]
            names = tuple(tab.name for tab in tabs)
            if wanted is not None and wanted not in names:
                listed = ", ".join(map(quoted, names))
                raise InputError(f"There is no sheet {quoted(wanted)}. The sheets are: {listed}.")
            visible = [t.name for t in tabs if t.visible == calamine.SheetVisibleEnum.Visible]
            sheet = _first_table(
                book.get_sheet_by_name(name, load_merged_cells=False)
                for name in ([wanted] if wanted else visible or names)
            )
    except calamine.PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (calamine.CalamineError, *ZIP_FAULTS):
        raise InputError("The workbook is damaged. Save it again as xlsx or CSV.") from None
    if wanted is None and len(names) > 1:
        notes.add(f"The workbook has {len(names)} sheets, and {quoted(sheet.name)} was read.")
    rows = _rows(sheet, options.decimal or ".", lambda done: progress(0.3 + 0.7 * done))
    return Source(in_blocks(rows)), sheet.name, names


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
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        total = sum(member.file_size for member in archive.infolist())
        limits.check_size(total, "Unpacked, the file is")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                "The file is an archive, but not an xlsx workbook. "
                "Unpack it, or save the table as xlsx or CSV."
            )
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
                    limits.check_shape(rows, columns)
                    limits.check_size(CELL_BYTES * rows * columns, "With its gaps, a sheet is")
                    tail = chunk[-200:]
                    done += len(chunk)
                    progress(done / total)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:8]:
        number = 26 * number + letter - ord("A") + 1
    return number


def _rows(sheet: "CalamineSheet", mark: str, progress: Progress) -> Iterator[tuple[int, Row]]:
    if sheet.end is None:
        return
    size = 0
    for line, values in enumerate(sheet.iter_rows(), 1):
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
    if isinstance(value, dt.date):
        return str(value).removesuffix(" 00:00:00")
    return str(value).replace("\0", "")
