"""A better guess at the target, once it is known which algorithm is to learn it."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.data.cell_editing import set_role
from chalkstep.engine.data.dataset import Dataset, are_classes
from chalkstep.engine.data.origin import Guess
from chalkstep.engine.data.reading.names import LAST_WORDS, words_of
from chalkstep.engine.data.table import Column

SAMPLE = 5000  # rows; the window waits while every column is looked at


def lacks_classes(algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset) -> bool:
    """Whether the algorithm is a classifier, and the target is amounts rather than classes."""
    if dataset.natural_task != "regression":
        return False
    if algorithm.task(settings, dataset) == "classification":
        return True
    values = dataset.table.columns[dataset.targets[0]].values
    return algorithm.classifier and bool(np.any((values < 0) | (values > 1)))  # not chances either


def aimed(
    algorithm: AnyAlgorithm, settings: Settings, dataset: Dataset, taken: Collection[int] = ()
) -> Dataset:
    """A classifier swaps a guessed target of amounts for a feature that is not `taken`."""
    if not dataset.guessed or not lacks_classes(algorithm, settings, dataset):
        return dataset
    columns = dataset.table.columns
    counts = {i: _class_count(columns[i]) for i in dataset.features if i not in taken}

    def rank(index: int) -> tuple[bool, bool, bool]:
        named = bool(LAST_WORDS.intersection(words_of(columns[index].name)))
        return named, counts[index] == 2, columns[index].kind == "category"

    best = max((index for index, count in counts.items() if count > 1), key=rank, default=None)
    if best is None:
        return dataset
    return replace(set_role(dataset, best, "target"), guess=Guess(columns[best].name, "classes"))


def _class_count(column: Column) -> int:
    if column.kind != "number":
        return len(column.levels) if column.kind == "category" else 0
    values = column.values[:: 1 + len(column.values) // SAMPLE]
    values = values[~np.isnan(values)]
    return len(np.unique(values)) if not column.unit and are_classes(values) else 0
