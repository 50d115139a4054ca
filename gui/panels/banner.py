"""A message that names a cause and offers remedies, without blocking anything."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from engine.algorithms.contract import Notice
from gui.panels.fixes import FixButtons
from gui.theme import GAP
from gui.widgets import IconButton, column, label, row


class Banner(QFrame):
    """Closed by the user, it stays away until there is something else to say."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self.notice: Notice | None = None
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fixes = FixButtons(row(gap=2))
        close = IconButton("close")
        close.describe("Close this message")
        close.clicked.connect(self.hide)
        close.setFixedSize(22, 22)
        self._body = column(self.text, self.fixes)
        self._body.setStretch(0, 1)
        self._outer = layout = row(self._body, column(close, None))
        layout.setContentsMargins(2 * GAP, GAP - 1, GAP, GAP - 1)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def arrange(self, width: int) -> int:
        """Put the buttons under the text or beside it, whichever is lower. Returns the height."""

        def tried(direction: QBoxLayout.Direction) -> tuple[bool, int]:
            self._body.setDirection(direction)
            self._outer.invalidate()
            return self.minimumSizeHint().width() > width, self.heightForWidth(width)

        ways = QBoxLayout.Direction.TopToBottom, QBoxLayout.Direction.LeftToRight
        return tried(min(ways, key=tried))[1]

    def show_notice(self, notice: Notice | None) -> bool:
        """Returns whether there is something new to show."""
        if notice == self.notice:
            return False
        self.notice = notice
        if notice:
            self.text.setText(notice.text)
            self.fixes.show_fixes(notice.fixes)
            self.setProperty("trouble", notice.trouble)
            self.style().polish(self)
        self.setVisible(notice is not None)
        return notice is not None
