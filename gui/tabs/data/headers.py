"""The grid's headings, painted by hand: Qt's own look at every selected cell of a section."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView

from chalkstep.engine.scene.marks import Ink
from chalkstep.gui.base import theme
from chalkstep.gui.base.icons import icon
from chalkstep.gui.base.widgets import enlargement
from chalkstep.gui.tabs.data.model import TableModel

ROW_HEIGHT = 24
REMARK_WIDTH = 84
LEFT, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


def _write(
    painter: QPainter, rect: QRect, text: str, ink: Ink, side: Qt.AlignmentFlag = LEFT
) -> None:
    painter.setPen(theme.colour(ink))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
    painter.drawText(rect, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


def _enlarge(painter: QPainter, rect: QRect, factor: float) -> QRect:
    """Have the painter paint a section larger, and return the section in the painter's pixels."""
    painter.translate(rect.topLeft())
    painter.scale(factor, factor)
    return QRect(QPoint(), rect.size() / factor)


class ColumnHeader(QHeaderView):
    """Each column's name, over its kind and role."""

    def __init__(self, model: TableModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(48)
        if not model.plain:
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return QSize(0, 26 if self._model.plain else 58) * enlargement(self)

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:  # noqa: N802
        if self._model.dataset is None:
            return
        column, role = self._model.columns[index], self._model.dataset.role_of(index)
        painter.fillRect(rect, theme.colour("paper"))
        shade = theme.current().tint if role == "target" else theme.current().window
        painter.fillRect(rect.adjusted(0, 0, -1, 0), shade)
        painter.save()
        rect = _enlarge(painter, rect, enlargement(self))
        line = QRect(rect.x() + 6, rect.y() + 4, rect.width() - 10, 18)
        painter.setFont(theme.font(bold=True))
        _write(painter, line, column.name[:200], "muted" if role == "left out" else "text")
        if self._model.plain:
            painter.restore()
            return
        painter.setFont(theme.font(11))
        _write(painter, line.translated(0, 17), column.form, "muted")
        name, descending = self._model.sorted_by or (None, False)
        if name == column.name:
            painter.setFont(theme.font(bold=True))
            _write(painter, line.translated(0, 17), "↓" if descending else "↑", "accent", RIGHT)
        painter.setFont(theme.font(11, bold=role == "target"))
        _write(painter, line.translated(0, 32), role, "accent" if role == "target" else "muted")
        icon("down", "muted").paint(painter, QRect(rect.right() - 20, rect.bottom() - 20, 18, 18))
        painter.restore()


class RowHeader(QHeaderView):
    """Each row's number, and beside it the model's remark, which stays in view while scrolling."""

    def __init__(self, model: TableModel) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._model = model
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(ROW_HEIGHT)
        self.setDefaultSectionSize(ROW_HEIGHT)

    @property
    def number_width(self) -> int:
        dataset = self._model.dataset
        last = dataset.table.ids[-1] if dataset and self._model.length else 0
        return 14 + 8 * max(2, len(str(last)))

    def sizeHint(self) -> QSize:
        width = self.number_width + (REMARK_WIDTH if self._model.remarks else 0)
        return QSize(width, 0) * enlargement(self)

    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:  # noqa: N802
        point = self._model.id_at(index)
        current = index == self.selectionModel().currentIndex().row() and self._model.editable
        painter.fillRect(rect, theme.current().tint if current else theme.current().paper)
        painter.save()
        rect = _enlarge(painter, rect, enlargement(self))
        painter.setFont(theme.font(12))
        number = QRect(rect.x(), rect.y(), self.number_width - 6, rect.height())
        _write(painter, number, str(point or "+"), "muted", RIGHT)
        if remark := self._model.remarks.get(point or 0):
            _write(painter, rect.adjusted(self.number_width + 2, 0, -4, 0), remark, "accent")
        painter.restore()
