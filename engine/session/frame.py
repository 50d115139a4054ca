"""What the window is given to show, and its parts that no algorithm draws."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import Any

import numpy as np

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import HandIn
from chalkstep.engine.base.remembering import remembered
from chalkstep.engine.base.settings import Settings
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.canvas import bare_canvas, data_points
from chalkstep.engine.contract.labelling import labelled
from chalkstep.engine.contract.records import Moment, Notice
from chalkstep.engine.contract.textbook import Pieces
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.plane import Axes, plane_of
from chalkstep.engine.data.prepared import prepare
from chalkstep.engine.data.scaling import Sensitivity
from chalkstep.engine.data.viewpoint import sides_of
from chalkstep.engine.scene.curves import PAIR_LOG_RATIO, Chart, Series
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import CANVAS, Key, Scene
from chalkstep.engine.scoring.scores import loss_name
from chalkstep.engine.session.point_labels import with_table_names
from chalkstep.engine.session.query import Answer
from chalkstep.engine.timeline.checks import Checks
from chalkstep.engine.timeline.timeline import Timeline


@dataclass(frozen=True, eq=False)
class Track:
    """The run so far, for the timeline bar."""

    steps: Ints
    values: Floats
    at: float
    furthest: float
    marks: tuple[tuple[float, str], ...]  # live edits
    parts: int
    where: str  # such as "epoch 12 · batch 3 of 25"
    at_start: bool
    ended: bool
    trains: bool  # whether there is a step still to take
    checks: Checks = field(default_factory=Checks)  # empty without validation rows
    loss_name: str = ""  # what the checks measure
    best: int | None = None
    curve_name: str = ""
    more: Mapping[str, Floats] = field(default_factory=dict)  # further curves, NaN where unknown
    from_zero: bool = True
    opening: Series | None = None  # part by part, until there is a whole step to plot

    def charts(self) -> list[Chart]:
        """The algorithm's own curve, or else both losses by one measure; then any others."""
        charts = []
        for name, values in {self.curve_name: self.values, **self.more}.items():
            xy = np.column_stack([self.steps, values])
            if len(xy := xy[np.isfinite(values)]):
                charts.append(
                    Chart(name, [Series(Key("", "accent"), xy)], from_zero=self.from_zero)
                )
        if len(rows := self.checks.rows):
            train = Series(Key("training", "accent"), rows[:, :2])
            validation = Series(Key("validation", "text"), rows[:, ::2], dot=False, best=self.best)
            charts[:1] = [Chart(self.loss_name, [train, validation], PAIR_LOG_RATIO)]
        if self.opening and charts:
            charts[0] = Chart(charts[0].name, [self.opening], inf)
        return charts


@dataclass(frozen=True, eq=False)
class Frame:
    """All that the window shows. There is no track while the data cannot be trained on."""

    algorithm: AnyAlgorithm
    settings: Settings
    task: Task
    scenes: Mapping[str, Scene]
    explanation: Explanation
    notice: Notice | None
    phases: tuple[str, ...] = ()
    phase: int = 0
    track: Track | None = None
    notes: tuple[str, ...] = ()  # what the canvas leaves out or has changed
    data_notes: tuple[Notice, ...] = ()  # every guess and change, and trouble in the data
    pieces: Pieces = ()  # the shared code that the run calls
    answer: Answer | None = None  # to the pinned query
    tables: tuple[HandIn, ...] = ()  # these two, only for the page that shows them
    variables: Mapping[str, str] = field(default_factory=dict)


def idle_canvas(
    algorithm: AnyAlgorithm, dataset: Dataset, task: Task, axes: Axes, view: View, why: str = ""
) -> Scene:
    """The canvas while there is no model to show. It says why, as a banner may be covered."""
    if algorithm.canvas_for(dataset) == CANVAS:
        return bare_canvas(dataset, task, axes)
    return message_scene(why or algorithm.summary, view)


def waiting_canvas(
    algorithm: AnyAlgorithm, dataset: Dataset, settings: Settings, axes: Axes, view: View, why: str
) -> Scene:
    """The same from the worker, which has the time to find principal components."""
    task = algorithm.task(settings, dataset)
    if sides_of(axes) == "pca" and algorithm.has_points(dataset):
        with suppress(InputError):  # or else there are none
            return _on_components(dataset, task, settings.scaling, algorithm.sensitivity)
    return with_table_names(idle_canvas(algorithm, dataset, task, axes, view, why), dataset, view)


@remembered
def _on_components(dataset: Dataset, task: Task, scaling: Any, sensitivity: Sensitivity) -> Scene:
    data = prepare(dataset, task, scaling, sensitivity)
    plane = plane_of(dataset, data, "pca")
    scene = Scene([data_points(plane)], plane.bounds, plane.axes, plane.aspect)
    return labelled(scene, dataset, data)


def track_of(timeline: Timeline) -> Track:
    algorithm, stop = timeline.algorithm, timeline.stop
    segment, state = timeline.segments[stop.segment], stop.state
    where = f"{algorithm.step_name_for(stop.job.settings)} {state.step + bool(state.part):,}"
    if segment.parts > 1 and (state.part or stop.tick > segment.tick):
        where += f" · {algorithm.part_name} {state.part or segment.parts:,} of {segment.parts:,}"
    marks: dict[object, tuple[float, str]] = {}
    for event, after in zip(timeline.events, timeline.segments[1:], strict=True):
        key = event if event.gesture is None else event.gesture
        marks[key] = marks[key][0] if key in marks else after.steps_at(after.tick), event.label
    history = timeline.history
    return Track(
        history.steps,
        history.values,
        timeline.steps,
        timeline.furthest,
        tuple(marks.values()),
        segment.parts,
        where,
        at_start=stop.place == (0, 0) and not timeline.phase,
        ended=timeline.ended,
        trains=state.status == "running",
        checks=timeline.checks,
        loss_name=loss_name(algorithm, stop.job),
        best=timeline.best,
        curve_name=algorithm.curve_name,
        more=dict(zip(algorithm.more_curves, history.more.T, strict=False)),
        from_zero=algorithm.curve_from_zero,
        opening=_opening(timeline),
    )


def _opening(timeline: Timeline) -> Series | None:
    if timeline.furthest >= 1 or not timeline.opening:
        return None
    losses = np.array([(0, timeline.history.values[0]), *sorted(timeline.opening.items())])
    key = Key(f"each {timeline.algorithm.part_name}", "accent")
    return Series(key, losses / (timeline.segments[-1].parts, 1))


def canvas_notes(
    moment: Moment[Any, Any], timeline: Timeline, canvas: Scene | None
) -> tuple[str, ...]:
    if timeline.algorithm.canvas_for(moment.job.dataset) != CANVAS:
        return ()
    plane, notes = moment.plane, []
    if any(event.patch for event in timeline.events[timeline.stop.segment :]):
        notes.append("These are the points as they were then; your later edits lie ahead.")
    if (plane.hidden or plane.sample) and (canvas is None or canvas.axes == plane.scene_axes):
        notes += _plane_notes(moment)
    return tuple(notes)


def _plane_notes(moment: Moment[Any, Any]) -> list[str]:
    """How to read a canvas that has fewer sides than the model has features."""
    plane, data = moment.plane, moment.job.data
    hidden = counted(plane.hidden, "more direction" if plane.shown is None else "more feature")
    every = f"all {len(data.encoders):,} columns" if len(data.encoders) > 2 else "every column"
    if plane.model and (read := plane.model.columns) is not None and read < len(data.encoders):
        every = f"{read:,} of {counted(len(data.encoders), 'column')} so far"
    point = (moment.selected("point") or (0,))[0]
    answers = "Dots are the predictions" if data.task == "regression" else "Shading is the answer"
    note = {
        "means": f"The model also uses {hidden}"
        + ("." if data.task == "clustering" else ": it is drawn as a slice at their means."),
        "slice": f"A slice through point {data.name_of(point)}. Other points differ in {hidden}, "
        "so their side may not be their answer.",
        "answers": f"{answers} for each point, from {every}.",
        "sums": f"Weighted sums take in {every}, so a point’s side is the answer for it.",
        "predicted": f"Predictions are from {every}; a point on the diagonal is exactly right.",
        "surface": "The inputs lie on the floor, and the target is the height.",
    }[plane.look]
    if plane.model and plane.model.columns == 0:
        note = "No column has been weighed yet."
    elif plane.look == "slice" and not point:
        note = f"A slice at the means of {hidden}. Inspect a point to slice through it."
    notes, piles = [note], plane.piles
    # On a grid the piles are plain to see, and the caption's room goes to their counts.
    if piles and not piles.grid and len(piles.centres) < 0.8 * len(piles.members):
        notes.append("Rows that share a place stand side by side.")
    if plane.look == "surface" and plane.model and plane.model.angles:
        notes.append("Drag to turn it.")
    if plane.sample and plane.sample.chosen is not None:
        notes.append(f"{len(plane.sample.train):,} of the training rows are drawn.")
    return notes
