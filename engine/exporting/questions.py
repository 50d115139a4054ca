"""Turning explanations into questions.

A number becomes a gap only if the student can find it, in the data or in an earlier answer. Every
other number stays printed, so that nothing is needed but the sheet.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from engine.arithmetic import DIGITS, Number, figure
from engine.explanation import MOST_DIGITS, Explanation, Worked

GAP = "\ue000"  # no real character, so that the user's own text cannot be taken for a gap
NUMBER = r"−?\d+(?:\.\d+)?(?:·10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"
# Brackets round a negative number would give its sign away. A sum of many terms is never a gap.
OPERAND = re.compile(rf"(?<![\w√])\(({NUMBER})\)|(?<![\w.])({NUMBER})(?![\d.·]| \[\S+ more)")
CONSTANTS = ("0", "1", "−1", "2")  # more likely part of the formula than of the data
NAMED = re.compile(r"“[^”]*”|(?:points?|unit|layer|row|column|component|move) \d+", re.IGNORECASE)
SUBJECT = re.compile(r"\b(?:point \d+|μ[₀-₉]+)", re.IGNORECASE)
VERDICT = re.compile(
    r", so (?!that)|^(So|That) |\bwins\b|gains most|\bis (right|wrong|nearest)|: too "
)


@dataclass(frozen=True)
class Question:
    """One line of arithmetic to complete."""

    lead: str  # what it is about, if that has changed
    gapped: str
    answer: Worked


@dataclass(frozen=True)
class Exercise:
    """One phase: what the student is told, and what only the key says."""

    heading: str
    prompt: str
    formulas: tuple[str, ...]
    questions: tuple[Question, ...]
    solution: Explanation


class Setter:
    """Sets exercises in order, remembering what the student knows by then."""

    def __init__(self, data: Iterable[float]) -> None:
        self._findable: set[str] = set()
        self._answers: set[str] = set()
        self._asked: set[str] = set()
        self._recent: set[str] = set()  # this part's answers, which are gaps even if constants
        for value in data:
            self._findable |= _forms(value)

    def begin_part(self) -> None:
        """Within a part, a line that is shown again is not asked again."""
        self._asked.clear()
        self._recent.clear()

    def exercise(self, heading: str, explanations: list[Explanation]) -> Exercise:
        """Several explanations are the same phase, each for another subject."""
        first, several = explanations[0], len(explanations) > 1
        prompt, repeats = _prompt(first, general=several), set(self._asked)
        questions: list[Question] = []
        solution: list[Worked | str] = []
        for explanation in explanations:
            givens, subject = _givens(explanation), subject_of(explanation)
            lines = [x for x in explanation.lines if isinstance(x, str) or str(x) not in repeats]
            lead = " ".join(self._gapped(g, self._answers) for g in givens if not VERDICT.search(g))
            if subject not in f"{lead} {prompt}".lower():
                lead = f"For {subject}: {lead}".strip()
            solution += [f"For {subject}:"] * (several and not givens) + lines
            for index, line in enumerate(x for x in lines if isinstance(x, Worked)):
                questions.append(Question("" if index else lead, self._ask(line), line))
        key = Explanation(prompt if several else first.sentence, first.formulas, solution)
        return Exercise(heading, prompt, tuple(first.formulas), tuple(questions), key)

    def _ask(self, line: Worked) -> str:
        working = line.parts()[0].removeprefix(line.name)
        if not isinstance(line.expression, Number):
            working = self._gapped(working, self._findable | self._recent)
        self._asked.add(str(line))
        self._recent.add(figure(line.value))
        self._findable |= _forms(line.value)
        self._answers |= {form for form in _forms(line.value) if "." in form}
        return line.name + working

    @staticmethod
    def _gapped(text: str, hidden: set[str]) -> str:
        gapped = OPERAND.sub(lambda m: GAP if (m[1] or m[2]) in hidden else m[0], text)
        return gapped.replace(f"{GAP}²", f"({GAP})²")


def subject_of(explanation: Explanation) -> str:
    """The point or centroid whose numbers are shown, if it says."""
    found = SUBJECT.search(" ".join([explanation.sentence, *_givens(explanation)]))
    return found[0].lower() if found else ""


def _givens(explanation: Explanation) -> list[str]:
    """Text before the arithmetic sets it up; text after it is a conclusion."""
    return list(map(str, takewhile(lambda line: isinstance(line, str), explanation.lines)))


def _forms(value: float) -> set[str]:
    """Each way in which the arithmetic may write a number."""
    return {figure(value, digits) for digits in range(DIGITS, MOST_DIGITS)}.difference(CONSTANTS)


def _prompt(explanation: Explanation, *, general: bool = False) -> str:
    """The sentences that say what to do, without those that say how it comes out."""
    kept = " ".join(
        sentence
        for sentence in re.split(r"(?<=[.?;]) ", explanation.sentence)
        if not VERDICT.search(sentence)
        and not re.search(rf"(?<!\w){NUMBER}", NAMED.sub("", sentence))
        and not (general and SUBJECT.search(sentence))
    )
    return re.sub(";$", ".", kept)
