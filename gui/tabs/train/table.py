"""The Table page: the tables that a student would hand in, to read and to copy."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QEvent, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from chalkstep.engine.base.hand_in import NO_TABLE, HandIn, entry_text
from chalkstep.gui.base import theme
from chalkstep.gui.base.widgets import column, enlargement, label, push_button, row
from chalkstep.gui.panels.controls import Combo

ROW_HEIGHT, WIDEST, PADDING = 21, 190, 14
MARGIN = 3  # pixels between a cell's text and its edge
Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
Role = Qt.ItemDataRole
TEXT_ROLES = Role.DisplayRole, Role.ToolTipRole  # a long text may have been shortened
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class _Cells(QAbstractTableModel):
    """A table's rows, and then its totals. Their names are headings too, to stay in view."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = NO_TABLE
        self.lines: list[Sequence[Any]] = []
        self._lit: set[tuple[int, int]] = set()

    def show_table(self, table: HandIn) -> None:
        self.beginResetModel()
        self.table, self.lines, self._lit = table, [*table.rows, *table.totals], set(table.lit)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.lines)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.header)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        line, place = index.row(), index.column()
        if role in TEXT_ROLES:
            return entry_text(self.lines[line][place])
        if role == Role.TextAlignmentRole:
            return RIGHT
        if role == Role.BackgroundRole and (line, place) in self._lit:
            return QColor(theme.current().tint)
        if role == Role.BackgroundRole and line >= len(self.table.rows):
            return QColor(theme.current().window)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        across = orientation == Qt.Orientation.Horizontal
        if role == Role.TextAlignmentRole:
            return RIGHT if across else LEFT
        if role in TEXT_ROLES:
            return self.table.header[section] if across else entry_text(self.lines[section][0])
        return None


class _WholeCells(QStyledItemDelegate):
    """A cell that runs past the right edge shows only dots, or 4.4·10⁻⁵ would read as 4.4."""

    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view
        view.horizontalScrollBar().valueChanged.connect(lambda _: view.viewport().update())

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:  # noqa: N802
        super().initStyleOption(option, index)
        box, edge = self._view.visualRect(index), self._view.viewport().width()
        if option.text and box.left() > 0 and box.right() - MARGIN > edge:
            option.text, option.displayAlignment = "…", LEFT


class TablePage(QWidget):
    """Stays on the table of the chosen title, and keeps this phase's cells in view."""

    def __init__(self) -> None:
        super().__init__()
        self._tables: Sequence[HandIn] = ()
        self.wanted = ""  # a title
        self._widths: list[int] = []
        self.cells, self.view = _Cells(self), QTableView()
        self.view.setModel(self.cells)
        self.view.setItemDelegate(_WholeCells(self.view))
        self.view.setAccessibleName("The table to hand in")
        self.view.setObjectName("sheet")
        self.view.setFrameShape(QFrame.Shape.NoFrame)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the arrow keys step the run
        self.view.setSelectionMode(QTableView.SelectionMode.NoSelection)
        # Part of a column at the left would show the ends of numbers as if they were whole.
        self.view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.view.verticalScrollBar().valueChanged.connect(lambda _: self._fit())
        self.view.setWordWrap(False)
        self.view.setCornerButtonEnabled(False)
        self.view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.view.verticalHeader().setMinimumSectionSize(1)
        # Long names, such as the rules of a tree's leaves, differ in their endings.
        self.view.verticalHeader().setTextElideMode(Qt.TextElideMode.ElideLeft)
        self._corner = label()
        self._corner.setParent(self.view)
        self.view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.view.horizontalHeader().setMinimumSectionSize(1)
        self.view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.choice = Combo("Which table")
        self.choice.setToolTip("Which table to show")
        self.choice.activated.connect(self._choose)
        self.copy = push_button("Copy", "Copy the whole table, to paste into a spreadsheet")
        self.latex = push_button("Copy as LaTeX", "Copy the whole table as a LaTeX tabular")
        self.copy.clicked.connect(lambda: self._copy(latex=False))
        self.latex.clicked.connect(lambda: self._copy(latex=True))
        self.note = label(style="muted", wrap=True)
        heading = row(self.choice, self.copy, self.latex)
        heading.setStretch(0, 1)
        self._column = column(heading, self.view, self.note, margin=1)
        self.setLayout(self._column)

    @property
    def table(self) -> HandIn:
        return self.cells.table

    def show_tables(self, tables: Sequence[HandIn], excuse: str) -> None:
        """The excuse is shown if there are none."""
        titles = [table.title for table in tables]
        if titles != [table.title for table in self._tables]:
            self.choice.clear()
            self.choice.addItems(titles)
        self._tables = tables
        for control in (self.choice, self.copy, self.latex):
            control.setEnabled(bool(tables))
        index = titles.index(self.wanted) if self.wanted in titles else 0
        self.choice.setCurrentIndex(index)
        self._show(tables[index] if tables else HandIn("", (), (), note=excuse))

    def _choose(self, index: int) -> None:
        self.wanted = self._tables[index].title
        self._show(self._tables[index])

    def _show(self, table: HandIn) -> None:
        before, bars = self.table, (self.view.horizontalScrollBar(), self.view.verticalScrollBar())
        if table == before:
            return
        scrolled = [bar.value() for bar in bars]
        if table.header != before.header:
            self._widths, scrolled = [], [0, 0]
        self.cells.show_table(table)
        self.note.setText(table.note)
        self.note.setVisible(bool(table.note))
        if table.note != before.note:
            self._column.activate()  # a second line of it takes room from the rows
        self._fit()
        for bar, value in zip(bars, scrolled, strict=True):
            bar.setValue(value)
        if table.lit and table.lit != before.lit:
            lit = [cell for cell in table.lit if cell[1]] or table.lit  # names are always in view
            for line, place in (max(lit), min(lit)):
                self.view.scrollTo(self.cells.index(line, max(1, place)))

    def _fit(self) -> None:
        """Columns only widen, so that changing numbers do not shake them."""
        factor, lines = enlargement(self), self.cells.lines
        plain, bold = (
            self.fontMetrics(),
            QFontMetrics(theme.font(self.font().pixelSize(), bold=True)),
        )
        first = self.view.verticalScrollBar().value()  # only the rows in view are measured
        measured = lines[first : first + self.view.height() // ROW_HEIGHT + 1]
        self._widths = self._widths or [bold.horizontalAdvance(name) for name in self.table.header]
        for place, width in enumerate(self._widths):
            texts = (entry_text(line[place]) for line in measured)
            self._widths[place] = max(width, *map(plain.horizontalAdvance, texts), 0)
        room = self.view.width() - self.view.verticalScrollBar().sizeHint().width()
        others = sum(sorted(self._widths)[:-1]) + PADDING * len(self._widths)
        widest = max(round(WIDEST * factor), room - others)
        widths = [min(width, widest) + PADDING for width in self._widths]
        spare = min(40, max(0, room - sum(widths)) // max(1, len(widths)))
        self.view.verticalHeader().setDefaultSectionSize(round(ROW_HEIGHT * factor))
        names = widths[0] + spare if widths else 0
        self.view.verticalHeader().setFixedWidth(names)
        for place, width in enumerate(widths):
            self.view.setColumnWidth(place, width + spare if place else 0)
        self.view.setColumnHidden(0, True)
        self.view.updateGeometries()
        corner = self.table.header[0] if widths else ""
        self._corner.setText(bold.elidedText(corner, Qt.TextElideMode.ElideRight, names - 8))
        self._corner.setGeometry(0, 0, names, self.view.horizontalHeader().height())

    def _copy(self, *, latex: bool) -> None:
        from chalkstep.engine.features.hand_in.copying import for_spreadsheet, table_as_latex

        write: Callable[[HandIn], str] = table_as_latex if latex else for_spreadsheet
        QApplication.clipboard().setText(write(self.table))
        self.note.setText("The table is on the clipboard" + (" as LaTeX." if latex else "."))
        self.note.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._widths = []
            self._fit()
