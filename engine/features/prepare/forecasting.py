"""The page for lags."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms import stand_in
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import even_rows
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.series import (
    BY_ROWS,
    ROWS,
    clock_of,
    is_lagged,
    lag_columns,
    lag_offer,
    lagged,
    time_choices,
)
from chalkstep.engine.features.prepare.charts import Half, cells_that_fit, row_table
from chalkstep.engine.features.prepare.study import (
    ColumnRule,
    StepData,
    StepPage,
    brief,
    empty_page,
    shown,
)
from chalkstep.engine.scene.geometry import Axis, Rect
from chalkstep.engine.scene.marks import Points, Scene
from chalkstep.engine.session.advice.series import cheating
from chalkstep.engine.session.series_picture import series_scene

LAGS = r"\hat{y}_t = f(y_{t-1}, \ldots, y_{t-p})"
MOST_DOTS = 2000
MOST_ORDERS = 30  # columns on offer to order the rows by


def lags(study: StepData) -> StepPage:
    """A table without lags shows what one lag would give."""
    dataset, options, on = study.dataset, study.options, is_lagged(study.dataset)
    example = Fix("Try the monthly sales", data="seasons", algorithm=stand_in("regression").name)
    if study.data.task != "regression":
        reason = "Lags are for forecasting a series of numbers, and none is being predicted here."
        page = empty_page(reason, example, formulas=[LAGS])
        return replace(page, idle=("ahead",) if options.lags else ("lags", "ahead"))
    try:
        trial = replace(dataset, preparation=options.changed({"lags": 1}))
        made = dataset if on else lagged(trial, "regression")
    except InputError as error:
        return replace(empty_page(str(error), BY_ROWS), rule=_orders(dataset.as_given, None))
    clock, columns = clock_of(made), made.table.columns
    target, past = columns[made.targets[0]], [columns[i] for i in lag_columns(made)]
    past = past[: made.preparation.lags]
    rows = np.sort(np.concatenate([study.account.train, study.account.validation]))
    row = study.subject(study.account.train[np.argsort(clock.ranks[study.account.train])])

    before = series_scene(made, study.data, covered=True)
    before = replace(before, caption=f"{brief(target.name)} in time.")
    index = study.choose(lag_columns(made)[: len(past)])
    some = rows[even_rows(len(rows), MOST_DOTS)]
    xy = np.column_stack([columns[index].values[some], target.values[some]])
    xy = xy[~np.isnan(xy[:, 0])]
    after = Scene(
        [Points(xy, "accent")],
        Rect.around(xy),
        (Axis(columns[index].name), Axis(target.name)),
        caption="Each value against an earlier one." if on else "What one lag would give.",
    )

    few = past[: max(1, min(3, cells_that_fit(study.request.table) - 2))]
    series = Half(
        [clock.column.name, target.name],
        lambda row: [clock.column.cell(row), shown(target, target.values[row])],
    )
    earlier = Half(
        [f"t-{lag}" for lag in range(1, len(few) + 1)],
        lambda row: [shown(column, column.values[row]) for column in few],
    )
    seen = clock.order[~np.isin(clock.order, study.account.test)]
    near = seen[max(0, int(np.argmax(seen == row)) - len(few)) :]
    table = row_table(study, row, [near], series, earlier)

    sentence = "Lags make a series a table: a row’s features are the values just before it."
    values = ", ".join(shown(column, column.values[row]) for column in past[:12])
    values += " …" if past[12:] else ""
    lines = [f"{study.row_name(row).capitalize()}: {values} → {shown(target, target.values[row])}."]
    offers: tuple[Fix, ...] = (lag_offer(dataset), example)
    if on:
        lines.append(f"The first {counted(options.lags, 'value')} can only serve as lags.")
        lines.append("The Train tab’s Forecast page shows what the model makes of them.")
        offers = ()
        if cheats := cheating(dataset, study.data):
            lines, offers = [cheats.text, *lines], cheats.fixes
        elif not options.holds_out:
            offers = (Fix("Hold out the last fifth", preparation={"split": (80, 20, 0)}),)
    return StepPage(
        before,
        after,
        table,
        Explanation(sentence, [LAGS], lines),
        lag_columns(made)[: len(past)] if on else (),
        index,
        offers,
        _orders(dataset.as_given, clock.index, clock.periods),
        idle=() if on else ("ahead",),
        trial=not on,
    )


def _orders(dataset: Dataset, chosen: int | None, periods: tuple[str, ...] = ()) -> ColumnRule:
    names, by_rows = dataset.table.names, "the rows as they stand"
    indices = sorted({*time_choices(dataset)[:MOST_ORDERS], *([] if chosen is None else [chosen])})
    choices = {by_rows: {"time": ROWS}} | {names[i]: {"time": names[i]} for i in indices}
    unchosen = replace(dataset, preparation=dataset.preparation.changed({"time": ""}))
    if together := " and ".join(clock_of(unchosen).periods):
        choices = {together: {"time": ""}} | choices
    current = " and ".join(periods) or (by_rows if chosen is None else names[chosen])
    return ColumnRule(choices, current, "In order of")
