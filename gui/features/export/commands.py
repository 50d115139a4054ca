"""The window's commands: Export, Copy the picture and Copy this step as LaTeX."""

from pathlib import Path

from PySide6.QtWidgets import QApplication

from chalkstep.engine.contract.presentation import TABLE
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.features.export.latex import step_as_latex
from chalkstep.engine.features.export.pictures import (
    CANVAS_VIEW,
    Arithmetic,
    Drawing,
    Picture,
    curve_drawing,
    table_drawing,
)
from chalkstep.engine.scene.marks import CANVAS
from chalkstep.gui.features.export.blocks import block_of
from chalkstep.gui.features.export.dialog import ExportDialog
from chalkstep.gui.features.export.export_thread import painted
from chalkstep.gui.features.export.formats import image_of
from chalkstep.gui.features.export.options import Offer
from chalkstep.gui.panels.working import Working
from chalkstep.gui.plot.scene_view import SceneView
from chalkstep.gui.tabs.compare.cards import RunCard
from chalkstep.gui.tabs.compare.curves import Overlay
from chalkstep.gui.window import Window

NOT_YET = "There is nothing to export yet. Try again in a moment."


def perform(window: Window, name: str) -> None:
    action = {"export": _ask, "copy-picture": _copy_picture, "copy-latex": _copy_latex}[name]

    def act() -> None:
        if said := action(window):
            window.show_notice(Notice(said, trouble=False))

    # A moving picture leaves points out.
    if action is not _copy_latex and any(one.scene.rough for one in _drawings(window).values()):
        window.draw_in_full(act)
    else:
        act()


def _ask(window: Window) -> str:
    snapshot = window.controller.snapshot
    if snapshot is None:
        return NOT_YET
    shown: dict[str, tuple[str, Picture]] = {}
    tab = window.tabs.tabText(window.tabs.currentIndex())
    drawings = _drawings(window)
    names = list(map(_name_of, drawings))
    for index, (view, drawing) in enumerate(drawings.items()):
        if view is window.canvas:
            shown[CANVAS.key] = view.panel.title, drawing
        elif window.workspace is not window.train:
            number = f" {index + 1}" if names.count(names[index]) > 1 else ""
            shown[f"shown-{index}"] = f"{tab}: {names[index]}{number}", drawing
    if window.workspace is not window.train and (working := _working(window)):
        shown["shown-arithmetic"] = f"{tab}: arithmetic", Arithmetic("", working.explanation)
    if window.train.table.isVisible():
        shown[TABLE.key] = TABLE.title, table_drawing(window.train.table.table)
    if curves := _compared(window):
        shown["shown-curves"] = f"{tab}: the curves", curves
    views = window.canvas, window.train.model.view
    cameras = {view.panel.key: view.camera for view in views}
    track = window.frame.track if window.frame else None
    furthest = int(track.furthest) if track else 0
    offer = Offer(snapshot, shown, cameras, furthest, window.document.experiment.slides)
    file = window.windowFilePath()
    dialog = ExportDialog(window, offer, Path(file) if file else None)
    dialog.exported.connect(lambda said: window.show_notice(Notice(said, trouble=False)))
    dialog.open()
    return ""


def _copy_picture(window: Window) -> str:
    """The one under the pointer, or else the first on show."""
    drawings = _drawings(window)
    if not drawings:
        return "There is no picture in this tab."
    view = max(drawings, key=lambda view: view.underMouse())
    image = painted(lambda: image_of(block_of(drawings[view], caption=True)))
    QApplication.clipboard().setImage(image)
    return "The picture is on the clipboard."


def _copy_latex(window: Window) -> str:
    source = _working(window) or window.frame
    if source is None:
        return NOT_YET
    QApplication.clipboard().setText(step_as_latex(source.explanation))
    return "This step is on the clipboard as LaTeX."


def _drawings(window: Window) -> dict[SceneView, Drawing]:
    views = [window.canvas, *window.workspace.main.findChildren(SceneView)]
    return {
        view: Drawing(view.panel, view.scene, view.view)
        for view in views
        if view.isVisible() and view.scene
    }


def _name_of(view: SceneView) -> str:
    card = view.parent()
    return f"{card.letter}, {card.name}" if isinstance(card, RunCard) else view.accessibleName()


def _compared(window: Window) -> Drawing | None:
    overlay = window.findChild(Overlay)
    if not (overlay and overlay.isVisible() and any(run.frame.track for run in overlay.entries)):
        return None
    return curve_drawing(overlay.chart(named=True), overlay.step_name, CANVAS_VIEW)


def _working(window: Window) -> Working | None:
    panels = window.workspace.main.findChildren(Working)
    return next((one for one in panels if one.isVisible() and one.explanation.sentence), None)
