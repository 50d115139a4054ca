"""The types of the preparation's rules for single columns, each also read from typed text."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.expressions import parse

MOST_BINS = 50
MOST_DERIVED = 50
MOST_NAME = 100  # characters

Fill = Literal["mean", "median", "mode", "zero", "level", "drop"]
Log = Literal["log", "log1p"]


def _as_typed(value: Any) -> Any:
    """Text again, if it was taken for a list or a number on its way here."""
    if isinstance(value, list) and all(isinstance(part, str | int) for part in value):
        return ",".join(map(str, value))
    return str(value) if isinstance(value, int) else value


def _pairs(value: Any, usual: object = None) -> Any:
    """`age:median, fare:mode` or a JSON object. A name alone takes the `usual` rule, if any."""
    if isinstance(value, dict):
        return tuple(value.items())
    if not isinstance(value := _as_typed(value), str):
        return value
    pairs = []
    for entry in filter(str.strip, value.split(",")):
        name, colon, rule = (part.strip() for part in entry.rpartition(":"))
        if not colon and usual is None:
            raise ValueError("Write each rule as COLUMN:RULE")
        pairs.append((name, rule) if colon else (rule, usual))
    return pairs


def _orders(value: Any) -> Any:
    """`size:S<M<L, grade`."""
    if not isinstance(value := _as_typed(value), str):
        return _pairs(value)
    return [
        (name, [level.strip() for level in order.split("<") if level.strip()])
        for name, order in _pairs(value, "")
    ]


def _formulas(value: Any) -> Any:
    """`family = siblings + 1; bmi = weight / height^2`."""
    if not isinstance(value := _as_typed(value), str):
        return _pairs(value)
    entries = [entry.split("=", 1) for entry in value.split(";") if entry.strip()]
    if any(len(entry) == 1 for entry in entries):
        raise ValueError("Write each new column as NAME=FORMULA")
    return entries


def _readable(formula: str) -> str:
    try:
        if not parse(formula).names:
            raise ValueError("A formula must use at least one column")
    except InputError as error:
        raise ValueError(str(error).removesuffix(".")) from None
    return formula


def _once_each(pairs: tuple[tuple[str, Any], ...]) -> tuple[tuple[str, Any], ...]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("A column is named twice")
    return pairs


Fills = Annotated[tuple[tuple[str, Fill], ...], BeforeValidator(_pairs), AfterValidator(_once_each)]
Logs = Annotated[
    tuple[tuple[str, Log], ...],
    BeforeValidator(lambda value: _pairs(value, "log")),
    AfterValidator(_once_each),
]
Bins = Annotated[
    tuple[tuple[str, Annotated[int, Field(ge=2, le=MOST_BINS)]], ...],
    BeforeValidator(_pairs),
    AfterValidator(_once_each),
]
Orders = Annotated[tuple[tuple[str, tuple[str, ...]], ...], BeforeValidator(_orders)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MOST_NAME)]
Formula = Annotated[str, StringConstraints(strip_whitespace=True), AfterValidator(_readable)]
Derived = Annotated[
    tuple[tuple[Name, Formula], ...],
    Field(max_length=MOST_DERIVED),
    BeforeValidator(_formulas),
    AfterValidator(_once_each),
]
