"""Opening the user's files."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from engine.algorithms.contract import Notice
from engine.data.catalogue import load_with_notes
from gui.tasks import run_task

if TYPE_CHECKING:
    from gui.window import Window

TABLES = "Tables (*.csv *.tsv *.txt *.data *.xlsx *.arff *.tab);;All files (*)"


class Files:
    """A file that cannot be read gets a banner, and the open work stays as it is."""

    def __init__(self, window: "Window") -> None:
        self._window = window
        window.setWindowTitle("Chalkstep")
        window.commands["open"].triggered.connect(self.ask_to_open)

    def ask_to_open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", filter=TABLES)
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        window = self._window
        prose = "text" in window.controller.algorithm.reads
        run_task(
            window,
            f"Reading {path.name}…",
            lambda progress: load_with_notes(path, progress=progress, prose=prose)[0],
            window.document.replace,
            lambda error: window.show_notice(Notice(str(error))),
        )

    def may_close(self) -> bool:
        return True
