"""Every metric on every part, beside the baseline."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.base.arithmetic import figure, score_text
from chalkstep.engine.features.evaluate.formulas import (
    METRICS,
    explain_metric,
    metric_keys,
    value_of,
)
from chalkstep.engine.features.evaluate.pages.page import PART_NAMES, Case, Page
from chalkstep.engine.scene.marks import Boxes, Labels, Lines, Mark, Scene
from chalkstep.engine.scene.shapes import boxes_at, text_at
from chalkstep.engine.scoring.scores import Scored, baseline, parts_of

MARGIN, NAME_WIDTH, HEADER = 10, 122, 42
COLUMNS = (*PART_NAMES, "baseline")


def scores_page(case: Case) -> Page:
    data, view = case.moment.job.data, case.view
    parts, judged = parts_of(data), case.scores[case.part]
    scores = {**case.scores, "baseline": baseline(data, judged)}
    names, keys = [name for name in COLUMNS if name in parts or name in scores], metric_keys(judged)
    row, column = case.selected("metric") or (0, COLUMNS.index(case.part))
    key = keys[row] if row < len(keys) else keys[0]
    chosen = COLUMNS[column] if COLUMNS[column] in scores else case.part

    width = (view.width - 2 * MARGIN - NAME_WIDTH) / len(names)
    height = min(34.0, (view.height - HEADER - 4) / len(keys))
    xs = MARGIN + NAME_WIDTH + width * (np.arange(len(names)) + 0.5)
    ys = HEADER + height * (np.arange(len(keys)) + 0.5)
    half = np.array([[-width, -height], [width, height]]) / 2
    rules = np.array([[(MARGIN, y), (view.width - MARGIN, y)] for y in ys - height / 2])
    titles = np.column_stack([np.full(len(ys), MARGIN), ys])
    lit = np.array([xs[names.index(chosen)], ys[keys.index(key)]])
    marks: list[Mark] = [
        Lines(rules, "faint", opacity=0.6),
        Boxes(boxes_at(lit, width, height), "accent", 0, 0.18),
        Labels(titles, [METRICS[each][0] for each in keys], align="left"),
    ]
    for x, name in zip(xs, names, strict=True):
        under = f"{len(parts[name]):,} rows" if name in parts else PART_NAMES[case.part]
        marks.append(text_at(x, 14, PART_NAMES.get(name, name), bold=True, room=width))
        marks.append(text_at(x, 30, under, ink="muted", size=11, room=width))
        if name not in scores:
            marks.append(
                Boxes(np.array([[(x, ys[0]), (x, ys[-1])]]) + 0.85 * half, "faint", 0, 0.9)
            )
            marks.append(text_at(x, ys.mean(), "covered", ink="muted"))
            continue
        centres = np.column_stack([np.full(len(ys), x), ys])
        cells = np.column_stack([np.arange(len(keys)), np.full(len(keys), COLUMNS.index(name))])
        values = [_written(scores[name], each) for each in keys]
        marks.append(Boxes(boxes_at(centres, width, height), width=0, pick="metric", keys=cells))
        marks.append(Labels(centres, values, "muted" if name == "baseline" else "text", room=width))

    if data.task == "regression":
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


def _written(score: Scored, key: str) -> str:
    value = value_of(score, key)
    if value is None:
        return "undefined"
    if score.rows.task == "regression" or key == "loss":
        return figure(value, 3)
    return score_text(value)
