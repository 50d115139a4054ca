"""The Forecast page, which every model of a lagged series has."""

from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.records import Job
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.dates import DATE
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.series import clock_of, in_time_order, is_lagged
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import Curve, Ink, Key, Mark, Points, Rule, Scene, Shape
from chalkstep.engine.scoring.forecast import forecast, held_features, last_known
from chalkstep.engine.scoring.scores import Scored, naive, parts_of, scored, taken
from chalkstep.engine.session.advice.giveaways import listed

MOST_DOTS = 400  # a longer series is only a line
MOST_PREDICTED = 2000  # rows of each part, the latest


def series_scene(dataset: Dataset, data: Data, *, covered: bool) -> Scene:
    """The target in time, with the held-out rows marked. Covered test rows are left out."""
    clock, target = clock_of(dataset), dataset.table.columns[dataset.roles("regression").targets[0]]
    values = target.values.copy()
    if covered and data.test:
        values[data.test.rows] = np.nan
    xy = np.column_stack([clock.column.values, values])
    line = xy[clock.order][~np.isnan(values[clock.order])]
    marks: list[Mark] = [Curve(line, "muted", 1.5, by_step=True)]
    legend: list[Key] = []
    rules = []
    for name, part in parts_of(data).items():
        rows = part.rows[clock.ranks[part.rows] >= 0]
        if name != "train" and in_time_order(dataset.preparation) and len(rows):
            rules.append(Rule(float(xy[rows, 0].min()), dashed=True))
        if len(line) <= MOST_DOTS and not (covered and name == "test"):
            held, keys = name != "train", dataset.table.ids[rows]
            shape: Shape = "ring" if held else "circle"
            marks.append(
                Points(xy[rows], "text", 6.0 if held else 3.5, shape, pick="point", keys=keys)
            )
            legend = [Key("held out", "text", "ring")] if held else legend
    across = Axis(clock.column.name, dates=clock.column.unit == DATE, whole=clock.column.whole)
    return Scene(
        marks, Rect.around(line, 0.05), (across, Axis(target.name)), legend=legend, rules=rules
    )


def forecast_scene(
    algorithm: AnyAlgorithm, state: Any, job: Job[Any], view: View, *, covered: bool
) -> Scene:
    dataset, data = job.dataset, job.data
    if not is_lagged(dataset):
        return message_scene("There is nothing to forecast without lags.", view)
    clock, scene = clock_of(dataset), series_scene(dataset, data, covered=covered)
    parts = {name: rows for name, rows in parts_of(data).items() if name != "test" or not covered}
    scores = {
        name: score
        for name, rows in parts.items()
        if (score := scored(algorithm, state, job, _latest(rows, clock.ranks)))
    }
    if not scores:
        return replace(scene, caption="The model makes no predictions yet.")
    rows = np.concatenate([score.rows.rows for score in scores.values()])
    said = np.concatenate([score.outputs[:, 0] for score in scores.values()])
    one_step = np.column_stack([clock.column.values[rows], said])[np.argsort(clock.ranks[rows])]
    one_step = one_step[np.abs(one_step[:, 1]) < 1e100]

    ahead = forecast(algorithm, state, job, last_known(job, covered=covered))
    last = dataset.table.columns[dataset.targets[0]].values[clock.order[ahead.start]]
    future = np.column_stack([ahead.times, ahead.values[:, 0]])
    future = np.vstack([(clock.times[ahead.start], last), future])
    marks, legend = list(scene.marks), [Key("predicted", "accent")]
    marks.insert(1, Curve(one_step, "accent", 2.0, by_step=True, id="one step"))
    if len(ahead.times):
        ink: Ink = "warning"
        marks.append(Curve(future, ink, 2.0, id="forecast"))
        legend.append(Key("forecast", ink))

    part = next(name for name in ("test", "validation", "train") if name in scores)
    score, caption = scores[part], "Naive repeats the last value."
    if scene.legend:
        caption = f"Rings are held out. {caption}"
    facts = [("RMSE", _rmse(score)), ("naive RMSE", _rmse(naive(dataset, score.rows)))]
    facts += [("next", figure(value)) for value in ahead.values[:1, 0]]
    if held := held_features(job.dataset, job.data):
        caption += f" The forecast assumes no change in {listed(held)}."
    else:
        caption += " Past the end, the model reads its own predictions."
    which = "the last " if len(score.rows) < len(parts[part]) else ""
    return replace(
        scene,
        marks=marks,
        bounds=_reaching(scene.bounds, future),
        legend=legend,
        facts=facts,
        rows=f"{which}{len(score.rows):,} {'training' if part == 'train' else part} rows",
        caption=caption,
    )


def _latest(rows: Data, ranks: Ints) -> Data:
    if len(rows) <= MOST_PREDICTED:
        return rows
    return taken(rows, np.sort(np.argsort(ranks[rows.rows])[-MOST_PREDICTED:]))


def _rmse(score: Scored) -> str:
    return "–" if score.loss is None else figure(score.loss**0.5)


def _reaching(bounds: Rect, future: Floats) -> Rect:
    """With room for the forecast, unless it runs away."""
    near = future.clip(
        (-np.inf, bounds.bottom - bounds.height), (np.inf, bounds.top + bounds.height)
    )
    corners = [(bounds.left, bounds.bottom), (bounds.right, bounds.top)]
    return Rect.around(np.vstack([corners, near]), 0.02)
