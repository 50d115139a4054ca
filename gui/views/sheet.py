"""A whole picture: figures and legend above, the marks with their axes, and a caption below."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from engine.scene.marks import Key, Mark, Panel, Scene
from gui import theme
from gui.views.axes import BOTTOM_MARGIN, LEFT_MARGIN, paint_axes
from gui.views.mapping import Mapping
from gui.views.markers import draw_marker
from gui.views.painter import MarkPainter, line_pen, metrics

HEADER, FOOTER, EDGE = 22, 32, 4
CAPTION_SIZE = 11


def drawing_area(panel: Panel, size: QSize) -> QRectF:
    """Where the marks go. It depends on no scene, so the layout holds still during a run."""
    plot = panel.kind == "plot"
    left, top = (LEFT_MARGIN + EDGE, HEADER) if plot else (0, 0)
    right, bottom = (2 * EDGE, FOOTER + BOTTOM_MARGIN) if plot else (0, FOOTER)
    width, height = size.width() - left - right, size.height() - top - bottom
    return QRectF(left, top, max(40, width), max(40, height))


class Sheet:
    """Paints scenes on any paint device."""

    def __init__(self) -> None:
        self._marks = MarkPainter()

    def paint(
        self,
        painter: QPainter,
        size: QSize,
        scene: Scene,
        mapping: Mapping,
        marks: list[Mark],
        progress: float = 1.0,
    ) -> None:
        if scene.axes:
            paint_axes(painter, scene.axes, mapping)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(mapping.area.toRect())
        self._marks.paint(painter, marks, mapping, progress)
        painter.setClipping(False)
        footer = QRectF(EDGE, size.height() - FOOTER, size.width() - 2 * EDGE, FOOTER)
        # A diagram has no header, so its figures and legend take the caption's first line.
        line = HEADER / 2 - 1
        if not mapping.area.top():
            line = footer.top() + 8
            if scene.facts or scene.legend:
                footer.setTop(footer.top() + 16)
        end = _facts(painter, scene.facts, mapping.area.left() or EDGE, line)
        _legend(painter, scene.legend, end, size.width() - 2 * EDGE, line)
        painter.setFont(theme.font(CAPTION_SIZE))
        painter.setPen(theme.colour("muted"))
        lines = 1.85 if footer.height() == FOOTER else 1.0
        caption = metrics(CAPTION_SIZE).elidedText(
            scene.caption, Qt.TextElideMode.ElideRight, footer.width() * lines
        )
        painter.drawText(footer, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, caption)
        painter.restore()


def _facts(painter: QPainter, facts: Sequence[tuple[str, str]], x: float, y: float) -> float:
    """Paint names and values from the left; returns where they end."""
    for name, value in facts:
        painter.setFont(theme.font(12))
        painter.setPen(theme.colour("muted"))
        painter.drawText(QPointF(x, y + 4), name)
        x += metrics(12).horizontalAdvance(name) + 5
        painter.setFont(theme.font(12, bold=True))
        painter.setPen(theme.colour("text"))
        painter.drawText(QPointF(x, y + 4), value)
        # Room comes in steps, so that a changing number does not shake its neighbours.
        x += (metrics(12, True).horizontalAdvance(value) // 24 + 1) * 24 + 6
    return x


def _legend(painter: QPainter, keys: Sequence[Key], left: float, right: float, y: float) -> None:
    """As many keys as fit, against the right edge."""
    widths = [metrics(11).horizontalAdvance(key.label) + 30 for key in keys]
    while widths and sum(widths) - 10 > right - left:
        widths.pop()
    x = right - sum(widths) + 10
    painter.setFont(theme.font(11))
    for key, width in zip(keys, widths, strict=False):
        if key.sign == "line" or key.sign == "dashed":
            painter.setPen(line_pen(theme.colour(key.ink), 1.6, dashed=key.sign == "dashed"))
            painter.drawLine(QLineF(x, y, x + 15, y))
        else:
            draw_marker(painter, QPointF(x + 9, y), key.sign, key.ink, 10)
        painter.setPen(theme.colour("muted"))
        painter.drawText(QPointF(x + 20, y + 4), key.label)
        x += width
