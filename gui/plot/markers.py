"""Painting points: as shapes while they can be told apart, and as one image when they are many."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
)

from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.scene.marks import MOST_SHAPES, Blend, Ink, Points, Shape
from chalkstep.gui.base import theme
from chalkstep.gui.plot.images import indexed
from chalkstep.gui.plot.mapping import Mapping, as_qt
from chalkstep.gui.plot.point_raster import PointRaster

MOST_VECTORS = 5000  # in an exported drawing
MOST_CROWDS = 4  # training, validation and test points, and one of an algorithm's own
SMALLEST, LARGEST = 2, 200  # pixels across a marker
MARKER_SHARE, RING_SHARE = 0.68, 0.86  # of the way to the next point of a pile
SHAPE_NAMES = (
    *("circle", "triangle", "square", "diamond", "wedge", "plus", "pentagon", "cross", "star"),
)
COLOURS = len(theme.LIGHT.classes)


def usual_size(count: int) -> float:
    return 13.0 if count <= 20 else 10.0 if count <= 100 else 8.0 if count <= 600 else 6.0


@cache
def _outline(name: str) -> QPainterPath:
    """A shape about one unit across, with about the weight of a circle of that size."""
    path = QPainterPath()
    if name == "circle":
        path.addEllipse(QPointF(), 0.5, 0.5)
        return path
    arm = [(0.6, -18.0), (0.6, 18.0), (0.27, 45.0)]
    # Each corner's radius and angle within one repeat, the number of repeats, and the first turn.
    corners, repeats, turn = {
        "triangle": ([(0.68, 0.0)], 3, 0),
        "wedge": ([(0.68, 0.0)], 3, 180),
        "square": ([(0.62, 0.0)], 4, 45),
        "diamond": ([(0.64, 0.0)], 4, 0),
        "pentagon": ([(0.56, 0.0)], 5, 0),
        "plus": (arm, 4, 0),
        "cross": (arm, 4, 45),
        "star": ([(0.72, 0.0), (0.33, 36.0)], 5, 0),
    }[name]
    around = [
        (r, math.radians(a + turn + 360 * i / repeats)) for i in range(repeats) for r, a in corners
    ]
    path.addPolygon(QPolygonF([QPointF(r * math.sin(a), -r * math.cos(a)) for r, a in around]))
    path.closeSubpath()
    return path


def _colour(ink: Ink | Blend, opacity: float = 1.0) -> QColor:
    if not isinstance(ink, Blend):
        return theme.colour(ink, opacity)
    both = [(c.red(), c.green(), c.blue()) for c in map(theme.colour, (ink.first, ink.second))]
    red, green, blue = (round(a + ink.share * (b - a)) for a, b in zip(*both, strict=True))
    return theme.colour((red, green, blue), opacity)


def draw_marker(painter: QPainter, at: QPointF, shape: Shape, ink: Ink, size: float) -> None:
    _draw_markers(painter, [at], shape, ink, size)


def _draw_markers(
    painter: QPainter, places: list[QPointF], shape: Shape, ink: Ink | Blend, size: float
) -> None:
    if shape == "ring":
        painter.setPen(QPen(_colour(ink), 2.2 if size > 20 else min(1.2, size / 9)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for at in places:
            painter.drawEllipse(at, size / 2, size / 2)
        return
    name: str = shape
    if shape in ("class", "hollow", "centroid"):
        own = ink.first if isinstance(ink, Blend) else ink
        style = own % COLOURS if isinstance(own, int) and own >= 0 else 0
        name = SHAPE_NAMES[style % len(SHAPE_NAMES)]
    painter.save()
    rim = min(0.9, size / 7)
    edge = (theme.colour("text"), 2.2) if shape == "centroid" else (theme.colour("paper"), rim)
    if shape == "hollow":
        edge = _colour(ink), min(1.6, size / 4)
    pen = QPen(edge[0], edge[1])
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.setBrush(_colour("paper" if shape == "hollow" else ink))
    outline = QTransform.fromScale(size, size).map(_outline(name))
    for at in places:
        painter.drawPath(outline.translated(at))
    painter.restore()


@lru_cache(maxsize=1024)
def sprite(shape: Shape, ink: Ink | Blend, size: float, ratio: float, look: theme.Theme) -> QPixmap:
    """One marker in the middle of a square, at `ratio` device pixels to a pixel."""
    side = 2 * math.ceil((0.75 * size + 2) * ratio)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        _draw_markers(painter, [QPointF()], shape, ink, size)
    return pixmap


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


def stamp(painter: QPainter, pixels: Floats, shape: Shape, ink: Ink | Blend, size: float) -> None:
    """The same marker at many places."""
    if len(pixels):
        _stamp_runs(painter, pixels, shape, [(len(pixels), ink, size)])


def _stamp_runs(
    painter: QPainter, pixels: Floats, shape: Shape, runs: Sequence[tuple[int, Ink | Blend, float]]
) -> None:
    """Each run says how many of the places come next, and their ink and size."""
    start = 0
    if is_vector(painter):
        places = [QPointF(x, y) for x, y in pixels.tolist()]
        for count, ink, size in runs:
            _draw_markers(painter, places[start : start + count], shape, ink, size)
            start += count
        return
    ratio, look = painter.deviceTransform().m11(), theme.current()
    # A fragment is: centre, source rectangle, scale, rotation, opacity.
    fragments = np.empty((len(pixels), 10))
    fragments[:] = 0, 0, 0, 0, 0, 0, 1 / ratio, 1 / ratio, 0, 1
    fragments[:, :2] = np.rint(pixels * ratio) / ratio
    for count, ink, size in runs:
        pixmap, own = sprite(shape, ink, size, ratio, look), fragments[start : start + count]
        own[:, 4:6], start = pixmap.width(), start + count
        painter.drawPixmapFragments(as_qt(own, QPainter.PixmapFragment), count, pixmap)


class PointPainter:
    """Remembers where crowds of points fall, since usually only their colours change."""

    def __init__(self) -> None:
        self._crowds: list[PointRaster] = []

    def paint(self, painter: QPainter, mark: Points, mapping: Mapping) -> None:
        if not (count := len(mark.xy)):
            return
        if count > MOST_SHAPES:
            crowd = self._crowd(mark.xy, mapping)
            if crowd.inside > (MOST_VECTORS if is_vector(painter) else MOST_SHAPES):
                _paint_crowd(painter, mark, crowd)
                return
            rows = np.flatnonzero(crowd.cells)
            pixels = mapping.pixels(mark.xy[rows])
        else:
            rows, pixels = np.arange(count), mapping.pixels(mark.xy)
        if any(mark.offset):
            pixels += mark.offset
        if not (visible := mapping.within(pixels, 30)).all():
            rows, pixels = rows[visible], pixels[visible]
        if len(rows):
            _paint_shapes(painter, mark, rows, pixels)

    def _crowd(self, xy: Floats, mapping: Mapping) -> PointRaster:
        known = [crowd for crowd in self._crowds if crowd.mapping == mapping]
        alike = [crowd for crowd in known if crowd.xy.shape == xy.shape]
        if same := [crowd for crowd in alike if crowd.xy is xy]:
            return same[0]
        crowd = alike[-1].moved_to(xy) if alike else PointRaster.of(xy, mapping)
        self._crowds = [*known, crowd][-MOST_CROWDS:]
        return crowd


def _paint_shapes(painter: QPainter, mark: Points, rows: Ints, pixels: Floats) -> None:
    """The larger go under the smaller."""
    usual = 18.0 if mark.shape == "centroid" else usual_size(len(mark.xy))
    shape: Shape = "hollow" if mark.hollow else mark.shape
    room, size = mark.room or math.inf, usual if mark.size is None else mark.size
    most = min(LARGEST, MARKER_SHARE * room)
    sizes: int | Ints
    if isinstance(size, np.ndarray):
        wanted = np.broadcast_to(size, len(mark.xy))[rows]
        sizes = np.rint(np.minimum(wanted, most)).clip(SMALLEST).astype(np.int64)
    else:
        sizes = max(SMALLEST, round(min(size, most)))
    if isinstance(sizes, int) and not isinstance(mark.ink, np.ndarray):
        stamp(painter, pixels, shape, mark.ink, largest := sizes)
    else:
        inks, codes = _coded_inks(mark, rows)
        groups = codes.astype(np.int64) + sizes * len(inks)
        counts = np.bincount(groups)
        kinds = np.flatnonzero(counts)[::-1].tolist()
        runs = [(int(counts[k]), inks[k % len(inks)], k // len(inks)) for k in kinds]
        _stamp_runs(painter, pixels.take((-groups).argsort(kind="stable"), axis=0), shape, runs)
        largest = runs[0][2]
    if mark.ringed is not None:
        across = min(20, largest + 6, RING_SHARE * room)
        stamp(painter, pixels[mark.ringed[rows]], "ring", "text", round(2 * across) / 2)


def _paint_crowd(painter: QPainter, mark: Points, crowd: PointRaster) -> None:
    inks, codes = _coded_inks(mark, crowd.on_top)
    # A byte has room for 255 inks and the blank, so a 256th shares with the one before.
    table = [0] + [_colour(each, 0.85).rgba() for each in inks[:255]]
    picture = crowd.picture(np.minimum(codes + 1, 255))
    painter.drawImage(QRectF(crowd.mapping.area), indexed(picture, table))


def _coded_inks(mark: Points, rows: Ints) -> tuple[Sequence[Ink | Blend], Ints]:
    """The inks that the mark may use, and which of them each of these points has."""
    if not isinstance(mark.ink, np.ndarray):
        return [mark.ink], np.zeros(len(rows), dtype=np.int64)
    own = mark.ink[rows]
    if mark.blends:
        return mark.blends, own
    if mark.colours is not None:
        return [(red, green, blue) for red, green, blue in mark.colours.tolist()], own
    return list(range(-1, COLOURS)), np.where(own < 0, 0, (own & (COLOURS - 1)) + 1)
