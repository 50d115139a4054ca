"""Painting for the command line, which has no display."""

from functools import cache
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from engine.errors import Progress
from engine.exporting.orders import Files, Order
from engine.session import Session
from gui.export import making


@cache
def _application() -> object:
    """Fonts need one. It is kept until the process ends."""
    return QGuiApplication.instance() or QGuiApplication(["chalkstep", "-platform", "offscreen"])


def paint(session: Session, order: Order, path: Path, progress: Progress) -> Files:
    _application()
    return making.paint(session, order, path, progress)
