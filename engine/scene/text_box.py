"""Text in a picture that can be typed over."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import wrap
from unicodedata import east_asian_width

import numpy as np

from chalkstep.engine.scene.marks import Boxes, Labels, Mark

LINE, PADDING, TEXT_SIZE = 19, 8, 14  # pixels
LETTER = 7.4  # the width of a usual one


@dataclass(frozen=True, eq=False, kw_only=True)
class TextBox(Boxes):
    """One box. A click opens `text` for editing, and what is typed becomes the `setting`."""

    text: str
    setting: str
    changes: Mapping[str, object] = field(default_factory=dict)  # that go with it
    live: bool = False  # it is sent at each pause in the typing, and Enter ends it


def paragraph(
    text: str, left: float, top: float, width: float, rows: int, *, end: bool = True
) -> Labels:
    """As many of the text's last lines, or its first, as fit."""
    wide = any(east_asian_width(character) == "W" for character in text[:2000])
    room = max(8, int(width / (14.5 if wide else LETTER)))
    kept = text[-room * rows * 2 :] if end else text[: room * rows * 2]
    lines = wrap(kept.replace("\n", " ↵ "), room)
    lines = lines[-rows:] if end else lines[:rows]
    xy = np.column_stack([np.full(len(lines), left), top + LINE * (np.arange(len(lines)) + 0.5)])
    return Labels(xy, lines, size=TEXT_SIZE, align="left", room=width)


def with_text(box: TextBox, shown: str | None = None) -> list[Mark]:
    """The box, with its own text in it or another. One that is live shows the end."""
    (left, top), (right, bottom) = box.xy[0].tolist()
    text, rows = box.text if shown is None else shown, max(1, int((bottom - top) / LINE))
    width = right - left - 2 * PADDING
    return [box, paragraph(text, left + PADDING, top + 3, width, rows, end=box.live)]
