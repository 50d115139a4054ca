"""Under the canvas: what was guessed or changed in the data, and any trouble in it."""

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.session.notices import SCALING_OFF
from chalkstep.gui.base.theme import GAP
from chalkstep.gui.base.widgets import Scroller, column, label, push_button, row
from chalkstep.gui.panels.banner import Banner
from chalkstep.gui.panels.fixes import FixButtons

TITLE = "Notes on the data"


class NotesBar(QWidget):
    """One line, however much there is to say, and over it a banner for the first trouble."""

    chosen = Signal(object)  # a fix

    def __init__(self) -> None:
        super().__init__()
        self.notes: tuple[Notice, ...] = ()
        self._closed: set[str] = set()
        self._presenting = False
        self.banner = Banner()
        self.banner.fixes.chosen.connect(self.chosen)
        self.banner.closed.connect(self._close_banner)
        self.line = _Line()
        self.unscale = push_button(SCALING_OFF.label, SCALING_OFF.tip)
        self.unscale.clicked.connect(lambda: self.chosen.emit(SCALING_OFF))
        self.button = push_button("Notes", "Show every guess and change made to this data")
        for button in (self.unscale, self.button):
            button.setStyleSheet("padding: 1px 8px")
        self.button.clicked.connect(self._open)
        self.popup = NotesList(self)
        self.popup.chosen.connect(self.chosen)
        summary = row(self.line, self.unscale, self.button)
        summary.setStretch(0, 1)
        self.setLayout(column(self.banner, summary))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self.hide()

    def show_notes(self, notes: tuple[Notice, ...]) -> None:
        if notes != self.notes:
            self.notes = notes
            self._closed &= {note.text for note in notes}
            self._show()

    def present(self, on: bool) -> None:
        """An audience needs only trouble, and why the arithmetic is in other units."""
        self._presenting = on
        self._show()

    def _show(self) -> None:
        troubles = (note for note in self.notes if note.trouble and note.text not in self._closed)
        first = next(troubles, None)
        scaling = [note for note in self.notes if SCALING_OFF in note.fixes]
        others = [note for note in self.notes if note is not first and note not in scaling]
        if self._presenting:
            others = [note for note in others if note.trouble]
        rest = [note.text for note in scaling + others]  # the last may not fit
        self.unscale.setVisible(bool(scaling))
        self.banner.show_notice(first)
        self.banner.arrange(self.width())
        self.line.show_notes(rest)
        self.button.setText(counted(len(self.notes), "note"))
        self.line.setVisible(bool(rest))
        self.button.setVisible(bool(rest))
        self.setVisible(bool(first or rest))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.banner.arrange(self.width())

    def _close_banner(self) -> None:
        if self.banner.notice:
            self._closed.add(self.banner.notice.text)
        self._show()

    def _open(self) -> None:
        self.popup.open_over(self.button, self.width(), self.notes)


class _Line(QLabel):
    """As many whole notes as fit, or else the beginning of the first."""

    def __init__(self) -> None:
        super().__init__()
        self._notes: list[str] = []
        self.setObjectName("muted")
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_notes(self, notes: list[str]) -> None:
        self._notes = notes
        self.setText(" ".join(notes))

    def paintEvent(self, event: QPaintEvent) -> None:
        area, metrics, text = self.rect().adjusted(GAP, 0, 0, 0), self.fontMetrics(), ""
        for note in self._notes:
            if text and metrics.horizontalAdvance(f"{text} {note}") > area.width():
                break
            text = f"{text} {note}".lstrip()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


class NotesList(QFrame):
    """Every note in full, each with its remedies."""

    chosen = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.setAccessibleName(TITLE)
        self.scroller = Scroller()
        self.scroller.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # so that the keys scroll it
        self.setLayout(column(self.scroller, margin=1))
        self.chosen.connect(self.hide)

    def open_over(self, button: QWidget, width: int, notes: tuple[Notice, ...]) -> None:
        """Rise from the button, no higher than the window, and scroll if that is too little."""
        lines = column(label(TITLE, "muted"), gap=2, margin=2)
        for note in notes:
            text, fixes = label(note.text, wrap=True), FixButtons(row(gap=2))
            text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            entry = row(column(label("•"), None), column(text, fixes))
            entry.setStretch(1, 1)
            lines.addLayout(entry)
            fixes.show_fixes(note.fixes)
            fixes.chosen.connect(self.chosen)
        lines.addStretch(1)
        self.scroller.hold(lines)
        for part in (self.scroller.viewport(), self.scroller.widget()):
            if part:
                part.setAutoFillBackground(False)
        self.ensurePolished()
        frame = 2 * (GAP + self.frameWidth())
        room = button.mapTo(button.window(), QPoint()).y() - 2 * GAP
        height = min(lines.totalHeightForWidth(width - frame) + frame, room)
        self.resize(width, height)
        self.move(button.mapToGlobal(QPoint(button.width() - width, -height - GAP)))
        self.show()
        self.scroller.setFocus()
