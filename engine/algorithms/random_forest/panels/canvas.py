"""The forest on the canvas: one tree's draw and its cells, and then the vote of them all."""

from dataclasses import replace
from functools import partial

import numpy as np

from chalkstep.engine.algorithms.random_forest.selection import Subject, shown_tree, subject_of
from chalkstep.engine.algorithms.random_forest.training import (
    ForestMoment,
    left_out_votes,
    predictions,
    votes_on,
)
from chalkstep.engine.algorithms.shared.figures import fit_key, fit_marks
from chalkstep.engine.algorithms.shared.trees.attributes import columns_of
from chalkstep.engine.algorithms.shared.trees.partition import Slice, ensemble_regions
from chalkstep.engine.base.arithmetic import figure, percent
from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.contract.canvas import (
    boundary_keys,
    canvas_scene,
    canvas_window,
    data_points,
    spotlight,
)
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Curve, Key, Lines, Mark, Points, Scene

MOST_SIZED = 600  # points that swell with their draws
MOST_CHECKED = 250_000  # points × trees whose out-of-bag answers are marked
MOST_STROKES = 200
PALE_TREES, PLACES = 10, 300  # the latest are drawn under a fitted curve, at so many places
CAPTIONS = {
    "start": "Each step adds a tree.",
    "draw": "A point drawn more than once is larger. Those left out are hollow.",
    "grow": "This tree alone. It is fitted to its own draws, and never sees the hollow points.",
    "vote": "Each tree is jagged in its own way, so their mean is smoother.",
    "check": "Out of bag, a point is judged only by the trees that never drew it.",
}


def draw_canvas(moment: ForestMoment, view: View) -> Scene:
    subject, plane, woods = subject_of(moment), moment.plane, moment.state.woods
    numeric, alone = moment.job.data.task == "regression", subject.stage == "grow"
    marks, rough = _one_tree(moment, view) if alone else _all_trees(moment, subject, view)
    name = f"tree {subject.index + 1:,}" if alone else "forest"
    legend = [fit_key(plane, name)] if numeric else boundary_keys(plane, name)
    if numeric and plane.sliced and not alone and subject.voters > 1:
        legend.append(Key("latest trees", "muted"))
    facts = [("trees", f"{subject.voters:,}")]
    if subject.stage in ("draw", "grow"):
        drawn = woods.drawn[subject.index]
        marks += _bag(plane, drawn.astype(np.int64))
        legend.append(Key("left out", "muted", "hollow"))
        facts.append(("left out", f"{np.count_nonzero(drawn == 0):,} of {len(drawn):,}"))
    else:
        if subject.stage == "check":
            marks += _checked(moment, subject, legend)
        marks.append(data_points(plane, ringed=_wrong(moment, subject.voters)))
    if subject.stage in ("vote", "check") and moment.point is None:
        marks.append(spotlight(plane.at([subject.row])))
    if subject.stage == "check" and woods.judged[subject.voters - 1]:
        error = woods.errors[subject.voters - 1]
        facts.append(
            ("out-of-bag MSE", figure(error)) if numeric else ("out-of-bag error", percent(error))
        )
    scene = canvas_scene(plane, marks, facts, legend, CAPTIONS[subject.stage])
    return replace(scene, rough=rough)


def _one_tree(moment: ForestMoment, view: View) -> tuple[list[Mark], bool]:
    cut, node = Slice(shown_tree(moment), moment.plane, view), subject_of(moment).node
    marks = cut.marks()
    if node is not None and cut.boxed:
        marks.append(cut.outline(node))
    return marks, cut.rough


def _all_trees(moment: ForestMoment, subject: Subject, view: View) -> tuple[list[Mark], bool]:
    plane, job, count = moment.plane, moment.job, subject.voters
    model = partial(predictions, moment.state.woods, job, count)
    if job.data.task == "regression":
        if not plane.sliced or not count:
            return fit_marks(plane, view, model), False
        window = canvas_window(plane, view)
        xs = np.linspace(window.left, window.right, PLACES)
        heights = _answers_at(moment, count, np.column_stack([xs, 0 * xs]))[..., 0]
        pale = [
            Curve(np.column_stack([xs, own]), "muted", 1.0, opacity=0.35)
            for own in heights[-PALE_TREES:]
        ]
        return [*pale, Curve(np.column_stack([xs, heights.mean(axis=0)]), "accent", 2.5)], False
    return ensemble_regions(plane, view, model, count), plane.sliced and not view.fine


def _answers_at(moment: ForestMoment, trees: int, xy: Floats) -> Floats:
    """Of the first so many trees at places on a sliced canvas, (trees, places, outputs)."""
    woods = moment.state.woods
    return votes_on(
        woods, trees, columns_of(woods.attributes, moment.job.data, moment.plane.lift(xy))
    )


def _bag(plane: Plane, drawn: Ints) -> list[Mark]:
    """The points, sized by their draws. A disc tells those left out from validation points."""
    every = data_points(plane)
    if plane.sample and plane.sample.chosen is not None:
        drawn = drawn[plane.sample.chosen]
    assert every.keys is not None
    keys, size = every.keys, 11.0 if len(drawn) <= 40 else 7.0 if len(drawn) <= MOST_SIZED else 4.0

    def part(chosen: Bools) -> Points:
        ink = every.ink[chosen] if isinstance(every.ink, np.ndarray) else every.ink
        return replace(every, xy=every.xy[chosen], ink=ink, keys=keys[chosen])

    left, taken = part(drawn == 0), part(drawn > 0)
    if len(drawn) > MOST_SIZED:
        return [replace(left, hollow=True, opacity=0.5), taken]
    return [
        Points(left.xy, "faint", size + 8, "circle", opacity=0.7),
        replace(left, hollow=True, size=size),
        replace(taken, size=size * np.sqrt(drawn[drawn > 0])),
    ]


def _wrong(moment: ForestMoment, trees: int) -> Bools | None:
    """The training points that the whole forest gets wrong, as its score counts them."""
    data = moment.job.data
    if data.task == "regression" or not 0 < trees * len(data) <= MOST_CHECKED:
        return None
    said = predictions(moment.state.woods, moment.job, trees, data.x).argmax(axis=1)
    return np.asarray(said != data.labels)


def _checked(moment: ForestMoment, subject: Subject, legend: list[Key]) -> list[Mark]:
    """What the trees that left each point out get wrong."""
    data, plane = moment.job.data, moment.plane
    most = MOST_STROKES if data.task == "regression" else MOST_CHECKED // subject.voters
    if len(data) > most or plane.look == "predicted":
        return []
    sums, voters = left_out_votes(moment.state.woods, subject.voters, np.arange(len(data)))
    if data.task == "classification":
        legend.append(Key("wrong out of bag", "warning", "circle"))
        rows = np.flatnonzero((voters > 0) & (sums.argmax(axis=1) != data.labels))
        size = 19.0 if len(data) <= MOST_SIZED else 11.0
        return [Points(plane.at(rows), "warning", size, "circle", opacity=0.45)]
    rows = np.flatnonzero(voters)
    strokes = np.stack([plane.at(rows, sums[rows, 0] / voters[rows]), plane.at(rows)], axis=1)
    legend.append(Key("out-of-bag errors", "warning"))
    return [Lines(strokes, "warning", opacity=0.6)]
