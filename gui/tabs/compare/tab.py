"""The Compare tab: up to four runs side by side on one timeline, and forks of them."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.continuity import continues
from chalkstep.engine.features.compare.comparison import LETTERS, Comparison
from chalkstep.engine.features.compare.report import Entry
from chalkstep.engine.scene.marks import CANVAS
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.model import Extra
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.pace import PACES
from chalkstep.engine.timeline.playback import Playback
from chalkstep.gui.base.widgets import Scroller, column
from chalkstep.gui.panels.banner import Banner
from chalkstep.gui.runtime.controller import Controller
from chalkstep.gui.runtime.transport import RESTARTS
from chalkstep.gui.runtime.worker import Intent, Reporter
from chalkstep.gui.tabs import COMPARE, TRAIN
from chalkstep.gui.tabs.compare.cards import RunGrid
from chalkstep.gui.tabs.compare.curves import CompareBar
from chalkstep.gui.tabs.compare.gestures import Gestures
from chalkstep.gui.tabs.compare.panels import RunPanel, StartBar
from chalkstep.gui.tabs.compare.remote import Remote, Shown
from chalkstep.gui.tabs.compare.scores import ScoreTable
from chalkstep.gui.tabs.tab import Tab

GLIDE_MS, REFINE_MS = 200, 150
VALIDATION = 25  # per cent of the rows


class Compare(Tab):
    """Knows which run is selected; the runs themselves are on the worker."""

    covers_canvas = True
    side: RunPanel
    bar: CompareBar
    _added = Signal(str, bool)  # from the worker: a new run's letter, and whether it is a fork

    def __init__(self, controller: Controller, commands: Mapping[str, QAction]) -> None:
        super().__init__(controller, commands)
        self.side, self.bar = RunPanel(), CompareBar(commands)
        self.starts, self.grid, self.table = StartBar(commands), RunGrid(), ScoreTable()
        self.banner = Banner()
        layout = column(self.starts, self.banner, self.grid, self.table)
        layout.setStretch(2, 1)
        self.main = Scroller(layout)
        self._fine = self._fine_due = False  # for the latest request, and for the next
        self._refine = QTimer(self.main, interval=REFINE_MS, singleShot=True)
        self.remote = Remote(controller)
        self._follow_model()
        self._connect_panels()
        for card in self.grid.cards.values():
            card.chosen.connect(partial(self.select, card.letter))
            card.banner.fixes.chosen.connect(partial(self._apply_fix, card.letter))
            Gestures(self, card)

    def _connect_panels(self) -> None:
        side, starts = self.side, self.starts
        starts.chosen.connect(self._begin)
        starts.back.clicked.connect(self._bring_back)
        starts.hold_out.clicked.connect(self._hold_out)
        starts.add.clicked.connect(lambda: self._add(Comparison.add))
        side.algorithm.edited.connect(lambda name, _: self._choose(self.selected, name, {}))
        side.form.changed.connect(lambda *change: self.remote.change(self.selected, *change))
        side.picture.edited.connect(lambda key, _: self._show_panel(key))
        side.alone.edited.connect(lambda alone, _: setattr(self, "alone", alone))
        side.share.clicked.connect(self._share_points)
        side.take.clicked.connect(self._take_to_train)
        side.remove.clicked.connect(self._remove)
        self.banner.fixes.chosen.connect(lambda fix: self._apply_fix(self.selected, fix))
        self.table.chosen.connect(self.select)
        self.bar.speed.valueChanged.connect(self.controller.set_pace)
        self.bar.scrubber.sought.connect(self._seek)
        self.controller.model_shown.connect(self._follow_model)
        self.controller.document.gathering.connect(self._keep_looks)
        self._added.connect(self._show_added)
        self._refine.timeout.connect(self._ask_for_fine_scenes)
        self.commands["deselect"].triggered.connect(self._deselect)

    def intent(self, name: str) -> Intent:
        self.banner.show_notice(None)
        return self.remote.transport(name)

    def refine(self) -> None:
        self._fine_due = True

    def reporter(self) -> Reporter:
        self._fine = fine = self._fine_due
        self._fine_due = False
        cards = self.grid.cards.items()
        views = {letter: replace(card.canvas.view, fine=fine) for letter, card in cards}
        return self.remote.reporter(views, self._panel)

    def fork(self) -> None:
        """Fork the selected run, or from another tab, the experiment's own."""
        if self.main.isVisible():
            self._add(Comparison.fork)
            return
        desk = self.remote.desk

        def fork(_: Comparison, session: Session) -> None:
            desk.fork_from(session)
            self._added.emit(LETTERS[1], True)

        self.remote.record(fork, "the fork")

    def _keep_looks(self) -> None:
        if self.shown:
            looks = {"selected": self.selected, "alone": self.alone, "panel": self._panel}
            self.controller.document.keep(COMPARE, Extra(looks, work=False))

    def _follow_model(self) -> None:
        extra = self.controller.document.model.extras.get(COMPARE)
        looks = extra.value if extra and not extra.work else {}
        self.shown: Shown | None = None
        self.selected = str(looks.get("selected", LETTERS[0]))
        self.alone, self._panel = bool(looks.get("alone")), str(looks.get("panel", ""))

    def show_notice(self, notice: Notice) -> None:
        self.banner.repeat(notice)

    def show_experiment(self, reframe: bool) -> None:
        if reframe:
            self.banner.show_notice(None)
            for card in self.grid.cards.values():
                card.canvas.camera = None
            self.grid.setFocus()  # or a box on the left would take it from the hidden canvas
            playback = self.remote.desk.playback
            self.controller.tell(lambda *_: playback.pause())

    def show_frame(self, frame: Frame, payload: Shown, glide_ms: int) -> None:
        before, self.shown = self.shown, payload
        entries = payload.sheet.entries
        slow = not payload.moving or PACES[payload.pace].phases
        self.grid.show_entries(entries, GLIDE_MS if slow and not _dragging() else 0)
        self.bar.show_sheet(payload.sheet, payload.pace, playing=payload.moving)
        self.starts.show_starts(payload.starts, payload.chosen)
        self.starts.back.setVisible(payload.has_earlier)
        self.starts.add.setEnabled(len(entries) < len(LETTERS))
        self.starts.hold_out.setVisible(self._lacks_validation(entries[0]))
        if before and before.touched and not payload.touched:
            self.alone = False
        self.select(self.selected)
        if not self.controller.requests.behind:
            self.bar.show_pace(payload.pace)
        if not (payload.moving or self._fine):
            self._refine.start()

    def select(self, letter: str) -> None:
        if self.shown is None:
            return
        entries = self.shown.sheet.entries
        entry = next((one for one in entries if one.letter == letter), entries[0])
        other, self.selected = entry.letter != self.selected, entry.letter
        for card in self.grid.cards.values():
            card.show_active(card.letter == self.selected)
        if other or self.shown.sheet.scored:
            self.table.show_entries(entries, self.selected)
        if other or not self.controller.requests.behind:
            self.side.show_entry(entry, len(entries), alone=self.alone)

    def _show_added(self, letter: str, fork: bool) -> None:
        self.selected, self.alone = letter, self.alone or fork

    def _begin(self, title: str) -> None:
        desk = self.remote.desk
        self.remote.record(lambda _, session: desk.begin(title, session), f"“{title}”", made=False)

    def _bring_back(self) -> None:
        desk = self.remote.desk
        self.remote.record(lambda _, session: desk.bring_back(session), "changing the comparison")

    def _add(self, add: Callable[[Comparison, str], str]) -> None:
        letter, fork = self.selected, add is Comparison.fork
        if fork:
            self.controller.tell(self.remote.paused(lambda _: None))
        label = "the fork" if fork else "adding a run"
        self.remote.alter(lambda runs: self._added.emit(add(runs, letter), fork), label)

    def _remove(self) -> None:
        self.remote.alter(
            partial(Comparison.remove, letter=self.selected), f"removing run {self.selected}"
        )

    def _seek(self, step: float) -> None:
        self.controller.tell(self.remote.paused(lambda runs: runs.seek(step)), "seek")

    def _choose(self, letter: str, name: str, changes: Mapping[str, Any]) -> None:
        algorithm = algorithm_named(name)
        self.remote.alter(
            lambda comparison: comparison.choose(letter, algorithm, dict(changes)),
            f"changing run {letter}",
        )

    def _apply_fix(self, letter: str, fix: Fix) -> None:
        """A remedy is for the one run, unless it is about the data, which they share."""
        self.banner.show_notice(None)
        if (
            fix.data
            or fix.sample
            or fix.preparation
            or fix.target is not None
            or fix.text is not None
            or (fix.command and fix.command not in RESTARTS)
        ):
            self.controller.apply_fix(fix)
            return
        if fix.algorithm:
            self._choose(letter, fix.algorithm, fix.changes)
        else:
            self.remote.change(letter, fix.changes)
        if fix.command in RESTARTS:
            self.remote.act(letter, RESTARTS[fix.command])

    def _share_points(self) -> None:
        dataset = self.controller.dataset
        self.remote.act(self.selected, lambda run: run.edit_points(dataset))

    def _take_to_train(self) -> None:
        """Its own points, if it has any, come along as an edit that can be undone."""
        controller, desk = self.controller, self.remote.desk
        document, entry = controller.document, self.grid.cards[self.selected].entry
        if entry is None:
            return
        twins: list[Session] = []

        def become(session: Session, _: Playback) -> None:
            twin = twins.pop()
            if twin.algorithm is not session.algorithm:  # its card was older than the run
                raise InputError(f"Run {entry.letter} has changed meanwhile. Choose it again.")
            twin.cover, twin.comparison = session.cover, session.comparison
            twin.made, twin.axes = True, entry.axes
            if continues(twin.dataset, session.dataset):
                twin.dataset = session.dataset
            session.become(twin)

        self.tab_asked.emit(TRAIN)
        with document.together(f"taking run {entry.letter} to Train"):
            self.remote.record(lambda *_: twins.append(desk.hand_over(entry.letter)), "")
            if entry.own_points:
                document.edit(entry.dataset, "")
            document.begin_model(entry.frame.algorithm)
            controller.axes = entry.axes
            document.replace_run(become, "")

    def _lacks_validation(self, entry: Entry) -> bool:
        preparation = entry.dataset.preparation
        supervised = entry.frame.task != "clustering" and entry.panel == CANVAS
        return supervised and not preparation.holds_out

    def _hold_out(self) -> None:
        self.controller.change_preparation({"split": (100 - VALIDATION, VALIDATION, 0)})

    def _show_panel(self, key: str) -> None:
        self._panel = key
        self.controller.requests.refresh()

    def _deselect(self) -> None:
        if self.main.isVisible():
            self.remote.set_for_all("focus", None)

    def _ask_for_fine_scenes(self) -> None:
        if self.controller.requests.idle and self.main.isVisible() and not _dragging():
            self.refine()
            self.controller.requests.refresh()


def _dragging() -> bool:
    return bool(QApplication.mouseButtons() & Qt.MouseButton.LeftButton)


TAB = Compare
