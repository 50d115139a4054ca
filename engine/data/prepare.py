"""From the user's table to the arrays that an algorithm trains on."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.arrays import Floats, Ints, freeze_fields
from engine.data.dataset import Dataset, Task
from engine.data.encoding import Encoder
from engine.data.scaling import Method, Scale, Sensitivity, suitable_method
from engine.errors import Fix, InputError

MOST_CLASSES = 100
EXAMPLE = Fix("Load an example", command="example")


@dataclass(frozen=True, eq=False)
class Data:
    """Training rows: complete, numeric and scaled."""

    task: Task
    x: Floats  # (rows, features), scaled
    y: Floats  # (rows, targets) in the user's units; no columns unless the task is regression
    labels: Ints  # positions in `classes`; empty unless the task is classification
    classes: tuple[str, ...]  # sorted, and each has a row
    styles: Ints  # the colour and shape of each class, unchanged when another class is erased
    rows: Ints  # where each row stands in the table
    ids: Ints  # each row's lasting number, as the user sees it
    names: tuple[str, ...]
    target_names: tuple[str, ...]
    scale: Scale
    encoders: tuple[Encoder, ...]

    def __post_init__(self) -> None:
        freeze_fields(self)

    def __len__(self) -> int:
        return len(self.x)

    def find(self, point_id: int) -> int | None:
        """The row of the point with this id, if it is still there."""
        row = int(np.searchsorted(self.ids, point_id))
        return row if row < len(self) and self.ids[row] == point_id else None


def no_rows(task: Task) -> Data:
    """The data of an algorithm that reads no table."""
    values, places = np.empty((0, 0)), np.empty(0, dtype=np.int64)
    scale = Scale.fit(values, "none")
    return Data(task, values, values, places, (), places, places, places, (), (), scale, ())


def prepare(
    dataset: Dataset, task: Task, scaling: Method | Literal["auto"], sensitivity: Sensitivity
) -> Data:
    """Fill gaps, encode and scale. Rows without a target cannot train and are left out."""
    table, roles = dataset.table, dataset.roles(task)
    if not len(table):
        raise InputError("There are no points yet. Click on the canvas to add some.", EXAMPLE)
    if task == "classification" and not roles.targets:
        raise InputError("This algorithm learns classes, and this data has none.", EXAMPLE)
    if task == "regression" and not roles.targets:
        raise InputError("This algorithm predicts a number, and this data has none.", EXAMPLE)
    if not roles.features:
        raise InputError("There is no column left to learn from.", EXAMPLE)

    known = np.ones(len(table), dtype=bool)
    for target in roles.targets:
        known &= ~np.isnan(table.columns[target].values)
    rows = np.flatnonzero(known)
    if not len(rows):
        raise InputError("No row has a value in the target column.", EXAMPLE)
    used = table if known.all() else table.take(rows)

    encoders = tuple(Encoder.fit(i, used.columns[i]) for i in roles.features)
    raw = np.hstack([e.encode(used.columns[e.column].values) for e in encoders])
    if scaling == "auto":
        scaling = "none" if dataset.drawn else suitable_method(raw, sensitivity)
    scale = Scale.fit(raw, scaling)

    y = np.empty((len(rows), 0))
    labels = styles = np.empty(0, dtype=np.int64)
    classes: tuple[str, ...] = ()
    if task == "regression":
        y = np.column_stack([used.columns[i].values for i in roles.targets])
    elif task == "classification":
        labels, classes, styles = _classes(dataset, rows)
    return Data(
        task=task,
        x=scale.apply(raw),
        y=y,
        labels=labels,
        classes=classes,
        styles=styles,
        rows=rows,
        ids=used.ids,
        names=tuple(name for encoder in encoders for name in encoder.names),
        target_names=tuple(table.names[i] for i in roles.targets),
        scale=scale,
        encoders=encoders,
    )


def _classes(dataset: Dataset, rows: Ints) -> tuple[Ints, tuple[str, ...], Ints]:
    column = dataset.classes
    codes = column.values[rows].astype(np.int64)
    present = np.flatnonzero(np.bincount(codes)).tolist()
    numeric = dataset.table.columns[dataset.targets[0]].kind == "number"
    if len(present) > MOST_CLASSES or (numeric and dataset.natural_task == "regression"):
        raise InputError(
            f"“{column.name}” has {len(present):,} different values, so it does not name classes.",
            EXAMPLE,
        )
    if len(present) == 1:
        raise InputError(
            f"Every point is in class “{column.levels[present[0]]}”, so there is nothing to tell "
            "apart. Add points of a second class."
        )
    if not numeric:
        present.sort(key=column.levels.__getitem__)
    label_of = np.zeros(len(column.levels), dtype=np.int64)
    label_of[present] = np.arange(len(present))
    return label_of[codes], tuple(column.levels[i] for i in present), np.array(present)
