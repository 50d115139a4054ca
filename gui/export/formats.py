"""Blocks as the bytes of a PNG, SVG or PDF file."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from engine.exporting.gif import Pixels
from gui import theme
from gui.export.blocks import Block

DOTS_PER_INCH = 96  # the size of a block's unit
SHARP = 2.5  # pixels to a unit in a PNG, enough for a full-screen slide
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def image_of(block: Block, scale: float = SHARP) -> QImage:
    width, height = math.ceil(block.width * scale), math.ceil(block.height * scale)
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(theme.colour("paper"))
    with QPainter(image) as painter:
        painter.scale(scale, scale)
        _paint(painter, block)
    return image


def pixels_of(block: Block) -> Pixels:
    image = image_of(block, 1)
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width())
    return pixels & np.uint32(0xFFFFFF)


def png(block: Block) -> bytes:
    file = _memory()
    image_of(block).save(file, "PNG")  # type: ignore[call-overload]
    return bytes(file.data().data())


def svg(block: Block) -> bytes:
    file, generator = _memory(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # 1.1 can clip
    size = QSize(math.ceil(block.width), math.ceil(block.height))
    generator.setOutputDevice(file)
    generator.setResolution(DOTS_PER_INCH)
    generator.setSize(size)
    generator.setViewBox(QRectF(0, 0, size.width(), size.height()))
    generator.setTitle("Chalkstep")
    with QPainter(generator) as painter:
        _paint(painter, block)
    text = NOT_XML.sub(" ", bytes(file.data().data()).decode())
    family = f'font-family="{theme.font().family()}'  # which the reader may not have
    return text.replace(f'{family}"', f'{family}, Helvetica, Arial, sans-serif"').encode()


def pdf(*pages: Block) -> bytes:
    """Every page has the size of the first."""
    file = _memory()
    writer = QPdfWriter(file)
    inches = QSizeF(pages[0].width, pages[0].height) / DOTS_PER_INCH
    exact = QPageSize.SizeMatchPolicy.ExactMatch
    writer.setPageSize(QPageSize(inches, QPageSize.Unit.Inch, "", exact))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(DOTS_PER_INCH)
    writer.setCreator("Chalkstep")
    _print(writer, pages)
    return bytes(file.data().data())


ENCODERS: dict[str, Callable[[Block], bytes]] = {".png": png, ".svg": svg, ".pdf": pdf}


def _print(writer: QPdfWriter, pages: Sequence[Block]) -> None:
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for index, page in enumerate(pages):
            if index:
                writer.newPage()
            _paint(painter, page)


def _paint(painter: QPainter, block: Block) -> None:
    painter.fillRect(QRectF(0, 0, block.width + 1, block.height + 1), theme.colour("paper"))
    block.paint_at(painter, 0, 0)


def _memory() -> QBuffer:
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    return file
