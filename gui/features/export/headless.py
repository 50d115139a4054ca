"""Painting for the command line, which has no display."""

from functools import cache
from pathlib import Path

from PySide6.QtGui import QGuiApplication

from chalkstep.engine.base.errors import Progress
from chalkstep.engine.features.export.orders import Files, Order
from chalkstep.engine.session.session import Session
from chalkstep.gui.features.export import making


@cache
def _application() -> object:
    """Fonts need one. It is kept until the process ends."""
    return QGuiApplication.instance() or QGuiApplication(["chalkstep", "-platform", "offscreen"])


def paint(session: Session, order: Order, path: Path, progress: Progress) -> Files:
    _application()
    return making.paint(session, order, path, progress)
