"""A model of a series: one step ahead beside the naive forecast, and on past the end."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.learning import Learning
from chalkstep.engine.contract.records import Job
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.encoding import encoded
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.series import clock_of, is_lagged, lag_columns
from chalkstep.engine.data.table import Table
from chalkstep.engine.scoring.scores import naive, score_parts


@dataclass(frozen=True, eq=False)
class Forecast:
    """The steps after one row. Each prediction is a lag of the next."""

    start: int  # the row's place in time
    times: Floats
    values: Floats  # (steps, targets); fewer than were asked for if the model overflows


def held_features(dataset: Dataset, data: Data) -> list[str]:
    """The columns whose future is unknown, and which a forecast keeps at their last values."""
    known = {*lag_columns(dataset), clock_of(dataset).index}
    read = {index for encoder in data.encoders for index in encoder.inputs}
    return [dataset.table.names[index] for index in sorted(read - known)]


def last_known(job: Job[Any], *, covered: bool = False) -> int:
    """The place in time of the last row that was learnt from or held out, and may be seen."""
    data, ranks = job.data, clock_of(job.dataset).ranks
    parts = (data, data.validation, None if covered else data.test)
    return max(int(ranks[part.rows].max()) for part in parts if part)


def forecast(algorithm: Learning[Any, Any], state: Any, job: Job[Any], start: int) -> Forecast:
    dataset, data, clock = job.dataset, job.data, clock_of(job.dataset)
    table, options = dataset.table, dataset.preparation
    lags = np.reshape(lag_columns(dataset), (-1, options.lags))
    cells = np.array([column.values[clock.order[start]] for column in table.columns])
    times, first = clock.after(start, options.ahead), np.zeros(1, dtype=np.int64)
    said, values = cells[list(dataset.targets)], []
    for time in times:
        cells[lags] = np.column_stack([said, cells[lags[:, :-1]]])
        if clock.index is not None:
            cells[clock.index] = time
        row = [replace(c, values=cells[[i]]) for i, c in enumerate(table.columns)]
        with np.errstate(all="ignore"):
            x = data.scale.apply(encoded(Table.of(row), first, data.encoders))
            outputs = algorithm.predict(state, job, x) if np.isfinite(x).all() else None
        if outputs is None or not np.all(np.abs(outputs) < 1e100):
            break
        values.append(said := outputs[0])
    return Forecast(start, times[: len(values)], np.reshape(values, (-1, len(lags))))


def forecast_report(algorithm: AnyAlgorithm, state: Any, job: Job[Any]) -> dict[str, Any] | None:
    """As plain JSON values. None unless the data is a series with lags."""
    if not is_lagged(job.dataset):
        return None
    ahead, column = forecast(algorithm, state, job, last_known(job)), clock_of(job.dataset).column
    times, several = ahead.times.tolist(), len(job.data.target_names) > 1
    parts = score_parts(algorithm, state, job)
    return {
        "times": list(map(column.text, times)) if column.form == "date" else times,
        "values": (ahead.values if several else ahead.values[:, 0]).tolist(),
        "naive": {part: naive(job.dataset, one.rows).metrics for part, one in parts.items()},
    }
