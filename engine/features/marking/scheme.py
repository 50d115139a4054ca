"""The marking scheme: every sheet's answers, and how each follows from earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Final, Literal

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError, with_config

from chalkstep.engine.base.decisions import DECISIONS, settled
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.rules import CALCULATIONS, Rule, Value, follow, needs
from chalkstep.engine.contract.sheet import SheetQuestion
from chalkstep.engine.data.reading.notes import quoted
from chalkstep.engine.features.homework.papers import Homework
from chalkstep.engine.features.marking.names import name_key

SCHEME = "scheme.json"
FORMAT: Final = 1
MOST_BYTES = 200_000_000
OPERATIONS = {*CALCULATIONS, *DECISIONS, "=", "if", "least", "greatest", "nth"}
STRICT = ConfigDict(strict=True, allow_inf_nan=False)


@with_config(STRICT)
@dataclass(slots=True)
class Asked:
    """One question. Its number is its place in the list, from 1."""

    name: str
    answer: float | str
    tolerance: Annotated[float, Field(ge=0)]
    working: str
    rule: list[Any] | None = None  # only if it uses earlier answers
    options: tuple[str, ...] = ()
    also: tuple[str, ...] = ()  # the options that rounding could lead to


@with_config(STRICT)
@dataclass(slots=True)
class AnswerKey:
    """One sheet. `file` names its feedback, so it can lead nowhere outside the folder."""

    student: str
    file: Annotated[str, Field(pattern=r'^[^\x00-\x1f/\\:*?"<>|]+$', max_length=200)]
    questions: list[Asked]


@with_config(STRICT)
@dataclass(slots=True)
class Scheme:
    """What scheme.json holds."""

    format: Literal[1]
    title: str
    sheets: Annotated[list[AnswerKey], Field(min_length=1)]


ADAPTER = TypeAdapter(Scheme)


def scheme_of(homework: Homework) -> Scheme:
    sheets = [
        AnswerKey(student=paper.student, file=paper.stem, questions=asked_in(paper.sheet.questions))
        for paper in homework.papers
    ]
    return Scheme(format=FORMAT, title=homework.title, sheets=sheets)


def asked_in(questions: tuple[SheetQuestion, ...]) -> list[Asked]:
    found = []
    for question in questions:
        answer = question.answer if isinstance(question.answer, str) else settled(question.answer)
        asked = Asked(
            name=question.name,
            answer=answer,
            tolerance=float(f"{question.tolerance:.4g}"),
            working=question.working,
            options=question.options,
        )
        if isinstance(rule := _folded(question.rule), list):
            asked.rule = rule
        if question.tied and question.options:
            turned = set(_turned(question.rule, questions)) - {answer}
            asked.also = tuple(option for option in question.options if option in turned)
        found.append(asked)
    return found


def read_scheme(folder: Path) -> Scheme:
    path = folder / SCHEME
    try:
        if not path.is_file():
            raise InputError(
                f"{quoted(folder.name or str(folder))} has no {SCHEME}. "
                "Choose the folder that the homework was made in."
            )
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{SCHEME} is over {MOST_BYTES // 10**6} MB, which no scheme is.")
        scheme = ADAPTER.validate_json(path.read_bytes())
    except OSError as error:
        raise InputError(f"{SCHEME} cannot be read: {error.strerror}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["loc"] == ("format",) and type(fault["input"]) is int and fault["input"] > FORMAT:
            raise InputError(f"{SCHEME} needs a newer Chalkstep than this one.") from None
        place = "/".join(map(str, fault["loc"]))
        raise _damaged(f"{place}: {fault['msg']}".removeprefix(": ")) from None
    _vet(scheme.sheets)
    return scheme


def _vet(sheets: list[AnswerKey]) -> None:
    students = {name_key(sheet.student) for sheet in sheets}
    if min(len(students), len({sheet.file.casefold() for sheet in sheets})) < len(sheets):
        raise _damaged("two sheets have the same student or file")
    for sheet in sheets:
        for number, asked in enumerate(sheet.questions, 1):
            answer, options = asked.answer, asked.options
            fits = answer in options if options else not isinstance(answer, str)
            if not (fits and _is_sound(asked.rule or 0, number)):
                raise _damaged(f"question {number} of {quoted(sheet.student)} makes no sense")


def _is_sound(rule: object, number: int) -> bool:
    """Whether it has only known operations, and uses only questions before this one."""
    waiting = [rule]
    while waiting:
        part = waiting.pop()
        if type(part) is list and len(part) > 1 and type(part[0]) is str:
            if part[0] in OPERATIONS:
                waiting += part[1:]
            elif not (part == ["Q", part[1]] and type(part[1]) is int and 0 < part[1] < number):
                return False
        elif type(part) not in (float, int, str):
            return False
    return True


def _damaged(cause: str) -> InputError:
    return InputError(f"{SCHEME} is damaged ({cause}). Make the homework again, from its seed.")


def _folded(rule: Rule) -> Rule:
    """With each part that uses no earlier answer worked out, which keeps the file small."""
    if not isinstance(rule, tuple | list):
        return rule
    parts = [rule[0], *map(_folded, rule[1:])]
    if rule[0] == "Q" or any(isinstance(part, list) for part in parts):
        return parts
    value = follow(parts, {})
    return parts if value is None else value


def _turned(rule: Rule, questions: tuple[SheetQuestion, ...]) -> Iterator[Value | None]:
    """What it gives with each number that it uses at either end of its tolerance."""
    right = {one.number: one.answer for one in questions}
    for used in (questions[number - 1] for number in needs(rule)):
        if not isinstance(used.answer, str):
            for end in (used.answer - used.tolerance, used.answer + used.tolerance):
                yield follow(rule, right | {used.number: end})
