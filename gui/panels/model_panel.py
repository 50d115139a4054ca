"""The algorithm's own pictures, one tab each."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabBar, QWidget

from chalkstep.engine.scene.marks import CANVAS, Panel
from chalkstep.gui.base.widgets import Card, column, literal, row, small_button
from chalkstep.gui.plot.scene_view import SceneView


class ModelPanel(Card):
    """One view, pointed at whichever panel's tab is chosen. Any `code` has the last tab."""

    def __init__(self, code: QWidget | None = None) -> None:
        super().__init__()
        self._code = code
        self._panels: tuple[Panel, ...] = ()
        self.view = SceneView(CANVAS)
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.setAccessibleName("Pictures of the model")
        self.tabs.currentChanged.connect(self._show_tab)
        self._fit = small_button("fit", "Show the whole picture again")
        self._fit.clicked.connect(lambda: self.view.look_at(None))
        self._fit.hide()
        self.view.view_changed.connect(self._show_fit)
        self._column = column(row(self.tabs, None, self._fit), self.view, gap=0, margin=1)
        self._column.setStretch(1, 1)
        self.setLayout(self._column)
        if code:
            self._column.addWidget(code, 1)
            code.hide()

    @property
    def shows_code(self) -> bool:
        return self.tabs.currentIndex() == len(self._panels)

    def add_footer(self, footer: QWidget) -> None:
        self._column.addWidget(footer)

    def show_panels(self, panels: tuple[Panel, ...]) -> None:
        """Offer these tabs, staying on the same picture if it is still among them."""
        if panels == self._panels:
            return
        self._panels, reading = panels, self.shows_code
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for panel in panels:
            self.tabs.addTab(literal(panel.title))
        if self._code:
            self.tabs.setTabToolTip(self.tabs.addTab("Code"), "The algorithm in plain Python")
        index = panels.index(self.view.panel) if self.view.panel in panels else 0
        self._point_at(panels[index])
        self.tabs.setCurrentIndex(len(panels) if reading else index)
        self.tabs.blockSignals(False)
        self._show_tab(self.tabs.currentIndex())

    def _show_tab(self, index: int) -> None:
        if self._code:
            self._code.setVisible(self.shows_code)
            self.view.setHidden(self.shows_code)
            self._show_fit()
        if not self.shows_code:
            self._point_at(self._panels[index])

    def _point_at(self, panel: Panel) -> None:
        if panel != self.view.panel:
            self.view.set_panel(panel)
            self.view.view_changed.emit()

    def _show_fit(self) -> None:
        self._fit.setVisible(self.view.camera is not None and not self.shows_code)
