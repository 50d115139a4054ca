"""Short pieces of text, laid out once and painted many times."""

from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QStaticText

from chalkstep.gui.base import theme

LEADS = {"left": 0.0, "centre": 0.5, "right": 1.0}


@cache
def metrics(size: float, bold: bool = False) -> QFontMetricsF:
    return QFontMetricsF(theme.font(size, bold=bold))


def elided(text: str, size: float, room: float) -> str:
    return metrics(size).elidedText(text, Qt.TextElideMode.ElideRight, room)


@lru_cache(maxsize=4096)
def _laid_out(text: str, size: float, bold: bool, room: int | None) -> tuple[QStaticText, float]:
    measure = metrics(size, bold)
    width = measure.horizontalAdvance(text)
    if room is not None and width > room:
        text = measure.elidedText(text, Qt.TextElideMode.ElideRight, room)
        width = measure.horizontalAdvance(text)
    static = QStaticText(text)
    static.setTextFormat(Qt.TextFormat.PlainText)
    return static, width


class Writer:
    """Writes single lines in one font and the painter's pen, each centred on a height."""

    def __init__(self, painter: QPainter, size: float, *, bold: bool = False) -> None:
        self._painter, self._size, self._bold = painter, size, bold
        measure = metrics(size, bold)
        self._rise = measure.ascent() - measure.capHeight() / 2
        self.height = measure.height()
        painter.setFont(theme.font(size, bold=bold))

    def width(self, text: str, room: float | None = None) -> float:
        return _laid_out(text, self._size, self._bold, None if room is None else int(room))[1]

    def write(
        self, text: str, x: float, y: float, align: str = "left", room: float | None = None
    ) -> float:
        """Returns the width taken. Text wider than `room` is shortened."""
        static, width = _laid_out(text, self._size, self._bold, None if room is None else int(room))
        self._painter.drawStaticText(QPointF(x - LEADS[align] * width, y - self._rise), static)
        return width
