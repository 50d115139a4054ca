"""One phase, explained: a sentence, its formulas, and the formulas with the real numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from chalkstep.engine.base.arithmetic import DIGITS, Expr, Number, as_shown, figure

MOST_DIGITS = 17


@dataclass(frozen=True)
class Worked:
    """`name` = `expression` = `value`, where the value is the engine's own."""

    name: str
    expression: Expr
    value: float
    remark: str = ""

    def parts(self) -> tuple[str, str]:
        """The working and the answer as text.

        The working has as many figures as a student needs to get the answer on a calculator,
        give or take one in its last place.
        """
        answer = figure(self.value)
        if isinstance(self.expression, Number):
            return f"{self.name} = ", answer
        shown, slack = as_shown(self.value, DIGITS), 0.0
        if shown and math.isfinite(shown):
            slack = 10.0 ** (math.floor(math.log10(abs(shown))) - DIGITS + 1)
        if "·" not in answer:  # a whole number is written out to its units
            slack = min(slack, 1.0)
        enough = (d for d in range(DIGITS, MOST_DIGITS) if self._gives(shown, d, 1.5 * slack))
        digits = next(enough, DIGITS)  # when none will do, the answer is rounding noise
        sign = "=" if self._gives(shown, digits, 1e-6 * slack) else "≈"
        return f"{self.name} = {self.expression.text(digits)} {sign} ", answer

    def _gives(self, answer: float, digits: int, slack: float) -> bool:
        try:
            return abs(self.expression.value(digits) - answer) <= slack
        except (ArithmeticError, ValueError):
            # Rounding can make a divisor or a logarithm's input 0.
            return False

    def __str__(self) -> str:
        return "".join(self.parts()) + (f"   {self.remark}" if self.remark else "")


@dataclass(frozen=True)
class Explanation:
    """Formulas are LaTeX without numbers, so that each is typeset once. The rest is plain text."""

    sentence: str
    formulas: Sequence[str] = ()
    lines: Sequence[Worked | str] = ()
