"""The pinned query: one new input that belongs to a data set, and a model's answer to it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.expressions import parse
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.distances import given_distances
from chalkstep.engine.data.editing import on_axis, typical
from chalkstep.engine.data.plane import Shown
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.table import Column, Table

MOST_ENTRIES = 100
TYPICAL_ROWS = 10_000


@dataclass(frozen=True)
class Query:
    """What was typed, by the name of its column. Any other column is a gap."""

    entries: tuple[tuple[str, str], ...] = ()

    @classmethod
    def typical(cls, dataset: Dataset, asked: Sequence[int]) -> "Query":
        columns = (dataset.table.columns[index] for index in asked[:MOST_ENTRIES])
        return cls(tuple((column.name, typical_entry(column)) for column in columns))

    def changed(self, entries: Mapping[str, str]) -> "Query":
        return Query(tuple({**dict(self.entries), **entries}.items()))

    def moved(self, dataset: Dataset, task: Task, shown: Shown, xy: tuple[float, float]) -> "Query":
        """At a place on the canvas. A regression's height is the answer, and so is left alone."""
        entries, asked = {}, asked_columns(dataset, task)
        for index, value in zip(shown, xy, strict=True):
            if index is not None and index in asked:
                column = dataset.table.columns[index]
                entries[column.name] = column.text(float(on_axis(dataset, column, np.array(value))))
        return self.changed(entries)

    def following(self, old: Table, new: Table) -> "Query":
        """With the new name of a column that was renamed."""
        if len(old.names) != len(new.names) or set(old.names) == set(new.names):
            return self
        names = dict(zip(old.names, new.names, strict=True))
        return Query(tuple((names.get(name, name), text) for name, text in self.entries))

    def features(self, latest: Dataset, trained: Dataset, data: Data) -> tuple[Floats, str]:
        """Its scaled row, and a note if a label is new. Raises InputError for a bad entry."""
        return _features(self, latest, trained, data)


@dataclass(frozen=True)
class Answer:
    """Without a verdict, the note says why."""

    verdict: str = ""
    note: str = ""
    chances: tuple[tuple[str, float, int], ...] = ()  # the likeliest classes, with their styles


def asked_columns(dataset: Dataset, task: Task) -> list[int]:
    """The features, and any other columns that a derived one is made of."""
    if given_distances(dataset):
        return []
    used = {name for _, formula in dataset.preparation.derived for name in parse(formula).names}
    made_of = (index for index, name in enumerate(dataset.table.names) if name in used)
    return sorted({*dataset.roles(task).features, *made_of})


def typical_entry(column: Column) -> str:
    """A rounded mean or the commonest label, from a spread of rows if there are very many."""
    spread = column.values[:: 1 + len(column.values) // TYPICAL_ROWS]
    value = typical(replace(column, values=spread))
    if np.isnan(value):
        return ""
    if column.form != "number":
        return column.text(round(value))
    # The digits that matter depend on the range: longitudes may differ only in their decimals.
    span = float(np.nanmax(spread)) - float(np.nanmin(spread))
    decimals = 2 - math.ceil(math.log10(span / 3)) if 1e-300 < span < math.inf else 15
    if abs(value) >= 100 and not np.any(spread % 1 > 0):  # such as a year
        decimals = min(decimals, 0)
    return f"{round(value, decimals):z.15g}"


@lru_cache(maxsize=1)  # a query outlasts many frames
def _features(query: Query, latest: Dataset, trained: Dataset, data: Data) -> tuple[Floats, str]:
    from chalkstep.engine.data.cell_editing import typed_value  # these load the reader
    from chalkstep.engine.data.new_rows import NEVER_SEEN, features_of

    entries, asked, columns = dict(query.entries), set(asked_columns(latest, data.task)), []
    for index, known in enumerate(latest.table.columns):
        text = entries.get(known.name, "") if index in asked else ""
        column, value = typed_value(known, text) if text.strip() else (known, np.nan)
        columns.append(replace(column, values=np.array([value], dtype=float)))
    notes: list[str] = []
    x = features_of(Table.of(columns), trained, data, notes)[0]
    return x, next((note.partition(", so ")[0] + "." for note in notes if NEVER_SEEN in note), "")
