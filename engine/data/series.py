"""A column in time order, and the table that its lags make of it."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Floats, Ints, every_row, freeze_fields
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.dates import DATE
from chalkstep.engine.data.periods import PERIODS, period_columns, period_order
from chalkstep.engine.data.preparation import Preparation
from chalkstep.engine.data.table import Column, Table

ROWS = "(rows)"  # as the preparation's `time`: the rows' own order
TIME_NAMES = {"t", "time", "date", "period", *PERIODS}
MOST_CELLS = 20_000_000  # of the lags
FEWEST_OFFERED = 12  # values, for a table to be taken for a series
BY_ROWS = Fix("Use the rows’ order", preparation={"time": ROWS})
NO_LAGS = Fix("Use no lags", preparation={"lags": 0})


@dataclass(frozen=True, eq=False)
class Clock:
    """The order of a table's rows in time. A row without a time has no place in it."""

    index: int | None  # of the column of times
    column: Column  # without one, the rows' places
    order: Ints
    periods: tuple[str, ...] = ()  # the columns that order the rows together, if several do

    def __post_init__(self) -> None:
        freeze_fields(self)

    @cached_property
    def times(self) -> Floats:
        return self.column.values[self.order]

    @cached_property
    def ranks(self) -> Ints:
        """Each row's place in the order, or −1."""
        ranks = np.full(len(self.column.values), -1)
        ranks[self.order] = np.arange(len(self.order))
        return ranks

    @cached_property
    def _months(self) -> Ints | None:
        """The calendar month of each date, if no two share one."""
        if self.column.unit != DATE or not np.all(np.abs(self.times) < 3e6):
            return None
        months = self.times.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
        apart = len(months) > 1 and np.diff(self.times).min() >= 28 and np.diff(months).all()
        return months if apart and np.ptp(np.diff(self.times)) else None

    @property
    def uneven(self) -> bool:
        steps = np.diff(self.times if self._months is None else self._months)
        return len(steps) > 1 and bool(steps.max() > 1.5 * steps.min())

    def after(self, rank: int, count: int) -> Floats:
        """The times of the next places after this one, going on at the usual interval."""
        known = self.times[rank + 1 : rank + 1 + count]
        steps, last = np.arange(1, count - len(known) + 1), self.times[-1]
        if (months := self._months) is None:
            interval = np.median(np.diff(self.times)) if len(self.times) > 1 else 1.0
            return np.append(known, last + interval * steps)
        later = months[-1] + int(np.median(np.diff(months))) * steps
        start, end = _first_days(months[-1] + np.arange(2))
        day = last - start if last + 1 < end else 31  # a month's last day stays its last
        return np.append(known, np.minimum(_first_days(later) + day, _first_days(later + 1) - 1))


def _first_days(months: Ints) -> Floats:
    return months.astype("datetime64[M]").astype("datetime64[D]").astype(np.float64)


def in_time_order(options: Preparation) -> bool:
    """Whether the split and the folds go by time."""
    return options.split_by == "time" or (options.split_by == "auto" and options.lags > 0)


def time_choices(dataset: Dataset) -> list[int]:
    """The columns that could order the rows."""
    columns, targets = dataset.table.columns, dataset.roles("regression").targets
    return [i for i, column in enumerate(columns) if column.kind == "number" and i not in targets]


def _likely_time(dataset: Dataset) -> int | None:
    """A column of dates, or else one that is named for a time and never repeats."""
    columns, choices = dataset.table.columns, time_choices(dataset)
    dated = (i for i in choices if columns[i].unit == DATE)
    named = (i for i in choices if columns[i].name.casefold() in TIME_NAMES)
    return next(dated, next((i for i in named if _repeat_in(columns[i].values) is None), None))


def _repeat_in(times: Floats) -> float | None:
    rising = np.sort(times)
    return next(iter(rising[1:][rising[1:] == rising[:-1]].tolist()), None)


@lru_cache(maxsize=2)
def _clock(dataset: Dataset) -> Clock:
    table, name = dataset.table, dataset.preparation.time
    try:
        index = None if name == ROWS else table.find(name) if name else _likely_time(dataset)
    except InputError as error:
        raise InputError(str(error), BY_ROWS) from None
    if index is None:
        if not name and dataset.preparation.periods and (order := period_order(table)) is not None:
            places = Column("period", "number", np.argsort(order).astype(np.float64) + 1)
            return Clock(None, places, order, tuple(one.name for one in period_columns(table)))
        count = len(table)
        return Clock(None, Column("row", "number", np.arange(1.0, count + 1)), every_row(count))
    column = table.columns[index]
    if index not in time_choices(dataset):
        why = "is the target" if column.kind == "number" else "holds neither dates nor numbers"
        raise InputError(f"“{column.name}” {why}, so it cannot order the rows.", BY_ROWS)
    order = np.argsort(column.values, kind="stable")
    return Clock(index, column, order[: np.count_nonzero(~np.isnan(column.values))])


def clock_of(dataset: Dataset) -> Clock:
    """Raises InputError if the column that was named cannot order the rows."""
    return _clock(dataset.as_given)


def lag_name(target: str, lag: int) -> str:
    """With a hyphen, as it is typed in files and formulas."""
    return f"{target}(t-{lag})"


def is_lagged(dataset: Dataset) -> bool:
    return dataset.made_from is not None and dataset.preparation.lags > 0


def lag_columns(dataset: Dataset) -> range:
    """Of lagged data: for each target in turn, its lags from 1."""
    return range(len(dataset.as_given.table.columns), len(dataset.table.columns))


def lagged(dataset: Dataset, task: Task) -> Dataset:
    """With the target's earlier values as further features, in place of the time.

    It is the data itself if there are no lags to make. Raises InputError if they cannot be made.
    """
    wanted = dataset.preparation.lags and task == "regression" and dataset.layout.kind == "table"
    if not wanted or dataset.made_from or not dataset.roles(task).targets:
        return dataset
    return _lagged(dataset)


def lagged_if_possible(dataset: Dataset, task: Task) -> Dataset:
    """For what is shown even while there can be no model, whose banner says why."""
    try:
        return lagged(dataset, task)
    except InputError:
        return dataset


def _beside_the_time(dataset: Dataset, clock: Clock) -> list[int]:
    features, names = dataset.offered("regression").features, dataset.table.names
    return [i for i in features if i != clock.index and names[i] not in clock.periods]


@lru_cache(maxsize=2)
def _lagged(dataset: Dataset) -> Dataset:
    table, lags, clock = dataset.table, dataset.preparation.lags, clock_of(dataset)
    roles = dataset.offered("regression")
    if (twice := _repeat_in(clock.times)) is not None:
        raise InputError(
            f"“{clock.column.name}” has {clock.column.text(twice)} more than once, so these rows "
            "are not one series.",
            BY_ROWS,
            NO_LAGS,
        )
    if lags > (most := max(1, MOST_CELLS // max(1, len(table) * len(roles.targets)))):
        told = f"{counted(len(table), 'row')} can have {counted(most, 'lag')} at most."
        raise InputError(told, Fix(f"Use {counted(most, 'lag')}", preparation={"lags": most}))
    made = []
    for target in (table.columns[index] for index in roles.targets):
        for lag in range(1, lags + 1):
            if (name := lag_name(target.name, lag)) in table.names:
                raise InputError(f"There is already a column called “{name}”.", NO_LAGS)
            values = np.full(len(table), np.nan)
            values[clock.order[lag:]] = target.values[clock.order[:-lag]]
            made.append(replace(target, name=name, values=values))
    width, others = len(table.columns), _beside_the_time(dataset, clock)
    return replace(
        dataset,
        table=Table((*table.columns, *made), table.ids),
        features=(*range(width, width + len(made)), *others),
        targets=roles.targets,
        drawn=False,
        source=None,
        made_from=dataset,
    )


def with_every_lag(dataset: Dataset, rows: Ints) -> Ints:
    """Of these rows, those that can be predicted. A lag is never filled in."""
    for index in lag_columns(dataset) if is_lagged(dataset) else ():
        rows = rows[~np.isnan(dataset.table.columns[index].values[rows])]
    return rows


def with_a_past(dataset: Dataset, rows: Ints) -> Ints:
    """Of these rows, those that have every lag, and a time if the split needs one."""
    if in_time_order(dataset.preparation) and dataset.preparation.holds_out:
        rows = rows[clock_of(dataset).ranks[rows] >= 0]
    if not len(rows):
        raise InputError("No row has a time.", BY_ROWS)
    if not len(rows := with_every_lag(dataset, rows)):
        lags = dataset.preparation.lags
        fewer = Fix(f"Use {counted(lags // 2, 'lag')}", preparation={"lags": lags // 2})
        told = f"No row has {counted(lags, 'value')} just before it to learn from."
        raise InputError(told, fewer if lags > 1 else NO_LAGS)
    return rows


def lag_offer(dataset: Dataset) -> Fix:
    """Lags for a year of months or a week of days if there is room, and a split to judge them."""
    count = len(dataset.table)
    changes: dict[str, object] = {"lags": 12 if count >= 60 else 3 if count >= 20 else 1}
    if not dataset.preparation.holds_out and count >= FEWEST_OFFERED:
        changes["split"] = (80, 20, 0)
    tip = "Predict each value from those before it. The Prepare tab has the lags."
    return Fix("Forecast it", preparation=changes, tip=tip)


def looks_like_a_series(dataset: Dataset) -> bool:
    """Whether it has only a number to predict and its time, or nothing but that number."""
    if dataset.drawn or dataset.layout.kind != "table" or len(dataset.table) < FEWEST_OFFERED:
        return False
    roles = dataset.offered("regression")
    if len(roles.targets) != 1 or len(roles.features) > len(PERIODS):
        return False
    if (time := _likely_time(dataset)) is None:
        periods = {column.name for column in period_columns(dataset.table)}
        named = {dataset.table.names[index] for index in roles.features}
        return not named or (named <= periods and period_order(dataset.table) is not None)
    return set(roles.features) <= {time} and _repeat_in(dataset.table.columns[time].values) is None
