"""Choosing the plane on which a session's model is drawn, and completing its pictures."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from chalkstep.engine.base.arrays import random_rows
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.labelling import labelled, rows_named, scenery
from chalkstep.engine.contract.records import Job, Moment
from chalkstep.engine.data import model_planes
from chalkstep.engine.data.piles import is_discrete
from chalkstep.engine.data.plane import Axes, Look, Plane, Sample, plane_of
from chalkstep.engine.data.viewpoint import ShownModel, Viewpoint
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import CANVAS, Scene
from chalkstep.engine.scoring.scores import taken
from chalkstep.engine.session.answering import Asked
from chalkstep.engine.session.held_out import HeldOut, framed
from chalkstep.engine.session.point_labels import with_names

# What a canvas may spend on asking the model about its points, by whether the view is fine.
WORK = {False: 20_000_000, True: 1_000_000_000}  # multiplications
MOST_ROWS = {False: 6000, True: 200_000}
VALUE_WORK = 50  # the least that a feature counts for, which bounds a sample's memory
FEWEST_ROWS = 64
MOST_TRIED = 20  # columns


@dataclass(eq=False)
class _Drawn:
    """The canvas as it was last placed."""

    key: object
    plane: Plane
    held_out: HeldOut
    rough: bool  # whether more would be drawn at rest


class Placing:
    """What decides where the rows lie on the canvas. They are placed only when asked for."""

    def __init__(self, job: Job[Any], axes: Axes, covered: bool) -> None:
        self.job, self.axes, self.covered = job, axes, covered
        self._samples: dict[tuple[int, bool], Sample] = {}
        self._drawn: _Drawn | None = None

    def plane(self) -> Plane:
        """The plane of the chosen sides, whatever the model."""
        return self._flat

    def viewed(
        self, algorithm: AnyAlgorithm, moment: Moment[Any, Any], asked: Asked | None
    ) -> Moment[Any, Any]:
        """The moment, with the plane on which its model is drawn."""

        def find_plane() -> Plane:
            plane = self._draw(algorithm, moment).plane
            return asked.with_room(plane) if asked and algorithm.canvas == CANVAS else plane

        return replace(moment, find_plane=cache(find_plane))

    def completed(
        self,
        algorithm: AnyAlgorithm,
        moment: Moment[Any, Any],
        scenes: dict[str, Scene],
        asked: Asked | None,
    ) -> dict[str, Scene]:
        """An algorithm's pictures, with what they all have in common."""
        scenes, panel = dict(scenes), algorithm.canvas_for(self.job.dataset)
        if CANVAS.key in scenes and panel.kind == "plot" and len(self.job.data):
            scenes[CANVAS.key] = replace(scenes[CANVAS.key], rows=rows_named(self.job.data))
        if (canvas := scenes.get(CANVAS.key)) and panel == CANVAS:
            drawn = self._draw(algorithm, replace(moment, find_plane=self.plane))
            if canvas.axes == drawn.plane.scene_axes:  # or the algorithm has its own places
                canvas = drawn.held_out.added_to(canvas, moment.focus)
                canvas = scenery(moment.plane, canvas, moment.canvas)
                marks = [*canvas.marks, *(asked.marks(moment.plane) if asked else ())]
                canvas = replace(canvas, marks=marks, rough=canvas.rough or drawn.rough)
            scenes[CANVAS.key] = canvas
        # Distances between points cannot be followed without their numbers.
        if CANVAS.key in scenes and (
            self.job.data.row_names or algorithm.sensitivity == "distances"
        ):
            scenes[CANVAS.key] = with_names(scenes[CANVAS.key], self.job.data, moment.canvas)
        return {
            key: labelled(scene, self.job.dataset, self.job.data) for key, scene in scenes.items()
        }

    @cached_property
    def _flat(self) -> Plane:
        dataset = self.job.dataset
        return framed(dataset, plane_of(dataset, self.job.data, self.axes), self.covered)

    @cached_property
    def _set_out(self) -> Plane:
        return model_planes.set_out(self._flat, self.covered)

    @cached_property
    def _held_still(self) -> HeldOut:
        return HeldOut.of(self._flat, self._sample(self._total), self.covered)

    @cached_property
    def _upright(self) -> tuple[Plane, int]:
        """What goes up beside a weighted sum: a side along which the points are spread out."""
        flat = self._flat
        for side in (1, 0):
            if not is_discrete(flat.xy[:, side]):
                return flat, side
        dataset, data = self.job.dataset, self.job.data
        numbers = (e for e in data.encoders[:MOST_TRIED] if e.codes is None)
        spread = (e.column for e in numbers if not is_discrete(e.read(dataset.table, data.rows)))
        column = next(spread, None)
        other = plane_of(dataset, data, "pca" if column is None else (column, column))
        return framed(dataset, other, self.covered), 0

    @cached_property
    def _floor(self) -> Rect:
        data = self.job.data
        parts = [part.x for part in (data, data.validation, data.test) if part]
        return Rect.around(data.scale.undo(np.concatenate(parts)))

    @property
    def _total(self) -> int:
        data = self.job.data
        return sum(len(part) for part in (data, data.validation, data.test) if part)

    def _look(self, model: ShownModel | None) -> Look:
        if model is None or not isinstance(self.axes, Viewpoint):
            return "means"
        data, wanted = self.job.data, self.axes.look
        labels_only = all(encoder.coding in ("one-hot", "ordinal") for encoder in data.encoders)
        if data.task == "classification" and labels_only and wanted != "slice":
            return "answers"
        if not self._flat.hidden:
            return "means"
        if wanted != "auto":
            return wanted
        if data.task == "regression":
            spread = self._total > 1  # one row spans no floor
            return "surface" if spread and model_planes.has_floor(data) else "predicted"
        if len(model.sums) == 2 and not any(weights[1:].any() for _, weights in model.sums):
            return "answers"  # every point would lie on one spot
        return "sums" if model.sums else "answers"

    def _sample(self, count: int, *, placed: bool = False) -> Sample:
        """The same share of the training, validation and test rows, `count` in all."""
        if (count, placed) not in self._samples:
            data, share = self.job.data, min(1.0, count / max(1, self._total))
            parts = [data, data.validation, data.test]
            chosen = None
            if share < 1:
                rows = [random_rows(len(p), 1 + int(share * len(p))) if p else None for p in parts]
                pairs = zip(parts, rows, strict=True)
                parts = [p if p is None or r is None else taken(p, r) for p, r in pairs]
                chosen = rows[0]
            sample = Sample(chosen, parts[0] or data, parts[1], parts[2])
            if placed:
                plane = self._set_out
                own = plane.xy if chosen is None else plane.xy[chosen]
                xy = np.concatenate([own, *map(plane.places, sample.parts[1:])])
                sample = replace(sample, xy=xy)
            self._samples = dict(list(self._samples.items())[-2:]) | {(count, placed): sample}
        return self._samples[count, placed]

    def _draw(self, algorithm: AnyAlgorithm, moment: Moment[Any, Any]) -> _Drawn:
        model = algorithm.shown_model(moment)
        if model is None:
            return _Drawn(None, self._flat, self._held_still, rough=False)
        look, view = self._look(model), moment.canvas
        key = (
            moment.job.settings,
            None if algorithm.answers_queries else (moment.state, moment.phase),
            moment.selected("point") if look == "slice" else None,
            (view.width, view.height) if look == "surface" else None,
        )
        old = self._drawn
        if old is None or old.key != key or (view.fine and old.rough):
            cost = max(model.cost, VALUE_WORK * len(self.job.data.names))
            most, at_rest = (
                max(FEWEST_ROWS, min(MOST_ROWS[fine], WORK[fine] // cost))
                for fine in (view.fine, True)
            )
            plane = self._plane(look, model, moment, most)
            if plane.sample:
                held_out, wanted = HeldOut.of(plane, plane.sample, self.covered), self._total
            else:
                held_out = self._held_still
                wanted = held_out.judged
            if held_out.judged <= most:
                held_out = held_out.judged_by(model)
            old = self._drawn = _Drawn(key, plane, held_out, most < min(wanted, at_rest))
        return old

    def _plane(self, look: Look, model: ShownModel, moment: Moment[Any, Any], most: int) -> Plane:
        flat = self._flat
        if look == "means":
            return flat
        if look == "slice":
            return self._slice(moment.selected("point"))
        sample = self._sample(min(most, self._total), placed=look == "answers")
        if look == "answers":
            plane = replace(self._set_out, outputs=sample.answers(model))
        elif look == "sums":
            plane = model_planes.along_sums(flat, *self._upright, model, sample.x)
        elif look == "predicted":
            plane = model_planes.against_actual(flat, model, sample)
        else:
            plane = model_planes.over_floor(flat, self._floor, model, moment.canvas)
        return replace(plane, model=model, sample=sample)

    def _slice(self, selected: tuple[int, ...] | None) -> Plane:
        data = self.job.data
        for part in (data, data.validation, data.test):
            if selected and part and (row := part.find(selected[0])) is not None:
                return model_planes.through(self._flat, part.x[row])
        return replace(self._flat, look="slice")
