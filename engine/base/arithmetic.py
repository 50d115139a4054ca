"""Arithmetic to show: expressions of real numbers that print as a person would write them.

`num(0.5) * 2 + 1` prints as "0.5 × 2 + 1" and can be evaluated, which lets tests hold every
expression on screen against the engine's own value.
"""

import math
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from decimal import Decimal
from itertools import accumulate
from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import Floats

DIGITS = 4
UNROUNDED = 18  # more figures than a float has
MOST_TERMS = 30  # a longer sum is cut, however much room there is
# Text with stacked fractions has, for each, its top, its bottom and how it reads on one line.
OPEN, BAR, CLOSE = "\ue002", "\ue003", "\ue004"
FRACTION = re.compile(f"{OPEN}(.*?){BAR}(.*?){BAR}(.*?){CLOSE}")
REST = re.compile(r"\[(sum of [\d,]+ more): ([^\]]+)\]")
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# How tightly each kind of expression binds; a looser operand gets brackets.
SUM, PRODUCT, POWER, ATOM = range(4)

OPERATORS: dict[str, tuple[int, Callable[[Any, Any], Any]]] = {
    "+": (SUM, operator.add),
    "−": (SUM, operator.sub),
    "×": (PRODUCT, operator.mul),
    "/": (PRODUCT, operator.truediv),
}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "√": math.sqrt,
    "abs": abs,
    "exp": math.exp,
    "ln": math.log,
    "log₂": math.log2,
    "sin": math.sin,
    "cos": math.cos,
    "tanh": math.tanh,
    "σ": lambda z: math.exp(min(z, 0)) / (1 + math.exp(-abs(z))),
    "sign": lambda z: 1.0 if z >= 0 else -1.0,
    "step": lambda z: 1.0 if z >= 0 else 0.0,
    "min": min,
    "max": max,
}


def figure(value: float, digits: int = DIGITS) -> str:
    """A number to `digits` significant figures, with a true minus sign and powers of ten."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "−∞" if value < 0 else "∞"
    value = _half_up(value, digits)
    if 10**digits - 0.5 <= abs(value) < 1e7:
        text = f"{value:.0f}"
    else:
        text, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
        if exponent:
            text += "·10" + str(int(exponent)).translate(SUPERSCRIPTS)
    return text.replace("-", "−")


def digits_within(value: float, spread: float) -> int:
    """The figures that tell apart numbers near `value` with this spread, such as longitudes."""
    if not 0 < spread < abs(value) < math.inf:
        return DIGITS
    return min(12, max(DIGITS, math.floor(math.log10(abs(value)) - math.log10(spread)) + 3))


def as_shown(value: float, digits: int) -> float:
    """The number that `figure` shows."""
    return rounded(_half_up(value, digits), digits) if digits < 17 else float(value)


def _half_up(value: float, digits: int = DIGITS) -> float:
    """A hair further from zero, so that a final 5 rounds up as it does by hand, not to even."""
    value = float(value)
    hair = 2**-40 if digits <= 6 else 2**-50  # 1.00025 − 0.9 comes out just short of 0.10025
    return value * (1 + hair) if digits <= 12 and abs(value) < 1e300 else value


def rounded(value: float, digits: int) -> float:
    """A tidy value for a setting, to so many significant figures."""
    return float(f"{value:.0f}" if 10**digits <= abs(value) < 1e7 else f"{value:.{digits}g}")


def percent(share: float) -> str:
    """To one decimal at most, but never rounded up to 100%, which means no mistake at all."""
    return f"{min(round(_half_up(100 * share), 1), 99.9 if share < 1 else 100):g}%"


def score_text(score: float) -> str:
    """A score of at most 1 to three decimals. As with `percent`, only a perfect one reads so."""
    if not score > -10:  # R² has no floor
        return figure(score, 3)
    shown = 1 if score > 1 - 1e-12 else min(_half_up(score), 0.999)
    return f"{shown:z.3f}".replace("-", "−")


def sub(symbol: str, index: int) -> str:
    """A symbol with a subscript, such as w₂."""
    return symbol + str(index).translate(SUBSCRIPTS)


def counted(count: int, noun: str, plural: str = "") -> str:
    """A count with its noun, such as "1 point" or "1,200 points"."""
    return f"{count:,} {noun if count == 1 else plural or plural_of(noun)}"


def plural_of(noun: str) -> str:
    if noun.endswith("ry"):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("tch", "ss")) else "s")


class Expr:
    """An expression. Combine with + − * / and ** (a whole power); plain numbers may join in."""

    def value(self, digits: int = UNROUNDED) -> float:
        """The result when every number in it is first rounded to `digits` figures."""
        raise NotImplementedError

    def text(self, digits: int = DIGITS) -> str:
        raise NotImplementedError

    def binding(self, text: str) -> int:
        return ATOM

    def operands(self) -> tuple["Expr", ...]:
        return ()

    def mapped(self, change: Callable[["Expr"], "Expr"]) -> "Expr":
        """With each of its operands changed."""
        return self

    def error(self, share: float) -> float:
        """How far the value could move if each number in it were out by a small `share`."""
        return share * abs(self.value())

    def operand(self, digits: int, least: int, *, leading: bool = False) -> str:
        """The text, in brackets if it binds less tightly than `least` or brings a second sign."""
        text = self.text(digits)
        loose = self.binding(text) < least or (text.lstrip(OPEN)[0] == "−" and not leading)
        return f"({text})" if loose else text

    def __add__(self, other: "Expr | float") -> "Expr":
        return Operation("+", self, num(other))

    def __sub__(self, other: "Expr | float") -> "Expr":
        return Operation("−", self, num(other))

    def __mul__(self, other: "Expr | float") -> "Expr":
        return Operation("×", self, num(other))

    def __truediv__(self, other: "Expr | float") -> "Expr":
        return Operation("/", self, num(other))

    def __neg__(self) -> "Expr":
        return Negation(self)

    def __pow__(self, exponent: int) -> "Expr":
        return Power(self, exponent)


@dataclass(frozen=True)
class Number(Expr):
    """A number, perhaps with a note on where it came from."""

    number: float
    note: str = ""

    def value(self, digits: int = UNROUNDED) -> float:
        return as_shown(self.number, digits)

    def text(self, digits: int = DIGITS) -> str:
        return figure(self.number, digits) + (f" [{self.note}]" if self.note else "")

    def binding(self, text: str) -> int:
        return PRODUCT if "·" in text else ATOM


@dataclass(frozen=True)
class Rest(Number):
    """The last `count` terms of a sum, added up. Words come first, or it would pass for a term."""

    count: int = 0

    def text(self, digits: int = DIGITS) -> str:
        return f"[sum of {self.count:,} more: {figure(self.number, digits)}]"

    def binding(self, text: str) -> int:
        return ATOM


@dataclass(frozen=True)
class LongSum(Expr):
    """A sum of `count` terms, both ways. Whoever knows the room chooses, with `written`."""

    whole: Expr
    cut: Expr
    count: int

    def value(self, digits: int = UNROUNDED) -> float:
        return self.whole.value(digits)

    def text(self, digits: int = DIGITS) -> str:
        return self.whole.text(digits)

    def binding(self, text: str) -> int:
        return SUM

    def operands(self) -> tuple[Expr, ...]:
        return (self.whole,)

    def mapped(self, change: Callable[[Expr], Expr]) -> Expr:
        return LongSum(change(self.whole), change(self.cut), self.count)

    def error(self, share: float) -> float:
        return self.whole.error(share)


@dataclass(frozen=True)
class Operation(Expr):
    """One of `OPERATORS` between two expressions."""

    symbol: str
    left: Expr
    right: Expr

    def value(self, digits: int = UNROUNDED) -> float:
        level, apply = OPERATORS[self.symbol]
        left, right = self.left.value(digits), self.right.value(digits)
        result: float = apply(left, right)
        if level == SUM and digits < UNROUNDED and abs(result) < abs(left) / 100:
            # Where numbers all but cancel, binary would show through the figures that are printed.
            printed = (Decimal(f"{side:.{max(digits, 15)}g}") for side in (left, right))
            return float(apply(*printed))
        return result

    def text(self, digits: int = DIGITS) -> str:
        level = OPERATORS[self.symbol][0]
        left = self.left.operand(digits, level, leading=True)
        right = self.right.operand(digits, level + (self.symbol in "−/"))
        return f"{left} {self.symbol} {right}"

    def binding(self, text: str) -> int:
        return OPERATORS[self.symbol][0]

    def operands(self) -> tuple[Expr, ...]:
        return self.left, self.right

    def mapped(self, change: Callable[[Expr], Expr]) -> Expr:
        return type(self)(self.symbol, change(self.left), change(self.right))

    def error(self, share: float) -> float:
        left, right = self.left.error(share), self.right.error(share)
        if self.symbol == "×":
            return left * abs(self.right.value()) + right * abs(self.left.value())
        if self.symbol == "/":
            return (left + right * abs(self.value())) / abs(self.right.value())
        return left + right


class Bracketed(Operation):
    """A sum or difference that is one term of a longer sum."""

    def text(self, digits: int = DIGITS) -> str:
        return f"({super().text(digits)})"

    def binding(self, text: str) -> int:
        return ATOM


class Stacked(Operation):
    """A division whose text matches `FRACTION`."""

    def text(self, digits: int = DIGITS) -> str:
        forms = self.left.text(digits), self.right.text(digits), super().text(digits)
        return OPEN + BAR.join(forms) + CLOSE


@dataclass(frozen=True)
class Negation(Expr):
    """Minus an expression."""

    inner: Expr

    def value(self, digits: int = UNROUNDED) -> float:
        return -self.inner.value(digits)

    def text(self, digits: int = DIGITS) -> str:
        return "−" + self.inner.operand(digits, PRODUCT)

    def binding(self, text: str) -> int:
        return PRODUCT

    def operands(self) -> tuple[Expr, ...]:
        return (self.inner,)

    def mapped(self, change: Callable[[Expr], Expr]) -> Expr:
        return Negation(change(self.inner))

    def error(self, share: float) -> float:
        return self.inner.error(share)


@dataclass(frozen=True)
class Power(Expr):
    """An expression to a whole power."""

    base: Expr
    exponent: int

    def value(self, digits: int = UNROUNDED) -> float:
        return self.base.value(digits) ** self.exponent

    def text(self, digits: int = DIGITS) -> str:
        return self.base.operand(digits, ATOM) + str(self.exponent).translate(SUPERSCRIPTS)

    def binding(self, text: str) -> int:
        return POWER

    def operands(self) -> tuple[Expr, ...]:
        return (self.base,)

    def mapped(self, change: Callable[[Expr], Expr]) -> Expr:
        return Power(change(self.base), self.exponent)

    def error(self, share: float) -> float:
        size = abs(self.base.value())
        return abs((size + self.base.error(share)) ** self.exponent - size**self.exponent)


@dataclass(frozen=True)
class Call(Expr):
    """One of `FUNCTIONS` with its arguments."""

    name: str
    arguments: tuple[Expr, ...]

    def value(self, digits: int = UNROUNDED) -> float:
        return FUNCTIONS[self.name](*(argument.value(digits) for argument in self.arguments))

    def text(self, digits: int = DIGITS) -> str:
        inside = ", ".join(argument.text(digits) for argument in self.arguments)
        return f"|{inside}|" if self.name == "abs" else f"{self.name}({inside})"

    def operands(self) -> tuple[Expr, ...]:
        return self.arguments

    def mapped(self, change: Callable[[Expr], Expr]) -> Expr:
        return Call(self.name, tuple(map(change, self.arguments)))

    def error(self, share: float) -> float:
        if self.name in ("sign", "step"):
            return 0.0
        value = self.value()
        moved = FUNCTIONS[self.name](*(one.value() + one.error(share) for one in self.arguments))
        return abs(moved - value) + share * abs(value)


def num(value: Expr | float, note: str = "") -> Expr:
    """A number as an expression. A note says in a word or two where it came from."""
    return value if isinstance(value, Expr) else Number(float(value), note)


def call(name: str, *arguments: Expr | float) -> Expr:
    """One of `FUNCTIONS`, applied."""
    return Call(name, tuple(num(argument) for argument in arguments))


def within(expression: Expr) -> Iterator[Expr]:
    """An expression and all its parts."""
    waiting = [expression]
    while waiting:
        yield (part := waiting.pop())
        waiting += part.operands()


def written(expression: Expr, most: int) -> Expr:
    """With its sums of up to `most` terms in full, and longer ones cut."""
    if isinstance(expression, LongSum):
        return written(expression.whole if expression.count <= most else expression.cut, most)
    return expression.mapped(lambda part: written(part, most))


def stacked(expression: Expr) -> Expr:
    """With its fractions marked for stacking. One inside another keeps its slash."""
    if isinstance(expression, Operation) and expression.symbol == "/":
        return Stacked("/", expression.left, expression.right)
    return expression.mapped(stacked)


# Sums of up to this many terms are never cut. A worksheet has the room.
IN_FULL = ContextVar("IN_FULL", default=0)


def total(
    terms: Floats, term: Callable[[int], Expr], show: int = 3, first: int | None = None
) -> Expr:
    """The sum of `terms`, each written as `term(i)`. Short of room, only `show` of them are.

    `first` is a term to begin with, such as the selected point's.
    """
    count, uncut = len(terms), max(show + 1, IN_FULL.get())
    kept = count if count <= max(uncut, MOST_TERMS) else show
    order = [] if first is None else [first]
    order = (order + [i for i in range(kept) if i != first])[:kept]
    each = [term(index) for index in order]
    sums: list[Expr] = list(accumulate(map(_as_term, each) if count > 1 else each, operator.add))
    if count <= uncut:
        return sums[-1]
    rest = Rest(float(np.delete(terms, order[:show]).sum(dtype=float)), count=count - show)
    cut = sums[show - 1] + rest
    return LongSum(sums[-1], cut, count) if kept == count else cut


def _as_term(term: Expr) -> Expr:
    if isinstance(term, Operation) and term.symbol in "+−":
        return Bracketed(term.symbol, term.left, term.right)
    return term


def dot(weights: Floats, inputs: Floats, bias: float | None = None, show: int = 3) -> Expr:
    """bias + w₁ × x₁ + w₂ × x₂ …"""
    if bias is None:
        return total(weights * inputs, lambda i: num(weights[i]) * inputs[i], show)
    terms = np.append(bias, weights * inputs)  # one flat sum, which needs no outer brackets
    return total(terms, lambda i: num(weights[i - 1]) * inputs[i - 1] if i else num(bias), show + 1)


def squared_distance(a: Floats, b: Floats, show: int = 2) -> Expr:
    """(a₁ − b₁)² + (a₂ − b₂)² …"""
    return total((a - b) ** 2, lambda i: (num(a[i]) - b[i]) ** 2, show)


def vector(values: Floats | Sequence[float], show: int = 4) -> str:
    """Numbers in brackets, cut short if there are many."""
    figures = [figure(value) for value in values[:show]] + (["…"] if len(values) > show else [])
    return f"({', '.join(figures)})"
