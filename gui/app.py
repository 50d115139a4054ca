"""Starting and ending the application."""

import gc
import os
import signal
import sys
import threading
from pathlib import Path
from traceback import format_exception

from PySide6.QtCore import QEvent, QSettings, QSize, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from chalkstep.engine.algorithms import FIRST
from chalkstep.gui.base import theme
from chalkstep.gui.base.home import keep_settings_at_home
from chalkstep.gui.base.screen import keep_dialogs_on_screen
from chalkstep.gui.base.widgets import holder, row
from chalkstep.gui.features.bindings import bind_commands
from chalkstep.gui.features.class_legend import ClassLegend
from chalkstep.gui.features.files import Files
from chalkstep.gui.features.lessons.entrance import LessonButtons
from chalkstep.gui.features.model_views import ModelViews
from chalkstep.gui.features.pen.tray import PenTray
from chalkstep.gui.features.preloading import compile_soon, preload_soon
from chalkstep.gui.runtime.worker import Intent, Request
from chalkstep.gui.window import Window

USUAL_SIZE = QSize(1440, 860)
FRAME = QSize(16, 40)  # the title bar and borders, which are not known until the window is shown
LIBRARY_OBJECTS = 30_000


class Application(QApplication):
    """macOS names a double-clicked file in an event, not on the command line."""

    file_asked = Signal(object)  # a Path

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_asked.emit(Path(event.file()))
            return True
        return super().event(event)


class MainWindow(Window):
    """The window with its features attached. They know the window, and it knows none of them."""

    def __init__(self, name: str = FIRST) -> None:
        super().__init__(name)
        self.lessons = LessonButtons(self)
        self._corner = holder(row(self.lessons, self.tabs, gap=4))
        self.menuBar().setCornerWidget(self._corner)
        bind_commands(self)
        self.legend = ClassLegend(self)
        self.pen = PenTray(self)
        self.views = ModelViews(self)
        self.files = Files(self, self.views, self.lessons)

    def request(self, intents: list[Intent]) -> Request:
        return self.lessons.watching(super().request(intents))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.files.may_close():
            self.requests.stop()
        else:
            event.ignore()


def configure(application: QApplication) -> None:
    """Set up the look, and the interpreter for sharing time with the worker."""
    application.setApplicationName("Chalkstep")
    application.setOrganizationName("Chalkstep")
    keep_settings_at_home()
    application.setStyle("Fusion")
    application.setWindowIcon(QIcon(str(theme.ASSETS / "icon.svg")))
    dark = QSettings().value("dark", theme.system_theme().dark, type=bool)
    theme.apply(theme.DARK if dark else theme.LIGHT)
    keep_dialogs_on_screen(application)
    sys.setswitchinterval(0.0005)
    # A collection on the worker could finalise Qt objects there, so only this thread collects.
    gc.disable()
    collector = QTimer(application, interval=1000)
    collector.timeout.connect(_collect_garbage)
    collector.start()


def _collect_garbage() -> None:
    """Only loading a library makes so many objects. They last, and scanning them drops frames."""
    if gc.get_count()[0] > LIBRARY_OBJECTS:
        gc.freeze()
    else:
        gc.collect(1)


def open_window(path: Path | None, *, untitled: bool = False) -> int:
    """Run the window until it is closed, and return the exit status."""
    application = Application(sys.argv[:1])
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    configure(application)
    window = MainWindow()
    sys.excepthook = lambda _, error, __: window.show_fault("".join(format_exception(error)))
    room = application.primaryScreen().availableSize() - FRAME
    window.resize(USUAL_SIZE.boundedTo(room))
    if window.size() != USUAL_SIZE:
        window.showMaximized()
    else:
        window.show()
    application.file_asked.connect(window.files.open_when_free)
    window.files.start(path, untitled=untitled)
    preload_soon(window)
    compile_soon(window)
    status = application.exec()
    tasks = [thread for thread in threading.enumerate() if thread.name == "task"]
    if tasks or not window.requests.worker.stop(0.3):
        os._exit(status)  # a kernel cannot be interrupted, and must not outlive the interpreter
    return status
