"""Reading a column as numbers, and choosing between the decimal point and the decimal comma."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.data.reading.gathering import Cells
from chalkstep.engine.data.reading.notes import quoted
from chalkstep.engine.data.reading.numbers import MARKS, parse_number
from chalkstep.engine.data.reading.rows import JOIN

Tick = Callable[[], None]  # called between pieces of work, so that it can be cancelled
FEW_STRAYS = 3  # different cells that are not numbers; more, and they are not slips
_PLAIN = re.compile(r"\s*-?\d*\.?\d*\s*")


@dataclass(eq=False)
class Numbers:
    """A column read with one decimal mark."""

    values: Floats
    units: set[str] = field(default_factory=set)
    strays: list[int] = field(default_factory=list)  # rows that hold something else; NaN above
    gaps: set[str] = field(default_factory=set)  # the words that were read as missing
    dressed: bool = False  # whether any number has a unit, grouped digits or an unusual sign
    multiples: dict[str, tuple[str, float]] = field(default_factory=dict)  # a cell with k, with M …


def read_numbers(cells: Cells, mark: str, tick: Tick, insist: bool) -> Numbers | None:
    """None as soon as the column is plainly not numbers, unless the caller insists."""
    numbers = Numbers(np.empty(len(cells.lines)))
    strays: set[str] = set()
    start = 0
    for piece in cells.pieces():
        tick()
        texts = piece.split(JOIN)
        # Python's own float is much the fastest, and is right for cells without these.
        plain = "_" not in piece and (mark == "." or "." not in piece)
        ready = piece.replace(",", ".").split(JOIN) if plain and mark == "," else texts
        out = numbers.values[start : start + len(texts)]
        if not (plain and _convert_all(ready, out)):
            known: dict[str, float] = {}
            for text, simple in dict(zip(texts, ready, strict=True)).items():
                value = _convert(simple if plain else "", text, mark, numbers)
                known[text] = np.nan if value is None else value
                if value is None:
                    strays.add(text)
                    if len(strays) > FEW_STRAYS and not insist:
                        return None
            out[:] = [known[text] for text in texts]
            if strays:
                numbers.strays += [row for row, text in enumerate(texts, start) if text in strays]
        start += len(texts)
    return numbers


def _convert_all(texts: list[str], out: Floats) -> bool:
    try:
        out[:] = np.fromiter(map(float, texts), np.float64, len(texts))
    except ValueError:
        return False
    return True


def _convert(simple: str, text: str, mark: str, numbers: Numbers) -> float | None:
    try:
        return float(simple)
    except ValueError:
        quantity = parse_number(text, mark)
    if quantity is None:
        return None
    if math.isnan(quantity.value):
        numbers.gaps.add(text.strip())
    else:
        numbers.dressed |= bool(simple) or not _PLAIN.fullmatch(text.replace(mark, "."))
    if quantity.multiple:
        numbers.multiples.setdefault(quantity.multiple, (text.strip(), quantity.value))
    if quantity.unit:
        numbers.units.add(quantity.unit)
    return quantity.value


def read_both_ways(
    cells: Cells, mark: str | None, tick: Tick, insist: bool
) -> dict[str | None, Numbers]:
    """The best readings by decimal mark. The key is None when no cell has a mark."""
    marked = any("." in part or "," in part for part in cells.parts)
    readings: dict[str | None, Numbers] = {}
    for each in ([mark] if mark else MARKS) if marked else [None]:
        if numbers := read_numbers(cells, each or ".", tick, insist):
            readings[each] = numbers
    fewest = min((len(numbers.strays) for numbers in readings.values()), default=0)
    best = {each: numbers for each, numbers in readings.items() if len(numbers.strays) == fewest}
    if len(best) == 2 and _first_difference(best) is None:
        return {None: best["."]}
    return best


def _first_difference(readings: dict[str | None, Numbers]) -> int | None:
    point, comma = readings["."].values, readings[","].values
    differ = (point != comma) & ~(np.isnan(point) & np.isnan(comma))
    return int(differ.argmax()) if differ.any() else None


def settle_mark(
    cells: Cells, readings: dict[str | None, Numbers], shown: set[str], separator: str | None
) -> str:
    """Decide a column like 1,234 or 1.234 by the marks that the other columns have shown."""
    if len(shown) == 1:
        return next(iter(shown))
    row = _first_difference(readings) or 0
    text = cells.at(row)
    if readings["."].strays or ("," not in text and not shown and separator != ";"):
        return "."
    point, comma = (f"{readings[mark].values[row]:.15g}" for mark in MARKS)
    raise InputError(
        f"Line {cells.lines[row]}: {quoted(text)} in column {quoted(cells.name)} could be "
        f"{point} or {comma}. Choose the decimal mark, or save without thousands separators.",
        Fix(f"It is {point}", {"decimal": "."}),
        Fix(f"It is {comma}", {"decimal": ","}),
    )
