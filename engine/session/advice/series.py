"""What is said of a series: the offer to forecast it, what lags cost, and a split that cheats."""

from collections.abc import Iterator

import numpy as np

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.periods import years_go_back
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.series import (
    Clock,
    clock_of,
    in_time_order,
    is_lagged,
    lag_offer,
    looks_like_a_series,
    with_a_past,
)
from chalkstep.engine.scoring.forecast import held_features
from chalkstep.engine.session.advice.giveaways import listed

IN_ORDER = Fix("Split in time order", preparation={"split_by": "time"})
SERIES = "This looks like a series in time. With lags, a model can forecast it from its own past."
BACKWARDS = (
    "The years go backwards, so the rows are not in time order and the model learns from the "
    "future. Put the oldest row first, or add a column of dates."
)


def cheating(dataset: Dataset, data: Data) -> Notice | None:
    held = [part.rows for part in (data.validation, data.test) if part]
    if not (is_lagged(dataset) and held) or in_time_order(dataset.preparation):
        return None
    ranks = clock_of(dataset).ranks
    earlier = ranks[np.concatenate(held)] < ranks[data.rows].max()
    return Notice(
        f"A shuffled split cheats: {earlier.sum():,} of the {len(earlier):,} held-out rows come "
        "before rows that the model learns from. No forecast can learn from the future, so the "
        "score may flatter.",
        (IN_ORDER,),
    )


def _order_of(clock: Clock) -> str:
    if clock.periods:
        return f"order of {listed(clock.periods)}"
    return "the rows’ order" if clock.index is None else f"order of “{clock.column.name}”"


def series_notes(dataset: Dataset, data: Data) -> Iterator[Notice]:
    options, lagged = dataset.preparation, is_lagged(dataset)
    if data.task == "regression" and not dataset.made_from and looks_like_a_series(dataset):
        yield Notice(SERIES, (lag_offer(dataset),))
    if cheats := cheating(dataset, data):
        yield cheats
    if options.lags and not lagged:
        yield Notice("Lags are for predicting a number, so none are made here.", trouble=False)
    if data.account is None or not (lagged or (in_time_order(options) and options.holds_out)):
        return
    clock = clock_of(dataset)
    unsorted = clock.index is None and not (clock.periods or options.time)
    if unsorted and years_go_back(dataset.as_given.table):
        yield Notice(BACKWARDS)
    order = _order_of(clock)
    told = [f"{counted(options.lags, 'lag')}, in {order}."] if lagged else []
    if in_time_order(options) and options.holds_out:
        told.append(f"The last rows{'' if lagged else ' in ' + order} are held out.")
    targets = [dataset.table.columns[i].values for i in dataset.roles(data.task).targets]
    targeted = np.flatnonzero(~np.isnan([np.zeros(len(dataset.table)), *targets]).any(axis=0))
    if lost := len(targeted) - len(with_a_past(dataset, targeted)):
        told.append(
            f"{counted(lost, 'row')} without {'every lag' if lagged else 'a time'} left out."
        )
    if lagged and options.ahead and (held := held_features(dataset, data)):
        told.append(f"Past the end, the forecast assumes no change in {listed(held)}.")
    if lagged and clock.uneven:
        told.append("The times are unevenly spaced, and a lag is one row back however long ago.")
    yield from (Notice(text, trouble=False) for text in told)
