"""The mean prediction along one column, among a few rows' own curves."""

from dataclasses import replace
from functools import partial

import numpy as np

from chalkstep.engine.base.arithmetic import figure, num, total
from chalkstep.engine.base.arrays import Floats, even_rows
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.data.dates import DATE
from chalkstep.engine.features.evaluate.pages.pacing import Paced
from chalkstep.engine.features.evaluate.pages.page import Case, Menu, Page, message_page
from chalkstep.engine.features.evaluate.pages.probing import (
    WILD,
    chosen_output,
    output_menu,
    probe_of,
    rows_named,
)
from chalkstep.engine.features.why.dependence import Dependence, dependence
from chalkstep.engine.scene.geometry import Axis, Rect
from chalkstep.engine.scene.marks import Curve, Key, Lines, Mark, Points, Scene
from chalkstep.engine.scoring.scores import at_most

MOST_ROWS, MOST_CURVES = 500, 12
FORMULA = r"\bar{f}(v) = \frac{1}{n}\sum_i f(v, \mathrm{rest\ of\ row}\ i)"
PURPOSE = "This page gives every row the same value in one column, and averages the predictions."


class DependencePage:
    """Clicking a dot of the mean shows its arithmetic."""

    def __init__(self) -> None:
        self._paced = Paced[Dependence]()

    def __call__(self, case: Case) -> Page:
        probe, wanted = probe_of(case), case.choices.inquiry.column
        names = [column.name for column in probe.columns if column.kind != "text"]
        if not names:
            why = "This needs a column of numbers or categories, and the model reads only text."
            return message_page(why, PURPOSE, case.view)
        name, output = wanted if wanted in names else names[0], chosen_output(case, probe)
        page = self._paced.page(
            case,
            (name, output),
            lambda: dependence(
                probe,
                at_most(case.scores[case.part].rows, MOST_ROWS),
                probe.names.index(name),
                output,
            ),
            partial(_draw, case),
        )
        menus = Menu.of("column", "Column", names, name), *output_menu(probe, output)
        return replace(page, menus=menus)


def _draw(case: Case, found: Dependence) -> Page:
    column, grid, where = found.column, found.grid, rows_named(case, len(found.curves))
    if not len(grid):
        return message_page(f"{column.name} is empty in the {where}.", PURPOSE, case.view)
    if not (np.abs(found.curves) < 1e150).all():
        return message_page(WILD, PURPOSE, case.view)
    number = column.kind == "number"
    across = grid if number else np.arange(len(grid), dtype=float)
    curves = found.curves[even_rows(len(found.curves), MOST_CURVES)]
    own = [np.column_stack([across, curve]) for curve in curves]
    mean = np.column_stack([across, found.mean])
    place = min((case.selected("value") or (len(grid) // 2,))[0], len(grid) - 1)
    bounds = Rect.around(np.vstack([mean, *own]), 0.08)
    marks: list[Mark] = [Curve(xy, "muted", 1.0, dashed=not number, opacity=0.5) for xy in own]
    if number:
        axis = Axis(column.name, dates=column.unit == DATE, whole=column.whole)
        marks += [_rug(found.own, bounds), Curve(mean, "accent", 3.0)]
    else:
        axis = Axis(column.name, tuple(map(column.text, grid.tolist())))
        bounds = replace(bounds, left=-0.5, right=len(grid) - 0.5)
    marks += [
        Points(mean, "accent", 6.0 if len(grid) > 12 else 11.0, "circle", pick="value"),
        Points(mean[[place]], "text", 17.0, "ring"),
    ]
    caption = f"On {where}. Click a dot of the mean for its sum."
    if len(grid) < len(np.unique(found.own[~np.isnan(found.own)])) and not number:
        caption = f"On {where}, for the {len(grid)} commonest labels."
    legend = [Key("mean", "accent"), Key(f"{len(curves)} rows’ own", "muted")]
    scene = Scene(marks, bounds, (axis, Axis(found.title)), caption=caption, legend=legend)
    return Page(scene, _explain(found, place))


def _rug(values: Floats, bounds: Rect) -> Lines:
    """Where the rows really lie: far from them, the curve is the model's guess."""
    inside = np.unique(values[(values >= bounds.left) & (values <= bounds.right)])
    heights = bounds.bottom, bounds.bottom + 0.03 * bounds.height
    ends = [np.column_stack([inside, np.full(len(inside), y)]) for y in heights]
    return Lines(np.stack(ends, axis=1), "muted", opacity=0.6)


def _explain(found: Dependence, place: int) -> Explanation:
    column, value, each = found.column, float(found.grid[place]), found.curves[:, place]
    text = figure(value, 6) if column.form == "number" else column.text(value)
    working = total(each, lambda row: num(each[row])) / len(each)
    sentence = (
        f"Every row is given {column.name} = {text} and keeps its other cells, even if no real "
        f"row is like that. This is their mean {found.title}."
    )
    return Explanation(sentence, [FORMULA], [Worked("mean", working, found.mean[place])])
