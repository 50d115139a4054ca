"""What a tree can ask about: numbers in the user's units, and whole category columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.algorithms.contract import Job
from engine.arithmetic import figure
from engine.arrays import Floats
from engine.data.prepare import Data


@dataclass(frozen=True)
class Attribute:
    """One numeric feature, or the one-hot features of a category with their `levels`."""

    name: str
    feature: int  # the first, if there are several
    levels: tuple[str, ...] = ()

    def question(self, threshold: float, digits: int = 4) -> str:
        return self.name if self.levels else f"{self.name} ≤ {figure(threshold, digits)}"

    def answer(self, branch: float) -> str:
        return (self.levels or ("yes", "no"))[int(branch)]


def attributes_of(job: Job[Any]) -> tuple[Attribute, ...]:
    found: list[Attribute] = []
    first = 0
    for encoder in job.data.encoders:
        codes, names = encoder.codes, encoder.names
        if codes is not None and len(names) > 1 and np.array_equal(codes, np.eye(len(names))):
            column = job.dataset.table.names[encoder.column]
            levels = tuple(name.removeprefix(f"{column} = ") for name in names)
            found.append(Attribute(column, first, levels))
        else:
            found += [Attribute(name, first + i) for i, name in enumerate(names)]
        first += len(names)
    return tuple(found)


def columns_of(attributes: tuple[Attribute, ...], data: Data, x: Floats) -> Floats:
    """Scaled rows as (attributes, rows): a number in the user's units, or a level's position."""
    raw = data.scale.undo(x)
    columns = raw.T[[attribute.feature for attribute in attributes]]
    for index, each in enumerate(attributes):
        if each.levels:
            columns[index] = raw[:, each.feature : each.feature + len(each.levels)].argmax(axis=1)
    return np.ascontiguousarray(columns)
