"""What the window is given to show, and its parts that no algorithm draws."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.algorithms.contract import AnyAlgorithm, Moment, Notice
from engine.arithmetic import counted
from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset, Task
from engine.data.plane import Axes
from engine.evaluation.scoring import loss_name
from engine.explanation import Explanation
from engine.scene.canvas import bare_canvas
from engine.scene.geometry import View
from engine.scene.grid import message_scene
from engine.scene.marks import CANVAS, Scene
from engine.settings import Settings
from engine.timeline.checks import Checks
from engine.timeline.timeline import Timeline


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


def idle_canvas(
    algorithm: AnyAlgorithm, dataset: Dataset, task: Task, axes: Axes, view: View
) -> Scene:
    """The canvas while there is no model to show."""
    if algorithm.canvas == CANVAS:
        return bare_canvas(dataset, task, axes)
    return message_scene(algorithm.summary, view)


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
    )


def canvas_notes(
    moment: Moment[Any, Any], timeline: Timeline, canvas: Scene | None
) -> tuple[str, ...]:
    if timeline.algorithm.canvas != CANVAS:
        return ()
    data, plane, notes = moment.job.data, moment.plane, []
    if any(event.patch for event in timeline.events[timeline.stop.segment :]):
        notes.append("These are the points as they were then; your later edits lie ahead.")
    if plane.hidden and (canvas is None or canvas.axes == plane.axes):
        hidden = counted(plane.hidden, "more direction" if plane.shown is None else "more feature")
        held = "" if data.task == "clustering" else ": it is drawn as a slice at their means"
        notes.append(f"The model also uses {hidden}{held}.")
    return tuple(notes)
