"""The File menu, and the way in for whatever is opened, dropped or pasted."""

from collections.abc import Callable, Mapping
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from PySide6.QtCore import QDateTime, QEvent, QMimeData, QObject, Qt, QTimer
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from chalkstep.engine.algorithms import stand_in
from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.catalogue import load_data
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.media import PICTURE_SUFFIXES
from chalkstep.engine.data.suffixes import ONLY_TABLES, TABLE_SUFFIXES
from chalkstep.engine.lessons import SUFFIX as LESSON
from chalkstep.engine.saving import SUFFIX
from chalkstep.gui import tabs
from chalkstep.gui.base.actions import connect_actions
from chalkstep.gui.base.tasks import run_task
from chalkstep.gui.base.widgets import literal
from chalkstep.gui.features.lessons.entrance import LessonButtons
from chalkstep.gui.features.model_views import ModelViews
from chalkstep.gui.features.saving.experiment_file import EXPERIMENTS, ExperimentFile
from chalkstep.gui.features.saving.recent import forget_all, recent_files, remember, usual_folder
from chalkstep.gui.window import Window

TABLES = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
PICTURES = " ".join(f"*{suffix}" for suffix in PICTURE_SUFFIXES)
FILTERS = (
    f"Experiments, lessons, tables and pictures (*{SUFFIX} *{LESSON} {TABLES} {PICTURES})",
    EXPERIMENTS,
    f"Lessons (*{LESSON})",
    f"Tables ({TABLES})",
    f"Pictures ({PICTURES})",
    "All files (*)",
)
RECOVERY_MS = 50  # the first picture goes first
RETRY_MS = 200

Reading = tuple[Mapping[str, Any], str] | None  # how a model takes a picture, if it does


class Files(QObject):
    """A file that cannot be read gets a banner, and the open work stays as it is."""

    def __init__(self, window: Window, views: ModelViews, lessons: LessonButtons) -> None:
        super().__init__(window)
        self._window, self.experiment_file = window, ExperimentFile(window, views)
        self._views, self._lessons = views, lessons
        self._closing = self._asked = False
        slots: dict[str, Callable[[], object]] = {
            "new": self.experiment_file.new,
            "open": self.ask_to_open,
            "open-folder": self._ask_for_folder,
            "predict": self._predict,
            "mark": self._mark,
            "save": self.experiment_file.save,
            "save-as": self.experiment_file.save_as,
            "paste": lambda: self._take(QApplication.clipboard().mimeData()),
        }
        connect_actions(window.commands, slots)
        window.recent_menu.aboutToShow.connect(self._list_recent)
        window.recent_menu.setToolTipsVisible(True)
        window.setAcceptDrops(True)
        window.installEventFilter(self)

    def start(self, path: Path | None, *, untitled: bool = False) -> None:
        """Begin autosaving, and open the file asked for or else any work that was cut off."""

        def begin() -> None:
            self.experiment_file.autosave.start()
            self.experiment_file.offer_recovery(restore=path is None and not self._asked)

        if path and untitled:
            self.experiment_file.open_untitled(path)
        elif path:
            self.open(path)
        else:
            self._lessons.greet()
        QTimer.singleShot(RECOVERY_MS, self, begin)

    def ask_to_open(self) -> None:
        folder = str(usual_folder())
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", folder, ";;".join(FILTERS))
        if name:
            self.open(Path(name))

    def _ask_for_folder(self) -> None:
        title = "Open a folder that has a folder of pictures for each class"
        if name := QFileDialog.getExistingDirectory(self._window, title, str(usual_folder())):
            self.open(Path(name))

    def open(self, path: Path) -> None:
        window, suffix = self._window, "" if path.is_dir() else path.suffix.lower()
        if suffix == SUFFIX and not _is_lesson(path):
            self.experiment_file.open(path)
            return
        remember(path)
        prose = "text" in window.controller.algorithm.reads and suffix not in ONLY_TABLES
        if suffix in (LESSON, SUFFIX):
            self._lessons.open(path)
        elif prose or suffix in PICTURE_SUFFIXES or path.is_dir():
            self._read_whole(path, prose=prose)
        else:
            self._import(path)

    def open_when_free(self, path: Path) -> None:
        """Open a file that the system hands over, but not under a dialog about the present work."""
        self._asked = True
        if QApplication.activeModalWidget():
            QTimer.singleShot(RETRY_MS, self, partial(self.open_when_free, path))
        else:
            self.open(path)

    def may_close(self) -> bool:
        """Otherwise the user is asked, and the window closes after the answer."""
        self._views.finish_typing()
        if not self._closing and (self.experiment_file.unsaved or self.experiment_file.saving):
            self.experiment_file.confirm(self._close)
            return False
        self.experiment_file.close()
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        content = event.mimeData()
        if _file_in(content) or (content.hasText() and not content.hasUrls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # never ask the source to delete it
            event.accept()
            if event.type() == QEvent.Type.Drop:
                self._take(content)
        return True

    def _read_whole(self, path: Path, *, prose: bool) -> None:
        window = self._window
        algorithm = window.controller.algorithm

        def read(progress: Progress) -> tuple[Dataset, Reading]:
            dataset = load_data(path, progress=progress, prose=prose)
            picture = dataset.layout.kind == "picture"
            return dataset, algorithm.reading_of(dataset) if picture else None

        def use(found: tuple[Dataset, Reading]) -> None:
            dataset, reading = found
            self._use(dataset, reading if window.controller.algorithm is algorithm else None)

        def complain(error: InputError) -> None:
            window.show_notice(Notice(str(error)))

        run_task(window, f"Reading {path.name}…", read, use, complain)

    def _use(self, dataset: Dataset, reading: Reading) -> None:
        """A model that can read a picture does. Otherwise the picture or text is the data."""
        now = self._window.controller
        algorithm, picture = now.algorithm, dataset.layout.kind == "picture"
        if reading:
            changes, panel = reading
            now.change_settings(changes, made=True, label=f"reading {dataset.name}")
            self._window.open_tab(tabs.TRAIN)
            self._views.show_panel(panel)
            return
        usable = bool(algorithm.reads) and algorithm.suits(dataset)
        images = dataset.layout.kind == "images" and not stand_in("images").why_unavailable()
        if images and not (usable and "table" not in algorithm.reads):
            now.load_own(dataset, stand_in("images").name)
        elif picture and not (usable and algorithm.task(now.settings, dataset) == "clustering"):
            other = stand_in("picture")  # it has no target
            now.load_own(dataset, other.name, other.stands_in_for["picture"])
        else:
            now.load_own(dataset, algorithm.name)

    def _close(self) -> None:
        self._closing = True
        self._window.close()

    def _take(self, content: QMimeData | None) -> None:
        # Later, as the program that it was dragged from waits until the drop has been handled.
        if path := content and _file_in(content):
            QTimer.singleShot(0, self, partial(self.open, path))
        elif content and content.text().strip():
            QTimer.singleShot(0, self, partial(self._import, content.text()))
        else:
            text = "There is nothing to paste. Copy some cells from a spreadsheet first."
            self._window.show_notice(Notice(text, trouble=False))

    def _predict(self) -> None:
        from chalkstep.gui.features.predicting import predict_for_a_file

        predict_for_a_file(self._window)

    def _mark(self) -> None:
        from chalkstep.gui.features.marking.dialog import MarkDialog

        MarkDialog(self._window).open()

    def _import(self, source: Path | str) -> None:
        from chalkstep.gui.features.importing import import_table

        import_table(self._window, source)

    def _list_recent(self) -> None:
        from chalkstep.gui.features.saving.slots import abandoned

        menu, paths = self._window.recent_menu, recent_files()
        menu.clear()
        for slot, time in abandoned():
            when = QDateTime.fromSecsSinceEpoch(int(time)).toString("d MMM, HH:mm:ss")
            action = menu.addAction(f"Unsaved work from {when}")
            action.triggered.connect(lambda _=False, slot=slot: self.experiment_file.recover(slot))
        menu.addSeparator()
        for path in paths:
            action = menu.addAction(literal(path.name))
            action.setToolTip(f"<p>{escape(str(path))}</p>")
            action.triggered.connect(lambda _=False, path=path: self.open(path))
        menu.addSeparator()
        clear = menu.addAction("Clear the list" if paths else "No recent files")
        clear.setEnabled(bool(paths))
        clear.triggered.connect(forget_all)


def _is_lesson(path: Path) -> bool:
    from chalkstep.engine.saving.archive import is_lesson

    return is_lesson(path)


def _file_in(content: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()), None)
