"""Fresh points from the same generator, and what happens when their distribution shifts."""

import numpy as np

from chalkstep.engine.base.arithmetic import figure, num
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.contract.canvas import inks_of
from chalkstep.engine.features.evaluate.overlays import answer_halos
from chalkstep.engine.features.evaluate.pages.page import Case, Page, Plot, message_page
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import (
    CANVAS,
    Button,
    Dial,
    Focus,
    Key,
    Lines,
    Mark,
    Points,
    Scene,
)
from chalkstep.engine.scene.shapes import shortened, text_at
from chalkstep.engine.scoring.fresh import FRESH_ROWS, places, shifted
from chalkstep.engine.scoring.scores import Scored, at_most, scored

MOST_SHIFT = 2.0  # standard deviations
SHIFTS = np.linspace(-MOST_SHIFT, MOST_SHIFT, 13)


def shift_page(case: Case) -> Page:
    moment, view, plane = case.moment, case.view, case.moment.plane
    kind, rows = case.unseen
    rows, movable = at_most(rows, FRESH_ROWS), bool(plane.flat.basis[0].any())
    movable &= case.algorithm.canvas == CANVAS
    shift = case.choices.shift * movable
    name = "RMSE" if rows.task == "regression" else "error rate"

    def error_at(deviations: float) -> float:
        moved = shifted(rows, plane, deviations)
        return _error(scored(case.algorithm, moment.state, moment.job, moved))

    errors = np.array(
        [error_at(each) for each in SHIFTS] if movable else [error_at(0)] * len(SHIFTS)
    )
    trained, still, now = _error(case.scores["train"]), errors[len(SHIFTS) // 2], error_at(shift)
    if not np.isfinite([trained, now, *errors]).all():
        return message_page("The predictions are too large to draw.", "", view)
    # A polynomial's error soars outside the data, which must not flatten the rest.
    ceiling = 8 * still if rows.task == "regression" and still else np.inf
    top = 1.1 * max(now, trained, min(errors.max(), ceiling)) or 1.0
    area = Rect(56, view.width - 20, view.height - 58, 28)
    plot = Plot(area, Rect(-MOST_SHIFT, MOST_SHIFT, 0, top))
    curve = np.column_stack([np.append(SHIFTS, shift), np.append(errors, now)])
    along = curve[curve[:, 0].argsort()]
    pieces = np.stack([along[:-1], along[1:]], axis=1)
    pieces = pieces[pieces[:, :, 1].max(axis=1) <= top]  # it ends where it leaves the plot
    level = np.array([[(-MOST_SHIFT, trained), (MOST_SHIFT, trained)]])
    y, room = view.height - 18, view.width - 175
    marks: list[Mark] = [
        *plot.frame("shift, in standard deviations", name),
        Lines(plot.pixels(level), "muted", 1.4, dashed=True),
        Lines(plot.pixels(pieces), "accent", 2.0),
        Points(plot.pixels(curve[-1:]), "accent", 11.0, "circle"),
    ]
    if movable:
        marks.append(text_at(14, y, "Shift", align="left"))
        marks.append(
            Dial((50 + room / 2, y), shift, Focus("shift"), (-MOST_SHIFT, MOST_SHIFT), room)
        )
    if case.fresh:
        tip = "Ask the generator for other points."
        marks.append(
            Button((view.width - 62, y), "Draw again", tip, {"draw": case.choices.draw + 1}, 96)
        )
    legend = [
        Key("training rows", "muted", "dashed"),
        Key(f"{len(rows)} {kind} rows, shifted", "accent"),
    ]
    name = shortened(plane.flat.axes[0].title, 24)
    caption = f"The shift is added to “{name}”; the truth stays the same."
    if not movable:
        caption = "Only a number can be shifted. Put one on the canvas's horizontal axis."
    scene = Scene(marks, view.pixels, caption=caption, legend=legend)

    moved = shifted(rows, plane, shift)
    xy = places(moved, plane)
    overlay = [
        *answer_halos(plane, moved.x, xy),
        Points(xy, inks_of(rows) if len(rows.labels) else "warning", 5.0, "circle", opacity=0.7),
    ]
    sentence = {
        "fresh": "These points come from the same generator, but the model has never seen them.",
        "validation": "This data has no generator, so the validation rows stand in for new ones.",
        "training": "This data has no generator and no validation rows. Split it for a fair trial.",
    }[kind]
    lines: list[Worked | str] = [f"{name}: {figure(trained)} on the training rows"]
    if kind != "training":
        lines.append(Worked(f"{kind} − training", num(still) - trained, still - trained))
    if shift:
        lines.append(Worked("cost of the shift", num(now) - still, now - still))
    key = Key(
        kind if case.fresh else "shifted", "muted" if len(rows.labels) else "warning", "circle"
    )
    return Page(
        scene, Explanation(sentence, lines=lines), overlay * bool(case.fresh or shift), [key]
    )


def _error(score: Scored | None) -> float:
    if score is None:
        return np.nan
    if score.rows.task == "regression":
        return np.nan if score.loss is None else score.loss**0.5
    return float(np.mean(score.predicted != score.rows.labels))
