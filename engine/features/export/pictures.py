"""The views of an experiment, each described so that it can be painted without a window."""

import re
from dataclasses import dataclass, replace

import numpy as np

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import NO_TABLE, HandIn
from chalkstep.engine.contract.presentation import CODE, TABLE
from chalkstep.engine.features.hand_in.tabulating import Tabulator
from chalkstep.engine.scene.curves import Chart
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.grid import table_scene, view_for
from chalkstep.engine.scene.marks import CANVAS, Boxes, Button, Dial, Labels, Mark, Panel, Scene
from chalkstep.engine.session.frame import Frame, Track
from chalkstep.engine.session.session import Session

CURVE, ARITHMETIC = Panel("curve", "The curve"), Panel("arithmetic", "This step’s arithmetic")
CANVAS_VIEW, PANEL_VIEW, CURVE_VIEW = View(620, 460), View(620, 380), View(620, 260)
# With a plot's margins, each is about as wide as a phone, or half a sheet of paper.
NARROW_VIEWS = {"plot": View(340, 290, fine=True), "diagram": View(420, 360, fine=True)}
ORDERS = (
    "Click|Choose another|Drag|Add or drag|Select|Inspect|Hover|Point at|Press|Slide or type|Type"
)
HINT = re.compile(rf"(?:^|(?<=\. ))(?:{ORDERS})\b.*?\.(?: |$)")
BUTTON_REACH = 14  # pixels above and below its middle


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
        return replace(self, scene=_with_one_class_legend(scene))


@dataclass(frozen=True, eq=False)
class Arithmetic:
    """An explanation under its place in the run."""

    heading: str
    explanation: Explanation


Picture = Drawing | Arithmetic


def panels_of(session: Session) -> dict[str, Panel]:
    """Every view that there is, by its key."""
    algorithm = session.algorithm
    own = [one for one in algorithm.pages_for(session.settings, session.dataset) if one != CODE]
    canvas = algorithm.canvas_for(session.dataset)
    return {panel.key: panel for panel in (canvas, *own, CURVE, ARITHMETIC)}


def picture_of(session: Session, key: str, camera: Rect | None = None) -> Picture:
    panels = panels_of(session)
    if key not in panels:
        raise InputError(f"There is no view “{key}”. Choose from: {', '.join(panels)}.")
    if key != CANVAS.key and session.problem:
        raise session.problem
    if panels[key] is ARITHMETIC:
        return arithmetic_in(session.frame({}))
    if panels[key] is CURVE:
        track, step_name = track_of(session), session.algorithm.step_name_for(session.settings)
        return curve_drawing(track.charts()[0], step_name, CURVE_VIEW, track)
    if panels[key] is TABLE:
        return table_drawing(next(iter(Tabulator().tables(session)), NO_TABLE))
    view = replace(CANVAS_VIEW if key == CANVAS.key else PANEL_VIEW, window=camera, fine=True)
    return drawing_in(session.frame({key: view}), panels[key], view)


def drawing_in(frame: Frame, panel: Panel, view: View) -> Drawing:
    scene = frame.scenes[panel.key]
    if panel.key == CANVAS.key:
        scene = replace(scene, caption=" ".join([*frame.notes, scene.caption]).strip())
    return Drawing(panel, scene, view)


def table_drawing(table: HandIn) -> Drawing:
    return Drawing(TABLE, table_scene(table, view_for(table)), view_for(table))


def arithmetic_in(frame: Frame) -> Arithmetic:
    where = frame.track.where if frame.track else ""
    return Arithmetic(" · ".join([where, *frame.phases[frame.phase :][:1]]), frame.explanation)


def track_of(session: Session) -> Track:
    track = session.frame({}).track
    if track is None:
        raise InputError(str(session.problem))
    return track


def _with_one_class_legend(scene: Scene) -> Scene:
    """A picture's own name for a class, such as “M (+1)”, moves to the legend of the classes."""
    own = {key.ink: key for key in scene.legend if key.sign == "class"}
    classes = [own.get(key.ink, key) for key in scene.classes]
    return replace(scene, classes=classes, legend=[k for k in scene.legend if k not in classes])


def _is_control(mark: Mark, button_rows: list[float]) -> bool:
    """A button, or the label or highlight that goes with a row of them, or a hint."""
    if mark.id == "hint":
        return True
    if isinstance(mark, Dial):
        return mark.at[1] in button_rows
    if isinstance(mark, Labels) and (mark.bold or mark.id == "title"):
        return False
    if not (isinstance(mark, Labels | Boxes) and button_rows):
        return isinstance(mark, Button)
    gaps = np.abs(mark.xy[..., 1].reshape(-1, 1) - button_rows).min(axis=1)
    return bool(np.all(gaps <= BUTTON_REACH))


def curve_drawing(chart: Chart, step_name: str, view: View, track: Track | None = None) -> Drawing:
    """With a track, its position and live edits are marked."""
    span = max(10, track.furthest if track else 0, *(one.xy[-1, 0] for one in chart.series))
    at, edits = (track.at, [step for step, _ in track.marks]) if track else (None, [])
    return Drawing(CURVE, chart.scene(Axis(step_name, whole=True), span, at, edits), view)
