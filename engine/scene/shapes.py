"""Small pieces that diagrams are built from: boxes, a line of text, a choice among buttons."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.base.arrays import Bytes, Floats
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import Boxes, Button, Labels, Mark

BUTTON_HEIGHT = 20
WIDE_LETTER = 6.7  # pixels, at size 12


def boxes_at(centres: ArrayLike, width: float, height: float) -> Floats:
    """The corners, for `Boxes`, of a rectangle round each centre."""
    half = np.array([[-width, -height], [width, height]]) / 2
    corners: Floats = np.reshape(centres, (-1, 1, 2)) + half
    return corners


def box_of(area: Rect) -> Floats:
    """The corners, for `Boxes`, of one rectangle."""
    return np.array([[[area.left, area.top], [area.right, area.bottom]]])


def text_at(x: float, y: float, words: str, *look: Any, **more: Any) -> Labels:
    """One label. What follows the words is as for `Labels`."""
    return Labels(np.array([[x, y]]), [words], *look, **more)


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[: max(1, letters - 1)].rstrip()}…"


def joined(first: str, between: str, second: str, room: float) -> str:
    """Two texts on a line so many pixels wide. Neither can crowd the other out."""
    letters = int(room / WIDE_LETTER) - len(between)
    second = shortened(second, max(letters // 2, letters - len(first)))
    return shortened(first, letters - len(second)) + between + second


def option(button: Button, *, chosen: bool) -> list[Mark]:
    """One of several buttons, of which the chosen one is tinted."""
    corners = boxes_at(button.at, button.width, BUTTON_HEIGHT)
    return [button, Boxes(corners, "accent", 1.5, 0.16, radius=6)] if chosen else [button]


def shade_codes(shades: ArrayLike) -> Bytes:
    """Bytes of the grey or heat palette for shades from 0 to 1."""
    codes: Bytes = (np.clip(np.asarray(shades), 0, 1) * 255).astype(np.uint8)
    return codes
