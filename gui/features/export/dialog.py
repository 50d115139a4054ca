"""The Export dialog: options on the left, and a preview of what they would give."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSettings, Qt, QTimer, Signal
from PySide6.QtGui import QFontDatabase, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QPlainTextEdit,
    QPushButton,
    QStackedWidget,
    QWidget,
)

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.features.export.orders import (
    PAINTED,
    Order,
    export,
    key_path,
    write_files,
    written,
)
from chalkstep.engine.features.export.pictures import Picture
from chalkstep.engine.session.snapshot import revive
from chalkstep.gui.base import theme
from chalkstep.gui.base.tasks import Task, run_task
from chalkstep.gui.base.widgets import column, holder, label, row
from chalkstep.gui.features.export import making
from chalkstep.gui.features.export.export_thread import painted
from chalkstep.gui.features.export.formats import image_of
from chalkstep.gui.features.export.options import Offer, Options
from chalkstep.gui.features.saving.recent import usual_folder

SETTLE_MS = 120  # after a change, before the preview follows
PREVIEWED, CUT = 50_000, "\n…"  # characters of a text, and what stands for the rest
FOLDER = "export folder"


class Proof(QWidget):
    """An image, as large as fits."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("Preview")

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        image = self.image.scaled(self.size() * ratio, Qt.AspectRatioMode.KeepAspectRatio, smooth)
        box = QRectF(0, 0, image.width() / ratio, image.height() / ratio)
        box.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            painter.drawImage(box, image)
            painter.setPen(theme.colour("faint"))
            painter.drawRect(box.adjusted(0, 0, -1, -1))


class ExportDialog(QDialog):
    """Every preview and export has its own copy of the experiment, so the run is never moved."""

    exported = Signal(str)  # what was done, in words

    def __init__(self, parent: QWidget, offer: Offer, saved_as: Path | None) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._offer, self._saved_as = offer, saved_as
        self._previewing: Task | None = None
        self.saving: Task | None = None
        self.options, self.proof, self.text = Options(offer), Proof(), QPlainTextEdit(readOnly=True)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setAccessibleName("Preview")
        self.message, self.fix = label(wrap=True), QPushButton()
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._said = holder(column(None, self.message, row(None, self.fix, None), None, gap=3))
        self.pages = QStackedWidget()
        for page in (self._said, self.proof, self.text):
            self.pages.addWidget(page)
        self.complaint = label(style="error", wrap=True)
        self.copy, cancel, self.save = map(QPushButton, ("&Copy", "Cancel", "&Save…"))
        self.save.setDefault(True)
        self.save.setToolTip("Choose a name, and write the file")
        self.copy.setToolTip("Put it on the clipboard")
        cancel.setToolTip("Close without exporting (Esc)")
        self.fix.setToolTip("Keep a few rows, and round their numbers")
        buttons = row(self.complaint, self.copy, cancel, self.save, gap=2)
        buttons.setStretch(0, 1)
        self.setLayout(column(row(self.options, self.pages, gap=4), buttons, gap=3, margin=4))
        self.resize(940, 580)

        self._fix_rows = 0
        self._soon = QTimer(self, interval=SETTLE_MS, singleShot=True)
        self._soon.timeout.connect(self._preview)
        self.options.changed.connect(self._outdated)
        self.fix.clicked.connect(lambda: self.options.sample.setValue(self._fix_rows))
        self.copy.clicked.connect(self._copy)
        cancel.clicked.connect(self.reject)
        self.save.clicked.connect(self._ask_where)
        self.finished.connect(self._stop)
        self._say("Preparing the preview…")
        self._outdated()

    def _outdated(self) -> None:
        self._stop()
        self.complaint.clear()
        self.copy.setEnabled(False)
        self._soon.start()

    def _stop(self) -> None:
        self._soon.stop()
        for task in (self._previewing, self.saving):
            if task:
                task.cancel()

    def _shown(self, order: Order) -> Picture | None:
        shown = self._offer.shown.get(order.view)
        return shown[1] if shown and order.kind == "picture" else None

    def _preview(self) -> None:
        order = self.options.order
        work = partial(_preview_of, self._offer, order, self._shown(order))
        self._previewing = task = Task(self, work)
        task.done.connect(self._show_preview)
        task.failed.connect(self._show_problem)
        task.start()

    def _show_preview(self, preview: QImage | str) -> None:
        if isinstance(preview, str):
            self.text.setPlainText(preview)
        else:
            self.proof.image = preview
            self.proof.update()
        self.pages.setCurrentWidget(self.text if isinstance(preview, str) else self.proof)
        picture = self.options.order.kind == "picture"
        self.copy.setEnabled(not preview.endswith(CUT) if isinstance(preview, str) else picture)
        self.save.setEnabled(True)

    def _show_problem(self, error: InputError) -> None:
        self._say(str(error))
        self.save.setEnabled(False)
        for fix in error.fixes if self.options.order.kind == "worksheet" else ():
            if fix.sample:
                self._fix_rows = fix.sample
                self.fix.setText(fix.label)
                self.fix.show()

    def _say(self, text: str) -> None:
        self.message.setText(text)
        self.fix.hide()
        self.pages.setCurrentWidget(self._said)

    def _copy(self) -> None:
        if self.pages.currentWidget() is self.proof:
            QApplication.clipboard().setImage(self.proof.image)
        else:
            QApplication.clipboard().setText(self.text.toPlainText())
        self.exported.emit("It is on the clipboard.")
        self.accept()

    def _ask_where(self) -> None:
        order, suffix, saved = self.options.order, self.options.suffix, self._saved_as
        name = saved.stem if saved else self._offer.snapshot.algorithm.name
        what = order.view.partition("shown-")[0] if order.kind == "picture" else order.kind
        folder = str(QSettings().value(FOLDER, str(saved.parent if saved else usual_folder())))
        dialog = QFileDialog(self, "Export", folder, f"{suffix[1:].upper()} files (*{suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(f"{name}-{what or order.kind}{suffix}")
        dialog.fileSelected.connect(lambda chosen: self._save(Path(chosen), order, suffix))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _save(self, chosen: Path, order: Order, suffix: str) -> None:
        """A file is replaced only if the user agreed to it, or it is that worksheet's key."""
        path = chosen if chosen.suffix.lower() == suffix else Path(f"{chosen}{suffix}")
        unasked = [path] if path != chosen else []
        if order.kind == "worksheet" and not path.exists():
            unasked.append(key_path(path))
        if taken := [one for one in unasked if one.exists()]:
            self.complaint.setText(f"“{taken[0].name}” exists already. Choose another name.")
            return
        QSettings().setValue(FOLDER, str(path.parent))
        if self.saving:
            self.saving.cancel()
        work = partial(_export, self._offer, order, self._shown(order), path)
        self.saving = run_task(self, f"Exporting {path.name}…", work, self._saved, self._failed)

    def _failed(self, error: InputError) -> None:
        self.complaint.setText(str(error))

    def _saved(self, paths: list[Path]) -> None:
        self.exported.emit(f"Exported {' and '.join(f'“{path.name}”' for path in paths)}.")
        self.accept()


def _preview_of(
    offer: Offer, order: Order, shown: Picture | None, progress: Progress
) -> QImage | str:
    if order.kind not in PAINTED:
        text = ""
        for piece in written(revive(offer.snapshot), order.kind, progress):
            text += piece
            if len(text) > PREVIEWED:
                return text[:PREVIEWED].rpartition("\n")[0] + CUT
        return text
    if shown:
        layout = making.picture_layout(shown, order)
    else:
        layout = making.preview_layout(revive(offer.snapshot), order, progress)
    return painted(lambda: image_of(layout()), dark=order.dark)


def _export(
    offer: Offer, order: Order, shown: Picture | None, path: Path, progress: Progress
) -> list[Path]:
    if shown:
        return write_files(making.picture_file(shown, order, path), progress)
    return export(revive(offer.snapshot), order, path, making.paint, progress)
