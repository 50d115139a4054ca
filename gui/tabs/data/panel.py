"""The table's card in the Data tab: the grid with its buttons, and the pictures of its columns."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, count

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QCheckBox,
    QLineEdit,
    QPushButton,
    QTabBar,
    QWidget,
)

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.data import cell_editing
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.distances import given_distances
from chalkstep.engine.data.numeric_targets import with_numeric_targets
from chalkstep.engine.data.row_names import naming_column
from chalkstep.engine.features.explore import DATA_PAGES
from chalkstep.engine.scene.marks import Focus
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import (
    Card,
    Slot,
    column,
    enlargement,
    holder,
    label,
    push_button,
    row,
)
from chalkstep.gui.runtime.controller import Controller
from chalkstep.gui.tabs.data.editor import Block, Editor
from chalkstep.gui.tabs.data.explorer import Columns, Matrix

HOW = "Type in the last row to add one. Click a heading to sort or change it."
NAMES = "Add a column of names, such as A1, for the points and the sums"
AS_TABLE = "To open what you copied as a new table, use Edit > Paste a table."


class NameBox(QLineEdit):
    """Laid over a heading to rename it. Esc gives the old name back."""

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent):
            return super().event(event)
        if event.key() != Qt.Key.Key_Escape:
            super().event(event)
        elif event.type() == QEvent.Type.KeyPress:
            self.setText(self.placeholderText())
            self.editingFinished.emit()
        if event.type() == QEvent.Type.KeyPress or event.key() == Qt.Key.Key_Escape:
            event.accept()  # or the grid beneath would act on it too
        return True


class TablePanel(Card):
    """Turns edits into new versions of the document. A refused edit changes nothing."""

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self.grid = grid = Editor(self._enter)
        self.shape, self.error = label(style="heading"), label(style="error", wrap=True)
        self.credit = label(style="muted", wrap=True)
        self.credit.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.predictions = QCheckBox("Predictions")
        self.predictions.setChecked(True)
        self.predictions.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.predictions.setToolTip("Show what the model says about each row")
        self.new = self._button("New table", "Start an empty table", self._start_afresh)
        self.add_row = self._button("Add row", "Type a row at the end", self._go_to_new_row)
        self.add_column = self._button("Add column", "Add an empty column", self._add_column)
        self.add_names = self._button("Name rows", NAMES, self._add_names)
        self.delete = self._button("Delete rows", "Delete the selected rows", self._delete_rows)
        self._caption = label("predicted", "muted")
        self._caption.setParent(grid)
        self.name_box = NameBox(grid.heads)
        self.name_box.setAccessibleName("The column’s name")
        self._renaming: int | None = None
        for widget in (self.name_box, self.error, self._caption):
            widget.hide()
        buttons = row(self.add_row, self.add_column, self.add_names, self.delete, None, self.new)
        head = row(self.shape, None, self.predictions)
        cells = holder(column(head, buttons, grid, self.error, self.credit, gap=2))
        self.columns, self.matrix = Columns(), Matrix()
        self.tabs, self._slot = QTabBar(drawBase=False, expanding=False), Slot()
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.setAccessibleName("Views of the table")
        self._pages = cells, self.columns, self.matrix
        for picture in self._pages[1:]:
            picture.setParent(self._slot)
            picture.hide()
        for title in DATA_PAGES:
            self.tabs.addTab(title)
        self._slot.show_only(cells)
        layout = column(self.tabs, self._slot, gap=2)
        layout.setContentsMargins(3 * GAP, GAP, 3 * GAP, 2 * GAP)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._connect()

    def _button(self, text: str, tip: str, slot: Callable[[], object]) -> QPushButton:
        button = push_button(text, tip)
        button.clicked.connect(slot)
        return button

    def _connect(self) -> None:
        grid, select = self.grid, self._controller.select
        grid.pointed.connect(lambda point: select(point and Focus("point", (point,))))
        grid.kind_chosen.connect(partial(self._reshape, cell_editing.set_kind))
        grid.role_chosen.connect(partial(self._reshape, cell_editing.set_role))
        grid.target_added.connect(partial(self._reshape, with_numeric_targets))
        grid.remove_asked.connect(partial(self._reshape, cell_editing.remove_column))
        grid.rename_asked.connect(self._begin_renaming)
        grid.delete_asked.connect(self._delete_rows)
        grid.clear_asked.connect(self._clear_cells)
        grid.selectionModel().selectionChanged.connect(self._enable_buttons)
        grid.itemDelegate().closeEditor.connect(self._end_entry)
        self.name_box.editingFinished.connect(self._finish_renaming)
        self.tabs.currentChanged.connect(self._show_page)

    def _show_page(self, index: int) -> None:
        if self._slot.isAncestorOf(self.window().focusWidget()):
            self.setFocus()  # or a box would take it, and Space and Undo with it
        self._slot.show_only(self._pages[index])

    def show_dataset(self, dataset: Dataset) -> None:
        if dataset is not self.grid.cells.dataset:
            self._renaming = None
            self.name_box.hide()
            self.error.hide()
        used = bool(self._controller.algorithm.reads)
        editable = used and dataset.layout.kind in ("table", "images")
        self.grid.show_dataset(dataset, editable=editable)
        for picture in (self.columns, self.matrix):
            picture.show_dataset(dataset)
        table = dataset.table
        self.shape.setText(f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}")
        self.credit.setText("\n".join(filter(None, [HOW * editable, dataset.credit])))
        if not used:
            self.credit.setText(f"{self._controller.algorithm.title} reads no data.")
        self._enable_buttons()

    def show_predictions(self, verdicts: Mapping[int, str]) -> None:
        grid = self.grid
        if verdicts != grid.cells.remarks:
            resized = bool(verdicts) != bool(grid.cells.remarks)
            grid.cells.remarks = verdicts
            grid.numbers.viewport().update()
            if resized:
                grid.redraw()
        self._caption.move(QPoint(grid.numbers.number_width + 2, 36) * enlargement(self))
        self._caption.adjustSize()
        self._caption.setVisible(bool(verdicts))

    def _enable_buttons(self) -> None:
        editable = self.grid.cells.editable
        self.new.setEnabled(bool(self._controller.algorithm.reads))
        self.add_row.setEnabled(editable)
        self.add_column.setEnabled(editable)
        dataset = self._controller.dataset
        unnamed = dataset.is_exercise and naming_column(dataset) is None
        self.add_names.setVisible(editable and unnamed and not given_distances(dataset))
        self.delete.setEnabled(editable and bool(self.grid.blocks()))

    def _attempt(self, edit: Callable[..., Dataset], *details: object) -> Dataset | None:
        try:
            after = edit(self._controller.dataset, *details)
        except InputError as error:
            self.error.setText(str(error))
            self.error.show()
            return None
        self.error.hide()
        return after

    def _enter(self, at: int, index: int, block: Block) -> bool:
        after = self._attempt(cell_editing.set_cells, at, index, block, self.grid.cells.order)
        if after:
            one = len(block) == len(block[0]) == 1
            self._controller.document.edit(after, "typing in a cell" if one else "pasting cells")
        elif len(block) > 1:
            self.error.setText(f"{self.error.text()} {AS_TABLE}")
        return after is not None

    def _end_entry(self, _: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        if hint == QAbstractItemDelegate.EndEditHint.RevertModelCache:  # abandoned with Esc
            self.error.hide()

    def _reshape(self, edit: Callable[..., Dataset], *details: object) -> bool:
        after = self._attempt(edit, *details)
        if after and after is not self._controller.dataset:
            self._controller.document.edit(after, "changing a column")
        return after is not None

    def _clear_cells(self) -> None:
        if after := self._attempt(cell_editing.clear_cells, self.grid.blocks()):
            self._controller.document.edit(after, "clearing cells")

    def _delete_rows(self) -> None:
        ids = self.grid.selected_ids()
        self.grid.selectionModel().clear()
        self._controller.erase_points(ids)

    def _start_afresh(self) -> None:
        document, table = self._controller.document, cell_editing.new_table(self._controller.task)
        taken = {project.title for project in document.experiment.projects if project.holds_work}
        names = chain([table.name], (f"{table.name} {number}" for number in count(2)))
        document.load(replace(table, name=next(name for name in names if name not in taken)))
        self._go_to_new_row()

    def _go_to_new_row(self) -> None:
        self.grid.setFocus()
        self.grid.go_to(self.grid.cells.length, 0)
        self.grid.scrollToBottom()

    def _add_column(self) -> None:
        if self._reshape(cell_editing.add_column):
            self._begin_renaming(max(self._controller.dataset.features))

    def _add_names(self) -> None:
        if self._reshape(cell_editing.add_names):
            self.grid.setFocus()
            self.grid.go_to(0, 0)

    def _begin_renaming(self, index: int) -> None:
        grid, heads = self.grid, self.grid.heads
        grid.updateGeometries()
        grid.scrollTo(grid.cells.index(max(0, grid.rowAt(0)), index))
        self._renaming = index
        left, height = heads.sectionViewportPosition(index), round(24 * enlargement(self))
        self.name_box.setGeometry(left, 1, heads.sectionSize(index), height)
        self.name_box.setText(grid.cells.columns[index].name)
        self.name_box.setPlaceholderText(self.name_box.text())
        self.name_box.selectAll()
        self.name_box.show()
        self.name_box.setFocus()

    def _finish_renaming(self) -> None:
        index, self._renaming = self._renaming, None
        if index is None:
            return
        typing = self.name_box.hasFocus()
        if not self._reshape(cell_editing.rename_column, index, self.name_box.text()) and typing:
            self._renaming = index
            return
        self.name_box.hide()
        if typing:
            self.grid.setFocus()
