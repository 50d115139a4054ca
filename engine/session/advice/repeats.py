"""Held-out rows that are copies of training rows."""

import numpy as np
from numpy.typing import NDArray

from chalkstep.engine.base.arrays import Floats, even_rows
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.pipeline import compared
from chalkstep.engine.data.prepared import Data

MOST_HELD, MOST_CELLS = 2000, 2_000_000
FEWEST, LEAST_SHARE = 4, 0.02  # fewer copies hardly move a score
BEYOND_CHANCE = 5.0
DROP = Fix(
    "Drop the copies",
    preparation={"duplicates": "drop"},
    tip="Keeps the first of each set of identical rows, and splits what remains.",
)

Marks = NDArray[np.uint64]


def repeats(dataset: Dataset, data: Data) -> Notice | None:
    """Rows of a few categories or round numbers repeat by nature, and that is no leak."""
    parts = [part.rows for part in (data.validation, data.test) if part]
    if not parts or data.account is None or dataset.preparation.leak:  # that is on purpose
        return None
    columns = compared(dataset, data.task, data.account.sources)
    targets = [dataset.table.columns[i] for i in dataset.roles(data.task).targets]
    if all(column.kind == "category" or column in targets for column in columns):
        return None
    every = np.concatenate(parts)
    held = every[even_rows(len(every), min(MOST_HELD, MOST_CELLS // len(columns) // 2))]
    train = data.rows
    for column in columns:  # a row that differs from every held row in one cell is no copy
        if len(train) * len(columns) > MOST_CELLS:
            train = train[np.isin(_bits(column.values[train]), _bits(column.values[held]))]
    train = train[even_rows(len(train), MOST_CELLS // len(columns))] if len(train) else train
    rows = np.concatenate([held, train])
    marks = [_marks(column.values[rows], place) for place, column in enumerate(columns)]
    whole: Marks = np.stack(marks).sum(axis=0)
    twins = _matches(whole, len(held))
    copies = int(np.count_nonzero(twins))
    if copies < max(FEWEST, LEAST_SHARE * len(held)):
        return None
    # Where rows meet by chance, many more miss each other by a single cell.
    for column, mark in zip(columns, marks, strict=True):
        if column.kind == "text" or column in targets:  # no sentence is repeated by chance
            continue
        near = _matches(whole - mark, len(held)) - twins
        counts = np.unique(mark, return_counts=True)[1]
        same = float(counts @ (counts - 1)) / (len(mark) * (len(mark) - 1))
        odds = same / (1 - same) if same < 1 else 0.0
        if copies < BEYOND_CHANCE * np.minimum(near * odds, 1).sum():
            return None
    return Notice(
        f"About {copies / len(held):.0%} of the held-out rows are copies of training rows, so "
        "their score rewards memory.",
        (DROP,),
    )


def _bits(values: Floats) -> Marks:
    """Equal for equal cells, and for gaps."""
    bits: Marks = np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
    return bits


def _marks(values: Floats, place: int) -> Marks:
    """A random number for each value, so that rows with the same sum have the same cells."""
    distinct, codes = np.unique(values, return_inverse=True)
    return np.random.default_rng(place).integers(2**64, size=len(distinct), dtype=np.uint64)[codes]


def _matches(marks: Marks, held: int) -> NDArray[np.intp]:
    """For each of the first `held` marks, how many of the others equal it."""
    others, wanted = np.sort(marks[held:]), marks[:held]
    return np.searchsorted(others, wanted, "right") - np.searchsorted(others, wanted)
