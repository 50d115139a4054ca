"""Trouble in a table as it is prepared: leaks, and features that never vary."""

from dataclasses import dataclass

import numpy as np

from engine.advice.giveaways import giveaways, leave_out, listed
from engine.advice.repeats import repeats
from engine.algorithms.contract import Notice
from engine.arrays import even_rows
from engine.data.dataset import Dataset
from engine.data.encoding import spans
from engine.data.pipeline import EXAMPLE
from engine.data.prepare import Data
from engine.errors import Fix

FEWEST_ROWS = 4  # in fewer, a column is constant as likely as not
GLANCE = 32  # rows, which show most features to vary


@dataclass(frozen=True, eq=False)
class _Search:
    """The leaks that were found in some data."""

    dataset: Dataset
    task: str
    giveaways: tuple[Notice, ...]
    repeats: Notice | None


_latest: list[_Search] = []  # at most one


def data_troubles(dataset: Dataset, data: Data) -> tuple[Notice, ...]:
    """Only for tables: drawn points hide nothing, and an image's corners are always blank."""
    if dataset.drawn or dataset.layout.kind != "table" or not data.encoders:
        return ()
    found = [_constant(dataset, data)]
    if data.task != "clustering":
        search = _searched(dataset, data)
        # A count of copies must be right after any edit.
        copies = search.repeats
        if copies and search.dataset is not dataset:
            copies = repeats(dataset, data)
        found = [*search.giveaways, copies, *found]
    return tuple(notice for notice in found if notice)


def _searched(dataset: Dataset, data: Data) -> _Search:
    """Dragging a point makes new data for every frame, but one row makes no leak."""
    for search in _latest:
        if search.task == data.task and _same_but_for_a_row(search.dataset, dataset):
            return search
    found = tuple(giveaways(dataset, data.task, data.rows))
    search = _Search(dataset, data.task, found, repeats(dataset, data))
    _latest[:] = [search]
    return search


def _same_but_for_a_row(old: Dataset, new: Dataset) -> bool:
    def outline(dataset: Dataset) -> tuple[object, ...]:
        return dataset.table.names, dataset.features, dataset.targets, dataset.preparation

    if old.table.ids is not new.table.ids or outline(old) != outline(new):
        return False
    changed: set[int] = set()
    for before, after in zip(old.table.columns, new.table.columns, strict=True):
        if before.kind != after.kind:
            return False
        if before.values is not after.values:
            bits = before.values.view(np.int64), after.values.view(np.int64)  # a gap equals a gap
            changed.update(np.flatnonzero(bits[0] != bits[1])[:2].tolist())
    return len(changed) <= 1


def _constant(dataset: Dataset, data: Data) -> Notice | None:
    if len(data) < FEWEST_ROWS:
        return None
    glance = data.x[even_rows(len(data), GLANCE)]
    varies = (glance != glance[0]).any(axis=0)
    names = [
        dataset.table.names[encoder.column]
        for encoder, span in zip(data.encoders, spans(data.encoders), strict=True)
        if not varies[span].any() and not (data.x[:, span] != data.x[0, span]).any()
    ]
    if not names:
        return None
    one = len(names) == 1
    told = f"{listed(names)} {'is' if one else 'are'} the same in every training row"
    if len(names) < len(data.encoders):
        text = f"{told}, so nothing can be learned from {'it' if one else 'them'}."
        return Notice(text, (leave_out(dataset, names),))
    text = f"{told}. No feature varies, so the model cannot tell one row from another."
    return Notice(text, (_more_to_go_on(dataset, data),))


def _more_to_go_on(dataset: Dataset, data: Data) -> Fix:
    if dataset.preparation.unused:
        return Fix("Use every feature", preparation={"unused": ()})
    return EXAMPLE
