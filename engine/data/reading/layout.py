"""Finding where the table starts in its first rows: titles, the header, a row of units."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_high

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.reading import limits
from chalkstep.engine.data.reading.notes import Notes, quoted
from chalkstep.engine.data.reading.numbers import (
    UNITS,
    is_missing_number,
    is_number,
    mostly_numbers,
)
from chalkstep.engine.data.reading.rows import (
    TITLE,
    Block,
    Row,
    filled,
    is_blank,
    is_comment,
    reach,
)

SAMPLE_ROWS = 100
SAMPLE_COLUMNS = 60
PREAMBLE_ROWS = 20
MOST_SUBHEADINGS = 3
_CODE = re.compile(r"(?:x|v|var|col|column|field|a|f|unnamed:)[ _]?\d+|y\d*|", re.IGNORECASE)


@dataclass(frozen=True)
class TablePlace:
    """The shape that the rows of data must have."""

    names: Row  # one for each column; empty where the file gives none
    header: Row | None  # as written, to recognise it when it is repeated
    needed: int  # the fewest cells a row may have
    start: int  # the first line of data
    line: int | None = None  # of the names
    above: dict[int, str] = field(default_factory=dict)  # why lines before `start` are skipped


def find_layout(
    head: Block, header: bool | None, named_at: int, separator: str | None, notes: Notes
) -> TablePlace:
    """`named_at` is the line that the user chose for the names, or 0."""
    numbered = [(line, row) for line, row in head.numbered() if not is_blank(row)]
    if not numbered:
        raise InputError("There is no table here: every line is empty.")
    comments = next((i for i, (_, row) in enumerate(numbered) if not is_comment(row)), 0)
    chosen = next((i for i, (line, _) in enumerate(numbered) if line == named_at), None)
    if named_at and chosen is None:
        raise InputError(f"Line {named_at} holds no names. Choose another line.")
    lines, rows = map(list, zip(*numbered[: (chosen or comments) + SAMPLE_ROWS], strict=True))
    limits.check_shape(columns=max(map(reach, rows)))

    if chosen is None:
        top = _count_titles(rows, comments, max(comments, _count_preamble(lines, rows)))
    else:
        top, header = chosen, True
    above = dict.fromkeys(lines[:top], TITLE)
    first, body = rows[top], rows[top + 1 :]
    if header is None:
        header = _is_header(first, body)
        if not header:
            notes.at(lines[top], "read as data, because it does not look like a header.")
        elif body and not _above_numbers(_columns_below(first, body)):
            notes.at(lines[top], "read as the header, because it differs from the labels below.")
    if not header:
        width = _usual_length(rows[top:])
        needed = min(width, max(map(reach, rows[top:])))
        return TablePlace([""] * width, None, needed, lines[top], above=above)

    extra = _count_subheadings(first, body)
    start = lines[top + extra] + 1
    for line, row in zip(lines[top + 1 :], body[:extra], strict=False):
        above[line] = f"units or a second header ({quoted(', '.join(filter(None, row)))})"
    if extra and chosen is None and _has_better_names(body[0], first):
        above[lines[top]] = f"headings above the names ({quoted(', '.join(filter(None, first)))})"
        top, first, body = top + 1, body[0], body[1:]
        del above[lines[top]]
    names = _names(first, body, commented=top < comments)
    if _has_row_names(names, body, separator):
        notes.at(lines[top], "the header is one name short, so the first column names the rows.")
        notes.mended = True
        names = ["", *names]
    # A last column may lack a name, but only if the rows reach it too.
    width = max([reach(names), *map(len, body)])
    return TablePlace(names[:width], first, reach(names), start, lines[top], above)


def _names(row: Row, body: list[Row], commented: bool) -> Row:
    names = [" ".join(name.split()) for name in row]
    if names[0] == "#" and body and len(names) == _usual_length(body) + 1:
        names = names[1:]
    if commented:
        names[0] = names[0].removeprefix("# ")
    return names


def _count_subheadings(first: Row, body: list[Row]) -> int:
    """How many rows of units, questions or keys stand between the names and the numbers."""
    for count in range(min(MOST_SUBHEADINGS, len(body) - 2), 0, -1):
        data = body[count:]
        if all(row != first and _is_units(row, data) for row in body[:count]):
            return count
    return 0


def _has_better_names(row: Row, first: Row) -> bool:
    """Whether a second header says more than a first of codes such as X1, or of group titles."""
    names = [name.strip() for name in row[: reach(row)]]
    if len(set(names) - {""}) < len(names) or len(names) < reach(first):
        return False
    if 2 * sum(name[0] in "[(" or name in UNITS or len(name) < 2 for name in names) >= len(names):
        return False
    grouped = filled(first[1:]) < len(names) - 1
    return grouped or all(_CODE.fullmatch(name.strip()) for name in first)


def _usual_length(rows: list[Row]) -> int:
    lengths = Counter(map(len, rows))
    return max(lengths, key=lambda length: (length > 1, lengths[length]))


def _count_preamble(lines: list[int], rows: list[Row]) -> int:
    """How many rows, of any width, come before a blank line and then a header above numbers."""
    gaps = (i for i, (a, b) in enumerate(pairwise(lines[:PREAMBLE_ROWS]), 1) if b > a + 1)
    top = next(gaps, 0)
    header, above = rows[top], rows[:top]
    if any(is_number(row[0]) for row in above) or header in above or any(map(is_number, header)):
        return 0
    if top > 2 and 2 * sum(any(map(is_number, row)) for row in above) > top:
        return 0  # they are more likely data, with a fault below them
    names = _above_numbers(_columns_below(header, rows[top + 1 :]))
    return top if names and filled(header) >= reach(header) - 1 else 0


def _count_titles(rows: list[Row], comments: int, known: int) -> int:
    """How many rows stand above the table, of which the first `known` certainly do."""
    length = _usual_length(rows[known:])
    fills = [filled(row) for row in rows[known:] if len(row) == length]
    # A few rows may spill into further columns, so the fullest is no guide.
    full = usual if (usual := median_high(fills)) > 1 else max(fills)

    def is_sparse(row: Row) -> bool:
        first = next(cell for cell in row if cell.strip())
        if is_number(first) or (len(row) > 1 and row[1:] == [first]):  # ",x" is a header
            return False
        return filled(row) < full and (filled(row) <= max(1, full / 2) or len(row) < length - 1)

    top = known
    while top < len(rows) - 1 and is_sparse(rows[top]):
        top += 1
    if not _is_header(rows[top], rows[top + 1 :]):
        # With no header below them, rows of several cells may be a header or data with gaps.
        for index in range(known, top):
            row = rows[index]
            if filled(row) > 1 or (len(row) == length and " " not in "".join(row).strip()):
                return index
        if top == comments > 0 and _is_commented_header(rows[top - 1], length):
            return top - 1
    return top


def _is_commented_header(row: Row, length: int) -> bool:
    return length > 1 and length in (len(row), len(row) - (row[0] == "#"))


def _columns_below(first: Row, body: list[Row]) -> list[tuple[str, list[str]]]:
    """Each cell of a row, with the cells below it that are not missing."""
    body = [row for row in body if row != first or any(map(is_number, row))]
    return [
        (
            cell.strip(),
            [row[i].strip() for row in body if i < len(row) and not is_missing_number(row[i])],
        )
        for i, cell in enumerate(first)
        if i < SAMPLE_COLUMNS or i == len(first) - 1
    ]


def _above_numbers(columns: list[tuple[str, list[str]]]) -> list[str]:
    return [
        cell for cell, below in columns if not is_missing_number(cell) and mostly_numbers(below)
    ]


def _is_header(first: Row, body: list[Row]) -> bool:
    columns = _columns_below(first, body)
    if _is_numbered_header(columns):
        return True
    if tops := _above_numbers(columns):
        numbers = sum(map(is_number, tops))
        # One word among decimals is a slip in the first row; among whole numbers, a name.
        return numbers < len(tops) and (
            2 * numbers <= len(tops) or all(top.isdigit() for top in tops if is_number(top))
        )
    if not body:
        return not any(map(is_number, first))
    if any(mostly_numbers(below) for _, below in columns[1:]):
        return False  # its numbers are missing; only row numbers go without a name
    # Only labels: a name does not come up again among the labels below it.
    repeating = [(cell, below) for cell, below in columns if len(set(below)) < len(below)]
    recurring = sum(cell.casefold() in map(str.casefold, below) for cell, below in columns)
    return recurring == 0 or 2 * recurring < len(repeating)


def _is_numbered_header(columns: list[tuple[str, list[str]]]) -> bool:
    """Whether the names count up, as in 0, 1, 2 or 2021, 2022, above data unlike them."""
    counted = [(int(cell), below) for cell, below in columns[:SAMPLE_COLUMNS] if _is_count(cell)]
    if len(counted) < max(2, len(columns[:SAMPLE_COLUMNS]) - 4):
        return False
    if any(b != a + 1 for (a, _), (b, _) in pairwise(counted)):
        return False
    cells = [cell for _, below in counted for cell in below]
    if 1900 <= counted[0][0] <= 2100:
        return 2 * sum(_is_count(cell) and 1800 < int(cell) < 2200 for cell in cells) < len(cells)
    unlike = sum(not any(map(_is_count, below)) and len(below) > 4 for _, below in counted)
    return counted[0][0] == 0 and unlike >= 2


def _is_count(cell: str) -> bool:
    return cell.isdecimal() and len(cell) <= 4


def _is_units(row: Row, body: list[Row]) -> bool:
    tops = _above_numbers(_columns_below(row, body))
    if any(map(is_number, row)) or any(top[0].isdigit() for top in tops):
        return False
    if tops and all(len(top.split()) > 2 or top[0] == "{" for top in tops):
        return True  # a survey's question, or its key
    return len(tops) > 1 or any(top[0] in "[(" or top in UNITS for top in tops)


def _has_row_names(names: Row, body: list[Row], separator: str | None) -> bool:
    """Whether each row starts with a name of its own that has no heading, as R writes them."""
    if not body or any(len(row) != len(names) + 1 for row in body):
        return False
    labels = [row[0].strip() for row in body]
    if not any(row[-1].strip() for row in body) or len(set(labels)) < len(labels):
        return False
    if not all(label.isdecimal() and len(label) < 10 for label in labels):
        return not any(map(is_number, labels))
    # After a filter or a shuffle, R keeps the old numbers. With commas, 3,5 may be one number.
    counted = labels == [str(i + 1) for i in range(len(body))]
    rising = all(int(a) < int(b) for a, b in pairwise(labels))
    return counted or (len(body) > 2 and (separator != "," or (rising and len(names) > 2)))
