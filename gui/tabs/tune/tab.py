"""The Tune tab: cross-validation, searches and the learning curve."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from pydantic import ValidationError
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.features.evaluate.formulas import METRICS
from chalkstep.engine.features.evaluate.search import Fit, search
from chalkstep.engine.features.tune.board import SCORES, Board, Results, Saved, can_tune, score_of
from chalkstep.engine.features.tune.page import TunePage, board_of, page_of, supervised_offers
from chalkstep.engine.features.tune.plan import Method, Plan
from chalkstep.engine.features.tune.showing import FoldRun, load
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Panel
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.model import Extra, Model
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.playback import Playback
from chalkstep.gui.base.tasks import Task
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import Card, column, fix_size, label, row, split
from chalkstep.gui.panels.controls import Combo
from chalkstep.gui.panels.working import WorkingCard
from chalkstep.gui.plot.scene_view import SceneView, gestures
from chalkstep.gui.plot.sheet import drawing_area
from chalkstep.gui.runtime import transport
from chalkstep.gui.runtime.controller import Controller
from chalkstep.gui.runtime.worker import Intent, Report, Reporter
from chalkstep.gui.tabs import TUNE
from chalkstep.gui.tabs.tab import Tab
from chalkstep.gui.tabs.tune.bar import TuneBar
from chalkstep.gui.tabs.tune.side import METHODS, TuneSide

DIAGRAM, PLOT = Panel("results", "Results", "diagram"), Panel("results", "Results")
REDRAW_MS = 100  # a frame after every fit would cost more than the fits
MOVES = {"next": 1, "step": 1, "back": -1, "step-back": -1, "start": -1000, "end": 1000}
UNREADABLE = Notice("What was saved in the Tune tab cannot be shown.")


class Tune(Tab):
    """Fits run on a thread of their own, and the worker turns those done so far into pictures."""

    side: TuneSide
    bar: TuneBar

    def __init__(self, controller: Controller, commands: Mapping[str, QAction]) -> None:
        super().__init__(controller, commands)
        self.plan = Plan()
        self.results: dict[Method, Results] = {}
        self.chosen: int | None = None
        self.page: TunePage | None = None
        self._kept: tuple[Model, Extra | None] | None = None  # where those came from
        self._trying = next(gestures)  # results looked at one after another are one action
        self._task: Task | None = None
        self._fold_run = FoldRun()  # used on the worker alone
        self.side, self.bar = TuneSide(), TuneBar(commands)
        self.side.planned.connect(self._take_plan)
        self.side.stratified.edited.connect(lambda on, _: self._stratify(on))
        self._build_main()
        self._soon = QTimer(self.main, interval=REDRAW_MS, singleShot=True)
        self._soon.timeout.connect(self._refresh)
        controller.document.changed.connect(self._follow_model)

    def _build_main(self) -> None:
        self.title, self.score = label(style="heading"), Combo("Score")
        fix_size(self.score, 160)
        self.score.setToolTip("The score that models are judged by.")
        self.score.activated.connect(lambda _: self.side.ask({"score": self.score.currentData()}))
        self.view = SceneView(DIAGRAM)
        self.view.view_changed.connect(self.controller.requests.refresh)
        self.view.selected.connect(self._clicked)
        heading = row(self.title, None, self.score)
        heading.setContentsMargins(2 * GAP, GAP, GAP, 0)
        layout = column(heading, self.view, gap=0, margin=1)
        layout.setStretch(1, 1)
        picture, card = Card(), WorkingCard()
        picture.setLayout(layout)
        self.working, self.offers = card.working, card.offers
        self.offers.chosen.connect(self.controller.apply_fix)
        self.main = split(Qt.Orientation.Vertical, {picture: 62, card: 38})

    @property
    def running(self) -> bool:
        return self._task is not None and self._task.running

    def _keep(self, label: str = "") -> None:
        """Leave the plan and the results with the model. A label makes that a step to undo."""
        document = self.controller.document
        saved = Saved(
            algorithm=self.controller.algorithm.name, plan=self.plan, results=self.results
        )
        extra = Extra(saved, work=bool(self.results))
        self._kept = document.model, extra
        document.keep(TUNE, extra, label)

    def _follow_model(self) -> None:
        """Take up what the model on show keeps, after a switch, an undo or opening a file."""
        model = self.controller.document.model
        extra = model.extras.get(TUNE)
        if (model, extra) == self._kept:
            return
        other = self._kept is None or model is not self._kept[0]
        self._kept = model, extra
        self._cancel()
        self.plan = Plan(method=self.plan.method, folds=self.plan.folds) if other else Plan()
        self.results, self.chosen = {}, None
        if other:  # or an arrow key could give this model the last one's settings
            self.page = None
        if extra:
            try:
                saved = Saved.model_validate(extra.value)
            except (ValidationError, InputError):
                self.controller.noticed.emit(UNREADABLE)
            else:
                self.plan, self.results = saved.plan, dict(saved.results)
        self._refresh()

    def show_experiment(self, reframe: bool) -> None:
        self._follow_model()
        now = self.controller
        setup = self.plan.setup(now.algorithm, now.dataset, now.settings, 0)
        usable = can_tune(setup)
        self.side.show_usable(usable)
        self.bar.setEnabled(usable)
        self.score.setVisible(usable)
        self.offers.show_fixes(() if usable else supervised_offers(now.dataset))
        self.title.setText(METHODS[self.plan.method] if usable else "Nothing to tune")
        if usable:
            self.side.show_plan(self.plan, setup, self.page.shape if self.page else None)
            self.score.clear()
            for key in SCORES[setup.task]:
                self.score.addItem(METRICS[key][0], key)
            self.score.setCurrentIndex(self.score.findData(score_of(self.plan, setup.task)))
        if reframe:  # this tab has no button to pause the main run
            now.tell(lambda _, playback: playback.pause())

    def reporter(self) -> Reporter:
        plan, kept, chosen = self.plan, self.results.get(self.plan.method), self.chosen
        area, run = drawing_area(DIAGRAM, self.view.room, self.view.scene), self._fold_run
        room = View(int(area.width()), int(area.height()))

        def report(session: Session, playback: Playback, frame: Frame) -> Report:
            page = page_of(board_of(session, plan, kept), chosen, room, session, frame, run)
            return Report(page.frame, page, page.again, page.explanation.formulas)

        return report

    def show_frame(self, frame: Frame, payload: Any, glide_ms: int) -> None:
        shape = self.page.shape if self.page else None
        self.page = page = payload
        if page.shape != shape:  # which the proposed values go by
            self.show_experiment(reframe=False)
        if (panel := PLOT if page.scene.axes else DIAGRAM) != self.view.panel:
            self.view.set_panel(panel)
        self.view.show_scene(page.scene)
        self.working.show_explanation(page.explanation)
        if page.board is None:
            self.bar.show_nothing()
            return
        latest = self.results.get(self.plan.method)
        if page.board.stale and latest and latest.stamp == page.board.kept.stamp:
            self._cancel()  # the experiment has changed under the fits still to come
        self.bar.show_board(page.board, page.where, running=self.running)

    def intent(self, name: str) -> Intent:
        """Space runs or cancels, and the arrows step through the folds or the results."""
        if name == "reseed":
            return transport.INTENTS[name]
        board = self.page and self.page.board
        if name == "play" and self.running:
            self._cancel()
        elif name == "play":
            self._start()
        elif board and name in MOVES:
            first = {"folds": 0, "sizes": board.choices - 1}.get(self.plan.method, -1)
            place = min(first if self.chosen is None else self.chosen, board.choices - 1)
            self._choose(board, max(0, min(place + MOVES[name], board.choices - 1)))
        return lambda *_: None

    def _take_plan(self, plan: Plan) -> None:
        changed = self.plan.differences(plan).keys() - {"score"}
        if changed:
            self._cancel()
        if changed - {"steps", "folds"}:
            self.chosen = self.view.camera = None
        self.plan = plan
        self._keep("changing the plan in Tune")
        self.show_experiment(reframe=False)
        self._refresh()

    def _stratify(self, stratified: bool) -> None:
        """The option belongs to the data, so that folds and split agree on the test rows."""
        self.controller.change_preparation({"stratified": stratified})

    def _clicked(self, focus: Focus | None) -> None:
        if focus and self.page and self.page.board:
            self._choose(self.page.board, focus.key[0])

    def _choose(self, board: Board, index: int) -> None:
        self.chosen = index
        if self.plan.searches and index in board.means and not board.stale:
            intent = partial(load, board.setup, board.design.trials[index])
            self.controller.document.replace_run(intent, "trying a search’s result", self._trying)
        self._refresh()

    def _start(self) -> None:
        """Only the worker knows the seed and the settings in force, so it sets the board."""
        plan, kept = self.plan, self.results.get(self.plan.method)
        run = partial(self._run, self.controller.document.model, plan)
        self.controller.requests.ask(lambda session: board_of(session, plan, kept), run)

    def _run(self, model: Model, plan: Plan, board: Board | None) -> None:
        if board is None or model is not self.controller.document.model:
            return
        if plan != self.plan or self.running:
            return
        fits: list[Fit] = [] if board.stale or board.complete else list(board.fits)

        def work(progress: Progress) -> None:
            fits.extend(search(board.setup, board.design.trials, progress, len(fits)))

        def collect(fraction: float) -> None:
            self.bar.show_progress(fraction)
            self.results[plan.method] = board.blank.model_copy(update={"fits": tuple(fits)})
            self._keep()
            if not self._soon.isActive():
                self._soon.start()

        self._task = task = Task(self, work)
        task.progressed.connect(collect)
        task.failed.connect(self._failed)
        task.ended.connect(self._refresh)
        self._keep("the search")
        collect(len(fits) / board.total)
        task.start()
        self._refresh()

    def _failed(self, error: InputError) -> None:
        self.controller.noticed.emit(Notice(str(error), error.fixes))

    def _cancel(self) -> None:
        if self._task:
            self._task.cancel()

    def _refresh(self) -> None:
        if self.main.isVisible():
            self.redraw()


TAB = Tune
