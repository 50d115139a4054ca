"""Opening the user's files."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from engine.algorithms.contract import Notice
from engine.data.catalogue import load_data
from engine.errors import InputError
from gui.controller import Controller

TABLES = "Tables (*.csv *.tsv *.txt *.data *.xlsx *.arff *.tab);;All files (*)"


class Files:
    """A file that cannot be read gets a banner, and the open work stays as it is."""

    def __init__(self, window: QWidget, controller: Controller) -> None:
        self._window, self._controller = window, controller

    def ask_to_open(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", filter=TABLES)
        if name:
            self.open(Path(name))

    def open(self, path: Path) -> None:
        try:
            self._controller.document.replace(load_data(str(path)))
        except InputError as error:
            self._controller.noticed.emit(Notice(str(error)))
