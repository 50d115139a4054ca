"""Every metric on every part, beside the baseline."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.base.arithmetic import figure, score_text
from chalkstep.engine.data.series import is_lagged
from chalkstep.engine.features.evaluate.formulas import METRICS, explain_metric, metric_keys
from chalkstep.engine.features.evaluate.pages.page import PART_NAMES, Case, Page
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.grid import Cell, text_grid
from chalkstep.engine.scene.marks import Scene
from chalkstep.engine.scoring.scores import Scored, baseline, parts_of

MARGIN, NAME_WIDTH = 4, 118
TWO_LINES = 25  # the least height of a heading with a note under it
COLUMNS = (*PART_NAMES, "baseline")


def scores_page(case: Case) -> Page:
    dataset, data, view = case.moment.job.dataset, case.moment.job.data, case.view
    parts, judged = parts_of(data), case.scores[case.part]
    scores = {**case.scores, "baseline": baseline(dataset, data, judged)}
    names, keys = [name for name in COLUMNS if name in parts or name in scores], metric_keys(judged)
    row, column = case.selected("metric") or (0, 0)
    key = keys[row] if row < len(keys) else keys[0]
    clicked = dict(enumerate(names, 1)).get(column, "")
    chosen = clicked if clicked in scores else case.part

    def heading(name: str) -> Cell:
        under = f"{len(parts[name]):,} rows" if name in parts else PART_NAMES[case.part]
        roomy = view.height >= TWO_LINES * (len(keys) + 1)
        return Cell(PART_NAMES.get(name, name), under if roomy else "")

    def cell(name: str, metric: str) -> Cell:
        score = scores.get(name)
        text = written(score, metric, score.value(metric)) if score else "covered"
        return Cell(text, ink="text" if name in case.scores else "muted")

    area = Rect(MARGIN, view.width - MARGIN, view.height - 4, 6)
    rows: list[list[str | Cell]] = [
        [METRICS[each][0], *(cell(name, each) for name in names)] for each in keys
    ]
    lit = [(keys.index(key), names.index(chosen) + 1)]
    widths = [(area.width - NAME_WIDTH) / len(names)] * len(names)
    marks = text_grid(
        ["", *map(heading, names)], rows, area, lit, "metric", widths=widths, pitch=34
    )

    if is_lagged(dataset):
        guess = "the last value"
    elif data.task == "regression":
        guess = "the mean of the training targets"
    else:
        guess = f"“{data.classes[np.bincount(data.labels).argmax()]}”, the commonest class"
    caption = f"Click a number for its formula. The baseline always answers {guess}."
    if len(parts) == 1:
        caption = (
            f"The baseline always answers {guess}. Training scores prove nothing: split the rows."
        )
    explanation = explain_metric(scores[chosen], key, PART_NAMES.get(chosen, PART_NAMES[case.part]))
    if chosen == "baseline":
        explanation = replace(
            explanation, lines=[*explanation.lines, f"It always answers {guess}."]
        )
    return Page(Scene(marks, view.pixels, caption=caption), explanation)


def written(score: Scored, key: str, value: float | None) -> str:
    """A value of one of this model's scores."""
    if value is None:
        return "undefined"
    if key == "loss" or (score.rows.task == "regression" and key != "r2"):
        return figure(value, 3)
    return score_text(value)
