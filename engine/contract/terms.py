"""The terms of a sheet's arithmetic: printed numbers, earlier answers, and decisions."""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from chalkstep.engine.base.arithmetic import (
    DIGITS,
    UNROUNDED,
    Call,
    Expr,
    LongSum,
    Negation,
    Number,
    Operation,
    Power,
    as_shown,
    call,
    figure,
    num,
    total,
)
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.rules import Rule

Term = Expr | float
Test = Rule  # that gives 1 or 0
TYPED = 9  # a number of up to so many figures is printed in full
FAR = 1e300  # stands for a rival that is out of the running


@dataclass(frozen=True)
class Choice:
    """The answer to a question with options. In text it is its question's name."""

    number: int
    answer: str

    def is_(self, option: str) -> Test:
        return "=", ("Q", self.number), option

    def __str__(self) -> str:
        return f"Q{self.number}"


@dataclass(frozen=True)
class Ruled(Expr):
    """A term that follows from earlier answers by `rule`. With the right ones it is `shown`."""

    shown: Expr
    rule: Rule
    label: str = ""  # what a sheet prints for it; without one, its line's working is not printed

    def value(self, digits: int = UNROUNDED) -> float:
        return self.shown.value(digits)

    def text(self, digits: int = DIGITS) -> str:
        return self.label


@dataclass(frozen=True)
class Carried(Number):
    """An earlier answer, which by hand may be out by `drift`."""

    drift: float = 0.0


@dataclass(frozen=True)
class _Printed(Number):
    def text(self, digits: int = DIGITS) -> str:
        return super().text(_digits(self.number, digits))


@dataclass(frozen=True)
class _Unsure(Carried):
    def value(self, digits: int = UNROUNDED) -> float:
        return self.number

    def error(self, share: float) -> float:
        return self.drift


def _digits(value: float, usual: int = DIGITS) -> int:
    short = math.isclose(as_shown(value, TYPED), value, rel_tol=1e-13)
    return max(TYPED, usual) if short else usual


def printed(value: float) -> str:
    """A number as a sheet gives it: in full if it is short, and else to four figures."""
    return figure(value, _digits(value))


def listed(values: Floats | Sequence[float]) -> str:
    return f"({', '.join(map(printed, values))})"


def half_unit(value: float, digits: int) -> float:
    """The most that rounding to so many figures can change a number of this size."""
    return 0.5 * 10.0 ** (math.floor(math.log10(abs(value))) + 1 - digits) if value else 0.0


def rounding_of(value: float) -> float:
    """How far an answer may be out for being kept to four figures."""
    exact = math.isclose(as_shown(value, DIGITS), value, rel_tol=1e-12)
    return 0.0 if exact else half_unit(value, DIGITS)


def digits_for(plain: Expr, value: float) -> int:
    """The figures that a line's printed numbers need, which is more where they cancel."""
    loss = drift_of(plain, carried=False) / half_unit(value, DIGITS - 1) if value else 0.0
    return DIGITS + (math.ceil(math.log10(min(loss, 1e11))) + 1 if loss > 1 else 0)


def drift_of(plain: Expr, digits: int = DIGITS, *, carried: bool = True) -> float:
    """How far a line may be out for its printed and its `carried` numbers having been rounded."""

    def unsure(part: Expr) -> Expr:
        if isinstance(part, Carried):
            return _Unsure(part.number, drift=part.drift if carried else 0.0)
        if isinstance(part, Number):
            lost = abs(as_shown(part.number, _digits(part.number, digits)) - part.number)
            return _Unsure(part.number, drift=lost if lost > 1e-12 * abs(part.number) else 0.0)
        return part.mapped(unsure)

    try:
        return unsure(plain).error(0.0)
    except (ArithmeticError, ValueError):
        return 0.0


def resolved(expression: Expr) -> Expr:
    """With the right earlier answers put in, as the key has it."""
    if isinstance(expression, Ruled):
        return resolved(expression.shown)
    return expression.mapped(resolved)


def labelled(expression: Expr) -> Expr:
    """As the sheet prints it."""
    if type(expression) is Number:
        return _Printed(expression.number, expression.note)
    return expression.mapped(labelled)


def rule_of(expression: Expr) -> Rule:
    if isinstance(expression, Ruled):
        return expression.rule
    if isinstance(expression, LongSum):
        return rule_of(expression.whole)
    operands = tuple(map(rule_of, expression.operands()))
    if isinstance(expression, Operation):
        return expression.symbol, *operands
    if isinstance(expression, Call):
        return expression.name, *operands
    if isinstance(expression, Power):
        return "^", *operands, expression.exponent
    if isinstance(expression, Negation):
        return "neg", *operands
    return float(expression.number if isinstance(expression, Number) else expression.value())


def below(a: Term, b: Term) -> Test:
    return "<", rule_of(num(a)), rule_of(num(b))


def at_most(a: Term, b: Term) -> Test:
    return "≤", rule_of(num(a)), rule_of(num(b))


def any_of(tests: Sequence[Test]) -> Test:
    return "max", 0.0, 0.0, *tests


def as_in_key(choices: Sequence[Choice]) -> Test:
    return "min", 1.0, 1.0, *(choice.is_(choice.answer) for choice in choices)


def added(terms: Sequence[Term]) -> Expr:
    if not terms:
        return num(0)
    return total(np.zeros(len(terms)), lambda i: num(terms[i]), len(terms))


def multiplied(terms: Sequence[Term]) -> Expr:
    product: Expr = reduce(operator.mul, map(num, terms))
    return product


def weighed(weights: Sequence[Term] | Floats, inputs: Sequence[Term] | Floats) -> list[Expr]:
    """The terms of a dot product."""
    return [num(weight) * each for weight, each in zip(weights, inputs, strict=True)]


def least(terms: Sequence[Term]) -> Expr:
    return num(terms[0]) if len(terms) == 1 else call("min", *terms)


def most(terms: Sequence[Term]) -> Expr:
    return num(terms[0]) if len(terms) == 1 else call("max", *terms)
