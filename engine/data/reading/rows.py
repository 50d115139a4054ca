"""What every file format is turned into: blocks of rows of text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from engine.data.reading import limits
from engine.data.table import Kind

Row = list[str]
Role = Literal["feature", "target", "ignored"]

BLOCK_CELLS = 20_000  # a few milliseconds of work, so that other threads get their turn
_RULE = re.compile(r"[+:|]*[-=]{3}[-=+:| ]*|```\w*")


class Block(NamedTuple):
    """Some consecutive rows."""

    lines: Sequence[int]  # where each row starts in the file, from 1
    rows: list[Row]


class Declared(NamedTuple):
    """What a file says about one of its columns."""

    name: str
    kind: Kind | None = None
    role: Role | None = None


@dataclass
class Source:
    """A table's rows, read on demand, and what its format says about them."""

    blocks: Iterator[Block]
    separator: str | None = None
    decimal: str | None = None  # where the format fixes it
    declared: list[Declared] = field(default_factory=list)  # if so, `blocks` holds only data


def block_rows(width: int) -> int:
    """How many rows of this width make a block."""
    return max(32, BLOCK_CELLS // max(width, 10))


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
        rows += block.rows
        blanks += sum(map(is_blank, block.rows))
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
