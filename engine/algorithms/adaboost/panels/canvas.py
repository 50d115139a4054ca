"""AdaBoost on the canvas: points sized by their weights, under one stump or the vote of all."""

from dataclasses import replace

import numpy as np

from chalkstep.engine.algorithms.adaboost.selection import subject_of
from chalkstep.engine.algorithms.adaboost.training import AdaMoment, learner, predictions
from chalkstep.engine.algorithms.shared.boosting.figures import swells, swollen_points
from chalkstep.engine.algorithms.shared.descent.classes import leaning
from chalkstep.engine.algorithms.shared.trees.partition import Slice, ensemble_regions
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.canvas import boundary_keys, canvas_scene, spotlight
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Labels, Mark, Scene

MOST_LABELLED = 16
CAPTIONS = {
    "fit": "This {noun} alone. It cares most about the heavy points.",
    "error": "This {noun}'s error is the weight of its mistakes.",
    "reweight": "Its mistakes have swollen, and the rest have shrunk.",
    "vote": "The vote of all the {noun}s, paler where it is close.",
}


def draw_canvas(moment: AdaMoment, view: View) -> Scene:
    plane, job, noun = moment.plane, moment.job, learner(moment.job.settings)
    facts = [(f"{noun}s", f"{moment.state.step:,}")]
    if not moment.state.step:
        points = swollen_points(plane, np.ones(len(job.data)))
        return canvas_scene(plane, [points], facts, caption="Every point weighs the same.")
    subject = subject_of(moment)
    shown, stage = subject.round, subject.stage
    weights = shown.new_weights if stage in ("reweight", "vote") else shown.weights
    if stage == "vote":
        marks, rough = _vote(moment, view), plane.sliced and not view.fine
        scores = leaning(shown.votes / shown.votes.sum(axis=1)[:, None], job.settings.threshold)
        wrong = scores.argmax(axis=1) != job.data.labels
        legend = boundary_keys(plane, "vote")
        facts.append(("wrong", f"{np.count_nonzero(wrong):,} of {len(wrong):,}"))
    else:
        cut = Slice(shown.shown, plane, view)
        marks, rough, wrong = cut.marks(), cut.rough, shown.wrong
        if subject.node is not None and cut.boxed:
            marks.append(cut.outline(subject.node))
        legend = boundary_keys(plane, f"{noun} {shown.index + 1:,}")
    if stage in ("error", "reweight"):
        facts += [("ε", figure(shown.error)), ("α", figure(shown.alpha))]
    ringed = None if stage == "fit" else wrong
    marks += [swollen_points(plane, weights * len(weights), ringed), *_figures(plane, weights)]
    if stage == "vote" and moment.point is None:
        marks.append(spotlight(plane.at([subject.row])))
    caption = CAPTIONS[stage].format(noun=noun) + (" Area is weight." if swells(plane) else "")
    return replace(canvas_scene(plane, marks, facts, legend, caption), rough=rough)


def _vote(moment: AdaMoment, view: View) -> list[Mark]:
    def scores(x: Floats) -> Floats:
        shares = predictions(moment.state.committee, moment.job, moment.state.step, x)
        ranked = np.sort(shares, axis=1)
        # Many stumps never agree by much, so the widest lead in view gets the full colour.
        return np.asarray(shares / (np.ptp(ranked[:, -2:], axis=1).max() or 1))

    return ensemble_regions(moment.plane, view, scores, moment.state.step)


def _figures(plane: Plane, weights: Floats) -> list[Mark]:
    if len(weights) > MOST_LABELLED or plane.piles or plane.data.row_names:  # no room
        return []
    order = np.argsort(plane.xy[:, 0], kind="stable")  # neighbours take turns below and above
    return [
        Labels(plane.xy[rows], [figure(w, 3) for w in weights[rows]], "muted", 11, offset=(0, down))
        for rows, down in ((order[::2], 24), (order[1::2], -24))
    ]
