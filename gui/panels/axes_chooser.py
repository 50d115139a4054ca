"""Choosing which two directions of a wide table the canvas shows."""

from typing import Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from chalkstep.engine.base.settings import Ui
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.plane import Axes, Shown, side_columns, side_names, used_columns
from chalkstep.engine.data.viewpoint import Viewpoint, sides_of
from chalkstep.gui.base.widgets import column, label
from chalkstep.gui.panels.controls import Choice

AUTO = "auto"
LOOKS: dict[object, str] = {
    "answers": "answers at points",
    "slice": "a slice",
}
MEANS: dict[object, str] = {"means": "a slice at the means"}
SIDE_TIP = (
    "Only the picture changes: the model uses every feature. Points can be added and moved only "
    "while columns are shown."
)
LOOK_TIP = (
    "A slice shows the answer everywhere, with the other features held as the selected point has "
    "them, or else at their means. It may put other points on a side that is not theirs."
)


class AxesChooser(QWidget):
    """Hidden while the canvas already shows every feature."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._shown: Shown | None = None
        self._offered: object = None
        self._axes: Axes = None
        self._supervised = False
        self.across = Choice(Ui("Across", SIDE_TIP, "view"), {})
        self.up = Choice(Ui("Up", SIDE_TIP, "view"), {})
        self.look = Choice(Ui("Model drawn as", LOOK_TIP, "view"), {})
        self.across.edited.connect(lambda value, _: self._choose(0, value))
        self.up.edited.connect(lambda value, _: self._choose(1, value))
        self.look.edited.connect(lambda value, _: self._choose_look(value))
        self.setLayout(column(label("Canvas", "heading"), self.across, self.up, self.look, gap=2))

    def show_axes(self, dataset: Dataset, task: Task, axes: Axes, wanted: bool) -> None:
        if not wanted:
            self._offered = None
            self.hide()
            return
        names: dict[object, str] = dict(sorted(side_names(dataset, task).items()))
        count = len(used_columns(dataset, task))
        if (names, count, task, axes) == self._offered:
            return
        self._offered = names, count, task, axes
        self._shown, self._axes = side_columns(dataset, task, axes), axes
        self._supervised = task != "clustering"
        look = axes.look if isinstance(axes, Viewpoint) else "means"
        principal = sides_of(axes) == "pca" or self._shown is None
        self.setVisible(count > (1 if task == "regression" else 2))
        automatic: dict[object, str] = {AUTO: "as suits the model"} if self._supervised else {}
        self.across.offer(automatic | {"pca": "principal components"} | names)
        self.up.offer(names)
        self.look.offer(LOOKS | MEANS if look == "means" else LOOKS)
        self.up.setVisible(task != "regression" and not principal and look != AUTO)
        self.look.setVisible(self._supervised and look != AUTO)
        across = "pca" if principal or not self._shown else self._shown[0]
        self.across.show_value(AUTO if look == AUTO else across)
        self.up.show_value(self._shown and self._shown[1])
        self.look.show_value(look)

    def _choose(self, side: int, value: int | str) -> None:
        axes, sides = self._axes, sides_of(self._axes)
        if value == AUTO:
            self.chosen.emit(Viewpoint(sides))
            return
        if isinstance(value, str):
            sides = "pca"
        else:
            across, up = self._shown or (value, None)
            up = across if up == value else up
            sides = (across, value) if side else (value, value if up is None else up)
        if isinstance(axes, Viewpoint):
            self.chosen.emit(Viewpoint(sides, "answers" if axes.look == AUTO else axes.look))
        else:
            self.chosen.emit(sides)

    def _choose_look(self, look: Literal["answers", "slice", "means"]) -> None:
        sides = sides_of(self._axes)
        self.chosen.emit(sides if look == "means" else Viewpoint(sides, look))
