"""Validation and test points on the canvas, whichever algorithm drew the rest."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from engine.algorithms.contract import AnyAlgorithm, Job, Moment
from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.plane import Axes, Plane, framing, plane_of
from engine.explanation import Explanation
from engine.scene.canvas import inks_of, spotlight
from engine.scene.marks import CANVAS, Focus, Key, Mark, Points, Scene


def mentioning_held_out(explanation: Explanation, moment: Moment[Any, Any]) -> Explanation:
    """The arithmetic follows the selected point only if that is a training point, so say if not."""
    data, key = moment.job.data, moment.selected("point")
    for part, rows in (("validation", data.validation), ("test", data.test)):
        if key and rows and moment.point is None and rows.find(key[0]) is not None:
            aside = f"Point {key[0]} is a {part} point, so it takes no part in this step."
            return replace(explanation, sentence=f"{aside} {explanation.sentence}")
    return explanation


class HeldOut:
    """Validation points are hollow and test points are crosses, with no class while covered."""

    def __init__(self, dataset: Dataset, plane: Plane, covered: bool) -> None:
        data = plane.data
        self._marks: list[Points] = []
        self._legend: list[Key] = []
        # A handful of markers would be drawn large, and outweigh the training points.
        size = None if len(data) > 600 else 8.0 if len(data) > 100 else 10.0
        if rows := data.validation:
            xy, ink = plane.places(rows), inks_of(rows)
            self._marks.append(Points(xy, ink, size, hollow=True, pick="point", keys=rows.ids))
            self._legend.append(Key("validation", "muted", "hollow"))
        if rows := data.test:
            xy, ink = plane.places(rows), "muted" if covered else inks_of(rows)
            crosses = Points(xy, ink, size, "cross", pick="point", keys=rows.ids)
            if covered and data.task == "regression":  # the height is the answer
                xy[:, 1] = plane.bounds.bottom
                crosses = replace(crosses, pick=None)
            self._marks.append(replace(crosses, opacity=0.55) if covered else crosses)
            self._legend.append(Key("test", "muted", "cross"))
        if self._marks:
            every = np.concatenate([plane.xy, *(mark.xy for mark in self._marks)])
            plane = replace(plane, bounds=framing(dataset, every))
        self.plane = plane  # framed to take in the held-out points too

    def added_to(self, canvas: Scene, focus: Focus | None) -> Scene:
        """The canvas with these points, and a ring round the selected point of any kind."""
        if canvas.axes != self.plane.axes:  # the algorithm has put the points somewhere else
            return canvas
        marks: list[Mark] = [*canvas.marks, *self._marks]
        if focus and focus.kind == "point" and len(xy := self._place(focus.key[0])):
            marks.append(spotlight(xy))
        return replace(canvas, marks=marks, legend=[*self._legend, *canvas.legend])

    def _place(self, point: int) -> Floats:
        plane = self.plane
        if (row := plane.data.find(point)) is not None:
            return plane.xy[row : row + 1]
        return np.concatenate([plane.xy[:0], *(m.xy[m.keys == point] for m in self._marks)])


@dataclass(frozen=True, eq=False)
class Placing:
    """What decides where the rows lie on the canvas. They are placed only when asked for."""

    job: Job[Any]
    axes: Axes
    covered: bool

    @cached_property
    def held_out(self) -> HeldOut:
        dataset = self.job.dataset
        return HeldOut(dataset, plane_of(dataset, self.job.data, self.axes), self.covered)

    def plane(self) -> Plane:
        return self.held_out.plane

    def viewed(self, algorithm: AnyAlgorithm, moment: Moment[Any, Any]) -> Moment[Any, Any]:
        """The moment, with the plane on which its model is drawn."""
        return moment

    def completed(
        self, algorithm: AnyAlgorithm, moment: Moment[Any, Any], scenes: dict[str, Scene]
    ) -> dict[str, Scene]:
        """An algorithm's pictures, with what they all have in common."""
        if CANVAS.key not in scenes or algorithm.canvas != CANVAS:
            return scenes
        return scenes | {CANVAS.key: self.held_out.added_to(scenes[CANVAS.key], moment.focus)}
