"""The ROC curve and the precision–recall curve: a model at every threshold."""

from functools import partial

import numpy as np

from chalkstep.engine.base.arithmetic import counted, num, total
from chalkstep.engine.base.arrays import Bools, Floats
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.features.evaluate.pages.page import Handles, Plot, short
from chalkstep.engine.scene.marks import Button, Curve, Ink, Lines, Mark, Points
from chalkstep.engine.scene.shapes import option, text_at
from chalkstep.engine.scoring.metrics import average_precision, precision_recall_curve, roc_curve
from chalkstep.engine.scoring.scores import Scored

MOST_CURVES, MOST_CORNERS = 10, 200
AVERAGE = r"\mathrm{AP} = \sum_k (R_k - R_{k-1}) \, P_k"
TIPS = {
    "roc": "The ROC curve: the true positive rate against the false positive rate.",
    "precision": "The precision–recall curve, which says more when the positive class is rare.",
}


def curve_marks(score: Scored, plot: Plot, kind: str) -> tuple[list[Mark], Handles]:
    """Of two classes, the second's curve and the threshold's dot. Of more, a curve for each."""
    rows, roc, two = score.rows, kind == "roc", len(score.rows.classes) == 2
    marks = _frame(score, plot, kind)
    handles: Handles = {}
    curves = _positives(score)
    if not curves:
        marks.append(text_at(*plot.area.centre, "needs both classes", size=11, backed=True))
    for label, positive in list(curves.items())[:MOST_CURVES]:
        corners, least = (roc_curve if roc else precision_recall_curve)(
            positive, score.ranking[:, label]
        )
        pixels = plot.pixels(corners)
        ink: Ink = "accent" if two else int(rows.styles[label])
        some = np.linspace(0, len(pixels) - 1, min(len(pixels), MOST_CORNERS)).round().astype(int)
        marks.append(Curve(pixels[some] if roc else _steps(pixels[some]), ink, 1.8 if two else 1.2))
        if two:
            marks.append(_dot(score, plot, roc))
            # Halfway to the next score, so that no row sits on the threshold.
            between = np.concatenate([[1.0], (least[1:-1] + least[2:]) / 2, [0.0]])
            handles["roc"] = partial(_nearest, pixels, between)
    return marks, handles


def _positives(score: Scored) -> dict[int, Bools]:
    """Which rows are positive, for each class that has rows of both kinds."""
    count = len(score.rows.classes)
    every = {label: score.rows.labels == label for label in ([1] if count == 2 else range(count))}
    return {label: rows for label, rows in every.items() if rows.any() and not rows.all()}


def _frame(score: Scored, plot: Plot, kind: str) -> list[Mark]:
    """The axes, the curve's area, the line of no skill, and the choice of curve."""
    area, positives = plot.area, _positives(score)
    if kind == "roc":
        across = "false pos. rate" if area.width < 135 else "false positive rate"
        marks = plot.frame(across, "true pos. rate" if area.width < 175 else "true positive rate")
        marks.append(Lines(plot.pixels(np.array([[[0.0, 0], [1, 1]]])), "muted", dashed=True))
        summary = f"AUC {short(score.metrics['auc'])}"
    else:
        marks = plot.frame("recall", "precision")
        summary = f"AP {short(float(np.mean(_averages(score))) if positives else None)}"
        if len(score.rows.classes) == 2 and positives:
            share = float(positives[1].mean())
            level = plot.pixels(np.array([[0, share], [1, share]]))
            x, y = level[0] + (4, -9 if share < 0.15 else 9)
            marks.append(Lines(level[None], "muted", dashed=True))
            marks.append(text_at(x, y, f"no skill {short(share)}", "muted", 10, "left"))
    y, left = area.top - 28, area.right - 72
    marks.append(text_at(left - 4, y, summary, size=11, bold=True, align="right"))
    for key, name, x, width in (("roc", "ROC", 19, 38), ("precision", "PR", 56, 32)):
        marks += option(
            Button((left + x, y), name, TIPS[key], {"curve": key}, width), chosen=key == kind
        )
    return marks


def _steps(corners: Floats) -> Floats:
    """Each gain in recall is drawn at its own precision, so that the area is the average."""
    doubled = corners.repeat(2, axis=0)
    return np.column_stack([doubled[1:-1, 0], doubled[2:, 1]])


def _dot(score: Scored, plot: Plot, roc: bool) -> Points:
    positive, called = score.rows.labels == 1, score.predicted == 1
    recall = called[positive].mean()
    if roc:
        xy = called[~positive].mean(), recall
    else:
        xy = recall, positive[called].mean() if called.any() else 1.0
    pick = None if score.threshold is None else "roc"
    return Points(plot.pixels(np.array([xy])), "text", 12.0, "circle", pick=pick, drag=True)


def _nearest(corners: Floats, thresholds: Floats, xy: tuple[float, float]) -> float:
    return float(thresholds[((corners - xy) ** 2).sum(axis=1).argmin()])


def _curves(score: Scored) -> list[Floats]:
    pairs = _positives(score).items()
    return [precision_recall_curve(rows, score.ranking[:, label])[0] for label, rows in pairs]


def _averages(score: Scored) -> Floats:
    return np.array([average_precision(curve) for curve in _curves(score)])


def explain_average_precision(score: Scored, part: str) -> Explanation:
    rows, averages = score.rows, _averages(score)
    meaning = "Average precision: each gain in recall R, times the precision P it was gained at."
    where = f"On {counted(len(rows), part + ' row')}"
    if not len(averages):
        return Explanation(meaning, [AVERAGE], [f"{where} it is undefined: all are of one class."])
    if len(rows.classes) > 2:
        mean = total(averages, lambda i: num(averages[i])) / len(averages)
        where += ", class by class. With no skill, a class scores its share of the rows."
        return Explanation(meaning, [AVERAGE], [Worked("AP", mean, averages.mean()), where])
    curve = _curves(score)[0]
    gains, precisions = np.diff(curve[:, 0]), curve[1:, 1]
    gains, precisions = gains[gains > 0], precisions[gains > 0]
    working = total(gains * precisions, lambda i: num(gains[i]) * precisions[i], 2)
    where += f". With no skill it would be the share that are “{rows.classes[1]}”."
    return Explanation(meaning, [AVERAGE], [Worked("AP", working, averages[0]), where])
