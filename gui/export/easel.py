"""Where exports are painted.

Fonts and the painter's caches belong to the GUI thread. So an export computes and encodes on its
own thread, and hands each picture over to be painted between the window's events.
"""

from collections.abc import Callable
from concurrent.futures import Future
from threading import current_thread, main_thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from gui import theme

T = TypeVar("T")


class _Courier(QObject):
    sent = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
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
