"""Showing a grid's rows in the order of one column. The data stays as it is."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.data.table import Column
from chalkstep.engine.features.explore.sorting import sorted_rows
from chalkstep.gui.base.tasks import Task
from chalkstep.gui.tabs.data.grid import Grid

By = tuple[str, bool]  # a column's name, and whether descending


class Sorter(QObject):
    """Sorts on a thread of its own. As in a spreadsheet, no row moves because it is typed into."""

    reordered = Signal(object)  # the id of the row that was current, or None

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid
        self._wanted: By | None = None
        self.task: Task | None = None

    def extend(self, menu: QMenu, index: int) -> None:
        cells = self._grid.cells
        for text, descending in (("Sort ascending", False), ("Sort descending", True)):
            menu.addAction(text, partial(self.sort, (cells.columns[index].name, descending)))
        if cells.sorted_by:
            menu.addAction("Original order", partial(self.sort, None))

    def sort(self, by: By | None) -> None:
        self._wanted = by
        if by is None:
            self._show(None)
        elif self.task is None and (column := self._column()):
            self.task = Task(self, lambda _: sorted_rows(column, descending=by[1]))
            self.task.done.connect(partial(self._finish, by, column))
            self.task.failed.connect(partial(self._finish, by, column))
            self.task.start()

    def refresh(self) -> None:
        """Sort again, after a change that was not typed."""
        if self._grid.cells.sorted_by:
            self.sort(self._wanted)

    def _column(self) -> Column | None:
        name = self._wanted[0] if self._wanted else None
        return next((column for column in self._grid.cells.columns if column.name == name), None)

    def _finish(self, by: By, column: Column, order: Ints | Exception) -> None:
        if self.task:
            self.task.deleteLater()
        self.task = None
        if by != self._wanted or column is not self._column():
            self.sort(self._wanted)
        elif not isinstance(order, Exception) and self._grid.state() != Grid.State.EditingState:
            self._show(order)

    def _show(self, order: Ints | None) -> None:
        grid, cells = self._grid, self._grid.cells
        same = order is not None and cells.order is not None and (order == cells.order).all()
        current, anew = cells.id_at(grid.currentIndex().row()), cells.sorted_by != self._wanted
        cells.order, cells.sorted_by = order, self._wanted
        if not same:
            self.reordered.emit(current)
        if anew:
            grid.scrollToTop()
        grid.redraw()
