"""Trouble in a table as it is prepared: leaks, and features that never vary."""

import numpy as np

from chalkstep.engine.base.arrays import even_rows
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.encoding import spans
from chalkstep.engine.data.headings import AS_HEADINGS, has_typed_headings
from chalkstep.engine.data.pipeline import EXAMPLE
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.session.advice.giveaways import giveaways, leave_out, listed
from chalkstep.engine.session.advice.repeats import repeats

FEWEST_ROWS = 4  # in fewer, a column is constant as likely as not
GLANCE = 32  # rows, which show most features to vary
MOST_KEPT = 4

# The leaks last found in one table, by task. Runs that are compared may prepare it differently.
_kept: list[tuple[Dataset, Task, tuple[Notice, ...]]] = []


def data_troubles(dataset: Dataset, data: Data) -> tuple[Notice, ...]:
    """Only for tables: drawn points hide nothing, and an image's corners are always blank."""
    if dataset.drawn or dataset.layout.kind != "table" or not data.encoders:
        return ()
    if has_typed_headings(dataset):
        return (Notice("Row 1 looks like headings, but is being learnt from.", (AS_HEADINGS,)),)
    # A smooth series follows from its lags, and that is no leak.
    leaks = () if data.task == "clustering" or dataset.made_from else _leaks(dataset, data)
    constant = _constant(dataset, data)
    return (*leaks, constant) if constant else leaks


def _leaks(dataset: Dataset, data: Data) -> tuple[Notice, ...]:
    """Dragging a point makes new data for every frame, but one row makes or mends no leak."""
    kept = [entry for entry in _kept if entry[0].table.ids is dataset.table.ids]
    for searched, task, leaks in kept:
        if task == data.task and _same_but_for_a_row(searched, dataset):
            return leaks
    found = *giveaways(dataset, data.task, data.rows), repeats(dataset, data)
    leaks = tuple(notice for notice in found if notice)
    _kept[:] = [(dataset, data.task, leaks), *kept[:MOST_KEPT]]
    return leaks


def _same_but_for_a_row(old: Dataset, new: Dataset) -> bool:
    def outline(dataset: Dataset) -> tuple[object, ...]:
        return dataset.table.names, dataset.features, dataset.targets, dataset.preparation

    if outline(old) != outline(new):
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
    if len(data) < FEWEST_ROWS or data.account is None:
        return None
    keys = {source.index: source.key for source in data.account.sources}
    glance = data.x[even_rows(len(data), GLANCE)]
    varies = (glance != glance[0]).any(axis=0)
    names = [
        keys[encoder.column]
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
    columns = [dataset.table.columns[i] for i in dataset.roles(data.task).features]
    ticks = any(column.kind == "category" and column.has_gaps for column in columns)
    if ticks and dataset.preparation.missing_labels == "mode":
        return Fix("Keep gaps as a level", preparation={"missing_labels": "level"})
    if dataset.preparation.unused:
        return Fix("Use every feature", preparation={"unused": ()})
    return EXAMPLE
