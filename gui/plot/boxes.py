"""Painting rectangles of one look."""

import math
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen, QPixmap

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.scene.marks import Boxes, Ink
from chalkstep.gui.base import theme
from chalkstep.gui.plot.markers import is_vector

MOST_REPEATED = 20  # if more rounded boxes repeat a size they are stamped, as smoothing is slow
LARGEST_STAMP = 200  # pixels a side

Look = tuple[Ink, float, float, float]  # the ink, and the mark's width, fill and radius


def paint_boxes(painter: QPainter, corners: Floats, mark: Boxes, ink: Ink) -> None:
    """`corners` are whole pixels: each box's top left, then its bottom right."""
    look, ratio = (ink, mark.width, mark.fill, mark.radius), painter.deviceTransform().m11()
    boxes = [(x, y, right - x, bottom - y) for (x, y), (right, bottom) in corners.tolist()]
    on_screen = not is_vector(painter)
    pen = _dress(painter, look)
    if not mark.radius:  # square corners on whole pixels need no smoothing
        if on_screen and mark.width and 1 < mark.width * ratio < 1.5:
            pen.setWidth(0)  # one pixel of the screen; a wider line is slow, and comes out uneven
            painter.setPen(pen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for box in boxes:
            painter.drawRect(QRectF(*box))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        return
    repeated = len(boxes) - len({box[2:] for box in boxes})
    stamped, rim = on_screen and repeated > MOST_REPEATED, math.ceil(mark.width)
    for x, y, width, height in boxes:
        if stamped and max(width, height) <= LARGEST_STAMP:
            at = QPointF(round((x - rim) * ratio), round((y - rim) * ratio)) / ratio
            painter.drawPixmap(at, _stamp(width, height, look, ratio, theme.current()))
        else:
            _draw_rounded(painter, QRectF(x, y, width, height), mark.radius)


def _dress(painter: QPainter, look: Look) -> QPen:
    ink, width, fill, _ = look
    pen = QPen(theme.colour(ink), width) if width else QPen(Qt.PenStyle.NoPen)
    painter.setPen(pen)
    painter.setBrush(theme.colour(ink, fill) if fill else Qt.BrushStyle.NoBrush)
    return QPen(pen)


def _draw_rounded(painter: QPainter, box: QRectF, radius: float) -> None:
    painter.drawRoundedRect(box.translated(0.5, 0.5), radius, radius)


@lru_cache(maxsize=256)
def _stamp(width: float, height: float, look: Look, ratio: float, _: theme.Theme) -> QPixmap:
    rim = math.ceil(look[1])
    pixmap = QPixmap(*(math.ceil((side + 2 * rim + 1) * ratio) for side in (width, height)))
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _dress(painter, look)
        _draw_rounded(painter, QRectF(rim, rim, width, height), look[3])
    return pixmap
