"""The main window: lays out the canvas, the open tab and the timeline, and shows each frame."""

import platform
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from typing import get_args

from PySide6.QtCore import QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QTabBar, QWidget

from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.editing import class_names
from chalkstep.engine.scene.marks import CANVAS
from chalkstep.engine.session.frame import Frame, idle_canvas
from chalkstep.engine.timeline.pace import PACES
from chalkstep.gui import tabs
from chalkstep.gui.base import theme
from chalkstep.gui.base.actions import install_actions
from chalkstep.gui.base.presenting import Presenter
from chalkstep.gui.base.widgets import Overflow, Slot, column, holder, row, split
from chalkstep.gui.panels.canvas_card import CanvasCard
from chalkstep.gui.panels.data_picker import DataPicker
from chalkstep.gui.panels.notes import NotesBar
from chalkstep.gui.panels.query_bar import QueryBar
from chalkstep.gui.panels.timeline_bar import TimelineBar
from chalkstep.gui.panels.top_bar import TopBar
from chalkstep.gui.plot.canvas import Tool
from chalkstep.gui.runtime import transport
from chalkstep.gui.runtime.controller import NO_COLUMNS, Controller
from chalkstep.gui.runtime.worker import Intent, Reply, Request
from chalkstep.gui.tabs.tab import Tab
from chalkstep.gui.tabs.train.tab import Train

HINT = "Click to add points"
GLIDE_MS = 350
CANVAS_SHARE = 56  # percent of the width beside the settings
REFINE_MS = 150
SMALLEST = QSize(900, 440)  # the room on a 1366 × 768 screen at 150%
SHORT = 560  # pixels; a lower window has no room for a canvas under a lesson’s card
LEAST_TAB = 380  # pixels of height, when it scrolls
AFTER_FAULT = Fix("Copy a report", command="report"), Fix("Reset the run", command="reset")


class Window(QMainWindow):
    """Shows whatever the frames describe; it knows no algorithm by name."""

    tab_opened = Signal()
    room_changed = Signal()  # the window has become short, or is so no longer
    slide_changed = Signal()  # another slide or stop is on show, or none

    def __init__(self, name: str) -> None:
        super().__init__()
        self.commands = install_actions(self)
        self.recent_menu = QMenu(self)
        self.commands["recent"].setMenu(self.recent_menu)
        self.controller = Controller(name, self.request)
        self.controller.setParent(self)
        self.requests, self.document = self.controller.requests, self.controller.document
        self.top, self.card = TopBar(self.commands, self.document), CanvasCard()
        self.bar, self.canvas = TimelineBar(self.commands), self.card.canvas
        self.train = Train(self.controller, self.commands)
        self.workspace: Tab = self.train
        self.opened: dict[str, Tab] = {tabs.TRAIN: self.train}
        self.frame: Frame | None = None
        self._notice: Notice | None = None  # from outside the run; it lasts until the next action
        self.hint = HINT
        self._compiled: set[str] = set()
        self._painted = self._fine = self._short = False
        self._refine = QTimer(self, interval=REFINE_MS, singleShot=True)
        self._when_fine: Callable[[], object] | None = None
        self._awaited = False  # the request in flight is the one that it waits for
        self.notes, self.query_bar = NotesBar(), QueryBar(self.controller)
        self._lay_out()
        self._connect_panels()
        self.open_tab(tabs.TRAIN)
        self._show_experiment(reframe=True)
        self.canvas.setFocus()

    def _lay_out(self) -> None:
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("Stages of the work")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for title in tabs.MODULES:
            self.tabs.addTab(title)
        self.menuBar().setNativeMenuBar(False)
        self.side, self._main, self.bottom = Slot(200), Slot(), Slot()
        left = column(self.card, self.query_bar, self.notes, gap=2)
        left.setStretch(0, 1)
        self._above = left, row(gap=0)  # the canvas, and a tab that takes its room
        self._over_tab = holder(self._above[1])
        whole = column(self._over_tab, self._main, gap=0)
        whole.setStretch(1, 1)
        self._left, self._right = holder(left), Overflow(holder(whole))
        shares = {self._left: CANVAS_SHARE, self._right: 100 - CANVAS_SHARE}
        middle = split(Qt.Orientation.Horizontal, shares)
        layout = column(self.top, row(self.side, middle, gap=0), self.bottom, gap=2)
        layout.setContentsMargins(2 * theme.GAP, theme.GAP, 2 * theme.GAP, 2 * theme.GAP)
        layout.setStretch(1, 1)
        self.setCentralWidget(holder(layout))
        self.setMinimumSize(SMALLEST)
        clutter = self.menuBar(), self.top
        self.presenter = Presenter(self, clutter, self.side, self._stage)

    def _stage(self) -> list[QWidget]:
        slots = self.side, self._main, self.bottom
        return [self._left, self._over_tab, *(p for slot in slots for p in slot.pages.values())]

    def _connect_panels(self) -> None:
        controller = self.controller
        controller.experiment_changed.connect(self._show_experiment)
        controller.noticed.connect(self.show_notice)
        controller.link(self.canvas)
        controller.drawn_class = lambda: self.top.classes.chosen
        self.requests.replied.connect(self._show_reply)
        self.requests.waiting.connect(self._show_waiting)
        self.requests.worker.progressed.connect(self._show_progress)
        self.canvas.added.connect(
            lambda xy, gesture: controller.add_points(xy, self.top.classes.chosen, gesture)
        )
        self.canvas.moved.connect(controller.move_point)
        self.canvas.erased.connect(controller.erase_points)
        self.canvas.refused.connect(lambda: self.show_notice(NO_COLUMNS))
        self.document.pinned.connect(self._show_query)
        self.query_bar.fields.entered.connect(self.canvas.setFocus)
        self.notes.chosen.connect(self._apply_fix)
        self.canvas.pointed.connect(controller.point_at)
        self.canvas.pointed.connect(self._follow_pointer)
        self.canvas.guessed.connect(self.train.quiz.click)
        self.train.quiz.canvas_wanted.connect(self.canvas.setFocus)
        self.train.step.chips.chosen.connect(lambda _: controller.leave_query())
        self.train.tab_asked.connect(self.open_tab)
        self.card.banner.fixes.chosen.connect(self._apply_fix)
        self.top.algorithm_chosen.connect(controller.choose_algorithm)
        self.tabs.currentChanged.connect(lambda index: self.open_tab(self.tabs.tabText(index)))
        self.bar.scrubber.sought.connect(lambda step: controller.tell(transport.seek(step), "seek"))
        self.bar.speed.valueChanged.connect(controller.set_pace)
        self._refine.timeout.connect(self._ask_for_fine_scenes)

    def tab(self, title: str) -> Tab:
        """The workspace with this title, built on first use."""
        if title not in self.opened:
            module = import_module(f"{tabs.__name__}.{tabs.MODULES[title]}.tab")
            self.opened[title] = module.TAB(self.controller, self.commands)
            self.opened[title].tab_asked.connect(self.open_tab)
        return self.opened[title]

    def open_tab(self, title: str) -> None:
        self.workspace = workspace = self.tab(title)
        focused = self.focusWidget()
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(list(tabs.MODULES).index(title))
        self.side.show_only(workspace.side)
        self._main.show_only(workspace.main)
        self.bottom.show_only(workspace.bar or self.bar)
        self._left.setVisible(not workspace.covers_canvas)
        self.presenter.enlarge()
        if focused and not focused.isVisibleTo(self):  # or a box would take it, and Space with it
            self.focus_picture()
        self._show_tools()
        self._show_query()
        workspace.show_experiment(reframe=True)
        workspace.redraw()
        self.tab_opened.emit()

    def focus_picture(self) -> None:
        (self.workspace.main if self.workspace.covers_canvas else self.canvas).setFocus()

    def show_above(self, widget: QWidget, *, shown: bool, spare_tab: bool) -> None:
        """Put a widget above the canvas, or across the top of a tab that has none.

        A short window has no room for a canvas under it. There it goes above the tab, and the two
        scroll, unless the tab is what must be seen.
        """
        over_canvas, over_tab = self._above
        beside = shown and self._short and not (spare_tab or self.workspace.covers_canvas)
        wide = beside or (shown and self.workspace.covers_canvas)
        self._right.let_scroll(beside)
        self._main.setMinimumHeight(LEAST_TAB if beside else 0)
        if wide:
            over_tab.insertWidget(0, widget)
        else:
            over_canvas.insertWidget(0, widget)
        over_tab.setContentsMargins(0, 0, 0, 2 * theme.GAP * wide)
        widget.setVisible(shown)

    def take_usual_tool(self) -> None:
        """On real data a click inspects, so that a stray one makes up no row."""
        dataset = self.document.dataset
        if len(dataset.table) and not dataset.drawn:
            self.commands["inspect"].trigger()
        elif self.commands["inspect"].isChecked():
            self.commands["point"].trigger()

    def move_run(self, name: str) -> None:
        """Do what one of the timeline's keys and buttons means in the open tab."""
        if self._notice:
            self.card.banner.show_subject(None)  # news does not come back, so its room is freed
        self.hint, self._notice = "", None
        self.controller.move_run(name, self.workspace.intent(name))

    @cached_property
    def picker(self) -> DataPicker:
        picker = DataPicker(self)
        picker.generated.connect(self.document.load)
        picker.bundled.connect(lambda name: self.document.load(load_data(name)))
        picker.open_asked.connect(self.commands["open"].trigger)
        picker.blank_asked.connect(self.controller.empty_canvas)
        return picker

    def request(self, intents: list[Intent]) -> Request:
        """What to ask of the worker: these intents, then the pictures that are on show."""
        workspace, views = self.workspace, self.workspace.views()
        if not workspace.covers_canvas:
            views[CANVAS.key] = self.canvas.view
        self._awaited = self._when_fine is not None
        if self._awaited:
            workspace.refine()
        if self._awaited or (self._fine and not intents):
            views = {key: replace(view, fine=True) for key, view in views.items()}
        self._fine = False
        self._refine.stop()
        return Request(intents, views, workspace.reporter(), workspace)

    def draw_in_full(self, then: Callable[[], object]) -> None:
        """Have one frame drawn as at rest, even if the run is playing, and then act on it."""
        self._when_fine = then
        self.requests.refresh()

    def _ask_for_fine_scenes(self) -> None:
        if self.requests.idle:
            self._fine = True
            self.requests.refresh()

    def _show_experiment(self, reframe: bool) -> None:
        """Show at once what needs no training: names, classes, settings and undo."""
        controller, dataset = self.controller, self.document.dataset
        algorithm = controller.algorithm
        self._notice = None
        if self.frame and (not reframe or not controller.has_points):
            self.hint = ""
        self.top.data.show_choice(dataset.name)
        if reframe:
            self.canvas.camera = None
            if self.canvas.panel != (canvas := algorithm.canvas_for(dataset)):
                self.canvas.set_panel(canvas)
            self.top.algorithm.show_choice(algorithm.title)
            self.top.data.setVisible(bool(algorithm.reads))
            for name in (*get_args(Tool), "clear", "snap"):
                self.commands[name].setEnabled(controller.has_points)
            for name in ("fit", "zoom-in", "zoom-out"):
                self.commands[name].setEnabled(canvas.kind == "plot")
            self.commands["reseed"].setEnabled(algorithm.random)
        if controller.has_points and controller.task == dataset.natural_task == "classification":
            self.top.classes.show_classes(class_names(dataset), len(dataset.classes.levels))
        else:
            self.top.classes.show_classes((), 0)
        if reframe:
            self.top.classes.drop_spare()
        self._show_tools()
        self._show_query()
        self.workspace.show_experiment(reframe)
        if (self.requests.slow and not self.canvas.carrying) or self.frame is None:
            self._show_idle_canvas()

    def _show_tools(self) -> None:
        self.top.show_tools(canvas=self.workspace.draws, points=self.controller.has_points)

    def _show_query(self) -> None:
        possible, pinned = bool(self.controller.query_columns), bool(self.document.project.query)
        self.commands["query"].setEnabled(possible)
        self.commands["query"].setChecked(pinned)
        shown = possible and pinned and not self.workspace.shows_query
        if self.query_bar.isHidden() and self.canvas.pointed_place:
            shown = False  # until the pointer leaves, or the star would slide from under it
        if shown:
            self.query_bar.fields.show_query()
        elif self.query_bar.isAncestorOf(self.focusWidget()):
            self.canvas.setFocus()  # or a box would take it, and Space with it
        self.query_bar.setVisible(shown)

    def _follow_pointer(self, place: object) -> None:
        if place is None and self.query_bar.isHidden():
            self._show_query()

    def _show_idle_canvas(self) -> None:
        now = self.controller
        scene = idle_canvas(now.algorithm, now.dataset, now.task, now.axes, self.canvas.view)
        self.canvas.show_scene(scene)

    def _show_waiting(self) -> None:
        if self.controller.algorithm.name in self._compiled:
            self.card.say("Working…")
        else:
            self.card.say("Loading compiled code. The first time takes a few seconds…")
            self._show_idle_canvas()
        now = self.controller
        if not self.frame or self.frame.algorithm is not now.algorithm:  # nothing shown is true
            summary = Explanation(now.algorithm.summary)
            blank = Frame(now.algorithm, now.settings, now.task, {}, summary, None)
            self.card.banner.show_notice(self._notice)
            self.bar.show_frame(blank, now.algorithm.pace_for(now.settings), playing=False)
            self.train.step.chips.show_phases(blank.phases, blank.phase)
            self.train.step.working.show_explanation(summary)

    def _show_progress(self, done: float) -> None:
        if self.requests.slow:
            self.card.say(f"Working… {done:.0%}. Esc stops it.")

    def show_notice(self, notice: Notice) -> None:
        self._notice = notice
        self.card.banner.repeat(notice)
        self.workspace.show_notice(notice)

    def show_fault(self, trace: str) -> None:
        """Own up to an unexpected exception. The work stays open, and can still be saved."""
        print(trace, file=sys.stderr)
        system = f"Python {platform.python_version()} on {platform.platform()}"
        doing = f"{self.controller.algorithm.name} with {self.controller.settings}"
        self.controller.fault = f"Chalkstep, {system}\n{doing}\n\n{trace}"
        cause = trace.strip().splitlines()[-1][:160]
        self.show_notice(Notice(f"Something went wrong ({cause}). Your work is safe.", AFTER_FAULT))

    def _apply_fix(self, fix: Fix) -> None:
        if fix.command != "report":
            self._notice = None
            self.card.banner.show_notice(None)  # the remedy may take a while
        self.controller.apply_fix(fix)

    def _show_reply(self, reply: Reply) -> None:
        track = reply.report and reply.report.frame.track
        if track and not track.at_start:
            self.hint = ""
        adding = self.controller.has_points and self.canvas.tool == "point"
        hint = self.hint if adding and not self.commands["quiz"].isChecked() else ""
        if hint and track and track.trains:
            verb = "play" if self.controller.algorithm.answers_queries else "train"
            hint += f", Space to {verb}"
        self.card.say(hint)
        if reply.fault:
            self._when_fine = None
            self.show_fault(reply.fault)
        if reply.complaint:
            self.show_notice(Notice(str(reply.complaint), reply.complaint.fixes))
        if reply.report is None or not self.controller.frame_is_current:
            return
        self.frame = frame = reply.report.frame
        if not self.requests.behind:
            self.bar.show_pace(reply.pace)
            self._adopt_settings(frame)
        if frame.track:
            self._compiled.add(frame.algorithm.name)
        glide_ms = _glide_ms(reply)
        if canvas := frame.scenes.get(CANVAS.key):
            caption = " ".join([*frame.notes, canvas.caption]).strip()
            self.canvas.show_scene(replace(canvas, caption=caption), glide_ms)
        stuck = not frame.track and len(self.controller.dataset.table) > 0
        if stuck and self._notice and not self._notice.trouble:
            self._notice = None  # why nothing can train matters more than news
        self.card.banner.show_notice(self._notice or frame.notice)
        self.notes.show_notes(frame.data_notes)
        self.query_bar.show_answer(frame.answer)
        self.card.banner.show_subject((self.document.model, self.controller.dataset.preparation))
        self.bar.show_frame(frame, reply.pace, playing=reply.moving)
        if reply.owner is self.workspace:
            self.workspace.show_frame(frame, reply.report.payload, glide_ms)
        if any(scene.rough for scene in frame.scenes.values()):
            self._refine.start()
        if self._awaited and (then := self._when_fine):
            self._when_fine = None
            then()

    def _adopt_settings(self, frame: Frame) -> None:
        """Settings follow the position on the timeline, and can change what the canvas shows."""
        if frame.settings != self.controller.settings:
            other_task, notice = frame.task != self.controller.task, self._notice
            self.controller.settings = frame.settings
            self._show_experiment(reframe=other_task)
            self._notice = notice
            if other_task:
                self.requests.refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._painted:
            # Loading the kernels competes for the interpreter, so the first picture goes first.
            self._painted = True
            QTimer.singleShot(0, self, self.requests.start)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.presenter.fit()
        if self._short != (self.height() < SHORT):
            self._short = not self._short
            self.room_changed.emit()


def _glide_ms(reply: Reply) -> int:
    """Marks glide after a single step and at slow speeds, but never behind the pointer."""
    if not reply.stepped or QApplication.mouseButtons() & Qt.MouseButton.LeftButton:
        return 0
    if not reply.moving:
        return GLIDE_MS
    pace = PACES[reply.pace]
    rate = pace.phases or (0 if pace.steps else pace.parts)
    return int(min(2 * GLIDE_MS, 800 / rate)) if rate else 0
