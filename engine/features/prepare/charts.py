"""Histograms, bar charts and tables of rows, for before and after."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Bools, Floats, Ints
from chalkstep.engine.data.table import Column
from chalkstep.engine.features.prepare.study import StepData, shown
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.grid import text_grid
from chalkstep.engine.scene.marks import Boxes, Ink, Labels, Mark, Points, Rule, Scene
from chalkstep.engine.scene.shapes import text_at

BINS = 30
BAR_PITCH, WIDEST_PITCH = 16, 30
ROW_PITCH = 20
CELL_WIDTH = 56


def bin_edges(values: Floats) -> Floats:
    """Equal bins, or one for each whole number if there are few of those."""
    span = Rect.around(np.column_stack([values, values]), 0.0)
    if len(values) and np.ptp(values) < BINS and np.all((values % 1 == 0) & (abs(values) < 1e9)):
        return np.arange(values.min() - 0.5, values.max() + 1)
    return np.linspace(span.left, span.right, BINS + 1)


def histogram(
    values: Floats,
    title: str,
    caption: str,
    *,
    lit: Bools | None = None,
    ink: Ink = "accent",
    rules: Mapping[str, float] | None = None,
    cuts: Floats | None = None,
    point: float = np.nan,
) -> Scene:
    """How many values fall in each bin. `lit` ones are stacked on top; `point` is ringed.

    `rules` are dashed lines with names, and `cuts` are those without.
    """
    edges, rules = bin_edges(values), rules or {}
    bins = np.searchsorted(edges[1:-1], values, side="right")
    counts = np.bincount(bins, minlength=len(edges) - 1)
    plain = counts if lit is None else np.bincount(bins[~lit], minlength=len(edges) - 1)
    top = max(float(counts.max()), 1.0)

    def boxes(low: Ints, high: Ints, ink: Ink, fill: float) -> Boxes:
        corners = np.column_stack([edges[:-1], low, edges[1:], high]).reshape(-1, 2, 2)
        return Boxes(corners[high > low], ink, fill=fill, radius=0)

    marks: list[Mark] = [boxes(0 * plain, plain, "muted", 0.3), boxes(plain, counts, ink, 0.8)]
    for name, x in rules.items():
        marks.append(text_at(x, 1.16 * top, name, size=11, backed=True))
    lines = [
        Rule(x, "text", dashed=True) for x in (*rules.values(), *(() if cuts is None else cuts))
    ]
    reach = [edges[0], edges[-1], *rules.values()]
    if not np.isnan(point):
        marks.append(Points(np.array([[point, 0.0]]), "accent", 14.0, "ring"))
        reach.append(point)
    span = Rect.around(np.column_stack([reach, reach]), 0.08)
    bounds = Rect(span.left, span.right, -0.08 * top, 1.28 * top)
    return Scene(
        marks, bounds, (Axis(title), Axis("rows", whole=True)), caption=caption, rules=lines
    )


def bars_that_fit(view: View) -> int:
    return max(1, (view.height - 4) // BAR_PITCH)


def bar_middles(count: int, view: View) -> Floats:
    """The heights at which `bars` puts that many bars, in the middle of the view."""
    pitch = min(WIDEST_PITCH, (view.height - 4) / max(1, count))
    return view.height / 2 + pitch * (np.arange(count) - (count - 1) / 2)


def bars(
    names: Sequence[str],
    values: Floats | Ints,
    view: View,
    caption: str,
    *,
    lit: Floats | Ints | None = None,
    longest: float = 0.0,
) -> Scene:
    """Named bars, as many as fit. The last `lit` of each bar's length stands out."""
    count = min(len(names), bars_that_fit(view))
    if count < len(names):
        caption += f" {len(names) - count:,} more are not drawn."
    y, left = bar_middles(count, view), 0.34 * view.width
    unit = (view.width - left - 90) / (max(longest, float(values.max(initial=0))) or 1.0)
    ends = left + unit * values[:count]
    starts = ends if lit is None else ends - unit * lit[:count]
    half = 0.36 * (y[1] - y[0] if count > 1 else WIDEST_PITCH)

    def boxes(low: Floats, high: Floats, ink: Ink, fill: float) -> Boxes:
        corners = np.column_stack([low, y - half, high, y + half]).reshape(-1, 2, 2)
        return Boxes(corners[high > low + 1e-6], ink, width=0, fill=fill, radius=2)

    base = np.full(count, left)
    figures = [figure(value, 3) for value in values[:count]]
    marks: list[Mark] = [
        boxes(base, starts, "muted", 0.4),
        boxes(starts, ends, "accent", 0.8),
        Labels(np.column_stack([base - 8, y]), names[:count], align="right", room=left - 14),
        Labels(np.column_stack([ends + 6, y]), figures, "muted", align="left"),
    ]
    return Scene(marks, view.pixels, caption=caption)


@dataclass(frozen=True)
class Half:
    """The columns of a table on one side of the arrow."""

    header: Sequence[str]
    cells: Callable[[int], Sequence[str]]  # of a row of the data


def cell_of(column: Column) -> Half:
    return Half([column.name], lambda row: [shown(column, column.values[row])])


def cells_that_fit(view: View) -> int:
    """How many narrow columns go beside one wide one."""
    return max(1, (view.width - 220) // CELL_WIDTH)


def row_table(
    study: StepData,
    subject: int,
    candidates: Sequence[Ints],
    before: Half,
    after: Half,
    changed: Collection[int] = (),
) -> Scene:
    """The first candidates before and after, half of them `changed` ones if there are such."""
    view = study.request.table
    most = max(1, (view.height - 8) // ROW_PITCH - 1)
    notable = [row for row, _ in zip(changed, range((most + 1) // 2), strict=False)]
    pool = [*notable, *(row for rows in candidates for row in rows[:most])]
    rows = list(dict.fromkeys(map(int, pool)))[:most]
    rows = sorted(rows if subject in rows else [subject, *rows[: most - 1]])
    ids = study.dataset.table.ids[rows]

    room, arrow, number = view.width - 16.0, 26.0, 52.0
    sides = len(before.header), len(after.header)
    weights = [2.4 if count == 1 else count for count in sides]
    share = (room - arrow - number) / sum(weights)
    first, second = (min(140.0 * n, share * w) for n, w in zip(sides, weights, strict=True))
    left = (view.width - number - first - arrow - second) / 2
    numbers = Half(["row"], lambda row: [study.name(row)])
    starts = left, left + number, left + number + first + arrow
    marks: list[Mark] = []
    for half, start, width in zip(
        (numbers, before, after), starts, (number, first, second), strict=True
    ):
        lit = [(rows.index(subject), column) for column in range(len(half.header))]
        area = Rect(start, start + width, view.height, 6)
        grid = text_grid(half.header, [half.cells(row) for row in rows], area, lit, "point")
        keys = np.repeat(ids, len(half.header))
        marks += [replace(mark, keys=keys) if mark.pick else mark for mark in grid]
    middles = [(starts[2] - arrow / 2, 6 + ROW_PITCH * (i + 1.5)) for i in range(len(rows))]
    marks.append(Labels(np.array(middles), ["→"] * len(rows), "muted"))
    return Scene(marks, view.pixels, caption="Some rows, before and after. Click one to follow it.")
