"""Turning a scene's bytes into coloured images."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage, qRgb

from chalkstep.engine.base.arrays import Bytes
from chalkstep.engine.scene.marks import Image, Ink, Palette
from chalkstep.gui.base import theme

SOFT = {False: 0.3, True: 0.2}  # the opacity of a region at its strongest, by whether it is dark
FEW_PIXELS = 2000


@cache
def colour_table(palette: Palette, look: theme.Theme) -> list[int]:
    if palette in ("brightness", "darkness"):
        greys = [qRgb(code, code, code) for code in range(256)]
        return greys if palette == "brightness" else greys[::-1]

    def entry(code: int) -> tuple[Ink, float]:
        match palette:
            case "signed":
                return "plus" if code >= 128 else "minus", min(1.0, abs(code - 128) / 127)
            case "classes":
                return code // 16, SOFT[look.dark] * (code % 16) / 15
            case "heat":
                return "accent", code / 255
            case _:
                return "text", code / 255

    return [theme.colour(*entry(code)).rgba() for code in range(256)]


def indexed(codes: Bytes, table: list[int]) -> QImage:
    """An image of rows of bytes, from the top, with its own copy of the pixels."""
    memory = np.ascontiguousarray(codes)
    rows, columns = memory.shape
    image = QImage(memory.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    image.setColorTable(table)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


@cache
def _pixel_table(palette: Palette, look: theme.Theme) -> NDArray[np.uint32]:
    """Handing Qt a colour table takes longer than colouring a small picture does."""
    strip = indexed(np.arange(256, dtype=np.uint8)[None], colour_table(palette, look))
    return np.frombuffer(strip.constBits(), np.uint32).copy()


def coloured(codes: Bytes, palette: Palette) -> QImage:
    if codes.size > FEW_PIXELS:
        return indexed(codes, colour_table(palette, theme.current()))
    pixels = _pixel_table(palette, theme.current())[np.ascontiguousarray(codes)]
    rows, columns = pixels.shape
    return QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32_Premultiplied).copy()


def image_of(mark: Image) -> QImage:
    codes = np.ascontiguousarray(mark.codes[::-1])
    if codes.ndim == 3:
        rows, columns, _ = codes.shape
        return QImage(codes.data, columns, rows, 3 * columns, QImage.Format.Format_RGB888).copy()
    if mark.colours is not None:
        return indexed(codes, [qRgb(*colour) for colour in mark.colours.tolist()])
    return coloured(codes, mark.palette)
