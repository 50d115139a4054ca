"""Small widgets and layouts that several panels use."""

from collections.abc import Mapping
from html import escape

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from chalkstep.engine.scene.marks import Ink
from chalkstep.gui.base import theme
from chalkstep.gui.base.icons import icon
from chalkstep.gui.base.theme import GAP


def label(text: str = "", style: str = "", *, wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup. `style` names a rule of the theme."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setObjectName(style)
    widget.setWordWrap(wrap)
    return widget


def literal(text: str) -> str:
    """Text for a button or menu, where & would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def push_button(text: str, tip: str, *, wrap: bool = False) -> QPushButton:
    """A button that a click does not focus, so that Space still plays. A long tip can `wrap`."""
    button = QPushButton(literal(text))
    button.setToolTip(f"<p>{escape(tip)}</p>" if wrap else tip)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def _filled(
    box: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], gap: int, margin: int
) -> None:
    box.setSpacing(gap * GAP)
    box.setContentsMargins(*[margin * GAP] * 4)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)


def row(*items: QWidget | QLayout | None, gap: int = 1, margin: int = 0) -> QHBoxLayout:
    """Items side by side; None is a stretch."""
    box = QHBoxLayout()
    _filled(box, items, gap, margin)
    return box


def column(*items: QWidget | QLayout | None, gap: int = 1, margin: int = 0) -> QVBoxLayout:
    """Items one under another; None is a stretch."""
    box = QVBoxLayout()
    _filled(box, items, gap, margin)
    return box


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Scroller(QScrollArea):
    """A column that scrolls up and down when it does not fit."""

    def __init__(self, layout: QLayout | None = None) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if layout is not None:
            self.hold(layout)

    def hold(self, layout: QLayout) -> None:
        self.setWidget(holder(layout))


class Overflow(QWidget):
    """Holds a widget, which can for a while be taller than its room and scroll in it."""

    def __init__(self, widget: QWidget) -> None:
        super().__init__()
        self._widget, self._scroller = widget, Scroller()
        self._box = column(widget, self._scroller, gap=0)
        self._scroller.hide()
        self.setLayout(self._box)

    def let_scroll(self, on: bool) -> None:
        if on:
            self._scroller.setWidget(self._widget)
            self._scroller.verticalScrollBar().setValue(0)
        elif self._scroller.takeWidget():
            self._box.addWidget(self._widget)
            self._widget.show()
        self._scroller.setVisible(on)


def enlargement(widget: QWidget) -> float:
    """How much larger than usual a widget's type is, as it is while presenting."""
    return max(1.0, widget.font().pixelSize() / theme.TEXT_SIZE)


class _Sizer(QObject):
    def __init__(self, widget: QWidget, width: int, height: int) -> None:
        super().__init__(widget)
        self._size = QSize(width, height)
        widget.installEventFilter(self)
        self._fit(widget)

    def _fit(self, widget: QWidget) -> None:
        size = self._size * enlargement(widget)
        if size.width():
            widget.setFixedWidth(size.width())
        if size.height():
            widget.setFixedHeight(size.height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FontChange and isinstance(watched, QWidget):
            self._fit(watched)
        return False


def fix_size(widget: QWidget, width: int = 0, height: int = 0) -> None:
    """Fix a widget's width, height or both, in proportion to its type."""
    _Sizer(widget, width, height)


def split(orientation: Qt.Orientation, shares: Mapping[QWidget, int]) -> QSplitter:
    """Panels with draggable gaps between them, sized in proportion to their shares."""
    splitter = QSplitter(orientation)
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(2 * GAP)
    for panel in shares:
        splitter.addWidget(panel)
    splitter.setSizes([100 * share for share in shares.values()])
    return splitter


def empty(layout: QLayout) -> None:
    """Delete the widgets in a layout."""
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


class Card(QFrame):
    """A rounded sheet of paper that holds one panel."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")


class Slot(QWidget):
    """A place that shows one of several widgets, and takes only that one's size.

    Each lies on a page of its own, which can be restyled without the others.
    """

    def __init__(self, width: int = 0) -> None:
        super().__init__()
        self._box, self._width = column(), width
        if width:
            self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        self.pages: dict[QWidget, QWidget] = {}
        self.setLayout(self._box)

    def show_only(self, widget: QWidget) -> None:
        for other, page in self.pages.items():
            if other is not widget:
                page.hide()
        if widget not in self.pages:
            self.pages[widget] = holder(column(widget))
            fix_size(self.pages[widget], self._width)
            self._box.addWidget(self.pages[widget])
            widget.show()  # it may have been waiting, hidden
        self.pages[widget].show()


class Readout(QWidget):
    """A line of text in a fixed space. Unlike a label, changing it never disturbs the layout."""

    def __init__(self, width: int, size: int, ink: Ink, *, bold: bool = False) -> None:
        super().__init__()
        self.text = ""
        self._size, self._ink, self._bold = size, ink, bold
        fix_size(self, width, size + 6)

    def show_text(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setFont(theme.font(self._size * enlargement(self), bold=self._bold))
            painter.setPen(theme.colour(self._ink))
            text = painter.fontMetrics().elidedText(
                self.text, Qt.TextElideMode.ElideRight, self.width()
            )
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class IconButton(QToolButton):
    """A button whose icon follows the theme. Given an action, it triggers and mirrors it."""

    def __init__(
        self,
        name: str,
        action: QAction | None = None,
        text: str = "",
        ink: Ink = "text",
        icon_side: int = 18,
    ) -> None:
        super().__init__()
        self._name, self._ink, self._icon_side = name, ink, icon_side
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setText(text)
        if text:
            self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.show_icon(name)
        self._action = action
        if action:
            self.setCheckable(action.isCheckable())
            self.clicked.connect(action.trigger)
            self.clicked.connect(self._mirror)
            action.changed.connect(self._mirror)
            self._mirror()

    def describe(self, tip: str) -> None:
        self.setToolTip(tip)
        self.setAccessibleName(tip)

    def show_icon(self, name: str) -> None:
        self._name = name
        side = round(self._icon_side * enlargement(self))
        self.setIconSize(QSize(side, side))
        self.setIcon(icon(name, self._ink, side))

    def _mirror(self) -> None:
        if self._action:
            self.setEnabled(self._action.isEnabled())
            self.setChecked(self._action.isChecked())
            self.setToolTip(self._action.toolTip())
            self.setAccessibleName(self._action.iconText())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self.show_icon(self._name)
        super().changeEvent(event)


def small_button(name: str, tip: str, side: int = 26) -> IconButton:
    """A square button with only an icon."""
    button = IconButton(name)
    button.describe(tip)
    fix_size(button, side, side)
    return button


class ListButton(QToolButton):
    """One line of a list to choose from, filled with a row of labels."""

    def __init__(self, name: str, tip: str, *items: QWidget | None) -> None:
        super().__init__()
        layout = row(*items)
        layout.setContentsMargins(GAP + 2, 0, GAP + 2, 0)
        self.setLayout(layout)
        self.setCheckable(True)
        self.setAccessibleName(name)
        self.setToolTip(tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        fix_size(self, height=7 * GAP)


class Chooser(IconButton):
    """A button that shows the present choice and opens a menu or a popup."""

    def __init__(self, tip: str) -> None:
        super().__init__("down", text=" ")
        self.setObjectName("chooser")
        self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # puts the arrow after the text
        self.describe(tip)

    def attach(self, menu: QMenu) -> None:
        """Qt's own way would mirror the menu, as the button is mirrored."""
        self.clicked.connect(lambda: menu.popup(self.mapToGlobal(self.rect().bottomLeft())))

    def show_choice(self, text: str) -> None:
        short = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, 200)
        self.setText(f"\N{LEFT-TO-RIGHT MARK}{literal(short)}\N{LEFT-TO-RIGHT MARK}  ")
