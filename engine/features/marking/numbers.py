"""Numbers as students type them."""

import math
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.expressions import MOST_CHARACTERS, number_of
from chalkstep.engine.data.reading.numbers import MARKS, parse_number

SIGNS = str.maketrans("−–—‐‑⁄∕·⋅", "-----//**")
PLAIN = re.compile(r"-?(?:0[.,]\d{3}|\d{1,15}(?:[.,](?:\d\d?|\d{4,}))?)")
RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
MIXED = re.compile(r"([-+]?)(\d+) +(\d+/\d+)")
# What a spreadsheet makes of 1/2, and which would otherwise be worked out as a sum.
DATE = re.compile(r"\d+([-/])\d\d?\1\d+")
LABEL = re.compile(r"^(?:[^\W\d]\w*:|(?:answer|ans|about|approx\.?) )", re.IGNORECASE)
PRECISION = re.compile(r" +\(?(?:to )?\d ?(?:d\.?p|s\.?f)\.?\)?$", re.IGNORECASE)
DECIMAL_COMMA = re.compile(r"\d,(\d\d?|\d{4,})$|\b0,\d")


def readings(typed: str, *, commas: bool = False) -> tuple[float, ...]:
    """What it may mean: nothing, one number, or two for “1,234”.

    “1.234” has two only from someone who writes decimal `commas`.
    """
    found = _readings(typed) if len(typed) <= MOST_CHARACTERS else ()
    return found if commas or "," in typed else found[:1]


def nearest(values: tuple[float, ...], expected: float) -> float:
    """Readings are a thousand times apart, so the size that is expected settles it."""
    if len(values) == 1:
        return values[0]
    small, large = sorted(values, key=abs)
    return large if expected * expected > small * large else small


@lru_cache(maxsize=4096)
def _readings(typed: str) -> tuple[float, ...]:
    if PLAIN.fullmatch(typed):  # most are, and a class types a hundred thousand
        return (float(typed.replace(",", ".")),)
    text = typed if typed.isascii() else _plain(typed)
    text = re.split("[=≈~]", text)[-1].strip().removeprefix("'")  # as in “w₁ = 0.5”
    text = PRECISION.sub("", LABEL.sub("", text)).strip()  # as in “Answer: 0.33 (2 d.p.)”
    text = re.sub(r"^([-+]) +", r"\1", text)
    if not text or DATE.fullmatch(text):
        return ()
    if text[0] == "(" and text.find(")") == len(text) - 1:  # no accountant's minus
        text = text[1:-1]
    found = [one for mark in MARKS if (one := parse_number(text, mark)) and not one.multiple]
    values = [one.value / 100 if one.unit == "%" else one.value for one in found]
    if not found:
        text = re.sub(r"(?<=\d) *[xX] *(?=10)", "*", MIXED.sub(r"\1(\2+\3)", text))
        text = re.sub(r"√ *([\d.,]+)", r"√(\1)", text).replace("√", "sqrt")
        with suppress(InputError):
            values = [number_of(re.sub(r"(?<=\d),(?=\d)", ".", text))]
    return tuple(dict.fromkeys(filter(math.isfinite, values)))


def _plain(typed: str) -> str:
    """Powers and fractions keep their meaning, which Unicode's own folding would lose."""
    text = RAISED.sub(r"^(\g<0>)", typed)
    text = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", text)
    return unicodedata.normalize("NFKC", text).translate(SIGNS)
