"""The largest table that is read."""

from chalkstep.engine.base.errors import InputError

MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_BYTES = 500_000_000
MAX_LINE = 2_000_000  # characters
CELL_BYTES = 32  # what the workbook library holds for each cell of a sheet, even an empty one


def check_shape(rows: int = 0, columns: int = 0) -> None:
    for count, limit, what in ((rows, MAX_ROWS, "rows"), (columns, MAX_COLUMNS, "columns")):
        if count > limit:
            raise InputError(f"The table has more than {limit:,} {what}. Open a part of it.")


def check_sheet(rows: int, columns: int, other_cells: int = 0) -> None:
    check_shape(rows, columns)
    check_size(CELL_BYTES * (rows * columns + other_cells), "With its gaps, a sheet is")


def check_size(size: int, subject: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{subject} larger than {MAX_BYTES // 10**6} MB. Open a part of it.")
