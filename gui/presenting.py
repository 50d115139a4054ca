"""Full screen for the lecture theatre: large type, thick lines and no settings."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from gui import theme

LEAST_MAGNIFICATION = 1.2
DESIGN_HEIGHT = 620  # pixels: a screen this high would need no magnification


class Presenter:
    """Switches a window in and out of presenting."""

    def __init__(self, window: QWidget, clutter: Sequence[QWidget]) -> None:
        self._window, self._clutter = window, clutter
        self._before = Qt.WindowState.WindowNoState

    def present(self, on: bool) -> None:
        window = self._window
        scale = max(LEAST_MAGNIFICATION, window.screen().size().height() / DESIGN_HEIGHT)
        theme.magnify(round(scale, 1) if on else 1.0)
        for widget in self._clutter:  # after magnifying, which panels notice as they are resized
            widget.setVisible(not on)
        if on:
            self._before = window.windowState()
        window.setWindowState(Qt.WindowState.WindowFullScreen if on else self._before)
