"""The canvas with what floats over it: the hint, the banner and the waiting message."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from engine.algorithms.contract import Notice
from gui import theme
from gui.canvas.canvas import Canvas
from gui.panels.banner import Banner
from gui.theme import GAP
from gui.widgets import Card, column, label


class CanvasCard(Card):
    """Messages float, so that the canvas never changes size under the pointer."""

    def __init__(self) -> None:
        super().__init__()
        self.canvas = Canvas()
        self.setLayout(column(self.canvas, margin=1))
        self.banner = Banner(self)
        self.pill = label(style="pill")
        self.pill.setParent(self)
        self.pill.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.pill.hide()

    def say(self, text: str) -> None:
        """Show one line at the top of the canvas, or with no text, take it away."""
        if text != self.pill.text():
            self.pill.setText(text)
            self.pill.setVisible(bool(text))
            self._place()

    def show_notice(self, notice: Notice | None) -> None:
        if self.banner.show_notice(notice):
            self._place()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def _place(self) -> None:
        """The banner lies over the caption, where it hides no point."""
        width = self.width() - 2 * GAP
        height = self.banner.arrange(width)
        self.banner.setGeometry(GAP, self.height() - height - 1, width, height)
        self.pill.adjustSize()
        area, factor = self.canvas.mapping.area, theme.magnification()
        middle, top = round(area.center().x() * factor) + GAP, round(area.top() * factor)
        self.pill.move(middle - self.pill.width() // 2, top + 3 * GAP)
