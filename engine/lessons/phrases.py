"""The little language of lessons: paths to figures, placeholders and conditions.

A path only looks things up in plain lists and tables. Nothing in a lesson is ever run as code.
"""

import json
import operator
import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.lessons.figures import Figures

PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*)\}")
CONDITION = re.compile(r"(.+?) (==|!=|<=|>=|<|>|~) (.+)")
ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
MOST_LISTED = 16


class Scope:
    """The figures of one session, and of others that a path can name with its first word."""

    def __init__(self, figures: Figures, others: Mapping[str, Figures] | None = None) -> None:
        self._figures, self._others = figures, others or {}

    def value(self, path: str) -> Any:
        first, *keys = path.strip().split(".")
        figures = self._figures
        if first in self._others and keys:
            figures, (first, *keys) = self._others[first], keys
        if first not in figures.sources:
            raise _lost(path, first, [*figures.sources, *self._others])
        value = figures[first]
        for key in keys:
            if isinstance(value, list | tuple):
                value = {**{str(i): item for i, item in enumerate(value)}, "count": len(value)}
            if not isinstance(value, dict) or key not in value:
                raise _lost(path, key, list(value) if isinstance(value, dict) else [])
            value = value[key]
        return value

    def filled(self, text: str) -> str:
        """The text on one line, with a figure for each `{path}`, `{path:%}` or `{path:digits}`."""

        def fill(found: re.Match[str]) -> str:
            if found[1] is None:
                return found[0][0]
            path, _, style = found[1].partition(":")
            return worded(self.value(path), style)

        return PLACEHOLDER.sub(fill, " ".join(text.split()))

    def holds(self, condition: str) -> bool:
        """Whether a condition such as `result.loss < 0.1` is true."""
        left, sign, right = self.sides(condition)
        if sign in ORDERS:
            a, b = number_in(left), number_in(right)
            return a is not None and b is not None and ORDERS[sign](a, b)
        return _same(left, right, roughly=sign == "~") != (sign == "!=")

    def sides(self, condition: str) -> tuple[Any, str, Any]:
        found = CONDITION.fullmatch(condition.strip())
        if not found:
            raise InputError(f"“{condition}” is not like “result.loss < 0.1”, with its spaces.")
        try:  # decimals remember how many places were written
            right = json.loads(found[3].replace("'", '"'), parse_float=Decimal)
        except (ValueError, ArithmeticError, RecursionError):
            right = self.value(found[3])
        return self.value(found[1]), found[2], right


def number_in(value: Any) -> float | None:
    """A number, or one as it is shown or typed: “−0,5”, “1,024”, “92.0%” or “13/7”."""
    if isinstance(value, int | float | Decimal):
        value = str(value)
    if not isinstance(value, str):
        return None
    text = value.strip().replace("−", "-")
    grouped = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text)
    above, _, below = text.replace(",", "" if grouped else ".").removesuffix("%").partition("/")
    try:
        return float(above) / float(below or 1) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        return None


def worded(value: Any, style: str = "") -> str:
    if not re.fullmatch(r"%?|1[0-5]|[1-9]", style):
        raise InputError(f"After a colon comes % or a number of digits up to 15, not “{style}”.")
    if isinstance(value, list | tuple):
        items = [worded(item, style) for item in value[:MOST_LISTED]]
        if len(value) > MOST_LISTED:
            items.append("…")
        return f"({', '.join(items)})"
    if isinstance(value, dict):
        raise InputError(f"That path leads to a table. Add one of: {', '.join(value)}.")
    if value is None or isinstance(value, str | bool):
        return "undefined" if value is None else str(value)
    if style == "%":
        return f"{float(value):.1%}".replace("-", "−")
    if isinstance(value, int):
        return f"{value:,}".replace("-", "−")
    return figure(float(value), int(style or 4))


def _same(left: Any, right: Any, *, roughly: bool) -> bool:
    """`roughly` allows half a unit in the last place written on the right."""
    if isinstance(left, list | tuple) and isinstance(right, list | tuple):
        pairs = zip(left, right, strict=False)
        return len(left) == len(right) and all(_same(a, b, roughly=roughly) for a, b in pairs)
    a, b = number_in(left), number_in(right)
    if a is None or b is None:
        return bool(left == right)
    written = roughly and isinstance(right, int | Decimal)
    places = min(int(Decimal(right).as_tuple().exponent), 300) if written else None
    return abs(a - b) <= 1e-9 * max(abs(b), 1e-3) + (0 if places is None else 10.0**places / 2)


def _lost(path: str, key: str, known: list[str]) -> InputError:
    offer = f" There is: {', '.join(known[:24])}." if known else ""
    return InputError(f"There is no “{key}” in “{path}”.{offer}")
