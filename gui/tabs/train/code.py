"""The algorithm's textbook code and the pieces that the run calls, with this phase's lines lit.

Under a lit line stand the present values of its variables.
"""

import keyword
import re
from collections.abc import Mapping

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QSyntaxHighlighter,
    QTextCursor,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from chalkstep.engine.contract.algorithm import AnyAlgorithm
from chalkstep.engine.contract.textbook import Pieces, Textbook
from chalkstep.gui.base import theme

CODE_SIZE = 12  # of the type
HANG = 6  # spaces; not a multiple of four, so that it is not taken for a block
TOKEN = re.compile(
    rf'(?P<muted>#.*|""".*)|(?P<text>"[^"]*")|(?P<accent>\b({"|".join(keyword.kwlist)})\b)'
)


class _Colours(QSyntaxHighlighter):
    """Comments and docstrings recede, and keywords stand out. Each group of `TOKEN` is an ink."""

    def highlightBlock(self, text: str) -> None:  # noqa: N802
        inks = theme.current()
        within = self.previousBlockState() == 1
        self.setCurrentBlockState((within + text.count('"""')) % 2)
        if within:
            self.setFormat(0, len(text), QColor(inks.muted))
            return
        for token in TOKEN.finditer(text):
            self.setFormat(
                token.start(), len(token[0]), QColor(getattr(inks, token.lastgroup or "text"))
            )


class CodeView(QTextEdit):
    """It can be selected and copied. Keys that would edit or move in it step the run instead."""

    def __init__(self) -> None:
        super().__init__(readOnly=True)
        self._shown: tuple[AnyAlgorithm, Pieces] | None = None
        self._textbook, self._phase, self._size = Textbook(""), "", 0
        self._space = 0.0  # the width of a letter
        self._own = 0  # lines before the pieces
        self.lit: tuple[int, ...] = ()  # lines, from 0
        self._values: Mapping[str, str] = {}
        self.values: dict[int, list[str]] = {}  # rows of text, by the line that they are under
        self._colours = _Colours(self.document())
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setAccessibleName("The algorithm in Python")
        self.document().setDocumentMargin(2 * theme.GAP)

    def show_phase(
        self, algorithm: AnyAlgorithm, pieces: Pieces, phase: str, values: Mapping[str, str]
    ) -> None:
        if (algorithm, pieces) != self._shown:
            self._shown = algorithm, pieces
            self._textbook, self._size = algorithm.textbook(pieces), 0
            self._own = len(algorithm.textbook().source.splitlines())
        elif phase == self._phase:
            if values != self._values:
                self._values = values
                self._place_values()
            return
        self._phase, self._values = phase, values
        self._refresh()

    def band(self, line: int) -> QRectF:
        """Where a line is in the viewport, with its values."""
        block = self.document().findBlockByNumber(line)
        box = self.document().documentLayout().blockBoundingRect(block)
        top = box.top() - self.verticalScrollBar().value()
        height = box.height() + block.blockFormat().bottomMargin()
        return QRectF(0, top, self.viewport().width(), height)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if self._size != (size := round(CODE_SIZE * theme.magnification())):
            self._size = size
            self._set_type()
        self.lit = self._textbook.lines_of(self._phase)
        self._place_values()
        # A piece has the arithmetic, of which the textbook has only the call.
        if seen := [line for line in self.lit if line >= self._own] or self.lit:
            whole, room = self.band(seen[0]) | self.band(seen[-1]), self.viewport().height()
            if whole.height() > room and (valued := [line for line in seen if line in self.values]):
                whole = self.band(valued[0] - 1) | self.band(valued[-1])
            if whole.top() < 0 or whole.bottom() > room:
                bar = self.verticalScrollBar()
                bar.setValue(round(bar.value() + whole.top() - max(0, room - whole.height()) / 2))

    def _place_values(self) -> None:
        """Make room under the lines. Plain numbers share a row, and each array has its own."""
        before, self.values = self.values, {}
        for line, texts in self._textbook.values_by_line(self._phase, self._values).items():
            numbers = "   ".join(text for text in texts if "[" not in text)
            arrays = [text for text in texts if "[" in text]
            self.values[line] = [numbers, *arrays] if numbers else arrays
        for line in before | self.values:
            block = self.document().findBlockByNumber(line)
            shape, room = block.blockFormat(), self._row_height * len(self.values.get(line, ()))
            if block.isValid() and shape.bottomMargin() != room:
                shape.setBottomMargin(room)
                QTextCursor(block).setBlockFormat(shape)
        self.viewport().update()

    @property
    def _row_height(self) -> int:
        return self._size + 5

    def _set_type(self) -> None:
        """A line that is too long goes on below, further in than it began."""
        font = QFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family())
        font.setPixelSize(self._size)
        self._space = QFontMetricsF(font).horizontalAdvance(" ")
        self.clear()
        cursor = QTextCursor(self.document())
        letters, shape = cursor.charFormat(), cursor.blockFormat()
        letters.setFont(font)
        for line in self._textbook.source.splitlines():
            hang = self._space * (len(line) - len(line.lstrip()) + HANG)
            shape.setLeftMargin(hang)
            shape.setTextIndent(-hang)
            cursor.setBlockFormat(shape)
            cursor.insertText(line + "\n", letters)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            for line in self.lit:
                painter.fillRect(self.band(line), QColor(theme.current().tint))
            painter.setFont(theme.font(self._size, bold=True))
            painter.setPen(theme.colour("accent"))
            for line, texts in self.values.items():
                self._paint_values(painter, line, texts)
        super().paintEvent(event)

    def _paint_values(self, painter: QPainter, line: int, texts: list[str]) -> None:
        band, shape = self.band(line), self.document().findBlockByNumber(line).blockFormat()
        left = self.document().documentMargin() + shape.leftMargin() - HANG * self._space
        room = round(band.width() - left - theme.GAP)
        for index, text in enumerate(texts):
            top = band.bottom() - self._row_height * (len(texts) - index)
            shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            box = QRectF(left, top, room + 2, self._row_height)
            painter.drawText(box, Qt.TextFlag.TextSingleLine, shown)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._refresh()  # presenting begins and ends with a change of size

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self._size:
            self._colours.rehighlight()
