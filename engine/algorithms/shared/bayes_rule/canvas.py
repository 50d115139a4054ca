"""The canvas: regions by chance, the points, and the outline of each class's bell."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from chalkstep.engine.algorithms.shared.bayes_rule.posterior import Subject
from chalkstep.engine.algorithms.shared.outlines import ellipses
from chalkstep.engine.base.arithmetic import percent
from chalkstep.engine.base.arrays import Bools, Floats
from chalkstep.engine.contract.canvas import (
    boundary_keys,
    canvas_scene,
    data_points,
    regions,
    spotlight,
)
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.data.plane import Plane
from chalkstep.engine.data.viewpoint import Model
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Key, Mark, Scene

MOST_OUTLINED = 12  # classes
ELLIPSES = "Ellipses lie 1 and 2 standard deviations from each mean, which is outlined."


def shows_bells(plane: Plane) -> bool:
    """Whether both sides are directions among the features, so that a bell is an ellipse."""
    straight = not plane.lookups and not (plane.piles and plane.piles.grid)
    return straight and len(plane.data.classes) <= MOST_OUTLINED


def class_ellipses(plane: Plane, means: Floats, covariances: Floats) -> list[Mark]:
    """Each class's bell as the canvas sees it. `covariances` are (classes, 2, 2), in its units."""
    return ellipses(plane.project(means), covariances, plane.data.styles.tolist())


def draw_canvas(
    moment: Moment[Any, Any],
    view: View,
    model: Model,
    wrong: Bools,
    subject: Subject,
    bells: Sequence[Mark],
    caption: str,
) -> Scene:
    plane, data = moment.plane, moment.job.data
    marks: list[Mark] = []
    legend: list[Key] = []
    if moment.state.step:  # priors alone give one answer everywhere
        # The earlier class wins a tie, so that a tied band has one border and not two.
        handicap = 1e-9 * np.arange(len(data.classes))
        marks += regions(plane, view, lambda x: model(x) - handicap, data.styles)
        legend += boundary_keys(plane)
    marks += [*bells, data_points(plane, ringed=wrong if moment.state.step else None)]
    if subject.row not in (None, moment.point):
        marks.append(spotlight(plane.at([subject.row])))
        legend.append(Key(subject.name, "accent", "ring"))
    misses = np.count_nonzero(wrong)
    right, count = percent(1 - misses / len(data)), f"{misses:,} of {len(data):,}"
    facts = [("accuracy", right), ("wrong", count)]
    return canvas_scene(plane, marks, facts, legend, caption)
