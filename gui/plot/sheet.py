"""What stands round a plot: figures and legend above it, and a caption below."""

from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize
from PySide6.QtGui import QPainter

from chalkstep.engine.scene.marks import Key, Panel, Scene
from chalkstep.gui.base import theme
from chalkstep.gui.plot.axes import BOTTOM_MARGIN, LEFT_MARGIN, left_margin
from chalkstep.gui.plot.mapping import Mapping
from chalkstep.gui.plot.markers import draw_marker
from chalkstep.gui.plot.painter import line_pen
from chalkstep.gui.plot.text import Writer, metrics
from chalkstep.gui.plot.view_box import BAR_ROOM

HEADER, FOOTER, EDGE = 22, 32, 4
CAPTION_SIZE = KEY_SIZE = 11
TITLE_GAP = 40  # pixels, which also leave room for a power of ten
NARROW = 400  # pixels; a header with less does not count its rows
KEY_ROOM = 240  # pixels for a label


def drawing_area(panel: Panel, size: QSize, scene: Scene | None = None) -> QRectF:
    """Where the marks go. A scene's colour bar and categories take room, but no number does."""
    plot = panel.kind == "plot"
    left, top = (LEFT_MARGIN + EDGE, HEADER) if plot else (0, 0)
    right, bottom = (2 * EDGE, FOOTER + BOTTOM_MARGIN) if plot else (0, FOOTER)
    if plot and scene and scene.axes:
        left = left_margin(scene.axes[1]) + EDGE
    if scene and scene.colour_bar:
        right = BAR_ROOM + EDGE
    width, height = size.width() - left - right, size.height() - top - bottom
    return QRectF(left, top, max(40, width), max(40, height))


def paint_margins(painter: QPainter, size: QSize, scene: Scene, mapping: Mapping) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    footer = QRectF(EDGE, size.height() - FOOTER, size.width() - 2 * EDGE, FOOTER)
    # A diagram has no header, so its figures and legend take the caption's first line.
    line = HEADER / 2 - 1
    if not mapping.area.top():
        line = footer.top() + 8
        if scene.facts or scene.legend:
            footer.setTop(footer.top() + 16)
    right = size.width() - 2 * EDGE
    end = _facts(painter, scene, mapping.area.left() or EDGE, right, line)
    # Keys that the header has no room for go beside the title of the horizontal axis.
    beside = float(right)
    if scene.axes:
        half = Writer(painter, 12).width(scene.axes[0].title) / 2 + TITLE_GAP
        beside = mapping.area.center().x() + half
    parts = _shared_out(scene.legend, right - end, right - beside)
    for keys, y in zip(parts, (line, mapping.area.bottom() + 25), strict=True):
        paint_keys(painter, keys, right - _span(keys), y)
    writer = Writer(painter, CAPTION_SIZE)
    painter.setPen(theme.colour("muted"))
    lines = _wrapped(scene.caption, int(footer.width()), int(footer.height() // 16))
    for index, text in enumerate(lines):
        y = footer.center().y() + 14 * (index - (len(lines) - 1) / 2)
        writer.write(text, footer.left(), y, room=footer.width())
    painter.restore()


@lru_cache(maxsize=64)
def _wrapped(text: str, width: int, most: int) -> list[str]:
    """Lines that fit the width, except that the last takes all that is left."""
    lines = [""]
    for word in text.split():
        longer = f"{lines[-1]} {word}".lstrip()
        if len(lines) < most and metrics(CAPTION_SIZE).horizontalAdvance(longer) > width - 1:
            lines.append(word)
        else:
            lines[-1] = longer
    return lines


def _facts(painter: QPainter, scene: Scene, x: float, right: float, y: float) -> float:
    """Paint names and values from the left, as many as fit; returns where they end."""
    if scene.rows and scene.facts:
        brief = right - x < NARROW and "training" in scene.rows
        painter.setPen(theme.colour("muted"))
        x += Writer(painter, 12).write("training:" if brief else f"{scene.rows}:", x, y) + 8
    for index, (name, value) in enumerate(scene.facts):
        if index and x + metrics(12).horizontalAdvance(f"{name} {value}") > right + EDGE:
            break
        painter.setPen(theme.colour("muted"))
        x += Writer(painter, 12).write(name, x, y) + 5
        painter.setPen(theme.colour("text"))
        # Room comes in steps, so that a changing number does not shake its neighbours.
        x += (Writer(painter, 12, bold=True).write(value, x, y) // 24 + 1) * 24 + 6
    return x


def _span(keys: Sequence[Key]) -> float:
    return sum(map(key_width, keys)) - 10


def _fitting(keys: list[Key], room: float) -> list[Key]:
    return next((keys[:n] for n in range(len(keys), 0, -1) if _span(keys[:n]) <= room), [])


def _shared_out(legend: Sequence[Key], above: float, below: float) -> tuple[list[Key], list[Key]]:
    """The keys for two lines with this much room: all together, or at least the classes."""
    keys, classes = list(legend), [key for key in legend if key.sign == "class"]
    others = [key for key in legend if key.sign != "class"]
    for upper, lower in ((keys, []), ([], keys), (others, classes), (classes, others)):
        if _fitting(upper, above) == upper and _fitting(lower, below) == lower:
            return upper, lower
    upper = _fitting(keys, above)
    return upper, _fitting(keys[len(upper) :], below)


def key_width(key: Key) -> float:
    return min(metrics(KEY_SIZE).horizontalAdvance(key.label), KEY_ROOM) + 30


def paint_keys(painter: QPainter, keys: Sequence[Key], x: float, y: float) -> None:
    writer = Writer(painter, KEY_SIZE)
    for key in keys:
        match key.sign:
            case "line" | "dashed":
                painter.setPen(line_pen(theme.colour(key.ink), 1.6, dashed=key.sign == "dashed"))
                painter.drawLine(QLineF(x, y, x + 15, y))
            case shape:
                draw_marker(painter, QPointF(x + 9, y), shape, key.ink, 10)
        painter.setPen(theme.colour("muted"))
        writer.write(key.label, x + 20, y, room=KEY_ROOM + 1)
        x += key_width(key)
