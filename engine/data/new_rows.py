"""Rows to predict for, prepared exactly as the training rows were."""

from pathlib import Path

import numpy as np

from engine.arithmetic import counted
from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.prepare import Data
from engine.data.reading import ReadOptions, read_table
from engine.data.reading.notes import quoted
from engine.data.reading.numbers import is_number
from engine.data.table import Column, Table
from engine.data.words import word_counts
from engine.errors import InputError


def read_new_rows(source: Path | str, dataset: Dataset) -> Table:
    """Read a file or pasted text. A row or two may not show whether there is a header; the
    training table's names and labels settle it."""
    reading = read_table(source)
    table, known = reading.table, dataset.table
    names = set(map(_key, known.names))
    labels = {_key(level) for column in known.columns for level in column.levels}
    header = reading.options.header
    first = table.names if header else [column.cell(0) for column in table.columns]
    cells = [_key(cell) for cell in first if not is_number(cell)]
    if header:
        wrong = not names.intersection(cells) and bool(labels.intersection(cells))
    else:
        wrong = bool(names.intersection(cells) - labels)
    return read_table(source, ReadOptions(header=not header)).table if wrong else table


def features_of(table: Table, dataset: Dataset, data: Data) -> Floats:
    """The scaled features of new rows, for a model trained on `data` prepared from `dataset`.

    Gaps are filled, and categories coded, as in training. Raises InputError if they do not fit.
    """
    wanted = [encoder.column for encoder in data.encoders]
    given = [table.columns[index] for index in _matching(table, dataset, wanted)]
    parts = [
        _counted_words(column, encoder.terms)
        if encoder.coding == "words"
        else encoder.encode(_values(column, dataset.table.columns[encoder.column]))
        for encoder, column in zip(data.encoders, given, strict=True)
    ]
    return data.scale.apply(np.hstack(parts))


def _counted_words(column: Column, vocabulary: tuple[str, ...]) -> Floats:
    return word_counts([column.cell(row) for row in range(len(column.values))], vocabulary)[:-1]


def _matching(table: Table, dataset: Dataset, wanted: list[int]) -> list[int]:
    """Where each wanted column of the training table is in the new one."""
    known = dataset.table
    names = [known.names[index] for index in wanted]
    if _is_named(table) and _is_named(known):
        present = set(map(_key, table.names))
        if lacking := [name for name in names if _key(name) not in present]:
            raise InputError(f"The new rows have no column {quoted(lacking[0])}.")
        exact = {name: index for index, name in enumerate(table.names)}
        loose = {_key(name): index for name, index in exact.items()}
        return [exact.get(name, loose[_key(name)]) for name in names]
    # By position: laid out as the whole training table, as its features, or as all but its target.
    every = range(len(known.columns))
    untargeted = [i for i in every if i not in dataset.targets]
    for layout in (list(every), wanted, untargeted, list(dataset.features)):
        if len(layout) == len(table.columns) and set(wanted) <= set(layout):
            return [layout.index(index) for index in wanted]
    raise InputError(
        f"The new rows have {counted(len(table.columns), 'column')}, and the model reads "
        f"{len(wanted):,}: {quoted(', '.join(names))}."
    )


def _is_named(table: Table) -> bool:
    return any(name != f"column {position}" for position, name in enumerate(table.names, 1))


def _values(given: Column, trained: Column) -> Floats:
    """A column's cells as the trained column would hold them."""
    if given.kind == trained.kind == "number":
        return given.values
    known = ~np.isnan(given.values)
    _, rows, kinds = np.unique(given.values[known], return_index=True, return_inverse=True)
    rows = np.flatnonzero(known)[rows]  # the first with each different value
    texts = [given.cell(row) for row in rows]
    codes = {_key(level): code for code, level in enumerate(trained.levels)}
    codes |= {level: code for code, level in enumerate(trained.levels)}
    found = [codes.get(text, codes.get(_key(text))) for text in texts]
    strays = [
        (row, text) for row, text, code in zip(rows, texts, found, strict=True) if code is None
    ]
    if strays:
        row, text = min(strays, key=lambda stray: (is_number(stray[1]), stray[0]))
        why = "is not a number" if trained.kind == "number" else "never came up in training"
        raise InputError(f"New row {row + 1}: {quoted(text)} in {quoted(trained.name)} {why}.")
    values = np.full(len(known), np.nan)
    values[known] = np.array(found, dtype=float)[kinds]
    return values


def _key(text: str) -> str:
    return " ".join(text.casefold().split())
