"""The controls under the leaderboard, and the cross-validation that they run."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from pydantic import ValidationError
from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.features.choose.contest import Contest, Kept
from chalkstep.engine.features.choose.leaderboard import Leaderboard, with_own
from chalkstep.engine.features.evaluate.formulas import METRICS
from chalkstep.engine.features.tune.board import SCORES, Results
from chalkstep.engine.session.model import Extra
from chalkstep.engine.session.session import Session
from chalkstep.engine.session.snapshot import Snapshot
from chalkstep.gui.base.tasks import ProgressBar, Task
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import fix_size, push_button, row
from chalkstep.gui.panels.controls import Combo
from chalkstep.gui.runtime.controller import Controller

KEY = "Leaderboard"  # among the project's extras
FOLDS = (3, 5, 10)
REDRAW_MS = 100  # a frame after every fit would cost more than the fits
RUN_TIP = "Train and score every algorithm on the same folds. Your own models stay as they are."


class LeaderboardBar(QWidget):
    """Fits run on a thread of their own, and are kept with the data as they come."""

    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._document = controller, controller.document
        self._task: Task | None = None
        self._left: object = None  # the data and the extra, as the task last left them
        self.score, self.folds = Combo("Score"), Combo("Folds")
        self.score.setToolTip("The score that the models are ranked by.")
        self.folds.setToolTip("Into how many parts the rows are cut, test rows aside.")
        for count in FOLDS:
            self.folds.addItem(f"{count} folds", count)
        for key, combo, width in (("score", self.score, 150), ("folds", self.folds, 88)):
            fix_size(combo, width)
            combo.activated.connect(partial(self._choose, key, combo))
        self.progress, self.run = ProgressBar(), push_button("Cross-validate all", RUN_TIP)
        self.run.clicked.connect(self._press)
        layout = row(self.score, self.folds, self.progress, None, self.run)
        layout.setStretch(2, 100)
        layout.setContentsMargins(2 * GAP, 0, 2 * GAP, 2 * GAP)
        self.setLayout(layout)
        self._soon = QTimer(self, interval=REDRAW_MS, singleShot=True)
        self._soon.timeout.connect(self.changed)
        self._document.changed.connect(self._follow_data)
        self.hide()

    @property
    def running(self) -> bool:
        return self._task is not None and self._task.running

    @property
    def kept(self) -> Kept:
        extra = self._document.project.extras.get(KEY)
        try:
            return Kept.model_validate(extra.value) if extra else Kept()
        except ValidationError:  # a damaged file: the folds can be run again
            return Kept()

    @property
    def models(self) -> list[Snapshot]:
        return [model.snapshot for model in self._document.project.models.values()]

    def show_leaderboard(self, leaderboard: Leaderboard | None) -> None:
        self.setVisible(bool(leaderboard and leaderboard.rows))
        if leaderboard is None or not leaderboard.rows:
            return
        contest = leaderboard.contest
        keys = SCORES[contest.baseline.setup.task]
        if self.score.itemData(0) != keys[0]:
            self.score.clear()
            for key in keys:
                self.score.addItem(METRICS[key][0], key)
        self.score.setCurrentIndex(self.score.findData(contest.baseline.score))
        self.folds.setCurrentIndex(self.folds.findData(contest.baseline.setup.folds))
        text = "Cross-validate all"
        if self.running:
            text = "Cancel"
        elif contest.stale or contest.outgrown:
            text = "Bring up to date"
        elif 0 < contest.done < contest.total:
            text = "Carry on"
        self.run.setText(text)
        self.run.setEnabled(self.running or contest.done < contest.total or bool(contest.outgrown))
        self.progress.setVisible(self.running)

    def _keep(self, changes: Mapping[str, Any], label: str = "") -> None:
        kept = self.kept.model_copy(update=changes)
        extra = Extra(kept, work=bool(kept.results))
        self._left = self._document.dataset, extra
        self._document.keep_with_data(KEY, extra, label)

    def _choose(self, key: str, combo: Combo, _: int) -> None:
        if combo.currentData() != getattr(self.kept, key):
            if key == "folds":
                self._cancel()
            self._keep({key: combo.currentData()}, f"changing the leaderboard's {key}")
            self.changed.emit()

    def _follow_data(self) -> None:
        """Going to another model leaves the fits running. Other data, or an undo, ends them."""
        if (self._document.dataset, self._document.project.extras.get(KEY)) != self._left:
            self._cancel()

    def _press(self) -> None:
        if self.running:
            self._cancel()
            return
        models, kept = self.models, self.kept.model_copy(update={"steps": {}})

        def contest(session: Session) -> tuple[object, Contest]:
            # Only the worker knows the latest settings of the model on show.
            return session.dataset, Contest.of(session.dataset, with_own(session, models), kept)

        self._controller.requests.ask(contest, lambda answer: self._start(*answer))

    def _start(self, dataset: object, contest: Contest) -> None:
        if self.running or dataset is not self._document.dataset or not contest.boards:
            return
        latest: dict[str, Results] = {}

        def work(progress: Progress) -> None:
            nonlocal latest
            for results in contest.run(progress):
                latest = results

        def collect(fraction: float) -> None:
            self.progress.show_fraction(fraction)
            if latest and latest is not self.kept.results:
                self._keep({"results": latest})
                if not self._soon.isActive():
                    self._soon.start()

        self._keep({"results": contest.current, "steps": contest.steps}, "cross-validating all")
        collect(contest.done / contest.total)
        self._task = task = Task(self, work)
        task.progressed.connect(collect)
        task.failed.connect(self._failed)
        task.ended.connect(self.changed)
        task.start()
        self.changed.emit()

    def _failed(self, error: InputError) -> None:
        self._controller.noticed.emit(Notice(str(error), error.fixes))

    def _cancel(self) -> None:
        if self._task:
            self._task.cancel()
