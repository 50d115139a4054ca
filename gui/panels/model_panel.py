"""The algorithm's own pictures, one tab each."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar, QWidget

from chalkstep.engine.scene.marks import CANVAS, Panel
from chalkstep.gui.base.widgets import Card, column, literal, row, small_button
from chalkstep.gui.plot.scene_view import SceneView


class ModelPanel(Card):
    """One view, pointed at whichever panel's tab is chosen. `pages` stand in for it."""

    def __init__(self, pages: Mapping[Panel, QWidget] | None = None) -> None:
        super().__init__()
        self._pages = pages or {}
        self._panels: tuple[Panel, ...] = ()
        self.chosen = CANVAS
        self.view = SceneView(CANVAS)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setStyleSheet("QTabBar::tab { padding: 5px 7px; }")  # the network has seven
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.setAccessibleName("Pictures of the model")
        self.tabs.currentChanged.connect(self._show_tab)
        self._fit = small_button("fit", "Show the whole picture again")
        self._fit.clicked.connect(lambda: self.view.look_at(None))
        self._fit.hide()
        self.view.view_changed.connect(self._show_fit)
        self._column = column(row(self.tabs, None, self._fit), self.view, margin=1)
        self._column.setStretch(1, 1)
        self.setLayout(self._column)
        for page in self._pages.values():
            self._column.addWidget(page, 1)
            page.hide()

    def add_footer(self, footer: QWidget) -> None:
        self._column.addWidget(footer)

    def show_panels(self, panels: tuple[Panel, ...]) -> None:
        """Offer these tabs, staying on the same one if it is still among them."""
        if panels == self._panels:
            return
        # A page that a choice has put in front of the others is what that choice is to show.
        wanted = panels[0] if panels[1:] == self._panels else self.chosen
        self._panels = panels
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for panel in panels:
            self.tabs.addTab(literal(panel.title))
        self.tabs.setCurrentIndex(panels.index(wanted) if wanted in panels else 0)
        self.tabs.blockSignals(False)
        if self.view.panel not in panels:
            self.view.set_panel(panels[0])
        self._show_tab(self.tabs.currentIndex())

    def _show_tab(self, index: int) -> None:
        before, self.chosen = self.chosen, self._panels[index]
        for panel, page in self._pages.items():
            page.setVisible(panel == self.chosen)
        self.view.setHidden(self.chosen in self._pages)
        if self.chosen not in self._pages and self.chosen != self.view.panel:
            self.view.set_panel(self.chosen)
        if self.chosen != before:
            self.view.view_changed.emit()

    def _show_fit(self) -> None:
        self._fit.setVisible(self.view.camera is not None and self.chosen not in self._pages)
