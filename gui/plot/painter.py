"""Painting a scene's marks with QPainter."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from pyqtgraph.functions import arrayToQPolygonF
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.scene.marks import (
    Boxes,
    Button,
    Curve,
    Dial,
    Image,
    Ink,
    Labels,
    Lines,
    Mark,
    Points,
    Tiles,
)
from chalkstep.gui.base import theme
from chalkstep.gui.plot.boxes import paint_boxes
from chalkstep.gui.plot.dials import paint_dial
from chalkstep.gui.plot.images import coloured, image_of
from chalkstep.gui.plot.mapping import FAR, Mapping, draw_segments, joined
from chalkstep.gui.plot.markers import COLOURS, PointPainter, is_vector, stamp
from chalkstep.gui.plot.retracing import Trace
from chalkstep.gui.plot.text import LEADS, Writer

STRENGTH_LEVELS = 6
MOST_PULSES = 400
SMOOTH_SIDE = 480


def line_pen(colour: QColor, width: float, *, dashed: bool = False) -> QPen:
    pen = QPen(colour, width)
    # Square caps close the joints between segments; round ones are many times slower.
    pen.setCapStyle(
        Qt.PenCapStyle.FlatCap if dashed or colour.alpha() < 255 else Qt.PenCapStyle.SquareCap
    )
    if dashed:
        pen.setDashPattern([4, 3])
    return pen


def button_box(mark: Button, mapping: Mapping) -> QRectF:
    x, y = mapping.pixels(np.array(mark.at)).tolist()
    return QRectF(round(x - mark.width / 2) + 0.5, round(y) - 9.5, mark.width, 20)


class MarkPainter:
    """Paints marks in order. `progress` runs from 0 to 1 during a glide, and drives pulses."""

    def __init__(self) -> None:
        self._points = PointPainter()
        self._traces: list[Trace] = []
        self._traced: object = None  # all else that decides how a mark is painted

    def paint(
        self, painter: QPainter, marks: Sequence[Mark], mapping: Mapping, progress: float = 1.0
    ) -> None:
        def work(painter: QPainter, mark: Mark) -> None:
            painter.setOpacity(mark.opacity)
            match mark:
                case Points():
                    self._points.paint(painter, mark, mapping)
                case Lines():
                    _lines(painter, mark, mapping, progress)
                case Curve():
                    _curve(painter, mark, mapping)
                case Image():
                    _image(painter, mark, mapping)
                case Tiles():
                    _tiles(painter, mark, mapping)
                case Boxes():
                    _boxes(painter, mark, mapping)
                case Labels():
                    _labels(painter, mark, mapping)
                case Button():
                    _button(painter, mark, mapping)
                case Dial():
                    paint_dial(painter, mark, mapping)

        device = is_vector(painter), painter.deviceTransform().m11()
        if (traced := (mapping, progress, theme.current(), device)) != self._traced:
            self._traced, self._traces = traced, []
        del self._traces[len(marks) :]
        self._traces += [Trace() for _ in range(len(marks) - len(self._traces))]
        for trace, mark in zip(self._traces, marks, strict=True):
            trace.paint(painter, mark, work)
        painter.setOpacity(1.0)


def _by_ink(ink: Ink | Ints) -> list[tuple[Ink, Bools | slice]]:
    if not isinstance(ink, np.ndarray):
        return [(ink, slice(None))]
    styles = np.where(ink < 0, -1, ink % COLOURS)
    return [(style, styles == style) for style in np.unique(styles).tolist()]


def _lines(painter: QPainter, mark: Lines, mapping: Mapping, progress: float) -> None:
    if not len(mark.xy):
        return
    segments = mapping.pixels(mark.xy)
    if mark.strength is None:
        for ink, chosen in _by_ink(mark.ink):
            painter.setPen(line_pen(theme.colour(ink), mark.width, dashed=mark.dashed))
            draw_segments(painter, mapping.clipped(segments[chosen]))
            if mark.arrow:
                _arrow_heads(painter, segments[chosen], mapping, theme.colour(ink), mark.width)
    else:
        size = np.ceil(np.fmax(np.abs(mark.strength), 1e-9).clip(max=1) * STRENGTH_LEVELS)
        levels = (2 * size + (mark.strength >= 0)).astype(np.int64)  # the strongest go on top
        inside, start = mapping.within(segments, 20).all(), 0
        ordered = segments[levels.argsort(kind="stable")]
        for level, count in enumerate(np.bincount(levels).tolist()):
            if count:
                painter.setPen(_strength_pen(level, mark.width, mark.dashed, theme.current()))
                same, start = ordered[start : start + count], start + count
                draw_segments(painter, same if inside else mapping.clipped(same))
    if mark.flow and progress < 1:
        some = mapping.clipped(segments[:: 1 + len(segments) // MOST_PULSES])
        along = progress if mark.flow > 0 else 1 - progress
        stamp(painter, some[:, 0] + along * (some[:, 1] - some[:, 0]), "circle", "accent", 6)


@lru_cache(maxsize=128)
def _strength_pen(level: int, width: float, dashed: bool, look: theme.Theme) -> QPen:
    """Odd levels are above zero."""
    share = level // 2 / STRENGTH_LEVELS
    colour = theme.colour("plus" if level % 2 else "minus", 0.15 + 0.8 * share)
    return line_pen(colour, max(1.0, width * share), dashed=dashed)


def _arrow_heads(
    painter: QPainter, segments: Floats, mapping: Mapping, colour: QColor, width: float
) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    for start, end in segments[mapping.within(segments[:, 1], 20)].tolist():
        if (length := math.dist(start, end)) > 3:
            along = (QPointF(*end) - QPointF(*start)) * min(1, (6 + 2.5 * width) / length)
            side, tip = QPointF(-along.y(), along.x()) * 0.42, QPointF(*end) + along * 0.3
            painter.drawPolygon(QPolygonF([tip, tip - along + side, tip - along - side]))


def _polygon(pixels: Floats) -> QPolygonF:
    polygon: QPolygonF = arrayToQPolygonF(*pixels.clip(-FAR, FAR).T)
    return polygon


def _curve(painter: QPainter, mark: Curve, mapping: Mapping) -> None:
    if len(mark.xy) < 2:
        return
    pixels = mapping.pixels(mark.xy)
    if mark.fill:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(mark.ink, mark.fill))
        painter.drawPolygon(_polygon(pixels))
        pixels = np.concatenate([pixels, pixels[:1]])
    if not mark.width:
        return
    jagged = False
    if mark.by_step and not is_vector(painter):
        pixels = _thinned(pixels)
        # Wide, smoothed strokes would take milliseconds on a curve that zigzags.
        climb = np.abs(np.diff(pixels[:, 1])).sum()
        jagged = len(pixels) > 100 and climb > 8 * min(60, mapping.area.height())
    width = 1.0 if jagged else mark.width
    painter.setPen(line_pen(theme.colour(mark.ink), width, dashed=mark.dashed))
    segments = mapping.clipped(joined(pixels))
    if not mark.dashed:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not jagged)
        draw_segments(painter, segments)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    elif len(segments):
        # Dashes restart with every segment, so a dashed curve is drawn in unbroken runs.
        gaps = np.flatnonzero(np.abs(segments[1:, 0] - segments[:-1, 1]).max(axis=1) > 0.01)
        for run in np.split(segments, gaps + 1):
            painter.drawPolyline(_polygon(np.concatenate([run[:, 0], run[-1:, 1]])))


def _thinned(pixels: Floats) -> Floats:
    """The two ends, and the highest and lowest point in every three pixel columns, in order."""
    columns, y, last = pixels[:, 0] // 3, pixels[:, 1], len(pixels) - 1
    starts = np.flatnonzero(np.diff(columns, prepend=-np.inf))
    if 2 * len(starts) >= len(pixels):
        return pixels
    kept, counts = [np.array([0, last])], np.diff(starts, append=len(y))
    for extreme in (np.minimum, np.maximum):
        reached = y == extreme.reduceat(y, starts).repeat(counts)
        kept.append(np.minimum.reduceat(np.where(reached, np.arange(len(y)), last), starts))
    return pixels.take(np.unique(np.concatenate(kept)), axis=0)


def _image(painter: QPainter, mark: Image, mapping: Mapping) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, mark.smooth)
    image = image_of(mark)
    if mark.smooth and is_vector(painter) and max(image.width(), image.height()) < SMOOTH_SIDE:
        # A file cannot ask its reader to smooth an image, so it gets one that is smooth already.
        kept, smooth = (
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        image = image.scaled(SMOOTH_SIDE, SMOOTH_SIDE, kept, smooth)
    painter.drawImage(mapping.box(mark.rect), image)
    painter.restore()


def _tiles(painter: QPainter, mark: Tiles, mapping: Mapping) -> None:
    count, rows, columns = mark.codes.shape
    if not count:
        return
    sheet = coloured(mark.codes[:, ::-1].reshape(count * rows, columns), mark.palette)
    side = max(2, round(mark.size))
    corners = np.rint(mapping.pixels(mark.xy) - side / 2).tolist()
    boxes = [QRectF(x, y, side, side) for x, y in corners]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    paper = theme.colour("paper")
    for index, box in enumerate(boxes):
        painter.fillRect(box, paper)
        painter.drawImage(box, sheet, QRectF(0, index * rows, columns, rows))
    if side >= 8:
        painter.setPen(theme.colour("muted"))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRects(boxes)
    painter.restore()


def _boxes(painter: QPainter, mark: Boxes, mapping: Mapping) -> None:
    if not len(mark.xy):
        return
    left, top, right, bottom = mapping.edges
    corners = mapping.pixels(mark.xy).clip((left - 20, top - 20), (right + 20, bottom + 20))
    corners = np.floor(np.sort(corners, axis=1))
    for ink, chosen in _by_ink(mark.ink):
        paint_boxes(painter, corners[chosen], mark, ink)


def _labels(painter: QPainter, mark: Labels, mapping: Mapping) -> None:
    if not len(mark.texts):
        return
    writer, paper = Writer(painter, mark.size, bold=mark.bold), theme.colour("paper", 0.85)
    painter.setPen(theme.colour(mark.ink))
    pixels = mapping.pixels(mark.xy) + mark.offset
    visible = np.flatnonzero(mapping.within(pixels, 60))
    for index, (x, y) in zip(visible.tolist(), pixels[visible].tolist(), strict=True):
        text = mark.texts[index]
        if mark.angle:
            painter.save()
            painter.translate(x, y)
            painter.rotate(-mark.angle)
            writer.write(text, 0, 0, mark.align, mark.room)
            painter.restore()
            continue
        if mark.backed and text:
            width, height = writer.width(text, mark.room), writer.height
            left = x - LEADS[mark.align] * width
            painter.fillRect(QRectF(left - 3, y - height / 2, width + 6, height), paper)
        writer.write(text, x, y, mark.align, mark.room)


def _button(painter: QPainter, mark: Button, mapping: Mapping) -> None:
    box = button_box(mark, mapping)
    painter.setPen(theme.colour("faint"))
    painter.setBrush(QColor(theme.current().window))
    painter.drawRoundedRect(box, 6, 6)
    painter.setPen(theme.colour("text" if mark.changes else "faint"))
    x, y = box.center().x(), box.center().y()
    Writer(painter, 13 if len(mark.text) == 1 else 12).write(mark.text, x, y, "centre", mark.width)
