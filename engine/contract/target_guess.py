"""A better guess at the target, once it is known which algorithm is to learn it."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.data.cell_editing import set_role
from chalkstep.engine.data.class_columns import likeliest_classes
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.origin import Guess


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
    if (best := likeliest_classes(dataset, taken)) is None:
        return dataset
    guess = Guess(dataset.table.names[best], "classes")
    return replace(set_role(dataset, best, "target"), guess=guess)
