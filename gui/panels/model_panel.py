"""The algorithm's own pictures, one tab each."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar, QWidget

from chalkstep.engine.scene.marks import CANVAS, Panel
from chalkstep.gui.base.widgets import Card, column, literal, row, small_button
from chalkstep.gui.plot.scene_view import SceneView


class ModelPanel(Card):
    """One view, pointed at whichever panel's tab is chosen."""

    def __init__(self) -> None:
        super().__init__()
        self._panels: tuple[Panel, ...] = ()
        self.view = SceneView(CANVAS)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.setAccessibleName("Pictures of the model")
        self.tabs.currentChanged.connect(self._show_tab)
        self._fit = small_button("fit", "Show the whole picture again")
        self._fit.clicked.connect(lambda: self.view.look_at(None))
        self._fit.hide()
        self.view.view_changed.connect(lambda: self._fit.setVisible(self.view.camera is not None))
        self._column = column(row(self.tabs, None, self._fit), self.view, gap=0, margin=1)
        self._column.setStretch(1, 1)
        self.setLayout(self._column)

    def add_footer(self, footer: QWidget) -> None:
        self._column.addWidget(footer)

    def show_panels(self, panels: tuple[Panel, ...]) -> None:
        """Offer these tabs, staying on the same picture if it is still among them."""
        if panels == self._panels:
            return
        self._panels = panels
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for panel in panels:
            self.tabs.addTab(literal(panel.title))
        self.tabs.setCurrentIndex(panels.index(self.view.panel) if self.view.panel in panels else 0)
        self.tabs.blockSignals(False)
        self._show_tab(self.tabs.currentIndex())

    def _show_tab(self, index: int) -> None:
        if self._panels[index] != self.view.panel:
            self.view.set_panel(self._panels[index])
            self.view.view_changed.emit()
