"""Logistic regression on the canvas: regions and each model's boundary, or the S-shaped curve."""

from dataclasses import replace

import numpy as np

from engine.algorithms.logistic_regression.models import LogisticMoment, chances, scores
from engine.algorithms.logistic_regression.subject import output_styles, shown_params, subject_of
from engine.arithmetic import figure, percent
from engine.arrays import Floats
from engine.scene.canvas import (
    GRID_CELLS,
    Model,
    canvas_scene,
    canvas_window,
    contour,
    data_points,
    fitted_curve,
    grid_shape,
    regions,
    spotlight,
)
from engine.scene.geometry import View
from engine.scene.marks import Key, Lines, Mark, Points, Scene

FRAME_WORK = 1_000_000  # the multiplications that the figures may spend on the data
ROW_WORK = 20  # what a row costs besides its weights
GRID_WORK = 120_000
MOST_HALOS = 300
MOST_BOUNDARIES = 10
FINE = 12  # times the work, once nothing is moving
CAPTIONS = {
    "two": "Deeper colour is a surer guess. Thin rings mark the points that it gets wrong.",
    "softmax": "The likeliest class wins, and deeper colour is a surer guess.",
    "one-vs-all": "Each dashed line is one class against the rest. The surest model wins.",
    "one-vs-one": "Each dashed line parts two classes. The class with the most votes wins.",
    "number": "The sigmoid bends the line into an S, from the lowest y to the highest.",
}


def draw_canvas(moment: LogisticMoment, view: View) -> Scene:
    plane, state, data = moment.plane, moment.state, moment.job.data
    params, subject = shown_params(moment), subject_of(moment)

    def given(x: Floats) -> Floats:
        return chances(state, params, x)

    def model(x: Floats) -> Floats:
        return scores(state, moment.job, given(x))

    size = sum(map(len, params))
    effort = FINE if view.fine else 1
    stride = -(-len(data) * (size + ROW_WORK) // (FRAME_WORK * effort))
    if stride == 1:
        losses = [m.problem.loss(own) for m, own in zip(state.members, params, strict=True)]
        facts = [("loss", figure(float(np.mean(losses))))]
    else:
        facts = [("last epoch’s loss", figure(state.loss))]
    caption, wrong, rough = CAPTIONS[state.scheme], None, stride > 1
    marks: list[Mark]
    if state.scheme == "number":
        marks, legend = [fitted_curve(plane, view, model)], [Key("model", "accent")]
    else:
        # A vote jumps from one class to the next, so its borders need small cells to look straight.
        voting = state.scheme == "one-vs-one"
        rough = rough or voting or GRID_WORK // size < GRID_CELLS
        cells = max(min(GRID_CELLS, GRID_WORK // size), 900)
        cells *= effort if rough else 1
        marks = regions(plane, view, model, data.styles, shaded=not voting, cells=cells)
        legend = [Key("boundary", "text")]
        if voting and len(params) <= MOST_BOUNDARIES:  # the dashed lines are then the borders
            marks, legend = marks[:1], []
        if len(params) > 1:
            marks += _boundaries(moment, view, given, min(cells, 1500))
            legend.append(Key("one model’s boundary", "muted", "dashed"))
        misses = model(data.x[::stride]).argmax(axis=1) != data.labels[::stride]
        facts.append(("accuracy", "about " * (stride > 1) + percent((~misses).mean())))
        if any(own.any() for own in params):
            wrong = misses if stride == 1 else None
        else:
            marks, caption = [], "With every weight at zero, all the classes are equally likely."
    facts.append(("rate", figure(subject.member.problem.recipe.learning_rate)))

    if moment.name == "loss":
        rows, seen = subject.sample(MOST_HALOS)
        sizes = 30 * np.sqrt(np.clip(seen.losses, 0, 4))
        marks.append(Points(plane.xy[rows], "warning", sizes, "circle", opacity=0.22))
        caption = "The area of each halo is that point’s cross-entropy. The loss is their mean."
    marks.append(data_points(plane, ringed=wrong))
    if moment.point is None and moment.name != "update":
        marks.append(spotlight(plane.xy[subject.row]))
    scene = canvas_scene(plane, marks, facts, legend, caption)
    return replace(scene, rough=rough and not view.fine)


def _boundaries(moment: LogisticMoment, view: View, given: Model, cells: int) -> list[Mark]:
    """Where each model's chance is ½. Of very many, only the one whose arithmetic is shown."""
    window, shape = canvas_window(moment.plane, view), grid_shape(view, cells)
    window = window.resized(window.width * 1.08, window.height * 1.08)
    p = np.clip(given(moment.plane.lift(window.grid(*shape))), 1e-12, 1 - 1e-12)
    sums = np.log(p / (1 - p)).T.reshape(-1, *shape[::-1])  # straighter than p between the cells
    chosen, styles = subject_of(moment).number, output_styles(moment)
    return [
        Lines(
            contour(*window.cells(*shape), sums[number], [0.0]),
            int(styles[number]),
            2.6 if number == chosen else 1.4,
            dashed=True,
        )
        for number in (range(len(sums)) if len(sums) <= MOST_BOUNDARIES else [chosen])
    ]
