"""Validation and test points on the canvas, whichever algorithm drew the rest."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.contract.canvas import inks_of, spotlight
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.plane import Plane, Sample, framing
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.data.viewpoint import ShownModel
from chalkstep.engine.scene.marks import MOST_SHAPES, Focus, Key, Mark, Points, Scene


def mentioning_held_out(explanation: Explanation, moment: Moment[Any, Any]) -> Explanation:
    """The arithmetic follows the selected point only if that is a training point, so say if not."""
    data, key = moment.job.data, moment.selected("point")
    for part, rows in (("validation", data.validation), ("test", data.test)):
        if key and rows and moment.point is None and rows.find(key[0]) is not None:
            name = data.name_of(key[0])
            aside = f"Point {name} is a {part} point, so it takes no part in this step."
            return replace(explanation, sentence=f"{aside} {explanation.sentence}")
    return explanation


def _has_no_place(plane: Plane, covered: bool) -> bool:
    """Whether the test rows must be left out: in a regression, a point's height is its answer."""
    return covered and plane.data.task == "regression"


def framed(dataset: Dataset, plane: Plane, covered: bool) -> Plane:
    """With room for the held-out points too."""
    parts = plane.data.validation, None if _has_no_place(plane, covered) else plane.data.test
    places = [plane.places(rows) for rows in parts if rows]
    if not places:
        return plane
    return replace(plane, bounds=framing(dataset, np.concatenate([plane.xy, *places])))


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Validation points are hollow and test points are crosses, with no class while covered."""

    plane: Plane
    parts: tuple[tuple[Points, Key, Data | None], ...]  # with its rows, if they may be judged
    note: str = ""

    @classmethod
    def of(cls, plane: Plane, sample: Sample, covered: bool) -> "HeldOut":
        count, parts = len(plane.data), list[tuple[Points, Key, Data | None]]()
        # A handful of markers would be drawn large, and outweigh the training points.
        size = None if count > 600 else 8.0 if count > 100 else 10.0
        classes = plane.data.task == "classification"
        if rows := sample.validation:
            xy, ink = plane.places(rows), inks_of(rows)
            hollow = Points(xy, ink, size, hollow=True, pick="point", keys=rows.ids)
            parts.append((hollow, Key("validation", "muted", "hollow"), rows if classes else None))
        if sample.test and _has_no_place(plane, covered):
            return cls(plane, tuple(parts), "Covered test rows are not drawn.")
        if rows := sample.test:
            xy, ink = plane.places(rows), "muted" if covered else inks_of(rows)
            opacity = 0.55 if covered else 1.0
            crosses = Points(xy, ink, size, "cross", pick="point", keys=rows.ids, opacity=opacity)
            judged = rows if classes and not covered else None
            parts.append((crosses, Key("test", "muted", "cross"), judged))
        return cls(plane, tuple(parts))

    @property
    def judged(self) -> int:
        """How many rows `judged_by` asks about."""
        return sum(len(rows) for _, _, rows in self.parts if rows)

    def judged_by(self, model: ShownModel) -> "HeldOut":
        """With a ring round each point that the model gets wrong."""
        parts = [
            (replace(mark, ringed=model.wrong(rows.x, rows.labels)) if rows else mark, key, rows)
            for mark, key, rows in self.parts
        ]
        return replace(self, parts=tuple(parts))

    def added_to(self, canvas: Scene, focus: Focus | None) -> Scene:
        """The canvas with these points, and a ring round the selected point of any kind."""
        # At the start of a run the training points have no rings, and so nor do these.
        rings = any(isinstance(mark, Points) and mark.ringed is not None for mark in canvas.marks)
        own = [mark if rings else replace(mark, ringed=None) for mark, _, _ in self.parts]
        marks: list[Mark] = [*canvas.marks, *own]
        if focus and focus.kind == "point" and len(xy := self._place(focus.key[0])):
            marks.append(spotlight(xy))
        legend = [self._counted(mark, part[1]) for mark, part in zip(own, self.parts, strict=True)]
        # Other tasks ring points for other reasons.
        judged = self.plane.data.task == "classification" and any(map(_has_rings, marks))
        note = "Thin rings mark wrong answers." if judged else self.note
        caption = f"{note} {canvas.caption}".strip()
        return replace(canvas, marks=marks, legend=[*legend, *canvas.legend], caption=caption)

    def _counted(self, mark: Points, key: Key) -> Key:
        """The figures above the canvas leave these rings out, so the legend counts them."""
        sample = self.plane.sample
        if mark.ringed is None or (sample and sample.chosen is not None):
            return key
        return replace(key, label=f"{key.label}: {np.count_nonzero(mark.ringed):,} wrong")

    def _place(self, point: int) -> Floats:
        if (row := self.plane.data.find(point)) is not None:
            return self.plane.at([row])
        return np.concatenate(
            [np.empty((0, 2)), *(m.xy[m.keys == point] for m, _, _ in self.parts)]
        )


def _has_rings(mark: Mark) -> bool:
    if not isinstance(mark, Points) or mark.ringed is None:
        return False
    return len(mark.xy) <= MOST_SHAPES and bool(mark.ringed.any())
