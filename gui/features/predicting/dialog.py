"""The preview of the predictions for a file, which is exactly what will be saved."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFileDialog,
    QFrame,
    QPushButton,
    QWidget,
)

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.records import Job, State
from chalkstep.engine.data.new_rows import NewRows, new_rows
from chalkstep.engine.features.predict.for_file import (
    ROW_NUMBERS,
    Predictions,
    check_predicts,
    predict_rows,
    save_sheet,
    still_learning,
)
from chalkstep.engine.session.session import Session
from chalkstep.gui.base import theme
from chalkstep.gui.base.tasks import ProgressBar, Task, run_task
from chalkstep.gui.base.widgets import Card, column, holder, label, row
from chalkstep.gui.features.importing.dialog import name_of
from chalkstep.gui.features.importing.options import Option
from chalkstep.gui.features.saving.recent import usual_folder
from chalkstep.gui.runtime import transport
from chalkstep.gui.runtime.controller import Controller
from chalkstep.gui.runtime.worker import Reply
from chalkstep.gui.tabs.data.grid import Grid
from chalkstep.gui.tabs.data.notes_box import NotesBox


@dataclass(frozen=True, eq=False)
class PredictionCells:
    """The model on show. Nothing in it changes, so any thread may predict with it."""

    algorithm: AnyAlgorithm
    state: State
    job: Job[Any]

    @property
    def described(self) -> str:
        algorithm, state = self.algorithm, self.state
        said = f"{algorithm.title}, from {counted(len(self.job.data), 'training row')}"
        if state.step and not algorithm.answers_queries:
            said += f", after {counted(state.step, algorithm.step_name_for(self.job.settings))}"
        return f"{said}."


def model_of(session: Session) -> PredictionCells | InputError:
    try:
        moment = session.on_screen()
        check_predicts(session.algorithm, moment.state, moment.job)
    except InputError as error:
        return error
    return PredictionCells(session.algorithm, moment.state, moment.job)


class PredictDialog(QDialog):
    """It changes nothing in the experiment, unless it is asked to train."""

    saved = Signal(str)  # what was done, in words
    load_asked = Signal()

    def __init__(
        self, parent: QWidget, controller: Controller, source: Path | str, *, may_load: bool
    ) -> None:
        super().__init__(parent)
        self.predictions: Predictions | None = None
        self._owner, self._controller, self._source = parent, controller, source
        self._task: Task | None = None
        self._training = self._over = False
        self.setWindowTitle("Predict for a file")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._build()
        self._lay_out()
        self.load.setVisible(may_load)
        self.beside.chosen.connect(self._show_sheet)
        self.chances.toggled.connect(self._show_sheet)
        self.train.clicked.connect(self._train)
        self.load.clicked.connect(self._load)
        self.cancel.clicked.connect(self.reject)
        self.save.clicked.connect(self._ask_where)
        controller.requests.replied.connect(self._follow_training)
        self._ask_for_model()

    def _build(self) -> None:
        self.grid = Grid(plain=True)
        self.grid.setTabKeyNavigation(False)
        self.beside = Option("Beside each prediction", "What the file keeps of each row", {})
        self.chances = QCheckBox("Chances")
        self.chances.setChecked(True)
        self.chances.setToolTip("Add a column with the chance of each class")
        self.hint = label(
            "Untick this to hand in just the id and the prediction.", "muted", wrap=True
        )
        self.model, self.shape = label(style="muted", wrap=True), label(style="muted")
        self.banner, self.warning = QFrame(), label(wrap=True)
        self.banner.setObjectName("banner")
        self.banner.setProperty("trouble", True)
        self.notes = NotesBox("Notes on how the new rows were taken")
        self.progress = ProgressBar()
        self.progress.setFixedWidth(160)
        self.train, self.load, self.cancel, self.save = (
            QPushButton(text, autoDefault=False)
            for text in ("", "&Load as new data instead…", "Cancel", "&Save…")
        )
        self.train.setToolTip("Run the model to its end, and predict again")
        self.load.setToolTip("Learn from this table instead of the present one")
        self.cancel.setToolTip("Close without saving (Esc)")
        self.save.setToolTip("Write these columns to a CSV file")
        for widget in (self.beside, self.chances, self.hint, self.banner, self.train):
            widget.hide()

    def _lay_out(self) -> None:
        title = label()
        title.setFont(theme.font(17, bold=True))
        name = title.fontMetrics().elidedText(
            name_of(self._source), Qt.TextElideMode.ElideMiddle, 320
        )
        title.setText(f"Predictions for {name}")
        options = self.beside, self.chances, self.hint
        side, sheet = holder(column(*options, None, self.model, self.train, gap=3)), Card()
        side.setFixedWidth(180)
        sheet.setLayout(column(self.grid, margin=2))
        self.banner.setLayout(column(self.warning, margin=3))
        middle = column(self.banner, sheet, self.notes, gap=2)
        middle.setStretch(1, 1)
        head = row(title, None, self.progress, self.shape, gap=3)
        foot = row(self.load, None, self.cancel, self.save, gap=2)
        self.setLayout(column(head, row(side, middle, gap=4), foot, gap=4, margin=5))
        self.resize(min(880, self._owner.width() - 40), min(590, self._owner.height() - 40))

    def _ask_for_model(self) -> None:
        self.save.setEnabled(False)
        self.progress.setValue(0)
        self.progress.show()
        self._controller.tell(lambda _, playback: playback.pause())
        self._controller.requests.ask(model_of, self._predict)

    def _predict(self, model: PredictionCells | InputError) -> None:
        if self._over:
            return
        if isinstance(model, InputError):
            self._refuse(model)
            return
        old = self.predictions
        rows = old.rows if old and old.job.data is model.job.data else None
        self._stop()
        # The window owns the task, since its thread may outlive this dialog.
        self._task = task = Task(self._owner, partial(_predictions, model, self._source, rows))
        task.progressed.connect(self.progress.show_fraction)
        task.done.connect(partial(self._show, model))
        task.failed.connect(self._refuse)
        task.start()

    def _refuse(self, error: InputError) -> None:
        self.progress.hide()
        self._warn(str(error))

    def _warn(self, text: str) -> None:
        self.warning.setText(text)
        self.banner.setVisible(bool(text))

    def _show(self, model: PredictionCells, said: Predictions) -> None:
        first, self.predictions, table = self.predictions is None, said, said.rows.table
        if first:
            self.beside.choices = {
                **{(index,): name for index, name in enumerate(table.names)},
                (ROW_NUMBERS,): "Row numbers",
                tuple(range(len(table.columns))): "Every column",
                (): "Nothing",
            }
            self.beside.show_value((said.id_column,))
        self.progress.hide()
        self.beside.show()
        self.chances.setVisible(said.chances is not None)
        self.hint.setVisible(said.chances is not None)
        self.shape.setText(counted(len(table), "row"))
        self.model.setText(model.described)
        self._warn(said.warning)
        learning = still_learning(model.algorithm, model.state)
        untrained = learning and bool(said.warning)
        self.train.setText("&Train it now" if untrained else "&Train further")
        self.train.setVisible(learning)
        self.train.setDefault(untrained)
        self.save.setText("&Save anyway…" if said.warning else "&Save…")
        self.save.setEnabled(True)
        self.save.setDefault(not said.warning)
        (self.train if untrained else self.save).setFocus()
        self.notes.show_notes(said.remarks)
        self._show_sheet()

    def _show_sheet(self) -> None:
        if self.predictions:
            kept: Any = list(self.beside.choices)[self.beside.combo.currentIndex()]
            self.grid.show_dataset(self.predictions.sheet(kept, self.chances.isChecked()))

    def _train(self) -> None:
        if self._training:
            self._controller.tell(lambda _, playback: playback.pause())
            return
        self._training = True
        self._stop()
        self.save.setEnabled(False)
        self.train.setText("S&top here")
        self._controller.tell(transport.INTENTS["end"])

    def _follow_training(self, reply: Reply) -> None:
        if not self._training or self._controller.requests.behind:
            return
        if reply.report and reply.report.frame.track:
            self.model.setText(f"Training: {reply.report.frame.track.where}")
        if not reply.moving:
            self._training = False
            self._ask_for_model()

    def _load(self) -> None:
        self.reject()
        self.load_asked.emit()

    def _ask_where(self) -> None:
        source = self._source if isinstance(self._source, Path) else usual_folder() / "pasted"
        dialog = QFileDialog(self, "Save the predictions", str(source.parent), "CSV files (*.csv)")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("csv")
        dialog.selectFile(f"{source.stem}-predictions.csv")
        dialog.fileSelected.connect(lambda name: self._save(Path(name)))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _save(self, path: Path) -> None:
        sheet = self.grid.cells.dataset
        if sheet is None or self.predictions is None:
            return
        origin = self.predictions.job.dataset.origin
        read = [self._source, Path(origin.path) if origin and origin.path else ""]
        if any(isinstance(own, Path) and own.resolve() == path.resolve() for own in read):
            self._warn(f"“{path.name}” holds your data. Choose another name.")
        elif path.suffix.lower() != ".csv":
            self._warn(f"“{path.name}” does not end in .csv. Choose another name.")
        else:
            said = f"Saved {counted(len(sheet.table), 'prediction')} to “{path.name}”."
            work, finish = partial(save_sheet, sheet, path), partial(self._finish, said)
            self._task = run_task(self._owner, f"Saving {path.name}…", work, finish, self._refuse)

    def _finish(self, said: str, _: object) -> None:
        self.accept()
        self.saved.emit(said)

    def _stop(self) -> None:
        if self._task:
            self._task.cancel()

    def done(self, result: int) -> None:
        if self._training:
            self._controller.tell(lambda _, playback: playback.pause())
        self._training, self._over = False, True
        self._stop()
        super().done(result)


def _predictions(
    model: PredictionCells, source: Path | str, rows: NewRows | None, progress: Progress
) -> Predictions:
    job = model.job
    rows = rows or new_rows(source, job.dataset, job.data, lambda done: progress(done / 2))
    said = predict_rows(
        model.algorithm, model.state, job, rows, lambda done: progress(0.5 + done / 2)
    )
    _ = said.id_column, said.remarks  # worked out here, where they hold nothing up
    return said
