"""The classes that can be drawn, which doubles as the canvas's legend."""

from html import escape

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QToolButton, QWidget

from chalkstep.engine.data.editing import MOST_DRAWN_CLASSES
from chalkstep.gui.base import theme
from chalkstep.gui.base.widgets import IconButton, label, literal, row
from chalkstep.gui.plot.markers import SHAPE_NAMES, sprite

MOST_SHOWN = 10
NAME_ROOM = 270  # pixels, shared by all the names


class ClassBar(QWidget):
    """One button per class in use, and one that brings in the next."""

    def __init__(self) -> None:
        super().__init__()
        self.chosen = 0
        self._names: tuple[str, ...] = ()
        self._used = self._spare = 0
        self.buttons = [QToolButton() for _ in range(MOST_SHOWN)]
        for index, button in enumerate(self.buttons):
            button.setCheckable(True)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setIconSize(QSize(18, 18))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            button.clicked.connect(lambda _=False, index=index: self.choose(index))
        self.more = IconButton("plus")
        self.more.describe("Draw another class")
        self.more.clicked.connect(lambda: self.choose(self._count))
        self._title = label("Class", "muted")
        self.setLayout(row(self._title, *self.buttons, self.more, gap=0))
        self._title.setContentsMargins(0, 0, theme.GAP, 0)
        self._refresh()

    @property
    def _count(self) -> int:
        return min(len(self._names), max(self._used, self.chosen + 1, 2))

    def show_classes(self, names: tuple[str, ...], used: int) -> None:
        """`names` go beyond the first `used`, to those that a new class would get."""
        if (names, used) != (self._names, self._used):
            self._names, self._used = names, used
            self.chosen = self.chosen if self.chosen < len(names) else 0
            self._refresh()

    def widen(self, spare: int) -> None:
        """Let the names have so many pixels beyond their usual room."""
        if spare != self._spare:
            self._spare = spare
            self._refresh()

    @property
    def in_use(self) -> tuple[str, ...]:
        return self._names[: self._used]

    def choose(self, index: int) -> None:
        if index < len(self._names):
            self.chosen = index
        self._refresh()

    def drop_spare(self) -> None:
        """A class that was chosen for other data does not appear in this."""
        if self.chosen >= self._used:
            self.choose(0)

    def _refresh(self) -> None:
        count = self._count
        for index, button in enumerate(self.buttons):
            button.setVisible(index < count)
            if index < count:
                name = self._names[index]
                room = max(12, (NAME_ROOM + self._spare) // count - 22)
                short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room)
                button.setText(literal(short))
                button.setChecked(index == self.chosen)
                button.setIcon(QIcon(sprite("class", index, 10, 2.0, theme.current())))
                tip = f"Class “{name}”"
                if index < MOST_DRAWN_CLASSES:
                    tip += f": {theme.CLASS_COLOUR_NAMES[index]} {SHAPE_NAMES[index]} ({index + 1})"
                button.setToolTip(f"<nobr>{escape(tip)}</nobr>")
                button.setAccessibleName(tip)
        self._title.setVisible(count > 0)
        self.more.setVisible(0 < count < min(MOST_DRAWN_CLASSES, len(self._names)))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._refresh()
