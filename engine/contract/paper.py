"""Setting a sheet's questions, each from printed numbers and earlier answers.

Asking gives back the answer as an expression that remembers its question. Whatever is built from
it prints as Q3, never as its value, and has a rule that a student's own Q3 can be put through.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic

from chalkstep.engine.base.arithmetic import DIGITS, Expr, Number, num, stacked, within
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.decisions import settled
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.base.rules import Rule, Value, follow, needs
from chalkstep.engine.contract.records import T
from chalkstep.engine.contract.sheet import Exercise, SheetQuestion
from chalkstep.engine.contract.terms import (
    Carried,
    Choice,
    Ruled,
    Term,
    Test,
    as_in_key,
    digits_for,
    drift_of,
    half_unit,
    labelled,
    resolved,
    rounding_of,
    rule_of,
)
from chalkstep.engine.scene.marks import Scene

ENOUGH, MOST_QUESTIONS = 16, 150
AGREED = 1e-6  # the share by which a line may differ from the engine's own number
CLOSE = 1e-3  # rivals this near, as a share of their size, are a tie by hand


class UnworkableError(Exception):
    """These steps cannot be set in the algorithm's own way, so its explanations are used."""


class TooLongError(UnworkableError):
    """More questions than a sheet can hold."""


@dataclass(frozen=True, eq=False)
class Inputs:
    """The numbers that the arithmetic reads for each row, which the sheet's table must hold."""

    values: Floats
    names: Sequence[str]
    scaled: bool


@dataclass(frozen=True, eq=False)
class Course(Generic[T]):
    """The run from where the sheet begins."""

    advance: Callable[[], T | None]  # by one part; None at the end or at a live edit
    start: T
    steps: int | None = None  # as many as were asked for


class Paper(Generic[T]):
    """A sheet being set. Only what is passed as text or as a plain number is ever printed."""

    def __init__(self, course: Course[T], query: str = "") -> None:
        self.course = course
        self.query = query  # the pinned query's entries, in words
        self.givens: list[str] = []
        self.inputs: Inputs | None = None
        self.cover: Callable[[Scene], Scene] | None = None  # takes answers out of the picture
        self.answers: dict[int, Value] = {}
        self.asks_query = self.is_whole = False
        self.phase: int | None = None  # of the last part, if the sheet ends within it
        self._exercises: list[Exercise] = []
        self._facts: dict[int, str] = {}  # each answer, in words that stand alone
        self._subject = self._lead = self._said = ""

    @property
    def exercises(self) -> tuple[Exercise, ...]:
        return tuple(one for one in self._exercises if one.questions)

    def parts(self, enough: int = ENOUGH) -> Iterator[tuple[T, T]]:
        """The states before and after each part, in whole steps: as asked, or until `enough`."""
        before, steps = self.course.start, self.course.steps
        while after := self.course.advance():
            yield before, after
            done = after.step - self.course.start.step
            if not after.part and (done >= steps if steps else len(self.answers) >= enough):
                return
            before = after

    def whole(self) -> T:
        """The last state, for a sheet that is one problem whatever step is on show."""
        self.is_whole, state = True, self.course.start
        while after := self.course.advance():
            state = after
        return state

    def exercise(self, heading: str, prompt: str, *formulas: str) -> None:
        self._exercises.append(Exercise(heading, prompt, formulas, (), Explanation("", (), ())))
        self.about("")

    def about(self, subject: str, lead: str = "") -> None:
        """What the next questions are about, such as "point 3", and what is said before them."""
        self._subject = subject
        self._lead = self._said = lead or (subject and f"For {subject}:")

    def remark(self, line: Worked | str) -> None:
        """A line for the key alone."""
        last = self._exercises[-1]
        solution = replace(last.solution, lines=(*last.solution.lines, line))
        self._exercises[-1] = replace(last, solution=solution)

    def ask(
        self,
        name: str,
        term: Term,
        engine: float | None = None,
        *,
        show: bool | None = None,
        slack: float = 0.0,
        after: Sequence[Choice] = (),
    ) -> Expr:
        """A number, which must agree with the `engine`'s if that is given.

        Unless `show` says, the working is printed if it has an earlier answer. One that turns on
        a decision never is. `after` has the decisions that it rests on without reading them.
        `slack` is a difference too small to matter, however small the answer.
        """
        expression = num(term)
        rule, plain = rule_of(expression), resolved(expression)
        value = self._followed(rule)
        if engine is not None and abs(value - engine) > AGREED * abs(value) + _noise(plain):
            raise UnworkableError(f"{name} is {value}, not {engine}")
        ruled = [part for part in within(expression) if isinstance(part, Ruled)]
        show = (bool(ruled) if show is None else show) and all(part.label for part in ruled)
        line = Worked(name, plain, value)
        working, answer = line.parts()
        gapped = alone = f"{name} = "
        digits = digits_for(plain, value) if show else DIGITS
        if show and not isinstance(expression, Number):
            gapped, alone = f"{name} = {stacked(labelled(expression)).text(digits)} = ", working
        drift = drift_of(plain, digits)
        allowed = half_unit(value, DIGITS - 1)
        if not (drift or rounding_of(value)):
            allowed = min(allowed, 0.05)
        given = _read(rule if not show else 0.0, after)
        question = self._question(name, gapped, value, rule, working + answer, alone + "?", given)
        self._add(
            replace(question, tolerance=drift + max(allowed, slack)), line, f"{name} = {answer}"
        )
        carried = Carried(
            value, drift=drift + (half_unit(value, DIGITS) if drift else rounding_of(value))
        )
        return Ruled(carried, ("Q", question.number), f"Q{question.number}")

    def choose(
        self,
        words: str,
        rule: Rule,
        options: Sequence[str],
        engine: str | None = None,
        *,
        tied: bool = False,
        after: Sequence[Choice] = (),
    ) -> Choice:
        """One of `options`, which must be the `engine`'s if that is given."""
        answer = follow(rule, self.answers)
        if not isinstance(answer, str) or engine not in (None, answer):
            raise UnworkableError(f"{words} {answer}, not {engine}")
        if len(set(options)) < len(options):
            raise UnworkableError(f"{words} has two options of one name")
        working, given = f"{words} {answer}", _read(rule, after)
        question = self._question(words, f"{words} ", answer, rule, working, words, given)
        self._add(replace(question, options=tuple(options), tied=tied), working, working)
        return Choice(question.number, answer)

    def pick(
        self,
        words: str,
        rivals: Sequence[tuple[str, Term]],
        engine: str | None = None,
        *,
        greatest: bool = False,
        place: int = 1,
        options: Sequence[str] = (),
        called: Mapping[str, str] | None = None,
        after: Sequence[Choice] = (),
        astray: Rule | None = None,
    ) -> Choice:
        """The rival with the least or greatest number, or the one in another `place`.

        Of equals it is the first. Where the engine takes a later one, the question says so.
        `called` gives the option that stands for each rival, if that is not its name.
        `astray` gives the answer for a student who chose otherwise in one of `after`.
        """
        names, terms = [name for name, _ in rivals], [num(term) for _, term in rivals]
        rules = [("neg", rule_of(term)) if greatest else rule_of(term) for term in terms]
        sizes = [settled(self._followed(rule)) for rule in rules]
        order = sorted(range(len(sizes)), key=sizes.__getitem__)
        own = order[place - 1]
        level = [names[i] for i in order if sizes[i] == sizes[own]]
        beside = [i for i in order[max(0, place - 2) : place + 1] if i != own]
        tied = any(self.close(terms[own], terms[i]) for i in beside)
        if engine != names[own] and engine in level:
            words += f" (This time, of those that tie, take number {level.index(engine) + 1}.)"
            place = 1 + order.index(names.index(engine))
        if called:
            names, engine = [called[name] for name in names], engine and called[engine]
        rule: Rule = ("nth", place, *(x for pair in zip(rules, names, strict=True) for x in pair))
        if after and astray:
            rule = "if", as_in_key(after), rule, astray
        return self.choose(words, rule, options or names, engine, tied=tied, after=after)

    def unasked(self, term: Term) -> Expr:
        """A number that the student works out on the way. The key has only its value."""
        rule, value = rule_of(num(term)), self.value(term)
        drift = drift_of(resolved(num(term))) + rounding_of(value)
        return Ruled(Carried(value, drift=drift), rule if needs(rule) else value)

    def value(self, term: Term) -> float:
        return self._followed(rule_of(num(term)))

    def _followed(self, rule: Rule) -> float:
        value = follow(rule, self.answers)
        if not isinstance(value, float):
            raise UnworkableError("a number cannot be worked out")
        return value

    def close(self, a: Term, b: Term) -> bool:
        """Whether rounding could turn the order of two numbers."""
        x, y = self.value(a), self.value(b)
        slack = drift_of(resolved(num(a))) + drift_of(resolved(num(b)))
        return abs(x - y) <= slack + CLOSE * max(abs(x), abs(y))

    def when(self, test: Test, then: Term, otherwise: Term) -> Expr:
        """One of two numbers, as a test of earlier answers decides."""
        taken = then if follow(test, self.answers) else otherwise
        return Ruled(num(taken), ("if", test, rule_of(num(then)), rule_of(num(otherwise))))

    def among(
        self,
        terms: Sequence[tuple[Test, Term]],
        combine: Callable[[Sequence[Term]], Expr],
        neutral: float = 0.0,
    ) -> Expr:
        """The sum, say, of the terms that pass their tests. The others count as `neutral`."""
        passed = [term for test, term in terms if follow(test, self.answers)]
        every = combine([self.when(test, term, neutral) for test, term in terms])
        return Ruled(combine(passed), rule_of(every))

    def nth(self, terms: Sequence[Term], place: Term) -> Expr:
        """The term in this place from the least, which is 1. A place is rounded down."""
        rules = [rule_of(num(term)) for term in terms]
        rule = "nth", rule_of(num(place)), *(each for one in rules for each in (one, one))
        return Ruled(num(sorted(terms, key=self.value)[int(self.value(place)) - 1]), rule)

    def by(self, choice: Choice, terms: Mapping[str, Term]) -> Expr:
        """The number that goes with whichever option was chosen."""
        pairs = ((choice.is_(option), rule_of(num(term))) for option, term in terms.items())
        rule = ("greatest", *(each for pair in pairs for each in pair))
        return Ruled(num(terms[choice.answer]), rule)

    def _question(
        self,
        name: str,
        gapped: str,
        answer: Value,
        rule: Rule,
        working: str,
        line: str,
        given: Sequence[int],
    ) -> SheetQuestion:
        if len(self.answers) == MOST_QUESTIONS:
            raise TooLongError
        known = "; ".join(f"[Q{number}] {self._facts[number]}" for number in given)
        alone = " ".join(filter(None, [known and f"Known: {known}.", self._said, line]))
        number = len(self.answers) + 1
        return SheetQuestion(number, name, self._lead, gapped, answer, rule, working, alone)

    def _where(self) -> str:
        return ", ".join(filter(None, [self._exercises[-1].heading, self._subject]))

    def _add(self, question: SheetQuestion, line: Worked | str, fact: str) -> None:
        self.answers[question.number] = question.answer
        self._facts[question.number] = ": ".join(filter(None, [self._where(), fact]))
        if self._lead:
            self.remark(self._lead)
        label, self._lead = f"Q{question.number}.  ", ""
        self.remark(
            label + line if isinstance(line, str) else replace(line, name=label + line.name)
        )
        last = self._exercises[-1]
        self._exercises[-1] = replace(last, questions=(*last.questions, question))


def _read(rule: Rule, after: Sequence[Choice]) -> list[int]:
    return sorted({*needs(rule), *(choice.number for choice in after)})


def _noise(plain: Expr) -> float:
    """How far the engine's own rounding may take it from a line whose terms cancel."""
    sizes = [abs(part.number) for part in within(plain) if isinstance(part, Number)]
    return 1e-9 * max(sizes, default=0.0)
