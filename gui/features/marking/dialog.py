"""Choosing a homework's folder and the responses, and looking through the marks."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QFrame, QPushButton, QWidget

from chalkstep.engine.base.errors import InputError
from chalkstep.engine.features.marking.marks import Marking, listed
from chalkstep.engine.features.marking.saving import FEEDBACK, MARKS, mark_folder
from chalkstep.engine.features.marking.scheme import SCHEME
from chalkstep.gui.base import theme
from chalkstep.gui.base.screen import keep_on_screen
from chalkstep.gui.base.tasks import ProgressBar, Task
from chalkstep.gui.base.widgets import column, label, literal, row
from chalkstep.gui.features.files import TABLES
from chalkstep.gui.features.homework.dialog import LAST_FOLDER
from chalkstep.gui.features.marking.results import Results
from chalkstep.gui.features.saving.recent import usual_folder
from chalkstep.gui.tabs.data.notes_box import NotesBox

WIDEST_NAME = 220
HOW = (
    "Choose the folder that the homework was made in, and a table of the students’ responses: "
    "a row for each student with columns Q1, Q2 …, as a form exports it, "
    "or the columns student, question and answer."
)


class MarkDialog(QDialog):
    """It marks as soon as it has both, and changes nothing in the experiment."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.marking: Marking | None = None
        self._owner = parent
        self._folder: Path | None = None
        self._responses: Path | None = None
        self._task: Task | None = None
        self.setWindowTitle("Mark homework")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._build()
        self._lay_out()
        self.folder.clicked.connect(self._ask_for_folder)
        self.responses.clicked.connect(self._ask_for_responses)
        self.again.clicked.connect(self._mark)
        self.leave.clicked.connect(self.reject)
        last = Path(str(QSettings().value(LAST_FOLDER, "")))
        if last.is_absolute() and (last / SCHEME).is_file():
            self._use_folder(last)

    def _build(self) -> None:
        self.folder, self.responses, self.again, self.leave = (
            QPushButton(text, autoDefault=False)
            for text in ("Choose a &folder…", "Choose a &table…", "Mark &again", "Close")
        )
        self.folder.setToolTip("The folder that holds the sheets and their keys")
        self.responses.setToolTip("A CSV file or workbook of what the students answered")
        self.again.setToolTip("Read the responses and answers.csv again, after you edit them")
        self.title, self.how = label("Mark homework", wrap=True), label(HOW, "muted", wrap=True)
        self.title.setFont(theme.font(17, bold=True))
        self.banner, self.warning = QFrame(), label(wrap=True)
        self.banner.setObjectName("banner")
        self.banner.setProperty("trouble", True)
        self.results, self.notes = Results(), NotesBox("Notes on how the responses were read")
        self.summary, self.progress = label(style="muted", wrap=True), ProgressBar()
        self.progress.setFixedWidth(120)

    def _lay_out(self) -> None:
        self.banner.setLayout(column(self.warning, margin=3))
        choices = label("Homework"), self.folder, label("  Responses"), self.responses
        foot = row(self.summary, self.again, self.leave, gap=2)
        foot.setStretch(0, 1)
        top = self.title, self.how, row(*choices, None, self.progress, gap=2), self.banner
        whole = column(*top, self.results, self.notes, None, foot, gap=3, margin=5)
        whole.setStretchFactor(self.results, 1000)
        self.setLayout(whole)
        for widget in (self.banner, self.results, self.again, self.progress):
            widget.hide()
        self.resize(680, 220)

    def _ask_for_folder(self) -> None:
        dialog = self._chooser("The homework’s folder", self._folder)
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(lambda name: self._use_folder(Path(name)))
        dialog.open()

    def _ask_for_responses(self) -> None:
        near = self._responses or self._folder
        dialog = self._chooser("The students’ responses", near and near.parent)
        dialog.setNameFilters([f"Tables ({TABLES})", "All files (*)"])
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda name: self._use_responses(Path(name)))
        dialog.open()

    def _chooser(self, title: str, start: Path | None) -> QFileDialog:
        dialog = QFileDialog(self, title, str(start or usual_folder()))
        dialog.finished.connect(dialog.deleteLater)
        return dialog

    def _use_folder(self, folder: Path) -> None:
        if self.marking:  # the responses were to another homework
            self._responses = None
            self.responses.setText("Choose a &table…")
        self._folder = folder
        _name(self.folder, folder)
        self.responses.setFocus()
        self._mark()

    def _use_responses(self, responses: Path) -> None:
        self._responses = responses
        _name(self.responses, responses)
        self._mark()

    def _mark(self) -> None:
        if self._task:
            self._task.cancel()
        self.marking = None
        self.summary.clear()
        self.title.setText("Mark homework")
        for widget in (self.banner, self.results, self.notes, self.again):
            widget.hide()
        if self._folder and self._responses:
            # The window owns the task, since its thread may outlive this dialog.
            self._task = Task(self._owner, partial(mark_folder, self._folder, self._responses))
            self._task.progressed.connect(self.progress.show_fraction)
            self._task.ended.connect(self.progress.hide)
            self._task.done.connect(self._show)
            self._task.failed.connect(self._refuse)
            self.progress.setValue(0)
            self.progress.show()
            self._task.start()

    def _refuse(self, error: InputError) -> None:
        self._warn(str(error))
        self.how.show()
        self.again.show()

    def _warn(self, text: str) -> None:
        self.warning.setText(text)
        self.banner.setVisible(bool(text))

    def _show(self, marking: Marking) -> None:
        self.marking = marking
        QSettings().setValue(LAST_FOLDER, str(self._folder))
        kinds = {
            "Unknown, so not marked": marking.unknown,
            "Repeated, so the last answers count": marking.repeated,
            "Missing": marking.missing,
        }
        self._warn("\n".join(f"{kind}: {listed(names)}" for kind, names in kinds.items() if names))
        self.title.setText(marking.title)
        self.summary.setText(f"{marking.summary} Saved as {MARKS}, with a “{FEEDBACK}” folder.")
        self.notes.show_notes(marking.notes)
        self.results.show_results(marking.results)
        self.how.hide()
        self.results.show()
        self.again.show()
        owner = self._owner.geometry()
        if self.height() < (height := min(820, owner.height() - 40)):
            self.resize(min(1180, owner.width() - 40), height)
            self.move(owner.center() - self.rect().center())
            keep_on_screen(self)
        self.results.students.setFocus()

    def done(self, result: int) -> None:
        if self._task:
            self._task.cancel()
        super().done(result)


def _name(button: QPushButton, path: Path) -> None:
    name = button.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, WIDEST_NAME)
    button.setText(literal(name))
