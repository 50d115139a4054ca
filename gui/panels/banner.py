"""A message that names a cause and offers remedies, without blocking anything."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from engine.algorithms.contract import Notice
from gui.widgets import IconButton, column, empty, holder, label, literal, row


class Banner(QFrame):
    """Closed by the user, it stays away until there is something else to say."""

    fix_chosen = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self.notice: Notice | None = None
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._fixes = row(gap=2)
        self._fix_row = holder(self._fixes)
        close = IconButton("close")
        close.setToolTip("Close this message")
        close.setAccessibleName("Close this message")
        close.clicked.connect(self.hide)
        layout = row(column(self.text, self._fix_row, gap=2), column(close, None), margin=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()

    def show_notice(self, notice: Notice | None) -> bool:
        """Returns whether anything changed."""
        if notice == self.notice:
            return False
        before, self.notice = self.notice, notice
        if notice is None:
            self.hide()
            return False
        self.text.setText(notice.text)
        if (
            before
            and (before.fixes, before.trouble) == (notice.fixes, notice.trouble)
            and notice.fixes
        ):
            return True  # the same matter with new figures: the buttons stay under the pointer
        empty(self._fixes)
        for fix in notice.fixes:
            button = QPushButton(literal(fix.label))
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.clicked.connect(lambda _=False, fix=fix: self.fix_chosen.emit(fix))
            self._fixes.addWidget(button)
            button.show()
        self._fixes.addStretch(1)
        self._fix_row.setVisible(bool(notice.fixes))
        self.setProperty("trouble", notice.trouble)
        self.style().polish(self)
        self.show()
        return True
