"""Linear regression on the canvas: the line, and each point's error."""

import numpy as np

from engine.algorithms.descent.diagram import Unit, draw_unit
from engine.algorithms.linear_regression import shown
from engine.algorithms.linear_regression.state import LinearMoment
from engine.arithmetic import figure
from engine.arrays import Floats
from engine.scene.canvas import (
    canvas_scene,
    canvas_window,
    data_points,
    fitted_curve,
    regions,
    spotlight,
)
from engine.scene.geometry import View
from engine.scene.marks import Boxes, Curve, Key, Lines, Mark, Points, Scene

MOST_ERRORS = 200
MOST_SQUARES = 60
CAPTIONS = {
    "loss": "Each square’s side is an error. The loss is the mean of their areas.",
    "gradient": "Every error pulls the line towards its point. Together they shift and turn it.",
}
CAPTION = "Each stroke is an error, from prediction to point."


def draw_canvas(moment: LinearMoment, view: View) -> Scene:
    plane, data, state = moment.plane, moment.job.data, moment.state
    problem, weights, batch = state.problem, shown.weights(moment), shown.batch(moment)
    if data.task == "classification":
        return _draw_classes(moment, view)
    whole = len(batch) == len(data)
    rows = batch[:: -(-len(batch) // MOST_ERRORS)]
    strokes = np.repeat(plane.xy[rows, None], 2, axis=1)  # from the prediction to the point
    strokes[:, 0, 1] = shown.predictions(moment, rows)
    few = len(rows) <= MOST_SQUARES

    marks: list[Mark] = []
    legend = [Key("model", "accent"), Key("errors", "warning")]
    if moment.name == "loss" and few:
        marks.append(_squares(moment, view, strokes))
    pulling = moment.name == "gradient" and few
    width, opacity = (1.4, 0.75) if few and not pulling else (1.0, 0.35)
    marks.append(Lines(strokes, "warning", width, id="errors" if whole else None, opacity=opacity))
    if pulling:  # half-way, so that the points do not hide the arrowheads
        pulls = np.stack([strokes[:, 0], strokes.mean(axis=1)], axis=1)
        marks.append(Lines(pulls, "warning", 1.6, arrow=True))
    marks.append(data_points(plane))
    if not whole:
        marks.append(Points(plane.xy[batch], "warning", 10.0 if few else 4.0, "circle"))
        legend[1] = Key("this batch’s errors", "warning")
    if state.last and moment.name == "update":
        before = fitted_curve(plane, view, shown.model(state, state.last.before))
        marks.append(Curve(before.xy, "muted", 1.4, dashed=True))
    if moment.name == "try":
        best = fitted_curve(plane, view, shown.model(state, state.params))
        marks.append(Curve(best.xy, "text", 1.4, dashed=True))
        legend.append(Key("best so far", "text", "dashed"))
    marks.append(fitted_curve(plane, view, shown.model(state, weights)))
    if moment.name == "predict" and few:
        marks.append(Points(strokes[:, 0], "accent", 7.5, "circle"))
    if moment.point is None and moment.name not in ("update", "try", "best", "solve"):
        marks.append(spotlight(plane.xy[shown.row(moment)]))

    facts = [("loss", figure(problem.loss(weights)))]
    if moment.job.settings.solver == "descent":
        facts.append(("rate", figure(problem.recipe.learning_rate)))
    if len(weights) == 2:
        facts.append(("line", shown.equation(problem.to_users(weights))))
    caption = CAPTIONS.get(moment.name, CAPTION) if few else CAPTION
    if len(rows) < len(batch):
        caption = f"Strokes show {len(rows):,} of the errors."
    elif plane.hidden:
        caption = "Errors may end off the line."
    return canvas_scene(plane, marks, facts, legend, caption)


def _draw_classes(moment: LinearMoment, view: View) -> Scene:
    plane, data, weights = moment.plane, moment.job.data, shown.weights(moment)
    model = shown.model(moment.state, weights)
    marks = regions(plane, view, lambda x: shown.class_scores(model(x)), data.styles)
    marks.append(data_points(plane))
    if moment.point is None and moment.name != "update":
        marks.append(spotlight(plane.xy[shown.row(moment)]))
    caption = (
        f"The sum is fitted to 0 for “{data.classes[0]}” and 1 for “{data.classes[1]}”. "
        "With no activation, it overshoots both."
    )
    facts = [("loss", figure(moment.state.problem.loss(weights)))]
    return canvas_scene(plane, marks, facts, [Key("ŷ = 0.5", "text")], caption)


def draw_diagram(moment: LinearMoment, view: View) -> Scene:
    problem, weights = moment.state.problem, shown.weights(moment)
    by_hand = moment.job.settings.solver == "descent"
    unit = Unit(
        moment.state.features,
        weights,
        problem.to_users(weights),
        "ŷ",
        key=() if by_hand else None,
        bias=problem.network.bias,
        size=problem.examples.scales[1],
    )
    caption = "The smallest network: a weighted sum."
    return draw_unit(moment, view, unit, caption + " Slide or type a weight to guess." * by_hand)


def _squares(moment: LinearMoment, view: View, strokes: Floats) -> Boxes:
    """Boxes that look square, whatever the scales of the axes."""
    window = canvas_window(moment.plane, view)
    stretch = (window.width / view.width) / (window.height / view.height)
    corners = strokes.copy()
    corners[:, 1, 0] -= (strokes[:, 1, 1] - strokes[:, 0, 1]) * stretch
    return Boxes(corners, "warning", 0.6, 0.08, 0, opacity=0.6)
