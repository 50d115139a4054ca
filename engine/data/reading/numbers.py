"""Numbers as people write them, and the marks that stand for a missing value."""

import math
import re
from collections import Counter
from typing import NamedTuple

MARKS = (".", ",")
LONGEST = 400  # characters; enough to write out the largest float
UNITS = (
    *("%", "$", "€", "£", "¥", "₹", "USD", "EUR", "GBP", "CHF", "°", "°C", "°F"),
    *("mm", "cm", "m", "km", "m²", "ft", "mg", "g", "kg", "lb", "lbs", "ml", "ms", "min"),
    *("KB", "MB", "GB", "TB", "MHz", "GHz", "kW", "kWh", "km/h", "mph"),
)
MULTIPLES = {"k": 3, "K": 3, "M": 6, "m": 6, "mn": 6, "bn": 9, "Bn": 9, "B": 9, "b": 9}

_MONEY = "[$€£¥₹]|USD|EUR|GBP|CHF"
_MISSING = {"", "?", "n/a", "n.a.", "nan", "null", "<na>", "#n/a", "#na", "\\n", "(null)"}
_MISSING |= {"#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!", "#nv"}
# These can be real labels, but cannot be numbers.
_MISSING_NUMBER = {"na", "none", "nil", "missing", "unknown", "n.d.", "nd", "k.a.", "-nan"}


def _pattern(mark: str) -> re.Pattern[str]:
    unit, multiple = "|".join(map(re.escape, UNITS)), "|".join(MULTIPLES)
    gap = "[ '’\u00a0\u202f\u2009]"
    other = r"\." if mark == "," else ","
    grouped = rf"[1-9]\d{{0,2}}(?:(?:{gap}\d{{3}})+|(?:{other}\d{{2}})*(?:{other}\d{{3}})+)"
    return re.compile(
        rf"(?P<sign>[-+]?)(?:(?P<before>{_MONEY})\s*(?P<late_sign>-?))?"
        rf"(?=[{mark}]?\d)(?P<whole>{grouped}|\d*)(?:[{mark}](?P<fraction>\d*))?"
        rf"(?:(?P<exponent>[eE][-+]?\d+)|\s*(?P<multiple>{multiple})(?=\s*(?:{_MONEY})?$))?"
        rf"\s*(?P<after>{unit})?"
    )


_PATTERNS = {mark: _pattern(mark) for mark in MARKS}
_NOT_DIGIT = re.compile(r"\D")
# The typographic minus, the en dash, and the full-width signs of East Asian keyboards.
_PLAIN_CHARACTERS = str.maketrans("\u2212\u2013\uff0d\uff0b\uff0e\uff0c", "---+.,")


class Quantity(NamedTuple):
    """A number, and the unit that was written beside it."""

    value: float
    unit: str = ""
    multiple: str = ""  # such as the k of $20k, which the value includes


def is_missing_label(cell: str) -> bool:
    cell = cell.strip()
    return cell in ("NA", "na") or cell.casefold() in _MISSING  # "Na" is sodium


def is_missing_number(cell: str) -> bool:
    cell = cell.strip().casefold()
    return cell in _MISSING or cell in _MISSING_NUMBER or not cell.strip("-–—*.?~")


def parse_number(cell: str, mark: str) -> Quantity | None:
    """A cell's value with this decimal mark: NaN if it is missing, None if it is not a number."""
    if is_missing_number(cell):
        return Quantity(math.nan)
    if len(cell) > LONGEST:
        return None
    cell = cell.strip().translate(_PLAIN_CHARACTERS)
    # Accountants write -5 as (5) or 5-.
    if cell[0] == "(" and cell[-1] == ")":
        cell = "-" + cell[1:-1].strip()
    elif cell[-1] == "-":
        cell = "-" + cell[:-1]
    if cell.lstrip("+-").casefold() in ("inf", "infinity", "∞"):
        return Quantity(math.inf)
    match = _PATTERNS[mark].fullmatch(cell)
    if match is None:
        return None
    sign, before, late_sign, whole, fraction, exponent, multiple, after = match.groups("")
    if multiple in ("m", "B", "b") and not before + after:  # metres, or a code such as 2B
        if multiple not in UNITS:
            return None
        multiple, after = "", multiple
    if multiple:
        exponent = f"e{MULTIPLES[multiple]}"
    digits = f"{late_sign or sign}{_NOT_DIGIT.sub('', whole)}.{fraction}{exponent}"
    return Quantity(float(digits), before + after, multiple)


def is_number(cell: str) -> bool:
    """Whether a cell is plainly a number, with either decimal mark. A bare 3M may be a name."""
    readings = (parse_number(cell, mark) for mark in MARKS)
    return not is_missing_number(cell) and any(q and (q.unit or not q.multiple) for q in readings)


def mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(n for cell, n in Counter(cells).items() if is_number(cell)) > len(cells)
