"""The Evaluate tab: the split on the left; scores and their arithmetic on the right."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction

from chalkstep.engine.algorithms import algorithm_named
from chalkstep.engine.algorithms.shared.settings import MOST_PATIENCE
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.features.choose.contest import BASELINE
from chalkstep.engine.features.choose.leaderboard import Leaderboard, Ranker
from chalkstep.engine.features.choose.page import PICK, leaderboard_page
from chalkstep.engine.features.evaluate.inquiry import Inquiry
from chalkstep.engine.features.evaluate.pages.judge import (
    CONFUSION,
    DEPENDENCE,
    SCORES,
    TABS,
    Judge,
    with_overlay,
)
from chalkstep.engine.features.evaluate.pages.page import Changes, Choices, Page
from chalkstep.engine.features.evaluate.pages.shift import MOST_SHIFT
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Panel
from chalkstep.engine.session.frame import Frame
from chalkstep.engine.session.model import Extra
from chalkstep.engine.session.session import Session
from chalkstep.engine.timeline.playback import Playback
from chalkstep.engine.timeline.timeline import Timeline
from chalkstep.gui.base.widgets import split
from chalkstep.gui.panels.model_panel import ModelPanel
from chalkstep.gui.panels.working import WorkingCard
from chalkstep.gui.runtime import transport
from chalkstep.gui.runtime.controller import Controller
from chalkstep.gui.runtime.worker import Report, Reporter
from chalkstep.gui.tabs.evaluate.footer import Footer
from chalkstep.gui.tabs.evaluate.leaderboard import LeaderboardBar
from chalkstep.gui.tabs.evaluate.side import Side
from chalkstep.gui.tabs.tab import Tab

MODELS = "Models"
SHARE, FULLER_SHARES = 66, {CONFUSION: 72, MODELS: 72}  # percent of the height, for the page
INQUIRY = "Inquiry"  # among the project's extras


class Evaluate(Tab):
    """The split belongs to the data set, so changing it can be undone."""

    side: Side

    def __init__(self, controller: Controller, commands: Mapping[str, QAction]) -> None:
        super().__init__(controller, commands)
        self.choices = Choices()
        self.leaderboard: Leaderboard | None = None  # as it is on screen
        self._page: Page | None = None  # as it is on screen
        self._opened = {title: pages[0] for title, pages in TABS.items()} | {MODELS: MODELS}
        self._judge, self._ranker = Judge(), Ranker()  # used on the worker alone
        self.side, self.pages, card = Side(), ModelPanel(), WorkingCard()
        self.working, self.offers = card.working, card.offers
        self.contest = LeaderboardBar(controller)
        self.footer = Footer()
        self.pages.add_footer(self.contest)
        self.pages.add_footer(self.footer)
        self._share = SHARE
        self._split = split(Qt.Orientation.Vertical, {self.pages: SHARE, card: 100 - SHARE})
        self.main = self._split
        self._connect()
        controller.model_shown.connect(self._begin_afresh)

    def _connect(self) -> None:
        side, view, controller = self.side, self.pages.view, self.controller
        side.split.edited.connect(lambda shares: self._deal({"split": shares}))
        side.stratified.edited.connect(lambda on: self._deal({"stratified": on}))
        side.deal.clicked.connect(
            lambda: self._deal({"split_seed": controller.dataset.preparation.split_seed + 1})
        )
        side.patience.edited.connect(self._stop_early)
        side.best.clicked.connect(lambda: controller.tell(transport.paused(_go_to_best)))
        side.part.edited.connect(lambda part: self._choose(part=part, focus=None))
        side.uncover.clicked.connect(self._uncover)
        for buttons in side.studies:
            buttons.chosen.connect(self._open_study)
        self.offers.chosen.connect(controller.apply_fix)
        self.contest.changed.connect(self._refresh)
        self.footer.opened.connect(self.open_page)
        self.footer.chosen.connect(self._look_at)
        self.pages.tabs.currentChanged.connect(self._show_footer)
        view.view_changed.connect(self._choose)
        view.selected.connect(self._select)
        view.dragged.connect(self._drag)
        view.changes_asked.connect(self._press)

    @property
    def inquiry(self) -> Inquiry:
        extra = self.controller.document.project.extras.get(INQUIRY)
        try:
            return Inquiry.model_validate(extra.value) if extra else Inquiry()
        except ValidationError:  # a damaged file
            return Inquiry()

    def inquire(self, changes: Changes, label: str = "") -> None:
        """Change what is asked of the models on this data. With a label, that can be undone."""
        before = self.inquiry
        if (after := before.changed(changes)) != before:
            self.controller.document.keep_with_data(INQUIRY, Extra(after, after.is_work), label)
            self.redraw()

    def open_page(self, page: str) -> None:
        """Go to a page, in whichever tab it is; to the first if there is no such page."""
        title = next((title for title, pages in TABS.items() if page in pages), None)
        if title is None:
            title = page = MODELS if page == MODELS else SCORES
        self._opened[title] = page
        self.pages.chosen = self._panel(title)
        self.show_experiment(reframe=False)
        tabs = self.pages.tabs
        titles = [tabs.tabText(index) for index in range(tabs.count())]
        tabs.setCurrentIndex(titles.index(title) if title in titles else 0)
        self.redraw()

    def _panel(self, title: str) -> Panel:
        page = self._opened[title]
        return Panel(page, title, "plot" if page == DEPENDENCE else "diagram")

    def _show_footer(self) -> None:
        panel = self.pages.chosen
        self.footer.show_pages(TABS.get(panel.title, ()) if self._scored else (), panel.key)
        if (share := FULLER_SHARES.get(panel.title, SHARE)) != self._share:
            self._share = share
            self._split.setSizes([100 * share, 100 * (100 - share)])

    @property
    def _scored(self) -> bool:
        return self.controller.task != "clustering" and bool(self.controller.algorithm.reads)

    def reporter(self) -> Reporter:
        view, judge = self.pages.view, self._judge
        choices, room = replace(self.choices, page=view.panel.key, inquiry=self.inquiry), view.view
        if choices.page == MODELS:
            return self._ranking(replace(choices, page=SCORES), room)

        def report(session: Session, playback: Playback, frame: Frame) -> Report:
            verdict = judge.verdict(session, choices, room, moving=playback.moving)
            page, payload = verdict.page, (choices.page, verdict, None)
            return Report(with_overlay(frame, page), payload, page.again, page.explanation.formulas)

        return report

    def _ranking(self, choices: Choices, room: View) -> Reporter:
        judge, ranker = self._judge, self._ranker
        models, kept = self.contest.models, self.contest.kept

        def report(session: Session, playback: Playback, frame: Frame) -> Report:
            verdict = judge.verdict(session, choices, room, moving=playback.moving)
            board = ranker.leaderboard(session, verdict.scores, models, kept, choices.part)
            offers = () if board.rows else verdict.offers
            verdict = replace(verdict, page=leaderboard_page(board, room), offers=offers)
            return Report(frame, (MODELS, verdict, board))

        return report

    def show_experiment(self, reframe: bool) -> None:
        classes = self.controller.task == "classification"
        titles = [title for title in self._opened if classes or title != CONFUSION]
        if not self._scored:  # the other pages would only say the same
            titles = [SCORES, MODELS]
        self.pages.show_panels(tuple(map(self._panel, titles)))
        self._show_footer()
        self.side.show_split(self.controller.dataset.preparation, classes)

    def show_frame(self, frame: Frame, payload: Any, glide_ms: int) -> None:
        title, verdict, board = payload
        self.side.show_verdict(frame, verdict)
        if not self.controller.requests.behind:
            self._show_patience()
        self.offers.show_fixes(verdict.offers)
        if title == self.pages.view.panel.key:
            self.leaderboard, self._page = board, verdict.page
            self.footer.show_menus(verdict.page.menus)
            self.contest.show_leaderboard(board)
            self.pages.view.show_scene(verdict.page.scene)
            self.working.show_explanation(verdict.page.explanation)

    def _refresh(self) -> None:
        if self.main.isVisible():
            self.redraw()

    def _begin_afresh(self) -> None:
        self.choices = Choices()

    def _choose(self, **changes: Any) -> None:
        self.choices = replace(self.choices, **changes)
        self.redraw()

    def _look_at(self, changes: Changes) -> None:
        self.inquire(changes, "changing what is evaluated")
        self.pages.view.look_at(None)

    def _select(self, focus: Focus | None) -> None:
        if focus and focus.kind == PICK:
            if self.leaderboard and (name := self.leaderboard.rows[focus.key[0]].name) != BASELINE:
                algorithm = algorithm_named(name)
                self.controller.document.choose(algorithm, self.controller.document.project)
        elif focus and self._page and focus.kind in self._page.picks:
            self._look_at(self._page.picks[focus.kind](focus.key))
        elif not focus or focus.kind not in ("strip", "roc"):  # a cell stays lit during a drag
            self._choose(focus=focus)

    def _drag(self, handle: Focus, xy: tuple[float, float], gesture: int) -> None:
        if handle.kind == "shift":
            self._choose(shift=min(MOST_SHIFT, max(-MOST_SHIFT, xy[0])))
        elif self._page and handle.kind in self._page.entries:
            try:
                self.inquire(self._page.entries[handle.kind](handle.key, xy[0]), "typing a value")
            except InputError as error:
                self.controller.noticed.emit(Notice(str(error)))
        else:
            judge, document = self._judge, self.controller.document
            document.act(
                lambda session, _: judge.drag(session, handle, xy),
                gesture=gesture,
                latest_only=True,
            )

    def _press(self, changes: Mapping[str, Any]) -> None:
        if changes.keys() <= {"draw", "curve"}:
            self._choose(**changes)
        elif changes.keys() <= Inquiry.model_fields.keys():
            self.inquire(changes, "changing the groups’ thresholds")
        else:
            self.controller.change_settings(changes)

    def _deal(self, changes: Mapping[str, Any]) -> None:
        if self.controller.change_preparation(changes):
            self._choose(part="validation", focus=None)

    def _stop_early(self, typed: object) -> None:
        if (steps := _steps(typed)) is None:
            self._show_patience()
        else:
            self.controller.change_settings({"patience": steps}, label="changing early stopping")

    def _show_patience(self) -> None:
        self.side.patience.show_value(self.controller.snapshot.settings.value_for("patience") or 0)

    def _uncover(self) -> None:
        self.controller.tell(lambda _, playback: playback.pause())
        self.controller.tell(lambda session, _: session.uncover())
        self._choose(part="test", focus=None)

    def _open_study(self, fix: Fix) -> None:
        data = load_data(fix.data or "")
        data = replace(data, preparation=data.preparation.changed(fix.preparation))
        self.controller.choose_algorithm(fix.algorithm or "", fix.changes, data)
        self._choose(part="validation", focus=None)


def _go_to_best(timeline: Timeline) -> None:
    if timeline.best is not None:
        timeline.seek(timeline.best)


def _steps(typed: object) -> int | None:
    """None unless it is a whole number within bounds."""
    digits = str(typed)
    return min(int(digits), MOST_PATIENCE) if digits.isdecimal() and len(digits) < 20 else None


TAB = Evaluate
