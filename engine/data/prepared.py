"""From the user's table to the arrays that an algorithm trains on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints, every_row, freeze_fields, frozen
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data.account import Account
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.encoding import GAP, Encoder, cells, encoded, picked, spans
from chalkstep.engine.data.pipeline import run_steps
from chalkstep.engine.data.row_names import row_names
from chalkstep.engine.data.scaling import Method, Scale, Sensitivity, suitable_method
from chalkstep.engine.data.skipping import skipping_steps
from chalkstep.engine.data.table import Column

NEGATIVE = re.compile("[-−–]1?")  # as books name the negative class


@dataclass(frozen=True, eq=False)
class Data:
    """Training rows: complete, numeric and scaled.

    Held-out rows are `Data` too, prepared with what was fitted on the training rows. Their
    `classes` and `styles` are the training rows', followed by any class that training lacks.
    """

    task: Task
    x: Floats  # (rows, features), scaled
    y: Floats  # (rows, targets) in the user's units; no columns unless the task is regression
    labels: Ints  # positions in `classes`; empty unless the task is classification
    classes: tuple[str, ...]  # sorted, and each has a row
    styles: Ints  # the colour and shape of each class, unchanged when another class is erased
    rows: Ints  # where each row stands in the table
    ids: Ints  # each row's lasting number, as the user sees it; in order, and copies repeat it
    names: tuple[str, ...]
    target_names: tuple[str, ...]
    scale: Scale
    encoders: tuple[Encoder, ...]
    validation: "Data | None" = None
    test: "Data | None" = None
    account: Account | None = None  # of the preparation; only the training rows carry it
    row_names: Mapping[int, str] = field(default_factory=dict)  # by id, if the table names rows

    def __post_init__(self) -> None:
        freeze_fields(self)

    def __len__(self) -> int:
        return len(self.x)

    def find(self, point_id: int) -> int | None:
        """The row of the point with this id, if it is still there."""
        row = int(np.searchsorted(self.ids, point_id))
        return row if row < len(self) and self.ids[row] == point_id else None

    def name_of(self, point_id: int) -> str:
        """The name that the table gives any of its rows, or else the row's number."""
        return self.row_names.get(point_id) or str(point_id)


def no_rows(task: Task) -> Data:
    """The data of an algorithm that reads no table."""
    values, places = np.empty((0, 0)), np.empty(0, dtype=np.int64)
    scale = Scale.fit(values, "none")
    return Data(task, values, values, places, (), places, places, places, (), (), scale, ())


def prepare(
    dataset: Dataset, task: Task, scaling: Method | Literal["auto"], sensitivity: Sensitivity
) -> Data:
    """Split, clean, encode and scale. Rows without a target cannot train and are left out."""
    table, targets = dataset.table, dataset.roles(task).targets
    if sensitivity == "counts":
        account, encoders = skipping_steps(dataset, task)
    else:
        account = run_steps(dataset, task)
        encoders = account.encoders
    once = sensitivity == "distances" and dataset.preparation.category_distance == "once"
    if once:
        encoders = _counted_once(encoders)
    fitted = encoded(table, account.fitted, encoders)
    if scaling == "auto":
        # Pixels already share one scale, so their distances are right as they are.
        pixels = dataset.layout.kind != "table" and sensitivity == "distances"
        as_given = dataset.drawn or pixels
        scaling = "none" if as_given else suitable_method(fitted, sensitivity, dataset.is_exercise)
    scale = Scale.fit(fitted, scaling)
    if once and scale.method == "standard":
        scale = _sparing_categories(scale, encoders)

    nothing, named = np.empty(0, dtype=np.int64), row_names(dataset)
    trained, unseen = _classes(dataset, account) if task == "classification" else ([], [])

    def part(rows: Ints, styles: list[int]) -> Data:
        y, labels = np.empty((len(rows), 0)), nothing
        if task == "regression":
            y = np.column_stack([cells(table.columns[i], rows) for i in targets])
        elif task == "classification":
            labels = picked(_labels(dataset.classes, tuple(styles)), rows)
        return Data(
            task=task,
            x=scale.apply(fitted if rows is account.fitted else encoded(table, rows, encoders)),
            y=y,
            labels=labels,
            classes=tuple(dataset.classes.levels[style] for style in styles),
            styles=np.array(styles, dtype=np.int64),
            rows=rows,
            ids=picked(table.ids, rows),
            names=tuple(name for encoder in encoders for name in encoder.names),
            target_names=tuple(table.names[i] for i in targets),
            scale=scale,
            encoders=encoders,
            row_names=named,
        )

    validation, test = (
        part(rows, trained + unseen) if len(rows) else None
        for rows in (account.validation, account.test)
    )
    return replace(part(account.train, trained), validation=validation, test=test, account=account)


def _counted_once(encoders: tuple[Encoder, ...]) -> tuple[Encoder, ...]:
    """A two-valued category as one feature, since its second would add the same distance again.

    Among nothing but categories, some with more values, every difference already counts alike.
    """

    def two_valued(encoder: Encoder) -> bool:
        return encoder.coding == "one-hot" and len(encoder.terms) == 2 and not encoder.omitted

    if all(e.coding == "one-hot" for e in encoders) and any(len(e.terms) > 2 for e in encoders):
        return encoders
    return tuple(
        e.only(np.arange(2) == (0 if e.terms[1] == GAP else 1)) if two_valued(e) else e
        for e in encoders
    )


def _sparing_categories(scale: Scale, encoders: tuple[Encoder, ...]) -> Scale:
    """The scale under which another category adds 1 to a squared distance, however rare it is."""
    shift, size = scale.shift.copy(), scale.size.copy()
    for encoder, span in zip(encoders, spans(encoders), strict=True):
        if encoder.coding == "one-hot":
            shift[span], size[span] = 0.0, 1.0 if len(encoder.terms) == 1 else np.sqrt(2)
    return Scale(scale.method, shift, size)


def _classes(dataset: Dataset, account: Account) -> tuple[list[int], list[int]]:
    """The classes of the training rows in order, and those that only held-out rows have."""
    column = dataset.classes
    numeric = dataset.table.columns[dataset.targets[0]].kind == "number"
    # An imported table's numbered labels go by size. Files from before `origin` keep their order.
    numbered = dataset.origin is not None and all(map(str.isdecimal, column.levels))

    def place(code: int) -> tuple[int, str]:
        label = column.levels[code]
        if dataset.preparation.signs and NEGATIVE.fullmatch(label):
            return -1, label  # the last of two is the positive class, and + sorts before −
        return len(label) if numbered else 0, label

    def present(rows: Ints) -> list[int]:
        every = rows is every_row(len(column.values))
        codes = (column if every else replace(column, values=cells(column, rows))).used_levels
        return sorted(codes, key=None if numeric else place)

    trained = present(account.train)
    if len(trained) == 1:
        whole = len(account.train) == len(dataset.table) - account.no_target
        raise InputError(
            f"Every {'point' if whole else 'point left for training'} is in class "
            f"“{column.levels[trained[0]]}”, so there is nothing to tell apart. "
            "Add points of a second class."
        )
    held = present(np.concatenate([account.validation, account.test]))
    return trained, [code for code in held if code not in trained]


@lru_cache(maxsize=2)  # dragging a point leaves the column of classes as it is
def _labels(column: Column, styles: tuple[int, ...]) -> Ints:
    """Each row's position in `styles`; 0 if it has none."""
    label_of = np.zeros(len(column.levels), dtype=np.int64)
    label_of[list(styles)] = np.arange(len(styles))
    return frozen(label_of[np.nan_to_num(column.values).astype(np.int64)])
