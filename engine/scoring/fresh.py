"""Rows that no model has seen: new draws from the data's generator, and shifted copies."""

from dataclasses import replace
from functools import cache

import numpy as np

from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.encoding import encoded
from chalkstep.engine.data.generated import RECIPES, generate
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.table import Table

FRESH_ROWS = 300
FAR_SEEDS = 10**9  # keeps fresh draws apart from the seeds that users choose
CURVES = {RECIPES[name].title: name for name in ("line", "sine")}
UNSEEN_ROWS, UNSEEN_SEED = 200, 1_000_003


def unseen_rows(dataset: Dataset, data: Data) -> Data | None:
    """The validation rows or, for a generated curve without any, points with its usual noise."""
    curve = dataset.drawn and dataset.name in CURVES and data.names == ("x",)
    if data.validation or not curve or data.task != "regression":
        return data.validation
    table = _unseen_points(CURVES[dataset.name])
    x, y = (column.values[:, None] for column in table.columns)
    return _rows_like(data, table, x, y, data.labels[:0])


@cache
def _unseen_points(recipe: str) -> Table:
    return generate(recipe, UNSEEN_ROWS, seed=UNSEEN_SEED).table


def fresh_rows(dataset: Dataset, data: Data, draw: int = 0) -> Data | None:
    """New points prepared as `data` was. None unless a generator made columns like these."""
    source = dataset.source
    if source is None or source.recipe not in RECIPES:
        return None
    made = generate(source.recipe, FRESH_ROWS, source.noise, source.seed + FAR_SEEDS * (draw + 1))
    table, ours = made.table, dataset.table
    pairs = zip(table.columns, ours.columns, strict=False)
    if table.names != ours.names or any(
        a.kind != b.kind or a.levels != b.levels[: len(a.levels)] for a, b in pairs
    ):
        return None
    rows, y, labels = np.arange(len(table)), np.empty((len(table), 0)), data.labels[:0]
    targets = [table.columns[index] for index in dataset.roles(data.task).targets]
    if data.task == "regression":
        y = np.column_stack([column.values for column in targets])
    elif targets[0].levels and set(targets[0].levels) <= set(data.classes):
        label_of = np.array([data.classes.index(level) for level in targets[0].levels])
        labels = label_of[targets[0].values.astype(np.int64)]
    else:
        return None
    return _rows_like(data, table, encoded(table, rows, data.encoders), y, labels)


def _rows_like(data: Data, table: Table, x: Floats, y: Floats, labels: Ints) -> Data:
    alone = replace(data, validation=None, test=None, account=None, rows=np.full(len(x), -1))
    return replace(alone, x=data.scale.apply(x), y=y, labels=labels, ids=table.ids)


def shifted(rows: Data, plane: Plane, deviations: float) -> Data:
    """The rows with the canvas's horizontal axis reading too high, and the same targets."""
    flat = plane.flat
    return replace(rows, x=rows.x + deviations * flat.xy[:, 0].std() * flat.basis[0])


def places(rows: Data, plane: Plane) -> Floats:
    """Where rows that are in no table lie on the canvas."""
    return plane.put(rows.x, rows.y[:, 0] if rows.task == "regression" else None)
