"""A table of text drawn as marks, for diagrams."""

from collections.abc import Collection, Sequence
from textwrap import wrap

import numpy as np

from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Boxes, Labels, Mark, Scene
from chalkstep.engine.scene.shapes import boxes_at

ROW_HEIGHT = 20.0


def rows_that_fit(area: Rect) -> int:
    """How many rows `text_grid` can show under its header."""
    return max(1, int((area.bottom - area.top) / 16) - 1)


def text_grid(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    area: Rect,
    lit: Collection[tuple[int, int]] = (),
    pick: str | None = None,
) -> list[Mark]:
    """Equal columns from the top of `area`. `lit` cells stand out; a key is (row, column)."""
    width = min(140.0, area.width / len(header))
    height = min(ROW_HEIGHT, (area.bottom - area.top) / (len(rows) + 1))
    left = area.centre[0] - width * len(header) / 2
    cells = np.argwhere(np.ones((len(rows) + 1, len(header))))
    centres = (cells[:, ::-1] + 0.5) * (width, height) + (left, area.top)
    corners = boxes_at(centres, width, height)
    head, size = len(header), 12 if width > 48 else 11
    chosen = [(row + 1) * head + column for row, column in lit]
    texts = [text for row in rows for text in row]
    return [
        Boxes(corners[:head], "faint", width=0, fill=0.5, radius=0),
        Boxes(corners[head:], "faint", radius=0, pick=pick, keys=cells[head:] - (1, 0)),
        Boxes(corners[chosen], "accent", width=0, fill=0.22, radius=0),
        Labels(centres[:head], header, size=size, bold=True, room=width - 4),
        Labels(centres[head:], texts, size=size, room=width - 2),
    ]


def message_scene(text: str, view: View) -> Scene:
    """A panel that only says why it has nothing to show."""
    lines = wrap(text, max(20, view.width // 8))
    x, y = view.pixels.centre
    xy = np.array([(x, y + 18 * (i - len(lines) / 2)) for i in range(len(lines))])
    return Scene([Labels(xy, lines, "muted", 13)], view.pixels)
