"""Where exports are painted.

Fonts and the painter's caches belong to the GUI thread. So an export computes and encodes on its
own thread, and hands each picture over to be painted between the window's events.
"""

from collections.abc import Callable, Generator
from concurrent.futures import Future
from functools import partial
from threading import current_thread, main_thread
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

from chalkstep.engine.base.errors import Progress
from chalkstep.gui.base import theme

T = TypeVar("T")


class _Courier(QObject):
    sent = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        if application := QCoreApplication.instance():  # this may be imported on any thread
            self.moveToThread(application.thread())
        self.sent.connect(self.deliver, Qt.ConnectionType.QueuedConnection)

    def deliver(self, work: Callable[[], Any], outcome: "Future[Any]") -> None:
        try:
            outcome.set_result(work())
        except Exception as error:  # noqa: BLE001 (it is raised again on the thread that waits)
            outcome.set_exception(error)


_COURIER = _Courier()


def painted(work: Callable[[], T], *, dark: bool = False) -> T:
    """Do `work` on the GUI thread, in the export's theme, and wait for it."""

    def themed() -> T:
        with theme.borrowed(theme.DARK if dark else theme.LIGHT):
            return work()

    if current_thread() is main_thread():
        return themed()
    outcome: Future[T] = Future()
    _COURIER.sent.emit(themed, outcome)
    return outcome.result()


def painted_in_turns(turns: Generator[float], progress: Progress) -> None:
    """Long work on the GUI thread, which gives way to the window whenever it yields progress."""
    try:
        while (done := painted(partial(next, turns, None))) is not None:
            progress(done)
    finally:
        painted(turns.close)  # its Qt objects must end on the thread where they began
