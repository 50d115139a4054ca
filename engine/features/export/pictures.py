"""The views of an experiment, each described so that it can be painted without a window."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.marks import (
    CANVAS,
    Boxes,
    Button,
    Curve,
    Dial,
    Ink,
    Key,
    Labels,
    Mark,
    Panel,
    Points,
    Scene,
)
from chalkstep.engine.session.frame import Frame, Track
from chalkstep.engine.session.session import Session

CURVE, ARITHMETIC = Panel("curve", "The curve"), Panel("arithmetic", "This step’s arithmetic")
CANVAS_VIEW, PANEL_VIEW, CURVE_VIEW = View(620, 460), View(620, 380), View(620, 260)
ORDERS = "Click|Drag|Add or drag|Select|Inspect|Hover|Point at|Press|Slide or type|Type"
HINT = re.compile(rf"(?:^|(?<=\. ))(?:{ORDERS})\b.*?\.(?: |$)")
BUTTON_REACH = 14  # pixels above and below its middle
LOG_RATIO = 50  # a curve that spans more than this factor is drawn by its logarithm


@dataclass(frozen=True, eq=False)
class Drawing:
    """A scene, with the view that it was drawn for."""

    panel: Panel
    scene: Scene
    view: View

    def printed(self, *, caption: bool) -> "Drawing":
        """Without the buttons and the hints for the mouse, which paper has no use for."""
        rows = [mark.at[1] for mark in self.scene.marks if isinstance(mark, Button)]
        rows = rows if self.panel.kind == "diagram" else []
        marks = [mark for mark in self.scene.marks if not _is_control(mark, rows)]
        scene = replace(
            self.scene, marks=marks, caption=HINT.sub("", self.scene.caption).strip() * caption
        )
        return replace(self, scene=scene)


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """An explanation under its place in the run."""

    heading: str
    explanation: Explanation


Picture = Drawing | Arithmetic


def panels_of(session: Session) -> dict[str, Panel]:
    """Every view that there is, by its key."""
    algorithm = session.algorithm
    own = algorithm.panels_for(session.settings, session.dataset)
    return {panel.key: panel for panel in (algorithm.canvas, *own, CURVE, ARITHMETIC)}


def picture_of(session: Session, key: str, camera: Rect | None = None) -> Picture:
    panels = panels_of(session)
    if key not in panels:
        raise InputError(f"There is no view “{key}”. Choose from: {', '.join(panels)}.")
    if key != CANVAS.key and session.problem:
        raise session.problem
    if panels[key] is ARITHMETIC:
        return arithmetic_in(session.frame({}))
    if panels[key] is CURVE:
        return Drawing(CURVE, _curve(session), CURVE_VIEW)
    view = replace(CANVAS_VIEW if key == CANVAS.key else PANEL_VIEW, window=camera, fine=True)
    return drawing_in(session.frame({key: view}), panels[key], view)


def drawing_in(frame: Frame, panel: Panel, view: View) -> Drawing:
    scene = frame.scenes[panel.key]
    if panel.key == CANVAS.key:
        scene = replace(scene, caption=" ".join([*frame.notes, scene.caption]).strip())
    return Drawing(panel, scene, view)


def arithmetic_in(frame: Frame) -> Arithmetic:
    where = frame.track.where if frame.track else ""
    return Arithmetic(" · ".join([where, *frame.phases[frame.phase :][:1]]), frame.explanation)


def track_of(session: Session) -> Track:
    track = session.frame({}).track
    if track is None:
        raise InputError(str(session.problem))
    return track


def _is_control(mark: Mark, button_rows: list[float]) -> bool:
    """A button, or the label or highlight that goes with a row of them."""
    if isinstance(mark, Dial):
        return mark.at[1] in button_rows
    if isinstance(mark, Labels) and mark.bold:  # a title
        return False
    if not (isinstance(mark, Labels | Boxes) and button_rows):
        return isinstance(mark, Button)
    gaps = np.abs(mark.xy[..., 1].reshape(-1, 1) - button_rows).min(axis=1)
    return bool(np.all(gaps <= BUTTON_REACH))


def overlaid(
    curves: Mapping[Key, Floats], step_name: str, name: str, *, comparable: bool
) -> Drawing:
    """Several runs' rows of a step and a value. A middle column is a training loss, dashed."""
    lines: list[Curve] = []
    for key, rows in curves.items():
        top = 1.0 if comparable else np.abs(rows[:, 1:]).max() or 1.0
        for index in range(1, rows.shape[1]):
            xy = rows[:, [0, index]] / (1, top)
            lines.append(Curve(xy, key.ink, 1.6, dashed=index < rows.shape[1] - 1))
    legend = list(curves)
    if any(line.dashed for line in lines):
        legend.append(Key("training", "muted", "dashed"))
    every = [line.xy for line in lines]
    name = _logged(every, name) if comparable else "share of each run’s highest"
    axes = Axis(step_name), Axis(name)
    # A shared past has the first run's colour.
    return Drawing(CURVE, Scene(lines[::-1], _bounds(every), axes, legend=legend), CANVAS_VIEW)


def _curve(session: Session) -> Scene:
    track, algorithm = track_of(session), session.algorithm
    curves: dict[Ink, Floats] = {"accent": np.column_stack([track.steps, track.values])}
    name, legend = algorithm.curve_name, []
    if len(track.checks):
        curves = {"accent": track.checks.rows[:, [0, 1]], "text": track.checks.rows[:, [0, 2]]}
        name, legend = track.loss_name, [Key("training", "accent"), Key("validation", "text")]
    every = list(curves.values())
    axes = Axis(algorithm.step_name_for(session.settings)), Axis(_logged(every, name))
    marks: list[Mark] = [Curve(xy, ink, 1.6) for ink, xy in curves.items()]
    steps, values = curves["accent"].T
    marks.append(Points(np.array([[track.at, np.interp(track.at, steps, values)]]), "accent", 10))
    if track.marks:
        edits = np.array([step for step, _ in track.marks])
        places = np.column_stack([edits, np.interp(edits, steps, values)])
        marks.append(Points(places, "warning", 12, "ring"))
        legend.append(Key("live edit", "warning", "ring"))
    return Scene(marks, _bounds(every, track.furthest), axes, legend=legend)


def _logged(curves: list[Floats], name: str) -> str:
    """Replace heights of a wide range by their logarithms, and return the name of the axis."""
    heights = np.concatenate(curves)[:, 1]
    if heights.min() <= 0 or heights.max() <= LOG_RATIO * heights.min():
        return name
    for xy in curves:
        xy[:, 1] = np.log10(xy[:, 1])
    return f"log₁₀ of {name}"


def _bounds(curves: list[Floats], furthest: float = 0) -> Rect:
    every = np.concatenate(curves)
    span = max(10, furthest, every[:, 0].max())
    return replace(Rect.around(every), left=-0.02 * span, right=1.02 * span)
