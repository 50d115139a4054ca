"""The main window: lays the panels out, connects them to the controller, and shows frames."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import get_args

from PySide6.QtCore import QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter

from engine.algorithms.contract import Notice
from engine.data.catalogue import load_data
from engine.data.editing import MOST_DRAWN_CLASSES, class_names
from engine.errors import Fix
from engine.scene.canvas import bare_canvas
from engine.scene.geometry import View
from engine.scene.grid import message_scene
from engine.scene.marks import CANVAS
from engine.session import Frame
from engine.timeline.pace import PACES
from gui import theme, transport
from gui.actions import install_actions
from gui.canvas.canvas import Tool
from gui.canvas.card import CanvasCard
from gui.controller import Controller
from gui.files import Files
from gui.panels.data_picker import DataPicker
from gui.panels.model_panel import ModelPanel
from gui.panels.side_panel import SidePanel
from gui.panels.step_panel import StepPanel
from gui.panels.timeline_bar import TimelineBar
from gui.panels.top_bar import TopBar
from gui.widgets import column, holder, row
from gui.worker import Reply

FIRST_ALGORITHM = "network"
HINT = "Click to add points, Space to train"
GLIDE_MS = 350
RESET = Fix("Reset the run", command="reset")


class Window(QMainWindow):
    """Shows whatever the frames describe; it knows no algorithm by name."""

    def __init__(self, name: str = FIRST_ALGORITHM) -> None:
        super().__init__()
        self.commands = install_actions(self)
        self.top, self.side, self.card = TopBar(self.commands), SidePanel(), CanvasCard()
        self.model, self.step, self.bar = ModelPanel(), StepPanel(), TimelineBar(self.commands)
        self.canvas = self.card.canvas
        self.controller = Controller(name, self._views)
        self.conductor, self.document = self.controller.conductor, self.controller.document
        self.files = Files(self, self.controller)
        self.frame: Frame | None = None
        self._notice: Notice | None = None  # from outside the run; it lasts until the next action
        self._hint = HINT
        self._compiled: set[str] = set()
        self._painted = False
        self._lay_out()
        self._connect_panels()
        self._connect_commands()
        self._show_experiment(reframe=True)
        self._show_bare_canvas()
        self.canvas.setFocus()

    def _lay_out(self) -> None:
        right = QSplitter(Qt.Orientation.Vertical)
        middle = QSplitter(Qt.Orientation.Horizontal)
        for splitter, parts, sizes in (
            (right, (self.model, self.step), [5700, 4300]),
            (middle, (self.card, right), [5600, 4400]),
        ):
            splitter.setChildrenCollapsible(False)
            splitter.setHandleWidth(2 * theme.GAP)
            for part in parts:
                splitter.addWidget(part)
            splitter.setSizes(sizes)
        layout = column(self.top, row(self.side, middle, gap=0), self.bar, gap=2)
        layout.setContentsMargins(2 * theme.GAP, theme.GAP, 2 * theme.GAP, 2 * theme.GAP)
        layout.setStretch(1, 1)
        self.setCentralWidget(holder(layout))
        self.setMinimumSize(1000, 600)

    def _connect_panels(self) -> None:
        controller, tell = self.controller, self.controller.tell
        controller.experiment_changed.connect(self._show_experiment)
        controller.noticed.connect(self.show_notice)
        self.conductor.replied.connect(self._show_reply)
        self.conductor.waiting.connect(self._show_waiting)
        for view in (self.canvas, self.model.view):
            view.view_changed.connect(self.conductor.refresh)
            view.selected.connect(controller.select)
            view.dragged.connect(controller.drag)
            view.changes_asked.connect(controller.change_settings)
        self.canvas.added.connect(
            lambda xy, gesture: controller.add_points(xy, self.top.classes.chosen, gesture)
        )
        self.canvas.moved.connect(controller.move_point)
        self.canvas.erased.connect(controller.erase_points)
        self.card.banner.fix_chosen.connect(controller.apply_fix)
        self.top.algorithm_chosen.connect(controller.choose_algorithm)
        self.side.form.changed.connect(controller.change_settings)
        self.side.axes.chosen.connect(controller.choose_axes)
        self.step.chips.chosen.connect(lambda phase: tell(transport.show_phase(phase)))
        self.bar.scrubber.sought.connect(lambda step: tell(transport.seek(step), key="seek"))
        self.bar.speed.valueChanged.connect(controller.set_pace)

    def _connect_commands(self) -> None:
        speed = self.bar.speed
        slots: dict[str, Callable[[], object]] = {
            "open": self.files.ask_to_open,
            "data": self._show_picker,
            "quit": self.close,
            "undo": self.document.undo,
            "redo": self.document.redo,
            "deselect": lambda: self.controller.select(None),
            "clear": self.controller.clear_points,
            "faster": lambda: speed.setValue(speed.value() + 1),
            "slower": lambda: speed.setValue(speed.value() - 1),
            "zoom-in": lambda: self.canvas.zoom(1.4),
            "zoom-out": lambda: self.canvas.zoom(1 / 1.4),
            "fit": lambda: self.canvas.look_at(None),
            "dark": self._switch_theme,
        }
        slots |= {name: partial(self._transport, name) for name in transport.INTENTS}
        slots |= {tool: partial(self._use_tool, tool) for tool in get_args(Tool)}
        for index in range(MOST_DRAWN_CLASSES):
            slots[f"class-{index + 1}"] = partial(self.top.classes.choose, index)
        for name, slot in slots.items():
            self.commands[name].triggered.connect(lambda _=False, slot=slot: slot())
        self.commands["point"].setChecked(True)
        self.commands["dark"].setChecked(theme.current().dark)

    def _transport(self, name: str) -> None:
        self._hint, self._notice = "", None
        self.controller.tell(transport.INTENTS[name])

    def _use_tool(self, tool: Tool) -> None:
        self.canvas.tool = tool
        self.canvas.update()

    def _switch_theme(self) -> None:
        dark = self.commands["dark"].isChecked()
        QSettings().setValue("dark", dark)
        theme.apply(theme.DARK if dark else theme.LIGHT)

    @cached_property
    def picker(self) -> DataPicker:
        picker = DataPicker(self)
        picker.generated.connect(self.document.replace)
        picker.bundled.connect(lambda name: self.document.replace(load_data(name)))
        picker.open_asked.connect(self.files.ask_to_open)
        picker.blank_asked.connect(self.controller.empty_canvas)
        return picker

    def _show_picker(self) -> None:
        self.picker.show_current(self.document.dataset.name)
        self.picker.move(self.top.data.mapToGlobal(self.top.data.rect().bottomLeft()))
        self.picker.show()

    def _views(self) -> dict[str, View]:
        return {view.panel.key: view.view for view in (self.canvas, self.model.view)}

    def _show_experiment(self, reframe: bool) -> None:
        """Show at once what needs no training: names, classes, settings and undo."""
        controller, dataset = self.controller, self.document.dataset
        algorithm = controller.algorithm
        self._notice = None
        if reframe:
            self.canvas.camera = self.model.view.camera = None
            self.setWindowTitle(f"{algorithm.title} on {dataset.name} – Chalkstep")
            self.top.algorithm.show_choice(algorithm.title)
            self.top.data.show_choice(dataset.name)
            self.side.summary.setText(algorithm.summary)
            self.side.form.show_settings(controller.settings)
            self.model.show_panels(algorithm.panels)
        self._show_task()
        self.commands["undo"].setEnabled(self.document.can_undo)
        self.commands["redo"].setEnabled(self.document.can_redo)
        if self.conductor.slow or self.frame is None:
            self._show_bare_canvas()

    def _show_task(self) -> None:
        dataset, task = self.document.dataset, self.controller.task
        if task == dataset.natural_task == "classification":
            self.top.show_classes(class_names(dataset), len(dataset.classes.levels))
        else:
            self.top.show_classes((), 0)
        self.side.axes.show_axes(dataset, task, self.controller.axes)

    def _show_bare_canvas(self) -> None:
        controller = self.controller
        self.canvas.show_scene(bare_canvas(self.document.dataset, controller.task, controller.axes))

    def _show_waiting(self) -> None:
        if self.controller.algorithm.name not in self._compiled:
            self.card.say("Preparing the compiled code: a few seconds, the first time only…")
            self._show_bare_canvas()
        else:
            self.card.say("Working…")

    def show_notice(self, notice: Notice) -> None:
        self._notice = notice
        self.card.show_notice(None)
        self.card.show_notice(notice)

    def _show_reply(self, reply: Reply) -> None:
        self.card.say(self._hint)
        if reply.fault:
            cause = reply.fault.strip().splitlines()[-1]
            print(reply.fault, file=sys.stderr)
            self.show_notice(
                Notice(f"Something went wrong ({cause}). Your points are safe.", (RESET,))
            )
        if reply.complaint:
            self.show_notice(Notice(str(reply.complaint), reply.complaint.fixes))
        frame = reply.frame
        if frame is None or frame.algorithm is not self.controller.algorithm:
            return
        if not self.conductor.behind:
            self.bar.show_pace(reply.pace)
            if frame.settings != self.controller.settings or self.frame is None:
                task = self.controller.task
                self.controller.settings = frame.settings
                if frame.task != task:
                    self.canvas.look_at(None)
                    self._show_task()
            self.side.form.show_settings(frame.settings)
        self.frame = frame
        if frame.track:
            self._compiled.add(frame.algorithm.name)
        self._show_scenes(frame, self._glide_ms(reply))
        self.card.show_notice(self._notice or frame.notice)
        self.step.chips.show_phases(frame.phases, frame.phase)
        self.step.working.show_explanation(frame.explanation)
        self.bar.show_frame(frame, reply.pace, playing=reply.moving)

    def _glide_ms(self, reply: Reply) -> int:
        """Marks glide after a single step and at slow speeds, but never behind the pointer."""
        if not reply.stepped or QApplication.mouseButtons() & Qt.MouseButton.LeftButton:
            return 0
        if not reply.moving:
            return GLIDE_MS
        pace = PACES[reply.pace]
        rate = pace.phases or (0 if pace.steps else pace.parts)
        return int(min(2 * GLIDE_MS, 800 / rate)) if rate else 0

    def _show_scenes(self, frame: Frame, glide_ms: int) -> None:
        canvas = frame.scenes[CANVAS.key]
        caption = " ".join([*frame.notes, canvas.caption]).strip()
        self.canvas.show_scene(replace(canvas, caption=caption), glide_ms)
        view = self.model.view
        if frame.track is None:
            view.show_scene(
                message_scene("The model will appear here once it can train.", view.view)
            )
        elif view.panel.key in frame.scenes:
            view.show_scene(frame.scenes[view.panel.key], glide_ms)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            # Loading the kernels competes for the interpreter, so the first picture goes first.
            self._painted = True
            QTimer.singleShot(0, self, self.conductor.start)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.conductor.stop()
