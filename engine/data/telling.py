"""Choosing what the canvas first shows of a table with more columns than it has sides."""

import numpy as np

from engine.arrays import Floats
from engine.data.dataset import Dataset, Task
from engine.data.plane import Axes

MOST_ROWS, MOST_COLUMNS = 1000, 200  # looked at, so that the choice is instant


def telling_axes(dataset: Dataset, task: Task) -> Axes:
    """The two numeric columns that say most about the target, or else principal components."""
    if dataset.layout.kind == "images":
        return None
    table, roles = dataset.table, dataset.roles(task)
    numeric = [i for i in roles.features if table.columns[i].kind == "number"][:MOST_COLUMNS]
    if len(numeric) <= (1 if task == "regression" else 2) or len(table) < 3:
        return None
    rows = slice(None, None, 1 + len(table) // MOST_ROWS)
    x = _directions(np.array([table.columns[i].values[rows] for i in numeric]))
    if task == "regression" and roles.targets:
        y = _directions(table.columns[roles.targets[0]].values[None, rows])
    elif dataset.natural_task == "classification":
        labels = dataset.classes.values[rows]
        y = _directions((labels == np.unique(labels)[:MOST_COLUMNS, None]).astype(float))
    else:
        return "pca" if len(numeric) > 4 else None
    first = int(((x @ y.T) ** 2).sum(axis=1).argmax())
    # The second is judged by what it adds to the first.
    rest = _directions(x - np.outer(x @ x[first], x[first]))
    gains = ((rest @ y.T) ** 2).sum(axis=1)
    gains[first] = -1
    return numeric[first], numeric[int(gains.argmax())]


def editing_axes(dataset: Dataset, task: Task, axes: Axes) -> Axes:
    """The nearest view in which points can be placed and moved."""
    return None


def _directions(columns: Floats) -> Floats:
    """Each column centred and of length 1, so that a dot product is a correlation. Gaps count 0."""
    known = ~np.isnan(columns)
    values = np.where(known, columns, 0.0)
    values /= np.abs(values).max(axis=1, keepdims=True).clip(min=1e-300)
    means = values.sum(axis=1, keepdims=True) / known.sum(axis=1, keepdims=True).clip(min=1)
    centred = np.where(known, values - means, 0.0)
    unit: Floats = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1e-12)
    return unit
