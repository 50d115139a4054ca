"""Typesetting formulas, once each."""

import math
import threading
from functools import cache, lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

TYPESET_SIZE = 16

_font = threading.Lock()  # ziamath reads its font through one cursor, whichever thread asks


@cache
def typeset(latex: str) -> str:
    """A formula as SVG. It takes tens of milliseconds, so the worker calls it first."""
    with _font:
        from ziamath.config import config
        from ziamath.zmath import Latex

        config.svg2 = False  # Qt reads only SVG Tiny
        return str(Latex(latex, size=TYPESET_SIZE, color="black").svg())


def formula_renderer(latex: str, colour: str) -> QSvgRenderer:
    # Without a width of zero, Qt's PDF writer gives every letter an outline.
    svg = typeset(latex).replace("<svg ", '<svg stroke-width="0" ', 1)
    return QSvgRenderer(svg.replace('"black"', f'"{colour}"').encode())


@lru_cache(maxsize=128)
def formula_image(latex: str, colour: str, size: float, room: int, ratio: float) -> QImage:
    """A formula at a type size, shrunk if need be to `room` pixels across."""
    renderer = formula_renderer(latex, colour)
    box = renderer.viewBoxF()
    scale = min(size / TYPESET_SIZE, room / box.width()) * ratio
    width, height = math.ceil(box.width() * scale), math.ceil(box.height() * scale)
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter)
    image.setDevicePixelRatio(ratio)
    return image
