"""A book's headings that were typed into a new table as its first row."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.table import Column, Table

AS_HEADINGS = Fix("Make it the headings", command="headings")
UNNAMED = re.compile("x[₀-₉]*|y|class")  # as a new table's columns are called
FEWEST_ROWS = 4  # in fewer, any word is the only one of its kind


def has_typed_headings(dataset: Dataset) -> bool:
    """Whether every cell of the first row is a word that its column never has again."""
    table = dataset.table
    if not dataset.is_exercise or len(table) < FEWEST_ROWS:
        return False
    if not any(map(UNNAMED.fullmatch, table.names)) or not all(map(_is_headed, table.columns)):
        return False
    return len({column.cell(0) for column in table.columns}) == len(table.columns)


def with_headings(dataset: Dataset) -> Dataset:
    """The first row names the columns, and those that are then all numbers become numbers."""
    from chalkstep.engine.data.cell_editing import set_cells, set_kind  # it loads the reader

    old, preparation = dataset.table, dataset.preparation
    for column in old.columns:
        preparation = preparation.without(column.name)
    empty = (Column(column.cell(0), column.kind, np.empty(0)) for column in old.columns)
    rows = [[column.cell(row) for column in old.columns] for row in range(1, len(old))]
    dataset = replace(dataset, table=Table.of(list(empty)), preparation=preparation)
    dataset = set_cells(dataset, 0, 0, rows)
    for index, column in enumerate(old.columns):
        if column.name != "class":
            with suppress(InputError):
                dataset = set_kind(dataset, index, "number")
    return dataset


def _is_headed(column: Column) -> bool:
    first, rest = column.values[0], column.values[1:]
    if column.kind == "number" or np.isnan(first) or first in rest:
        return False
    return any(letter.isalpha() for letter in column.cell(0))
