"""What the colours stand for, while presenting hides the bar that names them."""

from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from chalkstep.engine.scene.marks import Key
from chalkstep.gui.base import theme
from chalkstep.gui.plot.sheet import key_width, paint_keys
from chalkstep.gui.window import Window

HEIGHT = 16


class ClassLegend(QWidget):
    """It takes no room when there is no class to name."""

    def __init__(self, window: Window) -> None:
        super().__init__()
        self._window = window
        self.keys: list[Key] = []
        layout = (middle := window.centralWidget()) and middle.layout()
        assert isinstance(layout, QBoxLayout)
        layout.insertWidget(0, self)
        self.hide()
        window.commands["present"].toggled.connect(self._follow)
        window.controller.experiment_changed.connect(self._follow)
        window.tab_opened.connect(self._follow)

    def _follow(self) -> None:
        top = self._window.top
        names = top.classes.in_use if top.isHidden() and self._window.workspace.draws else ()
        self.keys = [Key(name, code, "class") for code, name in enumerate(names)]
        self.setFixedHeight(round(HEIGHT * theme.magnification()))
        self.setVisible(bool(names))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        factor = min(theme.magnification(), self.width() / max(1, sum(map(key_width, self.keys))))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(factor, factor)
            paint_keys(painter, self.keys, theme.GAP, self.height() / factor / 2 + 1)
