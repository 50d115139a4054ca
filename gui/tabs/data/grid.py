"""A table to look at, whose headings open a menu of kinds and roles."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QFontMetrics, QKeyEvent
from PySide6.QtWidgets import QFrame, QMenu, QTableView

from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.origin import Role
from chalkstep.engine.data.table import Form
from chalkstep.gui.base import theme
from chalkstep.gui.base.widgets import enlargement
from chalkstep.gui.tabs.data.headers import ROW_HEIGHT, ColumnHeader, RowHeader
from chalkstep.gui.tabs.data.model import TableModel

MOST_MEASURED = 200  # columns; the rest get the usual width
USUAL_WIDTH = 84
WIDEST = 240


class Grid(QTableView):
    """Asks for changes through its signals. A `plain` one shows no kinds, roles or menus."""

    kind_chosen = Signal(int, str)
    role_chosen = Signal(int, str)

    def __init__(self, *, plain: bool = False) -> None:
        super().__init__()
        self.cells = TableModel(plain=plain)
        self.cells.setParent(self)
        self.heads, self.numbers = ColumnHeader(self.cells), RowHeader(self.cells)
        self.menu = QMenu(self)
        self._names: tuple[str, ...] = ()
        self._factor = 1.0  # the enlargement for which the cells were fitted
        self.setHorizontalHeader(self.heads)
        self.setVerticalHeader(self.numbers)
        self.setModel(self.cells)
        self.setAccessibleName(
            "The table" if plain else "The table. Alt+Down opens a column’s menu"
        )
        self.setObjectName("cells")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWordWrap(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.heads.sectionPressed.disconnect()  # a click is for the menu, and selects nothing
        self.heads.sectionEntered.disconnect()
        self.heads.sectionClicked.connect(self.open_menu)

    def show_dataset(self, dataset: Dataset | None, *, editable: bool = False) -> None:
        self.cells.show_dataset(dataset, editable=editable)
        names = dataset.table.names if dataset else ()
        if names != self._names:
            self._names = names
            self._fit_cells()
        self.redraw()

    def redraw(self) -> None:
        self.updateGeometries()
        for view in (self, self.heads, self.numbers):
            view.viewport().update()

    def open_menu(self, index: int) -> None:
        if self.cells.dataset is None or self.cells.plain:
            return
        self.menu.clear()
        role, kind = self.cells.dataset.role_of(index), self.cells.columns[index].form
        self._offer(get_args(Role), role, partial(self.role_chosen.emit, index))
        self._offer(get_args(Form), kind, partial(self.kind_chosen.emit, index))
        self.extend_menu(index)
        corner = QPoint(max(0, self.heads.sectionViewportPosition(index)), self.heads.height())
        self.menu.popup(self.heads.mapToGlobal(corner))

    def extend_menu(self, index: int) -> None:
        """Add further commands for a column."""

    def _offer(self, values: tuple[str, ...], now: str, choose: Callable[[str], None]) -> None:
        for value in values:
            action = self.menu.addAction(value.capitalize())
            action.setCheckable(True)
            action.setChecked(value == now)
            if value != now:
                action.triggered.connect(lambda _=False, value=value: choose(value))
        self.menu.addSeparator()

    def _fit_cells(self) -> None:
        self._factor = factor = enlargement(self)
        self.numbers.setDefaultSectionSize(round(ROW_HEIGHT * factor))
        self.heads.setDefaultSectionSize(round(USUAL_WIDTH * factor))
        cells, metrics = self.cells, QFontMetrics(theme.font(bold=True))
        for index, column in enumerate(cells.columns[:MOST_MEASURED]):
            first = [cells.data(cells.index(row, index)) for row in range(min(cells.length, 12))]
            width = max(metrics.horizontalAdvance(text) for text in (column.name[:60], *first))
            width = min(WIDEST, max(USUAL_WIDTH - 12, width + 16))
            self.setColumnWidth(index, round(width * factor))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange and enlargement(self) != self._factor:
            self._fit_cells()
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Down and event.modifiers() & Qt.KeyboardModifier.AltModifier:
            self.open_menu(max(0, self.currentIndex().column()))
        else:
            super().keyPressEvent(event)
