"""How an answer follows from printed numbers and earlier answers, as a tree that JSON can hold.

A rule is a number, a text, or a sequence of an operation's name and its operands:

    ("Q", 3)                            the answer to question 3
    ("+", a, b), "−", "×", "/", "^"     arithmetic, and ("neg", a)
    ("√", a)                            any of `arithmetic.FUNCTIONS`
    ("<", a, b), "≤", "="               1 if it holds, or else 0; "=" also compares texts
    ("if", test, a, b)                  a unless the test is 0
    ("least", a, x, b, y, …)            whichever of x, y … has the least of a, b …; also "greatest"
    ("nth", n, a, x, b, y, …)           as "least", for the nth least, from 1
    ("merge", linkage, …)               any of `decisions.DECISIONS`

Of equals, the first is taken.
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from chalkstep.engine.base.arithmetic import FUNCTIONS, OPERATORS
from chalkstep.engine.base.decisions import DECISIONS, settled

Value = float | str
Rule = float | str | tuple[Any, ...] | list[Any]

CALCULATIONS: dict[str, Callable[..., float]] = {
    **{symbol: apply for symbol, (_, apply) in OPERATORS.items()},
    **FUNCTIONS,
    "^": math.pow,
    "neg": operator.neg,
    "<": lambda a, b: settled(a) < settled(b),
    "≤": lambda a, b: settled(a) <= settled(b),
}


def follow(rule: Rule, answers: Mapping[int, Value]) -> Value | None:
    """What a rule gives from these answers. None if one that it needs is missing or unusable."""
    try:
        value = _value(rule, answers)
    except (ArithmeticError, LookupError, TypeError, ValueError, RecursionError):
        return None
    return value if isinstance(value, str) or math.isfinite(value) else None


def needs(rule: Rule) -> list[int]:
    """The questions whose answers a rule reads, in order."""
    return sorted(set(_read(rule)))


def _read(rule: Rule) -> Iterator[int]:
    if isinstance(rule, str | float | int):
        return
    if rule[0] == "Q":
        yield rule[1]
    for operand in rule[1:]:
        yield from _read(operand)


def _value(rule: Rule, answers: Mapping[int, Value]) -> Value:
    if isinstance(rule, str):
        return rule
    if isinstance(rule, float | int):
        return float(rule)
    name, *operands = rule

    def number(operand: Rule) -> float:
        if isinstance(value := _value(operand, answers), str):
            raise TypeError(value)
        return value

    if name == "Q":
        return answers[operands[0]]
    if name == "if":
        return _value(operands[1] if number(operands[0]) else operands[2], answers)
    if name == "=":
        left, right = (_value(operand, answers) for operand in operands)
        if isinstance(left, str) or isinstance(right, str):
            return float(left == right)
        return float(settled(left) == settled(right))
    if name in ("least", "greatest", "nth"):
        place = int(number(operands.pop(0))) if name == "nth" else 1
        sizes = [settled(number(operand)) for operand in operands[::2]]
        order = sorted(range(len(sizes)), key=sizes.__getitem__, reverse=name == "greatest")
        return _value(operands[2 * order[place - 1] + 1], answers)
    if name in DECISIONS:
        return DECISIONS[name](*(_value(operand, answers) for operand in operands))
    values = [number(operand) for operand in operands]
    result = float(CALCULATIONS[name](*values))
    cancelled = name in ("+", "−") and abs(result) < 1e-12 * abs(values[0])
    return 0.0 if cancelled else result
