"""Choosing which two directions of a wide table the canvas shows."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from engine.data.dataset import Dataset, Task
from engine.data.plane import Axes, Shown, shown_columns
from engine.settings import Ui
from gui.panels.controls import Choice
from gui.widgets import column, label


class AxesChooser(QWidget):
    """Hidden while the canvas already shows every feature."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._shown: Shown | None = None
        self._offered: object = None
        tip = "Only the picture changes: the model uses every feature."
        self.across = Choice(Ui("Across", tip, "view"), {})
        self.up = Choice(Ui("Up", tip, "view"), {})
        self.across.edited.connect(lambda value, _: self._choose(0, value))
        self.up.edited.connect(lambda value, _: self._choose(1, value))
        self.setLayout(column(label("Canvas", "heading"), self.across, self.up, gap=2))

    def show_axes(self, dataset: Dataset, task: Task, axes: Axes, wanted: bool) -> None:
        if not wanted:
            self._offered = None
            self.hide()
            return
        features, columns = dataset.roles(task).features, dataset.table.columns
        names: dict[object, str] = {
            i: columns[i].name for i in features if columns[i].kind != "text"
        }
        if (names, task, axes) == self._offered:
            return
        self._offered = names, task, axes
        self._shown = shown_columns(dataset, task, axes)
        principal = axes == "pca" or self._shown is None
        self.setVisible(len(features) > (1 if task == "regression" else 2))
        self.across.offer({"pca": "principal components"} | names)
        self.up.offer(names)
        self.up.setVisible(task != "regression" and not principal)
        self.across.show_value("pca" if principal or not self._shown else self._shown[0])
        self.up.show_value(self._shown and self._shown[1])

    def _choose(self, side: int, value: int | str) -> None:
        if isinstance(value, str):
            self.chosen.emit("pca")
        else:
            across, up = self._shown or (value, None)
            self.chosen.emit((across, value) if side else (value, value if up is None else up))
