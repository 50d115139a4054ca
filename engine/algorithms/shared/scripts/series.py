"""For a series: a script's lags, and its forecast past the end."""

from typing import Any

import numpy as np

from chalkstep.engine.contract.records import Job
from chalkstep.engine.contract.run import Run
from chalkstep.engine.contract.script import Script, filled, literal
from chalkstep.engine.data.series import clock_of, is_lagged, lag_name
from chalkstep.engine.scoring.forecast import forecast, last_known

WITH_LAGS = '''
def with_lags(table):
    """The table with each target's earlier values as further columns."""
    table, count = dict(table), len(table[TARGETS[0]])
    $order
    for name in TARGETS:
        for lag in range(1, LAGS + 1):
            column = np.full(count, np.nan)
            column[order[lag:]] = np.array(table[name])[order[:-lag]]
            table[f"$name"] = column
    return table

LAGS = $lags
table = with_lags(table)
'''

FORECAST = '''
def forecast(row, times):
    """Go on from one row. Each prediction is a lag of the next."""
    last, values = {name: [cells[row]] for name, cells in table.items()}, []
    for time in times:
        for name in TARGETS:
            for lag in range(LAGS, 0, -1):
                last[f"$name"] = last[f"$newer" if lag > 1 else name]
        $tick
        $stages
        values.append(np.ravel($said))
        last.update({name: [value] for name, value in zip(TARGETS, values[-1])})
    return np.array(values)

ahead = forecast($row, $times)
'''
NAME = lag_name("{name}", 0).replace("0", "{lag}")


def write_lags(script: Script, job: Job[Any]) -> None:
    """Add the lags to the script's `table`."""
    clock, order = clock_of(job.dataset), "order = np.arange(count)"
    if clock.periods and np.any(np.diff(clock.order) < 0):
        order = filled("order = np.array($rows)  # the oldest first", rows=literal(clock.order))
    elif clock.index is not None:
        order = filled(
            "times = np.array(table[$time])\norder = np.argsort(times)[: np.isfinite(times).sum()]",
            time=literal(clock.column.name),
        )
    script.add(WITH_LAGS, order=order, name=NAME, lags=job.dataset.preparation.lags)


def write_forecast(script: Script, run: Run, said: str) -> None:
    """`said` is source for the targets for `x`."""
    if not is_lagged(run.job.dataset):
        return
    clock = clock_of(run.job.dataset)
    start = last_known(run.job, covered=not run.uncovered)
    ahead = forecast(run.algorithm, run.state, run.job, start)
    if not len(ahead.times):
        return
    script.add(
        FORECAST,
        name=NAME,
        newer=NAME.replace("{lag}", "{lag - 1}"),
        tick="" if clock.index is None else f"last[{literal(clock.column.name)}] = [time]",
        stages="\n".join(["x = prepare(last)", *script.stages[1:]]),
        said=said,
        row=int(clock.order[start]),
        times=literal(ahead.times),
    )
    script.compare("forecast", "np.ravel(ahead)", ahead.values.ravel())
