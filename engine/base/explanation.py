"""One phase, explained: a sentence, its formulas, and the formulas with the real numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from chalkstep.engine.base.arithmetic import (
    DIGITS,
    Expr,
    LongSum,
    Number,
    Operation,
    as_shown,
    figure,
    stacked,
    within,
    written,
)

MOST_DIGITS = 17
ON_PAPER = 12  # sums of up to this many terms are written out where no panel limits them
LONGEST_SUM = 300  # characters; a sum of more terms than that, and longer, is a wall of figures
NOISE, SINGLE_NOISE = 1e-11, 1e-5  # the most of a number that rounding makes, in 64 and 32 bits
LEFT_OVER = 1e-14  # the most that is left when numbers of ordinary size cancel


@dataclass(frozen=True)
class Worked:
    """`name` = `expression` = `value`, where the value is the engine's own."""

    name: str
    expression: Expr
    value: float
    remark: str = ""
    digits: int = DIGITS  # of the answer

    def parts(self, most: int = ON_PAPER, *, stack: bool = False) -> tuple[str, str]:
        """The working and the answer as text, with sums of up to `most` terms in full.

        The working has as many figures as it takes for a calculator to give the answer to its
        last place. With `stack`, its fractions match `arithmetic.FRACTION`.
        """
        if isinstance(self.expression, Number):
            return f"{self.name} = ", figure(self.value, self.digits)
        working = _without_noise(written(self.expression, most))
        answer, digits = self._settled(working)
        exact = abs(_calculated(working, digits) - answer) <= _hair(working, answer)
        text = (stacked(working) if stack else working).text(digits)
        return f"{self.name} = {text} {'=' if exact else '≈'} ", figure(answer, self.digits)

    def _settled(self, working: Expr) -> tuple[float, int]:
        """The answer as it is shown, and the figures that its working needs."""
        if _is_noise(working, self.value):
            return 0.0, DIGITS
        answers, own = [float(self.value)], _calculated(working)
        # The engine's last place may be its own rounding, which no calculator would repeat.
        if abs(own - answers[0]) <= _error(working, SINGLE_NOISE):
            answers.append(own)
        for answer in (as_shown(value, self.digits) for value in answers):
            for digits in range(self.digits, MOST_DIGITS + 1):
                if as_shown(_calculated(working, digits), self.digits) == answer:
                    return answer, digits
        return as_shown(self.value, self.digits), self.digits

    def __str__(self) -> str:
        return "".join(self.parts()) + (f"   {self.remark}" if self.remark else "")


class Unanswered(str):
    """A line with “?” for its answer. It is text, which a panel may set as it would the line."""

    line: Worked

    @classmethod
    def of(cls, line: Worked) -> "Unanswered":
        text = cls(line.parts()[0].rstrip() + "\N{NO-BREAK SPACE}?")
        text.line = line
        return text


@dataclass(frozen=True)
class Explanation:
    """Formulas are LaTeX without numbers, so that each is typeset once. The rest is plain text."""

    sentence: str
    formulas: Sequence[str] = ()
    lines: Sequence[Worked | str] = ()

    def sum_lengths(self) -> list[int]:
        """The lengths of the sums that could be either written out or cut, longest first."""
        lines = (line.line if isinstance(line, Unanswered) else line for line in self.lines)
        worked = (line.expression for line in lines if isinstance(line, Worked))
        parts = (part for expression in worked for part in within(expression))
        sums = (part for part in parts if isinstance(part, LongSum))
        readable = (one for one in sums if one.count <= ON_PAPER or len(one.text()) <= LONGEST_SUM)
        return sorted({one.count for one in readable}, reverse=True)


def _calculated(working: Expr, digits: int = MOST_DIGITS) -> float:
    try:
        return working.value(digits)
    except (ArithmeticError, ValueError):  # rounding can make a divisor or a logarithm's input 0
        return math.nan


def _error(working: Expr, share: float) -> float:
    try:
        return working.error(share)
    except (ArithmeticError, ValueError):
        return 0.0


def _hair(working: Expr, answer: float) -> float:
    """A calculator's result this near to the answer is the answer, but for binary fractions."""
    return 1e-10 * abs(answer) if answer else _error(working, 1e-15)


def _is_noise(working: Expr, value: float) -> bool:
    """Whether the terms cancel, and leave only what the computer's own rounding made."""
    if not abs(value) < 1e-3:
        return False
    if abs(value) < 100 * LEFT_OVER and _calculated(working) == 0:
        return True
    share = SINGLE_NOISE / 100 if isinstance(value, np.float32) else NOISE
    # A small difference of large numbers, such as of two dates, is real for longer.
    return bool(abs(value) <= _error(working, share if abs(value) < 1e-6 else NOISE / 1000))


def _without_noise(working: Expr) -> Expr:
    """With 0 for what an earlier cancellation left. A product of halves is none of that."""
    parts = list(within(working))
    numbers = (part.number for part in parts if isinstance(part, Number))
    tiny = {number for number in numbers if 0 < abs(number) < LEFT_OVER}
    if not tiny or not any(isinstance(part, Operation) and part.symbol in "+−" for part in parts):
        return working
    result = _calculated(working)
    if abs(result) < 1e-6:  # they may then be all that the line is about
        tiny = set(filter(_is_left_over, tiny))

    def tidied(part: Expr) -> Expr:
        if isinstance(part, Number) and part.number in tiny:
            return replace(part, number=0.0)
        return part.mapped(tidied)

    tidy = tidied(working)
    return tidy if abs(_calculated(tidy) - result) < 100 * LEFT_OVER else working


def _is_left_over(number: float) -> bool:
    """Ordinary numbers cancel to a few units of their last bit, perhaps then shared among rows.

    A number that is truly tiny, such as a vanishing gradient, is no such simple fraction.
    """
    bits = number * 2**56
    return math.isclose(Fraction(bits).limit_denominator(10_000), bits, rel_tol=1e-15)
