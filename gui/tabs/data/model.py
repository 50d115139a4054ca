"""A data set's arrays as a Qt model. Only the cells in view are ever turned into text."""

from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

from chalkstep.engine.base.arrays import Ints
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.table import Column
from chalkstep.engine.features.explore.sorting import carried_over
from chalkstep.gui.base import theme

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
GAP_SIGN = "–"
LONGEST = 300  # characters of a cell that are drawn


class TableModel(QAbstractTableModel):
    """While `editable`, there is one more row than the table has, to type a new row into."""

    def __init__(self, *, plain: bool = False) -> None:
        super().__init__()
        self.plain = plain
        self.dataset: Dataset | None = None
        self.columns: tuple[Column, ...] = ()
        self.length = 0
        self.editable = False
        self.remarks: Mapping[int, str] = {}  # shown beside the rows with these ids
        self.order: Ints | None = None  # the table's rows as they are shown, if it is sorted
        self.sorted_by: tuple[str, bool] | None = None  # a column's name, and whether descending
        self._rows = 0

    def show_dataset(self, dataset: Dataset | None, *, editable: bool = False) -> None:
        """The place in the view is kept, unless the number of columns changes."""
        columns, length = (dataset.table.columns, len(dataset.table)) if dataset else ((), 0)
        rows, end = length + editable, None
        if not (dataset and self.sorted_by and self.sorted_by[0] in dataset.table.names):
            self.order = self.sorted_by = None
        elif self.order is not None and self.dataset:
            self.order = carried_over(self.order, self.dataset.table.ids, dataset.table.ids)
        if len(columns) != len(self.columns):
            self.beginResetModel()
            end = self.endResetModel
        elif rows > self._rows:
            self.beginInsertRows(ROOT, self._rows, rows - 1)
            end = self.endInsertRows
        elif rows < self._rows:
            self.beginRemoveRows(ROOT, rows, self._rows - 1)
            end = self.endRemoveRows
        self.dataset, self.columns, self.length = dataset, columns, length
        self.editable, self._rows = editable, rows
        if end:
            end()

    def id_at(self, row: int) -> int | None:
        if self.dataset is None or not 0 <= row < self.length:
            return None
        return int(self.dataset.table.ids[self.table_row(row)])

    def table_row(self, row: int) -> int:
        return row if self.order is None else int(self.order[row])

    def table_rows(self, rows: range) -> Ints:
        """Where some of the rows on show stand in the table."""
        start, stop = rows.start, min(rows.stop, self.length)
        return np.arange(start, stop) if self.order is None else self.order[start:stop]

    def row_of(self, point: int | None) -> int | None:
        """Where the row with this id is shown."""
        if self.dataset is None or point is None:
            return None
        row = int(np.searchsorted(self.dataset.table.ids, point))
        if self.order is not None:
            row = int(np.argmax(self.order == row)) if self.length else 0
        return row if self.id_at(row) == point else None

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return flags | Qt.ItemFlag.ItemIsEditable if self.editable else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if self.dataset is None or index.row() >= self.length:
            return None
        column, row = self.columns[index.column()], self.table_row(index.row())
        if role == Role.EditRole:
            return column.cell(row)
        if role == Role.DisplayRole:
            return _shortened(column, row) or GAP_SIGN
        if role == Role.TextAlignmentRole and column.kind == "number":
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.ForegroundRole:
            unused = self.dataset.role_of(index.column()) == "left out"
            return theme.colour("muted", 0.7) if unused else None
        if role == Role.ToolTipRole and len(text := column.cell(row)) > 12:
            return f"<p>{escape(text[:LONGEST])}</p>"
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(self.id_at(section) or "+") if role == Role.DisplayRole else None
        if not 0 <= section < len(self.columns):
            return None
        name = self.columns[section].name[:LONGEST]
        if role == Role.ToolTipRole and not self.plain:
            return f"<p><b>{escape(name)}</b><br>Click for its menu.</p>"
        return name if role == Role.DisplayRole else None


def _shortened(column: Column, row: int) -> str:
    text = column.cell(row)
    if column.form == "number" and "." in text and len(text) > 11:
        return f"{column.values[row]:.6g}"
    return " ".join(text[:LONGEST].split())
