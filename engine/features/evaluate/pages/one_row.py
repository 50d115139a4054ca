"""One row's prediction, as steps from the average: a step for each column."""

from dataclasses import replace
from functools import partial

import numpy as np

from chalkstep.engine.base.arithmetic import counted, figure, num, total
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.data.encoding import GAP
from chalkstep.engine.features.evaluate.pages.bars import Bars
from chalkstep.engine.features.evaluate.pages.pacing import Paced
from chalkstep.engine.features.evaluate.pages.page import PART_NAMES, Case, Page, message_page
from chalkstep.engine.features.evaluate.pages.probing import (
    WILD,
    chosen_output,
    output_menu,
    probe_of,
    rows_named,
)
from chalkstep.engine.features.why.probe import Probe
from chalkstep.engine.features.why.shapley import Contributions, Row, contributions, row_at
from chalkstep.engine.scene.marks import Key, Mark, Points, Scene
from chalkstep.engine.scene.shapes import joined, text_at
from chalkstep.engine.scoring.scores import parts_of

PURPOSE = "This page shares out one prediction among the columns."
COVERED = "That is a test row, and stays covered. Inspect another point."


class OneRowPage:
    """Of the selected point, or else the pinned query, or else the first of the rows on show."""

    def __init__(self) -> None:
        self._paced = Paced[Contributions]()

    def __call__(self, case: Case) -> Page:
        probe = probe_of(case)
        try:
            row, ring = _chosen_row(case, probe)
        except InputError as error:
            return message_page(str(error), PURPOSE, case.view)
        output = chosen_output(case, probe, probe.answer(row.x))
        work = partial(contributions, probe, row, output)
        page = self._paced.page(case, (row.name, row.texts, output), work, partial(_draw, case))
        legend = [Key("this row", "accent", "ring")] if ring else []
        menus = output_menu(probe, output)
        if menus and probe.job.data.classes:  # each row can be taken apart for its own answer
            wanted, options = case.choices.inquiry.output, {"": "its answer", **menus[0].options}
            menus = (
                replace(menus[0], options=options, chosen=wanted if wanted in options else ""),
            )
        return replace(page, overlay=ring, legend=legend, menus=menus)


def _chosen_row(case: Case, probe: Probe) -> tuple[Row, list[Mark]]:
    """With a ring for the canvas, unless that marks the row already."""
    moment, point = case.moment, case.moment.selected("point")
    for part, rows in parts_of(moment.job.data).items():
        if point and (index := rows.find(point[0])) is not None:
            if part not in case.scores:
                raise InputError(COVERED)
            name = f"{PART_NAMES[part]} row {rows.name_of(point[0])}"
            return row_at(probe, name, rows.x[index], int(rows.rows[index])), []
    if case.query and moment.query is None:
        raise InputError("The query’s entries do not make a row. Mend them, or inspect a point.")
    if case.query and moment.query is not None:
        from chalkstep.engine.data.cell_editing import typed_value  # it loads the reader

        texts = tuple(dict(case.query.entries).get(name, "").strip() for name in probe.names)
        pairs = zip(probe.columns, texts, strict=True)
        cells = np.array(
            [typed_value(column, text)[1] if text else np.nan for column, text in pairs]
        )
        return Row("the query", moment.query, cells, texts), []
    rows = parts_of(moment.job.data)[case.part]
    name = f"{PART_NAMES[case.part]} row {rows.name_of(int(rows.ids[0]))}"
    ring = Points(moment.plane.places(rows)[:1], "accent", 21.0, "ring")
    return row_at(probe, name, rows.x[0], int(rows.rows[0])), [ring]


def _draw(case: Case, found: Contributions) -> Page:
    view, names, row = case.view, found.names, found.row
    if not (np.abs([*found.values, found.average, found.prediction]) < 1e150).all():
        return message_page(WILD, PURPOSE, view)
    order = np.argsort(-np.abs(found.values), kind="stable")
    wanted = case.choices.inquiry.column
    chosen = names.index(wanted) if wanted in names else int(order[0])
    shown = Bars.fitting(order, chosen, view.height - 90)
    labels = [joined(names[i], " = ", row.texts[i] or GAP, Bars.name_room(view)) for i in shown]
    steps = found.values[shown]
    if rest := len(order) - len(shown):
        labels.append(counted(rest, "other column"))
        steps = np.append(steps, np.delete(found.values, shown).sum())
    steps = np.where(np.abs(steps) < 1e-12 * np.abs(steps).max(), 0, steps)
    ends = found.average + np.cumsum([0, *steps, 0])
    bars = Bars.spanning(view, 30, len(ends), ends, found.average)
    signed = [("+" if step > 0 else "") + figure(step, 3) for step in steps.tolist()]
    heading = f"The {found.title} for {row.name}"
    marks: list[Mark] = [
        text_at(8, 14, heading, align="left", bold=True, room=view.width - 16),
        *bars.marks(["average", *labels, "prediction"], np.append(ends[0], ends[:-1]), ends),
        bars.figures([figure(found.average, 3), *signed, figure(found.prediction, 3)]),
        Points(bars.at(ends[[0, -1]], [0, len(ends) - 1]), "text", 9.0, "circle"),
        *bars.rows(shown, chosen, 1),
    ]
    how = f"{found.orders:,} sampled orders" if found.orders else "Exact"
    caption = f"{how}, against {rows_named(case, found.background, 'train')}."
    if not case.query and not case.moment.selected("point"):
        caption += " Click any point."
    picks = {"column": lambda key: {"column": names[key[0]]}}
    return Page(Scene(marks, view.pixels, caption=caption), _explain(found, chosen), picks=picks)


def _explain(found: Contributions, chosen: int) -> Explanation:
    name, gains = found.names[chosen], found.gains[chosen]
    terms = np.array([found.average, *sorted(found.values, key=abs, reverse=True)])
    whole = Worked("prediction", total(terms, lambda i: num(terms[i]), 4), found.prediction)
    mean = total(gains, lambda k: num(gains[k])) / len(gains)
    if found.orders:
        terms_are = (
            "Each term is the mean step in one round of random orders. "
            f"The standard error is {figure(round(found.errors[chosen], 12), 2)}."
        )
    elif len(gains) > 1:
        terms_are = f"The terms are its mean step when it comes in place 1 to {len(gains)}."
    else:
        terms_are = "With one column there is only one order."
    sentence = (
        "Training rows take this row’s cells, a column at a time. The step of "
        f"{name}, averaged over the orders, is its Shapley value."
    )
    return Explanation(
        sentence, lines=[whole, Worked("its step", mean, found.values[chosen]), terms_are]
    )
