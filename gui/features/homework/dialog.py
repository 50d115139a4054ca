"""File → Homework: the form on the left, and any student's sheet or key on the right."""

from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QSettings, Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QImage
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QFileDialog,
    QPushButton,
    QStackedWidget,
    QWidget,
)

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.features.export.variants import Variants
from chalkstep.engine.features.homework.making import Assignment, Made, make_homework, variants_for
from chalkstep.engine.features.homework.roster import read_roster
from chalkstep.engine.session.snapshot import Snapshot, revive
from chalkstep.gui.base.tasks import Task, run_task
from chalkstep.gui.base.widgets import Scroller, column, label, row
from chalkstep.gui.features.export.dialog import SETTLE_MS
from chalkstep.gui.features.files import TABLES
from chalkstep.gui.features.homework.form import Form
from chalkstep.gui.features.homework.preview import Pages
from chalkstep.gui.features.homework.printing import page_images, print_paper
from chalkstep.gui.features.saving.recent import usual_folder
from chalkstep.gui.tabs.data.notes_box import NotesBox

LAST_FOLDER = "homework-folder"
TITLE, INSTRUCTIONS = "homework-title", "homework-instructions"
PREVIEW_SCALE = 1.5
NO_ROSTER = "Choose a class list: names, or a table whose first column names the students."


class HomeworkDialog(QDialog):
    """It works on copies of the experiment, so the run is never moved."""

    def __init__(self, parent: QWidget, snapshot: Snapshot, saved_as: Path | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Homework")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._snapshot, self._saved_as = snapshot, saved_as
        self._previewing: Task | None = None
        self.making: Task | None = None
        self.made: Made | None = None
        # Its trial draws are kept while only the wording or the student changes.
        self._variants: dict[object, tuple[Variants, tuple[str, ...]]] = {}
        self._build()
        self.form.title.setText(str(QSettings().value(TITLE, "")))
        self.form.instructions.setPlainText(str(QSettings().value(INSTRUCTIONS, "")))
        self._soon = QTimer(self, interval=SETTLE_MS, singleShot=True)
        self._soon.timeout.connect(self._preview)
        self.form.changed.connect(self._changed)
        self.form.choose.clicked.connect(self._ask_for_roster)
        self.form.named.clicked.connect(self._need_roster)
        self.student.activated.connect(self._outdated)
        self.key.toggled.connect(self._outdated)
        self.show_folder.clicked.connect(self._open_folder)
        self.leave.clicked.connect(self.reject)
        self.make.clicked.connect(self._ask_where)
        self.finished.connect(self._stop)
        self._say("Preparing the preview…")
        self._changed()

    def _build(self) -> None:
        self.form, self.pages, self.notes = Form(self._snapshot), Pages(), NotesBox("Notes")
        self.student, self.key = QComboBox(maxVisibleItems=16), QCheckBox("Show the &key")
        self.student.setAccessibleName("Sheet to preview")
        self.student.setToolTip("Whose sheet to look at")
        self.student.setFixedWidth(240)
        self.key.setToolTip("The answers, with their working")
        self.message, self.outcome = label(wrap=True), label(wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._scroller, self._shown = Scroller(column(self.pages, None)), QStackedWidget()
        self._scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._shown.addWidget(self.message)
        self._shown.addWidget(self._scroller)
        self.complaint = label(style="error", wrap=True)
        self.show_folder, self.leave, self.make = (
            QPushButton(text, autoDefault=False) for text in ("&Open the folder", "Close", "&Make…")
        )
        self.show_folder.setToolTip("See the sheets, keys and answers")
        self.leave.setToolTip("Go back to the experiment (Esc)")
        self.make.setToolTip("Name a new folder, and write every sheet and key into it")
        self.make.setDefault(True)
        self.show_folder.hide()
        chooser = row(label("Preview", "heading"), self.student, self.key, None, gap=3)
        right = column(chooser, self._shown, self.notes, gap=2)
        said = column(self.complaint, self.outcome, gap=0)
        buttons = row(said, self.show_folder, self.leave, self.make, gap=2)
        buttons.setStretch(0, 1)
        whole = column(row(self.form, right, gap=4), buttons, gap=3, margin=4)
        whole.setStretch(0, 1)
        self.setLayout(whole)
        self.resize(1000, 620)

    def _changed(self) -> None:
        assignment = self.form.assignment
        shown = assignment.students or [f"Variant {name}" for name in assignment.names]
        index = self.student.currentIndex()
        self.student.clear()
        self.student.addItems(shown)
        self.student.setCurrentIndex(index if 0 <= index < len(shown) else 0)
        self._tell()
        self._outdated()

    def _outdated(self) -> None:
        if self._previewing:
            self._previewing.cancel()
        self._soon.start()

    def _stop(self) -> None:
        # What was typed outlasts a slip of the Esc key, and instructions serve again next week.
        QSettings().setValue(TITLE, "" if self.made else self.form.title.text())
        QSettings().setValue(INSTRUCTIONS, self.form.instructions.toPlainText())
        self._soon.stop()
        for task in (self._previewing, self.making):
            if task:
                task.cancel()

    def _preview(self) -> None:
        assignment = self.form.assignment
        if not assignment.names:
            self._say(NO_ROSTER)
            return
        name = assignment.names[self.student.currentIndex()]
        self._previewing = Task(self, partial(self._pages, assignment, name, self.key.isChecked()))
        self._previewing.done.connect(self._show_preview)
        self._previewing.failed.connect(lambda error: self._say(str(error)))
        self._previewing.start()

    def _pages(
        self, assignment: Assignment, name: str, key: bool, _: Progress
    ) -> tuple[list[QImage], tuple[str, ...]]:
        """On the task's thread."""
        assignment.check()
        drawn = assignment.steps, assignment.sample, assignment.seed
        source = self._variants.get(drawn) or variants_for(revive(self._snapshot), assignment)
        self._variants = {drawn: source}
        sheet = assignment.sheet(source[0], name, set())
        return page_images(sheet, assignment.cover(name, sheet), PREVIEW_SCALE, key=key), source[1]

    def _show_preview(self, preview: tuple[list[QImage], tuple[str, ...]]) -> None:
        images, notes = preview
        self.pages.show_images(images)
        self._shown.setCurrentWidget(self._scroller)
        if self.made is None:
            named = self.form.named.isChecked()
            self.notes.show_notes([*(self.form.roster.notes if named else ()), *notes])
        self.make.setEnabled(not (self.making and self.making.running))

    def _say(self, text: str) -> None:
        """In place of the preview."""
        self.message.setText(text)
        self._shown.setCurrentWidget(self.message)
        self.notes.hide()
        self.make.setEnabled(False)

    def _tell(self, problem: InputError | None = None, made: Made | None = None) -> None:
        self.made = made
        self.complaint.setText(str(problem or ""))
        self.complaint.setVisible(problem is not None)
        self.outcome.setText(made.summary if made else "")
        self.outcome.setVisible(problem is None)
        self.show_folder.setVisible(made is not None)

    def _file_dialog(self, title: str, names: str = "") -> QFileDialog:
        folder = str(self._saved_as.parent if self._saved_as else usual_folder())
        dialog = QFileDialog(self, title, folder, names)
        dialog.finished.connect(dialog.deleteLater)
        return dialog

    def _need_roster(self) -> None:
        if not self.form.roster.students:
            self._ask_for_roster()

    def _ask_for_roster(self) -> None:
        dialog = self._file_dialog(
            "Choose a class list", f"Tables and lists ({TABLES});;All files (*)"
        )
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda chosen: self._read(Path(chosen)))
        dialog.open()

    def _read(self, path: Path) -> None:
        use = partial(self.form.use_roster, path)
        run_task(self, f"Reading {path.name}…", lambda _: read_roster(path), use, self._tell)

    def _ask_where(self) -> None:
        dialog = self._file_dialog("Name a new folder for the homework")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # nothing is ever replaced
        dialog.selectFile(_unused(Path(dialog.directory().path()), self._stem()))
        dialog.fileSelected.connect(lambda chosen: self._make(Path(chosen)))
        dialog.open()

    def _stem(self) -> str:
        name = self._saved_as.stem if self._saved_as else self._snapshot.algorithm.name
        return f"{name}-homework"

    def _make(self, folder: Path) -> None:
        snapshot, assignment = self._snapshot, self.form.assignment

        def work(progress: Progress) -> Made:
            return make_homework(revive(snapshot), assignment, folder, print_paper, progress)

        self._tell()
        self.making = run_task(self, "Making the homework…", work, self._show_made, self._tell)
        for widget in (self.form, self.make):
            widget.setEnabled(False)
            self.making.ended.connect(partial(widget.setEnabled, True))

    def _show_made(self, made: Made) -> None:
        QSettings().setValue(LAST_FOLDER, str(made.folder.absolute()))
        self._tell(made=made)
        self.notes.show_notes(made.notes)

    def _open_folder(self) -> None:
        if self.made:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self.made.folder.absolute()))


def _unused(parent: Path, stem: str) -> str:
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if not (parent / name).exists())
