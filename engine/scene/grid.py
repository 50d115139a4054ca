"""A table of text drawn as marks, for diagrams."""

from collections.abc import Collection, Sequence
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.hand_in import HandIn, entry_text
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Boxes, Ink, Labels, Lines, Mark, Scene

ROW_HEIGHT = 20.0
LETTER, LEAST_LETTERS, USUAL_SPAN = 7.0, 7, 140.0  # of a boxed column, in pixels but for letters


class Cell(NamedTuple):
    """Text with a look of its own, and perhaps a note under it."""

    text: str
    note: str = ""
    ink: Ink = "text"
    bold: bool = False


def rows_that_fit(area: Rect) -> int:
    """How many rows `text_grid` can show under its header."""
    return max(1, int((area.bottom - area.top) / 16) - 1)


def text_grid(
    header: Sequence[str | Cell],
    rows: Sequence[Sequence[str | Cell]],
    area: Rect,
    lit: Collection[tuple[int, int]] = (),
    pick: str | None = None,
    keys: ArrayLike | None = None,
    *,
    widths: Sequence[float] = (),
    pitch: float = ROW_HEIGHT,
) -> list[Mark]:
    """Boxed columns from the top of `area`, in which `lit` cells stand out.

    With the `widths` of all columns but the first, the rows are ruled instead, and their names
    have the room that is left. A cell's key is (row, column), or its row's among `keys`.
    """
    count, named = len(header), bool(widths)
    spans = [area.width - sum(widths), *widths] if named else _spans([header, *rows], area.width)
    height = min(pitch, (area.bottom - area.top) / (len(rows) + 1))
    xs = area.centre[0] - sum(spans) / 2 + np.cumsum([0, *spans])
    cells = np.argwhere(np.ones((len(rows) + 1, count)))
    ends = np.stack([cells, cells + 1], axis=1)
    corners = np.stack([xs[ends[..., 1]], area.top + height * ends[..., 0]], axis=2)
    head, body = corners[:count], corners[count:]
    each = cells[count:] - (1, 0) if keys is None else np.repeat(keys, count, axis=0)
    rules = np.array([[(xs[0], y), (xs[-1], y)] for y in body[::count, 0, 1]])
    glow = body[[row * count + column for row, column in lit]]
    marks: list[Mark] = [
        Lines(rules, "faint", opacity=0.6) if named else Boxes(head, "faint", 0, 0.5, 0),
        Boxes(body, "faint", 0 if named else 1, radius=0, pick=pick, keys=each),
        Boxes(glow, "accent", 0, 0.14 if named else 0.22, 0),
    ]
    looks: dict[tuple[Any, ...], list[tuple[float, float, str]]] = {}
    for (row, column), centre in zip(cells.tolist(), corners.mean(axis=1).tolist(), strict=True):
        x, y = centre
        line = rows[row - 1] if row else header
        cell, room = _cell(line[column]), spans[column] - 2
        align: Any = "centre"
        if named and not column:  # a name runs on over empty cells
            x, align = xs[0] + 6, "left"
            room = next((xs[i] for i in range(1, count) if line[i]), xs[-1]) - x
        gap = min(8, height / 4.4) if cell.note else 0
        look = cell.ink, 12 if room > 46 else 11, align, cell.bold or not row, room
        looks.setdefault(look, []).append((x, y - gap, cell.text))
        if cell.note:
            looks.setdefault(("muted", 11, align, False, room), []).append((x, y + gap, cell.note))
    for (ink, size, align, bold, room), texts in looks.items():
        xy, words = np.array([one[:2] for one in texts]), [one[2] for one in texts]
        marks.append(Labels(xy, words, ink, size, align, bold=bold, room=room))
    return marks


def cell_centres(grid: Sequence[Mark]) -> Floats:
    """Of a boxed `text_grid`, row by row from its header."""
    head, body = grid[:2]
    assert isinstance(head, Boxes)
    assert isinstance(body, Boxes)
    centres: Floats = np.concatenate([head.xy, body.xy]).mean(axis=1)
    return centres


def _spans(lines: Sequence[Sequence[str | Cell]], width: float) -> list[float]:
    """Equal columns, unless some text would be cut: then those with room to spare give it up."""
    columns = list(zip(*lines, strict=True))
    equal = min(USUAL_SPAN, width / len(columns))
    longest = np.array([max(len(_cell(one).text) for one in column) for column in columns])
    # Every column has room for a usual number, so that changing numbers do not shake them.
    needs = LETTER * np.maximum(longest, LEAST_LETTERS) + 4
    kept, lacking = np.minimum(needs, equal), np.maximum(0, needs - equal)
    if not (lacking * (longest > LEAST_LETTERS + 3)).any():
        return [equal] * len(columns)
    spans = kept + lacking * min(1, (width - kept.sum()) / lacking.sum())
    return list(spans + max(0, equal - spans.mean()))


def _cell(given: str | Cell) -> Cell:
    return given if isinstance(given, Cell) else Cell(given)


def whole_rows(rows: Collection[int], header: Sequence[object]) -> list[tuple[int, int]]:
    """The cells of these rows, to be lit."""
    return [(row, column) for row in rows for column in range(len(header))]


def table_scene(table: HandIn, view: View) -> Scene:
    """A hand-in table as a picture. Of more rows than fit, those round the lit ones are shown."""
    lines, area = [*table.rows, *table.totals], view.pixels
    count = rows_that_fit(area)
    first = max(0, min(min(table.lit, default=(0, 0))[0] - count // 2, len(lines) - count))
    shown = [list(map(entry_text, line)) for line in lines[first : first + count]]
    if not shown:
        return message_scene(table.note, view)
    lit = [(row - first, column) for row, column in table.lit if first <= row < first + count]
    cut = f"Rows {first + 1} to {first + count} of {len(lines)}." if count < len(lines) else ""
    caption = f"{table.title}. {table.note} {cut}".strip()
    return Scene(text_grid(table.header, shown, area, lit), area, caption=caption)


def view_for(table: HandIn) -> View:
    """With room for every cell."""
    lines = 1 + len(table.rows) + len(table.totals)
    return View(max(420, 92 * len(table.header)), round(ROW_HEIGHT * lines) + 4)


def message_scene(text: str, view: View) -> Scene:
    """A panel that only says why it has nothing to show."""
    lines = wrap(text, max(20, view.width // 8))
    x, y = view.pixels.centre
    xy = np.array([(x, y + 18 * (i - len(lines) / 2)) for i in range(len(lines))])
    return Scene([Labels(xy, lines, "muted", 13)], view.pixels)
