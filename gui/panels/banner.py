"""A message that names a cause and offers remedies, without blocking anything."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QBoxLayout, QFrame, QWidget

from chalkstep.engine.base.keyboard import spelled
from chalkstep.engine.contract.records import Notice
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import column, label, row, small_button
from chalkstep.gui.panels.fixes import FixButtons

EASING_MS = 16


class Banner(QFrame):
    """Closed by the user, it stays away until there is something else to say."""

    closed = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self.notice: Notice | None = None
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.fixes = FixButtons(row(gap=2))
        self.close_button = close = small_button("close", "Close this message", 22)
        close.clicked.connect(self.hide)
        close.clicked.connect(self.closed)
        self._body = row(self.text, self.fixes)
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
            self.text.setText(spelled(notice.text))
            self.fixes.show_fixes(notice.fixes)
            self.setProperty("trouble", notice.trouble)
            self.style().polish(self)
        self.setVisible(notice is not None)
        return notice is not None

    def repeat(self, notice: Notice | None) -> None:
        """Show a notice even if the same one was closed before."""
        self.show_notice(None)
        self.show_notice(notice)


class DockedBanner(Banner):
    """Lies along the foot of a card, whose picture eases up out of its way.

    The room is kept after the message has gone, so that a picture does not swell and shrink as
    a run is stepped back and forth over its ending.
    """

    def __init__(self, card: QWidget) -> None:
        super().__init__(card)
        self._card = card
        self._room = 0  # that the picture should leave
        self._subject: object = None
        self._easing = QTimer(self, interval=EASING_MS)
        self._easing.timeout.connect(self._ease)
        self.closed.connect(self._place_afresh)
        card.installEventFilter(self)

    @property
    def easing(self) -> bool:
        return self._easing.isActive()

    def show_notice(self, notice: Notice | None) -> bool:
        if new := super().show_notice(notice):
            self._place()
        return new

    def show_subject(self, subject: object) -> None:
        """Say what the picture is of. Another picture takes back any room that is not in use."""
        if subject != self._subject:
            self._subject = subject
            self._place_afresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place_afresh()
        return False

    def _place_afresh(self) -> None:
        self._room = 0
        self._place()

    def _place(self) -> None:
        card = self._card
        if not self.isHidden():
            width = card.width() - 2 * GAP
            height = self.arrange(width)
            self.setGeometry(GAP, card.height() - height - GAP, width, height)
            self._room = min(max(self._room, height + 2), card.height() // 2)
        if self._room != card.contentsMargins().bottom():
            self._easing.start()

    def _ease(self) -> None:
        if QApplication.mouseButtons() and self._card.underMouse():
            return  # nothing moves under a drag
        margins = self._card.contentsMargins()
        left = self._room - margins.bottom()
        margins.setBottom(margins.bottom() + (left if abs(left) < 3 else round(left / 3)))
        self._card.setContentsMargins(margins)
        if margins.bottom() == self._room:
            self._easing.stop()
