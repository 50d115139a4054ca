"""Lines of text to rows, and the choice of separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.reading import limits
from chalkstep.engine.data.reading.notes import Notes, quoted
from chalkstep.engine.data.reading.numbers import is_number
from chalkstep.engine.data.reading.rows import (
    Block,
    PlainBlock,
    Row,
    Source,
    block_rows,
    in_blocks,
    is_blank,
    reach,
)

SPACES = " "
WIDE_SPACES = "  "
NO_SEPARATOR = ""
# Where two fit equally well, the earlier one wins.
SEPARATORS = {
    "Tab": "\t",
    "Semicolon": ";",
    "Bar": "|",
    "Comma": ",",
    "Spaces": SPACES,
    "Two or more spaces": WIDE_SPACES,
    "Colon": ":",
    "Tilde": "~",
    "Caret": "^",
    "None (one column)": NO_SEPARATOR,
}
USUAL = ("\t", ";", "|", ",")
SAMPLE_LINES = 100
SAMPLE_CHARACTERS = 50_000

_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|([^ \t\n]+)')
_OTHER_FORMAT = re.compile(r'\s*(\[?\s*\{\s*("|$)|<(\?xml|!doctype|html|table))', re.IGNORECASE)
_GAP = re.compile(r"\s{2,}|\t")


def open_delimited(lines: Iterator[str], separator: str | None, notes: Notes) -> Source:
    head, sample = _look_ahead(lines)
    if _OTHER_FORMAT.match("".join(sample[:2])):
        raise InputError("This is JSON, XML or a web page. Save the table as CSV or xlsx.")
    start = 1
    if hint := re.fullmatch(r'"?sep=(.)"?\s*', head[0] if head else ""):  # Excel's convention
        separator = hint[1] if separator is None else separator
        head, start = head[1:], 2
        notes.omit(1, [hint[0]])
    if separator is None:
        separator = max(SEPARATORS.values(), key=lambda candidate: _fit(sample, candidate))
        if separator == NO_SEPARATOR and any("," in line for line in sample):
            notes.add("The table was read as one column, so its commas do not separate cells.")
    if separator in ('"', "\n", "\r") or (len(separator) > 1 and separator != WIDE_SPACES):
        raise InputError(f"{quoted(separator)} cannot be the separator. Choose one character.")
    lines = chain(head, lines)
    if separator in (SPACES, WIDE_SPACES, NO_SEPARATOR):
        rows = (_split(line, separator) for line in lines)
        return Source(in_blocks(enumerate(rows, start)), separator)
    return Source(_csv_blocks(lines, separator, start, notes), separator)


def _look_ahead(lines: Iterator[str]) -> tuple[list[str], list[str]]:
    """The first lines, and those of them that can show the separator."""
    head: list[str] = []
    sample: list[str] = []
    size = 0
    for line in lines:
        head.append(line)
        limits.check_shape(rows=len(head))
        if not is_blank([line]):
            sample.append(line[:SAMPLE_CHARACTERS])
            size += len(line)
        if len(sample) >= SAMPLE_LINES or (size > SAMPLE_CHARACTERS and len(sample) >= 6):
            break
    return head, [line for line in sample if not line.startswith(("#", "%"))] or sample


def _split(line: str, separator: str) -> Row:
    if separator == SPACES:
        if '"' not in line and line.isascii():  # a no-break space is part of a number
            return line.split()
        return [word or inner.replace('""', '"') for inner, word in _WORD.findall(line)]
    cells = _GAP.split(line.strip()) if separator == WIDE_SPACES else [line.strip()]
    return [cell[1:-1].replace('""', '"') if _is_quoted(cell) else cell for cell in cells]


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"'


def _fit(sample: list[str], separator: str) -> float:
    """How much like a table the lines look when they are split at this separator."""
    if separator == NO_SEPARATOR:
        # A name above nothing but numbers is one column, though they have commas or spaces.
        cells = [_split(line, separator)[0] for line in sample]
        named = len(cells) > 1 and not is_number(cells[0]) and not set(cells[0]) & set(USUAL)
        return 2 if named and all(map(is_number, cells[1:])) else 0.45
    if separator in (SPACES, WIDE_SPACES):
        rows = [_split(line, separator) for line in sample]
        if 2 * sum(map(_is_padded, rows)) > len(rows):
            return 0
    else:
        try:
            rows = list(csv.reader(sample, delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return 0
    rows = [row for row in rows if not is_blank(row)]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0
    width, agreeing = widths.most_common(1)[0]
    cells = [cell for row in rows for cell in row[: min(reach(row), 20)]]
    numbers = sum(map(is_number, cells)) / max(len(cells), 1)
    if separator in USUAL:
        # Rows of uneven length are a fault to report, not a reason to see one column.
        evenness = (agreeing + widths.total()) / 2 / len(rows)
        leftovers = sum(";" in "".join(row) or "\t" in "".join(row) for row in rows) / len(rows)
        return evenness + numbers / 2 - leftovers / 4 + (0.3 if len(rows[0]) > 1 else 0.1)
    # The other separators also occur inside names, sentences and times of day.
    headed = len(rows[0]) == width and not any(map(is_number, rows[0]))
    if headed or (separator in (SPACES, WIDE_SPACES) and numbers > 0.3):
        return agreeing / len(rows) * (1 + numbers * 0.75) - (0 if numbers else 0.3)
    return 0


def _is_padded(words: Row) -> bool:
    """Whether the spaces only follow another separator, as in “20, Private, 30”."""
    return 0 < len(words) - 1 <= 2 * sum(word.endswith(USUAL) for word in words[:-1])


def _csv_blocks(lines: Iterator[str], separator: str, start: int, notes: Notes) -> Iterator[Block]:
    size = 8
    while batch := list(islice(lines, size)):
        size = block_rows(len(batch[-1]) // 4)  # a cell takes about four characters
        text = "".join(batch)
        if '"' in text:
            yield from in_blocks(_quoted_rows(batch, lines, separator, start, notes))
        else:
            yield PlainBlock(range(start, start + len(batch)), text, separator)
        start += len(batch)


def _quoted_rows(
    batch: list[str], later: Iterator[str], separator: str, start: int, notes: Notes
) -> Iterator[tuple[int, Row]]:
    """The rows that start in the batch, which grows if the last of them runs on."""

    def overflow() -> Iterator[str]:
        for text in later:
            batch.append(text)
            yield text

    reader = csv.reader(chain(batch, overflow()), delimiter=separator, skipinitialspace=True)
    while (offset := reader.line_num) < len(batch):
        line = start + offset
        try:
            row = next(reader)
        except csv.Error:
            raise InputError(
                f"Line {line}: a cell is longer than {csv.field_size_limit():,} characters. "
                "Look for a quotation mark that is never closed."
            ) from None
        # A row of several lines may be a stray quotation mark swallowing other rows.
        own = batch[offset : reader.line_num]
        if len(own) == 1:
            yield line, row
        elif _is_well_quoted(own, separator):
            notes.at(line, "a quoted cell runs on over the next line.")
            yield line, row
        elif separator == "\t":  # tab-separated text seldom escapes its quotation marks
            yield from enumerate((text.rstrip("\n").split("\t") for text in own), line)
        else:
            raise InputError(f"Line {line}: a quotation mark is never closed. Close or remove it.")


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
