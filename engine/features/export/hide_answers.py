"""A worksheet's picture, less whatever would answer its questions."""

import re
from collections.abc import Iterable
from dataclasses import replace

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.features.export.questions import NUMBER
from chalkstep.engine.scene.marks import Labels, Lines, Mark, Points, Scene

GIVEN = ("centroids", "names", "fit")  # the ids of marks that the sheet also states in numbers


def points_alone(scene: Scene) -> Scene:
    """Regions, spokes and rings show who is nearest or wrong, which is what the sheet asks."""
    marks: list[Mark] = []
    for mark in scene.marks:
        if isinstance(mark, Points) and mark.pick == "point":
            marks.append(replace(mark, ringed=None, size=None))
        elif mark.id in GIVEN:
            marks.append(mark)
    legend = [key for key in scene.legend if key.sign in ("class", "centroid")]
    return replace(scene, marks=marks, legend=legend)


def without_policy(scene: Scene) -> Scene:
    """A policy's arrows show which action is the best, which is what the sheet asks."""
    legend = [key for key in scene.legend if key.label != "policy"]
    if len(legend) == len(scene.legend):
        return scene
    marks = [mark for mark in scene.marks if not (isinstance(mark, Lines) and mark.arrow)]
    return replace(scene, marks=marks, legend=legend)


def without_answers(scene: Scene, answers: Iterable[float]) -> Scene:
    """Empty any table of numbers that holds an answer. A whole number may be a coincidence."""
    written = {figure(answer, digits) for answer in answers for digits in (3, 4)}
    telling = {text for text in written if "." in text}

    def emptied(mark: Mark) -> Mark:
        if not isinstance(mark, Labels) or telling.isdisjoint(mark.texts):
            return mark
        return replace(mark, texts=[re.sub(rf"^{NUMBER}$", "", text) for text in mark.texts])

    return replace(scene, marks=list(map(emptied, scene.marks)))
