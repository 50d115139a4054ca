"""The picture of the correlations: a matrix, and under it the strongest pairs."""

import numpy as np

from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Bytes, Floats
from chalkstep.engine.features.explore.correlation import Correlations
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import Boxes, ColourBar, Image, Labels, Mark, Scene
from chalkstep.engine.scene.shapes import box_of, boxes_at, joined, text_at

Pair = tuple[int, int]

NAMES_WIDTH, HEAD, LINE = 130, 20, 18
LARGEST_CELL, NAMED_CELL, FIGURED_CELL = 56, 11, 28
LEAST_LISTED = 4
TOO_FEW = "Correlation needs two columns of numbers, or of categories with two values."


def matrix_scene(found: Correlations, total: int, chosen: Pair | None, view: View) -> Scene:
    """`total` is the number of rows in the table."""
    count = len(found.names)
    if count < 2 or total < 2:
        return message_scene(TOO_FEW if count < 2 else "Correlation needs two rows.", view)
    area = _matrix_area(count, view)
    cell = area.width / count
    # Paler than the palette's ends, so that figures on the cells can be read.
    depth = 90 if cell >= FIGURED_CELL else 127

    def code(r: Floats) -> Bytes:
        return np.rint(128 + depth * np.nan_to_num(r)).astype(np.uint8)

    marks: list[Mark] = [
        Image(code(found.r[::-1]), area, "signed", smooth=cell < 1),
        Boxes(box_of(area), radius=0),
    ]
    along = (np.arange(count) + 0.5) * cell
    if cell >= NAMED_CELL and area.left >= NAMES_WIDTH:
        size, numbers = min(12, cell - 1), [str(number) for number in range(1, count + 1)]
        side = np.column_stack([np.full(count, area.left - 4), area.top + along])
        top = np.column_stack([area.left + along, np.full(count, area.top - 9)])
        every = 1 if cell > 15 else 2
        marks += [
            Labels(side, found.names, "text", size, "right", (-20, 0), room=NAMES_WIDTH - 28),
            Labels(side, numbers, "muted", min(11, size), "right"),
            Labels(top[::every], numbers[::every], "muted", min(11, size)),
        ]
    if cell >= FIGURED_CELL:
        places = np.stack(np.meshgrid(area.left + along, area.top + along), axis=2).reshape(-1, 2)
        marks.append(
            Labels(places, [_figure(r, 2) for r in found.r.flat], size=min(12, cell / 3.2))
        )
    marks += _ranking(found, chosen, area.bottom + 16, view)

    rows = f"All {total:,} rows" if found.rows == total else f"A sample of {found.rows:,} rows"
    more = f", first {count:,} columns" if found.more else ""
    caption = f"{rows}{more}. Pearson’s r. Click a pair."
    if chosen:
        corners = boxes_at(
            along[[chosen[1], chosen[0]]] + (area.left, area.top), *[max(6, cell)] * 2
        )
        marks.append(Boxes(corners, "text", 2, radius=0))
        shared = counted(int(found.shared[chosen]), "row")
        names = _named(found, chosen, 1.5 * view.width)
        caption = f"r = {_figure(found.r[chosen], 3)} over {shared}: {names}."
    bar = ColourBar.of("correlation, r", -1, 1, "signed", code)
    return Scene(marks, view.pixels, caption=caption, colour_bar=bar, click="pair")


def pair_at(found: Correlations, xy: tuple[float, float], view: View) -> Pair | None:
    """The cell of the matrix at a place."""
    count = len(found.names)
    area = _matrix_area(count, view)
    row, column = np.floor((np.array(xy[::-1]) - (area.top, area.left)) / area.width * count)
    return (int(row), int(column)) if 0 <= row < count and 0 <= column < count else None


def _matrix_area(count: int, view: View) -> Rect:
    height = max(60, view.height - HEAD - 28 - LEAST_LISTED * LINE)
    side = min(height, view.width - NAMES_WIDTH - 6, count * LARGEST_CELL)
    names = NAMES_WIDTH
    if side < count * NAMED_CELL:
        side, names = min(height, view.width - 12), 0
    left = (view.width - side + names) // 2
    return Rect(left, left + side, HEAD + side, HEAD)


def _ranking(found: Correlations, chosen: Pair | None, top: float, view: View) -> list[Mark]:
    pairs = found.strongest[: max(0, int(view.height - top - 10) // LINE)]
    if not len(pairs):
        return []
    y = top + LINE * np.arange(1, len(pairs) + 1)
    left = np.column_stack([np.full(len(y), 6), y])
    lines = boxes_at(np.column_stack([np.full(len(y), view.width / 2), y]), view.width - 4, LINE)
    lit = [set(pair) == set(chosen or ()) for pair in pairs.tolist()]
    names = [_named(found, (a, b), view.width - 68) for a, b in pairs]
    return [
        text_at(6, top, "Strongest pairs", align="left", bold=True),
        Boxes(lines, width=0, pick="pair", keys=pairs),
        Boxes(lines[lit], "accent", width=0, fill=0.18),
        Labels(left, [_figure(found.r[a, b], 3) for a, b in pairs], align="right", offset=(44, 0)),
        Labels(left, names, align="left", offset=(56, 0), room=view.width - 68),
    ]


def _named(found: Correlations, pair: Pair, room: float) -> str:
    return joined(found.names[min(pair)], " and ", found.names[max(pair)], room)


def _figure(r: float, decimals: int) -> str:
    return "–" if np.isnan(r) else f"{r:z.{decimals}f}".replace("-", "−")
