"""Painting points: as shapes while they can be told apart, and as one image when they are many."""

import math
from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPaintEngine, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from engine.arrays import Floats, Ints
from engine.scene.marks import Ink, Points, Shape
from gui import theme
from gui.views.images import indexed
from gui.views.mapping import Mapping, as_qt

MOST_SHAPES = 2500
MOST_VECTORS = 5000  # in an exported drawing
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


def draw_marker(painter: QPainter, at: QPointF, shape: Shape, ink: Ink, size: float) -> None:
    if shape == "ring":
        painter.setPen(QPen(theme.colour(ink), 2.2 if size > 20 else 1.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(at, size / 2, size / 2)
        return
    name: str = shape
    if shape in ("class", "hollow", "centroid"):
        style = 0 if isinstance(ink, str) or ink < 0 else ink % COLOURS
        name = SHAPE_NAMES[style % len(SHAPE_NAMES)]
    painter.save()
    painter.translate(at)
    painter.scale(size, size)
    edge = (theme.colour("text"), 2.2) if shape == "centroid" else (theme.colour("paper"), 0.9)
    if shape == "hollow":
        edge = theme.colour(ink), 1.6
    pen = QPen(edge[0], edge[1] / size)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.setBrush(theme.colour("paper" if shape == "hollow" else ink))
    painter.drawPath(_outline(name))
    painter.restore()


@lru_cache(maxsize=1024)
def sprite(shape: Shape, ink: Ink, size: float, ratio: float, look: theme.Theme) -> QPixmap:
    """One marker in the middle of a square, at `ratio` device pixels to a pixel."""
    side = 2 * math.ceil((0.75 * size + 2) * ratio)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(ratio, ratio)
        draw_marker(painter, QPointF(), shape, ink, size)
    return pixmap


def is_vector(painter: QPainter) -> bool:
    return painter.paintEngine().type() != QPaintEngine.Type.Raster


def stamp(painter: QPainter, pixels: Floats, shape: Shape, ink: Ink, size: float) -> None:
    """The same marker at many places."""
    if not len(pixels):
        return
    if is_vector(painter):
        for x, y in pixels.tolist():
            draw_marker(painter, QPointF(x, y), shape, ink, size)
        return
    ratio = painter.deviceTransform().m11()
    pixmap = sprite(shape, ink, size, ratio, theme.current())
    # A fragment is: centre, source rectangle, scale, rotation, opacity.
    fragments = np.empty((len(pixels), 10))
    fragments[:, :2] = np.rint(pixels * ratio) / ratio
    fragments[:, 2:] = 0, 0, pixmap.width(), pixmap.height(), 1 / ratio, 1 / ratio, 0, 1
    painter.drawPixmapFragments(as_qt(fragments, QPainter.PixmapFragment), len(fragments), pixmap)


class PointPainter:
    """Remembers where a crowd of points falls, since usually only their colours change."""

    def __init__(self) -> None:
        self._placed: tuple[Floats, Mapping, Ints] | None = None

    def paint(self, painter: QPainter, mark: Points, mapping: Mapping) -> None:
        count = len(mark.xy)
        shown: slice | Ints = slice(None)
        if count > MOST_SHAPES:
            cells = self._cells(mark.xy, mapping)
            if np.count_nonzero(cells) > (MOST_VECTORS if is_vector(painter) else MOST_SHAPES):
                self._paint_crowd(painter, mark, mapping, cells)
                return
            shown = np.flatnonzero(cells)
        pixels = mapping.pixels(mark.xy[shown])
        visible = mapping.within(pixels, 30)
        pixels = pixels[visible]
        usual = 18.0 if mark.shape == "centroid" else usual_size(count)
        sizes = np.broadcast_to(usual if mark.size is None else mark.size, count)[shown][visible]
        sizes = np.rint(sizes).clip(2, 200).astype(np.int64)
        styles = np.zeros(len(pixels), dtype=np.int64)
        if isinstance(mark.ink, np.ndarray):
            styles = _style_codes(mark.ink[shown][visible])
        shape = "hollow" if mark.hollow else mark.shape
        groups = sizes * 32 + styles
        for group in np.unique(groups)[::-1].tolist():
            ink = group % 32 - 1 if isinstance(mark.ink, np.ndarray) else mark.ink
            stamp(painter, pixels[groups == group], shape, ink, group // 32)
        if mark.ringed is not None and len(pixels):
            ringed = pixels[mark.ringed[shown][visible]]
            stamp(painter, ringed, "ring", "text", min(20, int(sizes.max()) + 6))

    def _cells(self, xy: Floats, mapping: Mapping) -> Ints:
        """One more than each point's pixel number within the area, or 0 if it is outside."""
        if not self._placed or self._placed[0] is not xy or self._placed[1] != mapping:
            blocks = np.array_split(xy, 1 + len(xy) // 16_000)  # each stays in the cache
            self._placed = xy, mapping, np.concatenate([_cells_of(b, mapping) for b in blocks])
        return self._placed[2]

    @staticmethod
    def _paint_crowd(painter: QPainter, mark: Points, mapping: Mapping, cells: Ints) -> None:
        width, height = int(mapping.area.width()), int(mapping.area.height())
        inks: list[Ink] = (
            list(range(-1, COLOURS)) if isinstance(mark.ink, np.ndarray) else [mark.ink]
        )
        flat = np.zeros(width * height + 1, dtype=np.uint8)
        flat[cells] = _style_codes(mark.ink) + 1 if isinstance(mark.ink, np.ndarray) else 1
        codes = flat[1:].reshape(height, width)
        # Grow each dot into its empty neighbours, as far as the crowding allows.
        for grow in range(3 if len(cells) < 8000 else 2 if len(cells) < 30_000 else 1):
            near, far = (slice(1, None), slice(-1))[:: 1 if grow % 2 else -1]
            codes[near] += codes[far] * (codes[near] == 0)
            codes[:, near] += codes[:, far] * (codes[:, near] == 0)
        table = [0] + [theme.colour(ink, 0.85).rgba() for ink in inks]
        painter.drawImage(QRectF(mapping.area), indexed(codes, table))


def _cells_of(xy: Floats, mapping: Mapping) -> Ints:
    area, pixels = mapping.area, mapping.pixels(xy)
    width, height = int(area.width()), int(area.height())
    x, y = np.floor(pixels[:, 0] - area.left()), np.floor(pixels[:, 1] - area.top())
    inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    return np.where(inside, y * width + x + 1, 0).astype(np.int64)


def _style_codes(classes: Ints) -> Ints:
    """0 for no class, otherwise one more than the class's colour."""
    return np.where(classes < 0, 0, (classes & (COLOURS - 1)) + 1)
