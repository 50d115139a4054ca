"""The Data tab's two pictures of the whole table: its columns, and their correlations."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QScrollBar, QWidget

from chalkstep.engine.base.errors import InputError, Progress
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.features.explore.column_cards import cards_that_fit, columns_scene
from chalkstep.engine.features.explore.correlation import Correlations
from chalkstep.engine.features.explore.matrix import Pair, matrix_scene, pair_at
from chalkstep.engine.features.explore.profile import Profile
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import Focus, Panel, Scene
from chalkstep.gui.base.tasks import Task
from chalkstep.gui.base.widgets import row
from chalkstep.gui.plot.scene_view import SceneView


class Picture(QWidget):
    """Drawn on a thread of its own, one at a time, and only while it is on show."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.view = SceneView(Panel(title.lower(), title, "diagram"))
        self.profile: Profile | None = None
        self.drawing = self._outdated = False
        self.view.view_changed.connect(self.redraw)

    def show_dataset(self, dataset: Dataset) -> None:
        old = self.profile.dataset if self.profile else None
        if dataset is old:
            return
        self.profile = Profile(dataset)
        if old is None or old.table.names != dataset.table.names or not self.isVisible():
            self._say("Working…")
        self.redraw()

    def redraw(self) -> None:
        self._outdated = True
        if self.drawing or self.profile is None or not self.isVisible():
            return
        self.drawing, self._outdated = True, False
        task = Task(self, self._work(self.profile))
        task.done.connect(partial(self._finish, task, self.profile))
        task.failed.connect(partial(self._finish, task, self.profile))
        task.start()

    def _work(self, profile: Profile) -> Callable[[Progress], Scene]:
        raise NotImplementedError

    def _finish(self, task: Task, profile: Profile, outcome: Scene | InputError) -> None:
        task.deleteLater()
        self.drawing = False
        if isinstance(outcome, InputError):
            self._say(str(outcome))
        elif self.profile and profile.dataset.table.names == self.profile.dataset.table.names:
            self.view.show_scene(outcome)
        if self._outdated:
            self.redraw()

    def _say(self, text: str) -> None:
        self.view.show_scene(message_scene(text, self.view.view))

    def showEvent(self, event: QShowEvent) -> None:
        self.redraw()


class Columns(Picture):
    """Only the columns in view are ever summed up."""

    def __init__(self) -> None:
        super().__init__("Columns")
        self.bar = QScrollBar()
        self.bar.setAccessibleName("Scroll through the columns")
        self.bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.bar.valueChanged.connect(self.redraw)
        self.view.installEventFilter(self)
        self.setLayout(row(self.view, self.bar, gap=0))

    def _work(self, profile: Profile) -> Callable[[Progress], Scene]:
        view = self.view.view
        self.bar.setPageStep(cards_that_fit(view))
        self.bar.setMaximum(max(0, len(profile.dataset.table.columns) - self.bar.pageStep()))
        self.bar.setVisible(self.bar.maximum() > 0)
        return partial(columns_scene, profile, self.bar.value(), view)

    def eventFilter(self, watched: object, event: object) -> bool:
        return isinstance(event, QWheelEvent) and QApplication.sendEvent(self.bar, event)


class Matrix(Picture):
    """A click on a cell, or on one of the strongest pairs, chooses that pair."""

    pair_chosen = Signal(int, int)  # columns of the table

    def __init__(self) -> None:
        super().__init__("Correlations")
        self._chosen: tuple[tuple[str, ...], Pair | None] = (), None  # and among which names
        self.view.selected.connect(lambda focus: self._choose(focus and focus.key))
        self.view.dragged.connect(self._point)
        self.setLayout(row(self.view))

    @property
    def _found(self) -> Correlations | None:
        return self.profile.correlated if self.profile else None

    def _work(self, profile: Profile) -> Callable[[Progress], Scene]:
        view, (names, pair) = self.view.view, self._chosen

        def draw(progress: Progress) -> Scene:
            found = profile.correlations(progress)
            chosen = pair if names == found.names else None
            return matrix_scene(found, len(profile.dataset.table), chosen, view)

        return draw

    def _point(self, _: Focus, xy: tuple[float, float]) -> None:
        if found := self._found:
            self._choose(pair_at(found, xy, self.view.view))

    def _choose(self, pair: Pair | None) -> None:
        found = self._found
        if found and (found.names, pair) != self._chosen:
            self._chosen = found.names, pair
            self.redraw()
            if pair and pair[0] != pair[1]:
                self.pair_chosen.emit(found.columns[pair[1]], found.columns[pair[0]])
