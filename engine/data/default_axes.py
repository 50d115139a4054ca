"""Choosing what the canvas first shows of a table with more columns than it has sides."""

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.plane import Axes, holds_cells, side_names
from chalkstep.engine.data.series import lagged_if_possible
from chalkstep.engine.data.table import Column
from chalkstep.engine.data.viewpoint import Sides, Viewpoint, sides_of

MOST_ROWS, MOST_COLUMNS = 1000, 200  # looked at, so that the choice is instant
MOST_LEVELS = 8  # a category with more makes a crowded axis


def telling_axes(dataset: Dataset, task: Task) -> Axes:
    """A view that is true to the model, on the sides that tell most."""
    sides = _telling_sides(lagged_if_possible(dataset, task), task)
    return sides if task == "clustering" else Viewpoint(sides)


def editing_axes(dataset: Dataset, task: Task, axes: Axes) -> Axes:
    """The nearest view in which points can be placed and moved."""
    plain = [side for side in side_names(dataset, task) if holds_cells(dataset, side)]
    choices = (sides_of(axes), _telling_sides(dataset, task))
    sides: Sides = (plain[0], plain[:2][-1]) if plain else None
    sides = next((s for s in choices if isinstance(s, tuple) and set(s) <= set(plain)), sides)
    return sides if task == "clustering" else Viewpoint(sides, "answers")


def _telling_sides(dataset: Dataset, task: Task) -> Sides:
    """The two columns that say most about the target, or else principal components."""
    if dataset.layout.kind == "images":
        return None
    table, roles = dataset.table, dataset.roles(task)
    numeric = [i for i in roles.features if table.columns[i].kind == "number"][:MOST_COLUMNS]
    labelled = [i for i in roles.features if table.columns[i].kind == "category"][:MOST_COLUMNS]
    labelled = [i for i in labelled if len(table.columns[i].levels) <= MOST_LEVELS]
    if task == "clustering" and not numeric and len(labelled) > 2:
        return "pca"  # on two categories, all the rows would lie on a few spots
    if task != "classification":
        labelled = []
    if len(numeric + labelled) <= (1 if task == "regression" else 2) or len(table) < 3:
        return None
    rows = slice(None, None, 1 + len(table) // MOST_ROWS)
    if task == "regression" and roles.targets:
        y = _directions(table.columns[roles.targets[0]].values[None, rows])
    elif dataset.natural_task == "classification":
        y = _directions(_indicators(dataset.classes, rows))
    else:
        return "pca" if len(numeric) > 4 else None
    blocks = [table.columns[i].values[None, rows] for i in numeric]
    blocks += [_indicators(table.columns[i], rows) for i in labelled]
    sizes = np.array([len(block) for block in blocks])
    x, owners = _directions(np.concatenate(blocks)), np.repeat(np.arange(len(sizes)), sizes)

    def gains(x: Floats) -> Floats:
        # Of n levels only n − 1 are free, and many levels explain more by chance.
        explained = np.bincount(owners, ((x @ y.T) ** 2).sum(axis=1))
        return np.asarray(explained / np.where(sizes > 1, np.sqrt(2 * sizes), 1))

    first = int(gains(x).argmax())
    # The second is judged by what it adds to the first.
    told = x[owners == first]
    rest = x - x @ np.linalg.pinv(told, rcond=1e-9) @ told
    added = gains(_directions(rest) * (np.linalg.norm(rest, axis=1, keepdims=True) > 1e-6))
    added[first] = -1
    second = int(added.argmax())
    if first >= len(numeric) > second:  # a number reads better across
        first, second = second, first
    return (numeric + labelled)[first], (numeric + labelled)[second]


def _indicators(column: Column, rows: slice) -> Floats:
    values = column.values[rows]
    return np.asarray(values == np.unique(values)[:MOST_COLUMNS, None], dtype=float)


def _directions(columns: Floats) -> Floats:
    """Each column centred and of length 1, so that a dot product is a correlation. Gaps count 0."""
    known = ~np.isnan(columns)
    values = np.where(known, columns, 0.0)
    values /= np.abs(values).max(axis=1, keepdims=True).clip(min=1e-300)
    means = values.sum(axis=1, keepdims=True) / known.sum(axis=1, keepdims=True).clip(min=1)
    centred = np.where(known, values - means, 0.0)
    unit: Floats = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(min=1e-12)
    return unit
