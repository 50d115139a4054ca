"""Turning a table's columns into the numbers that an algorithm reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Bools, Floats, Ints, every_row, freeze_fields
from engine.data.ordering import ordered
from engine.data.preparation import Preparation
from engine.data.table import Column, Table
from engine.data.words import commonest_words, word_counts

MOST_LEVELS = 50  # of one column that get a one-hot feature; the rarer ones are all zeros

Coding = Literal["number", "one-hot", "ordinal", "words"]
ValueT = TypeVar("ValueT", bound=np.generic)


@dataclass(frozen=True, eq=False)
class Encoder:
    """How one column becomes features, as fitted on the training rows."""

    column: int
    names: tuple[str, ...]
    fill: float  # stands in for a missing cell
    codes: Floats | None = None  # for a category or text, the features of each level
    coding: Coding = "number"
    terms: tuple[str, ...] = ()  # the level or word of each feature; if ordinal, levels in order

    def __post_init__(self) -> None:
        freeze_fields(self)

    @classmethod
    def fit(cls, index: int, column: Column, rows: Ints, options: Preparation) -> "Encoder":
        known = cells(column, rows)
        if column.has_gaps:
            known = known[~np.isnan(known)]
        name, levels, coding = column.name, column.levels, coding_of(column, options)
        if coding == "number":
            return cls(index, (name,), _typical(known, options))
        counts = np.bincount(known.astype(np.int64), minlength=len(levels))
        if coding == "words":
            words = commonest_words(levels, counts, options.words)
            names = tuple(f"“{word}” in {name}" for word in words)
            return cls(index, names, len(levels), word_counts(levels, words), coding, words)
        mode = float(counts.argmax()) if levels else 0.0
        if coding == "ordinal":
            order = ordered(levels, dict(options.orders).get(name, ()))
            rank = {level: float(place) for place, level in enumerate(order)}
            codes = np.array([rank[level] for level in levels] or [0.0])[:, None]
            return cls(index, (name,), mode, codes, coding, order)
        kept = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
        if options.holds_out:  # a level that only held-out rows have must leave no trace
            kept = kept[counts[kept] > 0]
        codes = (np.arange(max(1, len(levels)))[:, None] == kept).astype(float)
        terms = tuple(levels[level] for level in kept)
        return cls(index, tuple(f"{name} = {term}" for term in terms), mode, codes, coding, terms)

    def only(self, kept: Bools) -> "Encoder":
        """The same with fewer features."""
        if self.codes is None or kept.all():
            return self
        names, terms = (tuple(compress(each, kept)) for each in (self.names, self.terms))
        return replace(self, names=names, terms=terms, codes=self.codes[:, kept])

    def filled(self, values: Floats) -> Floats:
        gaps = np.isnan(values)
        return np.where(gaps, self.fill, values) if gaps.any() else values

    def read(self, table: Table, rows: Ints) -> Floats:
        """The column's values in some rows, with any gaps filled."""
        column = table.columns[self.column]
        return self.filled(cells(column, rows)) if column.has_gaps else cells(column, rows)

    def encode(self, values: Floats) -> Floats:
        return self.features(self.filled(values))

    def features(self, values: Floats) -> Floats:
        """For values that have no gaps."""
        return values[:, None] if self.codes is None else self.codes[values.astype(np.int64)]


def coding_of(column: Column, options: Preparation) -> Coding:
    if column.kind != "category":
        return "number" if column.kind == "number" else "words"
    return "ordinal" if column.name in dict(options.orders) else options.codes


def most_features(column: Column, options: Preparation) -> int:
    """How many features a column can become, known without reading its cells."""
    widths = {"one-hot": min(len(column.levels), MOST_LEVELS), "words": options.words}
    return widths.get(coding_of(column, options), 1)


def cells(column: Column, rows: Ints) -> Floats:
    return picked(column.values, rows)


def picked(values: NDArray[ValueT], rows: Ints) -> NDArray[ValueT]:
    """The values in some rows, with no copy if those are all the rows."""
    count = len(values)
    every = len(rows) == count and (rows is every_row(count) or np.all(rows[1:] > rows[:-1]))
    return values if every else values[rows]


def encoded(table: Table, rows: Ints, encoders: Sequence[Encoder]) -> Floats:
    """(rows, features), not yet scaled."""
    return np.hstack([e.features(e.read(table, rows)) for e in encoders])


def spans(encoders: Sequence[Encoder]) -> list[slice]:
    """Where each encoder's features stand among them all."""
    ends = np.cumsum([len(encoder.names) for encoder in encoders]).tolist()
    return [slice(end - len(e.names), end) for e, end in zip(encoders, ends, strict=True)]


def _typical(known: Floats, options: Preparation) -> float:
    if not len(known):
        return 0.0
    if options.missing != "mode":
        return float(known.mean())
    values, counts = np.unique(known, return_counts=True)
    return float(values[counts.argmax()])
