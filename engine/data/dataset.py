"""A table together with the part each column plays."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from engine.data.preparation import Preparation
from engine.data.table import Column, Table

Task = Literal["regression", "classification", "clustering"]

MOST_NUMBERED_CLASSES = 10


@dataclass(frozen=True)
class Roles:
    """The columns that one task reads, as indices into the table."""

    features: tuple[int, ...]
    targets: tuple[int, ...]


@dataclass(frozen=True)
class Layout:
    """What the rows are: plain records, grey images, the pixels of one picture, or one text."""

    kind: Literal["table", "images", "picture", "text"] = "table"
    height: int = 0
    width: int = 0


@dataclass(frozen=True)
class Source:
    """The generator that made a data set, so that it can be asked for more."""

    recipe: str
    noise: float
    seed: int


@dataclass(frozen=True, eq=False)
class Dataset:
    """The user's data. `drawn` marks sets that were generated or clicked on the canvas."""

    name: str
    table: Table
    features: tuple[int, ...]
    targets: tuple[int, ...]
    drawn: bool = False
    credit: str = ""
    layout: Layout = field(default_factory=Layout)
    preparation: Preparation = field(default_factory=Preparation)
    source: Source | None = None

    @cached_property
    def natural_task(self) -> Task:
        """What the target suggests: classes if it is text or a few repeated whole numbers."""
        if not self.targets:
            return "clustering"
        column = self.table.columns[self.targets[0]]
        if column.kind != "number":
            return "classification"
        values = column.values[~np.isnan(column.values)]
        if len(self.targets) > 1 or not len(values) or np.any(values != np.round(values)):
            return "regression"
        distinct = np.unique(values)
        repeated = len(distinct) <= min(MOST_NUMBERED_CLASSES, len(values) // 2)
        return "classification" if repeated or list(distinct) == [0, 1] else "regression"

    @cached_property
    def classes(self) -> Column:
        """The first target read as classes. Only for data that has a target."""
        column = self.table.columns[self.targets[0]]
        if column.kind != "number":
            return column
        known = ~np.isnan(column.values)
        distinct = np.unique(column.values[known])
        codes = np.where(known, np.searchsorted(distinct, column.values), np.nan)
        return Column(column.name, "category", codes, tuple(f"{v:.15g}" for v in distinct))

    def roles(self, task: Task) -> Roles:
        """The columns for a task, so that the same points serve every algorithm they can."""
        roles, names, unused = self.offered(task), self.table.names, set(self.preparation.unused)
        return Roles(tuple(i for i in roles.features if names[i] not in unused), roles.targets)

    def offered(self, task: Task) -> Roles:
        """The same before any features are left out by hand."""
        columns = self.table.columns
        numeric_targets = tuple(i for i in self.targets if columns[i].kind == "number")
        if task == "classification":
            return Roles(self.features, self.targets[:1])
        if task == "clustering":
            # Only class labels are kept out, and a table of x and y is clustered on both.
            measured = len(self.features) == 1 or self.natural_task == "regression"
            return Roles(self.features + (numeric_targets if measured else ()), ())
        if numeric_targets:
            return Roles(self.features, numeric_targets)
        # With no number to predict, the last numeric feature becomes the target.
        last = tuple(i for i in self.features if columns[i].kind == "number")[-1:]
        return Roles(tuple(i for i in self.features if i not in last), last)
