"""What every file format is turned into: blocks of rows of text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from chalkstep.engine.data.origin import Format
from chalkstep.engine.data.reading import limits
from chalkstep.engine.data.table import Kind

Row = list[str]
Role = Literal["feature", "target", "ignored"]

JOIN = "\0"  # put between cells, and never found in one
TITLE = "a title or comment"  # why a line above the table is skipped
BLOCK_CELLS = 10_000  # a few milliseconds of work, so that other threads get their turn
_RULE = re.compile(r"[+:|]*[-=]{3}[-=+:| ]*|```\w*")


class Block:
    """Some consecutive rows, and the line of the file on which each starts."""

    def __init__(self, lines: Sequence[int], rows: list[Row]) -> None:
        self.lines = lines
        self._rows = rows

    def rows(self) -> list[Row]:
        return self._rows

    def first_row(self) -> Row:
        return self._rows[0]

    def numbered(self) -> Iterator[tuple[int, Row]]:
        return zip(self.lines, self.rows(), strict=True)

    def columns(self, width: int) -> list[str] | None:
        """Each column's cells, joined; None unless every row has this width."""
        if set(map(len, self._rows)) != {width}:
            return None
        return [JOIN.join(cells) for cells in zip(*self._rows, strict=True)]


class PlainBlock(Block):
    """Lines without quotation marks, which can be cut into columns without making rows."""

    def __init__(self, lines: Sequence[int], text: str, separator: str) -> None:
        self.lines = lines
        self._text = text.removesuffix("\n")
        self._separator = separator

    def rows(self) -> list[Row]:
        return [line.split(self._separator) for line in self._text.split("\n")]

    def first_row(self) -> Row:
        return self._text.partition("\n")[0].split(self._separator)

    def columns(self, width: int) -> list[str] | None:
        # A line break stays on the front of a row's first cell, so all must fall in column 0.
        cells = self._text.replace("\n", self._separator + "\n").split(self._separator)
        first = JOIN.join(cells[::width])
        if len(cells) != width * len(self.lines) or first.count("\n") != len(self.lines) - 1:
            return None
        return [first.replace("\n", ""), *(JOIN.join(cells[i::width]) for i in range(1, width))]


class Declared(NamedTuple):
    """What a file says about one of its columns."""

    name: str
    kind: Kind | None = None
    role: Role | None = None
    labels: tuple[str, ...] = ()  # these are never gaps, whatever they look like
    gaps: tuple[str, ...] = ()  # and these always are


@dataclass
class Source:
    """A table's rows, read on demand, and what its format says about them."""

    blocks: Iterator[Block]
    separator: str | None = None
    decimal: str | None = None  # where the format fixes it
    declared: list[Declared] = field(default_factory=list)
    format: Format = "delimited"
    start: int = 1  # the first line of data below any declarations
    titles: dict[int, str] = field(
        default_factory=dict
    )  # lines above them, and why they are skipped


def block_rows(width: int) -> int:
    """How many rows of this width make a block."""
    return max(BLOCK_CELLS // max(width, 10), 32)


def in_blocks(numbered: Iterable[tuple[int, Row]]) -> Iterator[Block]:
    lines: list[int] = []
    rows: list[Row] = []
    for line, row in numbered:
        lines.append(line)
        rows.append(row)
        if len(rows) >= block_rows(len(row)):
            yield Block(lines, rows)
            lines, rows = [], []
    if rows:
        yield Block(lines, rows)


def first_rows(blocks: Iterator[Block], count: int) -> Block:
    """Take whole blocks until there are `count` rows with something in them."""
    lines: list[int] = []
    rows: list[Row] = []
    blanks = 0
    for block in blocks:
        lines += block.lines
        own = block.rows()
        rows += own
        blanks += sum(map(is_blank, own))
        limits.check_shape(rows=blanks)
        if len(rows) - blanks >= count:
            break
    return Block(lines, rows)


def is_blank(row: Row) -> bool:
    """Whether a row is empty, or only a rule such as ----- or the fence of a code block."""
    text = "".join(row).strip()
    return not text or (text[0] in "-=+:|`" and bool(_RULE.fullmatch(" ".join(row).strip())))


def is_comment(row: Row) -> bool:
    return row[0].lstrip().startswith(("#", "%", "//"))


def filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def reach(row: Row) -> int:
    """The length of a row without its trailing empty cells."""
    length = len(row)
    while length and not row[length - 1].strip():
        length -= 1
    return length
