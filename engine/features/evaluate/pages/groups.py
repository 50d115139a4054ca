"""A confusion matrix and a threshold for each group, and three rates that cannot all be equal."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from chalkstep.engine.base.arithmetic import counted, figure, num, percent
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.features.evaluate.groups import (
    CRITERIA,
    Grouping,
    against_the_rest,
    fraction,
    group_columns,
    rate,
    thresholds_for,
    widest_gap,
)
from chalkstep.engine.features.evaluate.inquiry import Criterion
from chalkstep.engine.features.evaluate.pages.confusion import CELL_NAMES, MOST_LIT
from chalkstep.engine.features.evaluate.pages.page import PART_NAMES, Case, Menu, Page
from chalkstep.engine.features.evaluate.pages.probing import rows_named
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import (
    Boxes,
    Button,
    Dial,
    Focus,
    Key,
    Labels,
    Lines,
    Mark,
    Points,
    Scene,
)
from chalkstep.engine.scene.shapes import box_of, boxes_at, option, text_at
from chalkstep.engine.scoring.scores import Scored

# The heading, the name, and what it means.
RATES: dict[Criterion, tuple[str, str, str]] = {
    "selection": ("selected", "selection rate", "the share of a group that is called “{}”"),
    "recall": ("TP rate", "true-positive rate", "the share of the truly “{}” who are found"),
    "precision": ("precision", "precision", "the share of those called “{}” who truly are"),
}
# Where each part of a line begins, as a share of the width.
MATRIX, THRESHOLD, FIRST_RATE, RATE_WIDTH = 0.225, 0.445, 0.58, 0.14
FEW = 20  # rows
TOP, FOOT = 24, 54


def groups_page(case: Case) -> Page:
    job, score, inquiry = case.moment.job, case.scores[case.part], case.choices.inquiry
    columns = {column.name: column for column in group_columns(job.dataset)}
    column = columns.get(inquiry.group) or next(iter(columns.values()))
    grouping, classes = Grouping.of(column, job.data), score.rows.classes
    menus = [Menu.of("group", "Groups by", list(columns), column.name)]
    positive = 1
    if len(classes) > 2:
        positive = classes.index(inquiry.output) if inquiry.output in classes else 0
        menus.append(Menu.of("output", "Positive class", classes, classes[positive]))
    movable = score.movable
    thresholds = thresholds_for(inquiry, grouping, case.scores[_chooser(case)])
    groups = grouping.scores(score, thresholds)
    matrices = np.array([against_the_rest(own, positive) for own in groups.values()])
    picked = case.selected("rate")
    picked = picked if picked and picked[0] < len(groups) else None
    criterion = CRITERIA[picked[1]] if picked else inquiry.equal or "selection"
    marks = _table(case, groups, matrices, criterion, movable=movable)
    caption = f"On {rows_named(case, len(score.rows))}, with “{classes[positive]}” as positive."
    if movable:
        marks += _buttons(case, column.name, _bottom(case, len(groups)) + 38)
        if inquiry.equal and case.part != _chooser(case):
            caption += f" Thresholds are from the {PART_NAMES[_chooser(case)]} rows."
        if thresholds and score.threshold is not None:
            caption += f" A trial only: predictions still use {figure(score.threshold)}."
    marks += _gaps(case, groups, matrices)
    page = Page(
        Scene(marks, case.view.pixels, caption=caption),
        _explain(list(groups), matrices, criterion, classes[positive]),
        menus=menus,
        entries={"group": partial(_typed, case, column.name, list(groups), thresholds)},
    )
    if not picked:
        return page
    name, own = list(groups.items())[picked[0]]
    rings = Points(case.moment.plane.places(own.rows)[:MOST_LIT], "accent", 21.0, "ring")
    return replace(page, overlay=[rings], legend=[Key(name, "accent", "ring")])


def _chooser(case: Case) -> str:
    return "validation" if "validation" in case.scores else "train"


def _typed(
    case: Case,
    column: str,
    names: list[str],
    thresholds: Mapping[str, float],
    key: tuple[int, ...],
    value: float,
) -> dict[str, Any]:
    """The other groups keep the thresholds that they show."""
    if not 0 <= value <= 1:
        raise InputError(f"A threshold must be from 0 to 1, not {figure(value)}.")
    typed = case.choices.inquiry.thresholds | {column: {**thresholds, names[key[0]]: value}}
    return {"group": column, "equal": None, "thresholds": typed}


def _pitch(case: Case, count: int) -> float:
    return min(72.0, max(24.0, (case.view.height - TOP - FOOT) / count))


def _table(
    case: Case, groups: Mapping[str, Scored], matrices: Ints, lit: Criterion, *, movable: bool
) -> list[Mark]:
    width, pitch = case.view.width, _pitch(case, len(groups))
    ys = TOP + pitch * (np.arange(len(groups)) + 0.5)
    headings = {"confusion": (MATRIX + THRESHOLD) / 2}
    if movable:
        headings["threshold"] = (THRESHOLD + FIRST_RATE) / 2
    for place, each in enumerate(CRITERIA):
        headings[RATES[each][0]] = FIRST_RATE + RATE_WIDTH * (place + 0.5)
    rules = np.array([[(4, y), (width - 4, y)] for y in (TOP, *(ys + pitch / 2))])
    marks: list[Mark] = [
        Lines(rules, "faint", opacity=0.6),
        Labels(
            np.array([(x * width, 12) for x in headings.values()]), [*headings], size=11, bold=True
        ),
    ]
    room = MATRIX * width - 8
    for index, ((name, own), y) in enumerate(zip(groups.items(), ys.tolist(), strict=True)):
        base = matrices[index, 1].sum() / len(own.rows)
        notes = [f"{percent(base)} positive"]
        if pitch >= 48:
            notes.append(counted(len(own.rows), "row"))
        xy = np.array([(6, y + 14 * line - 7 * len(notes)) for line in range(1 + len(notes))])
        marks.append(Labels(xy[:1], [name], align="left", bold=True, room=room))
        marks.append(Labels(xy[1:], notes, "muted", 11, "left", room=room))
        half = min(pitch / 2 - 2, 22)
        marks += _matrix(
            matrices[index], Rect(MATRIX * width, THRESHOLD * width - 2, y + half, y - half)
        )
        if movable:
            at = headings["threshold"] * width, y
            marks.append(Dial(at, own.threshold or 0.0, Focus("group", (index,)), width=52))
    for place, each in enumerate(CRITERIA):
        x = headings[RATES[each][0]] * width
        marks += _rates(rate(matrices, each), x, ys, RATE_WIDTH * width - 10)
        cells = boxes_at(np.column_stack([np.full(len(ys), x), ys]), RATE_WIDTH * width - 2, pitch)
        keys = np.column_stack([np.arange(len(ys)), np.full(len(ys), place)])
        marks.append(
            Boxes(cells, "accent", 0, 0.08 if each == lit else 0, 0, pick="rate", keys=keys)
        )
    return marks


def _matrix(counts: Ints, area: Rect) -> list[Mark]:
    """True classes down and predicted ones across, as in the large matrix."""
    width, height = area.width / 2, -area.height / 2
    centres = (np.array([(0, 0), (1, 0), (0, 1), (1, 1)]) + 0.5) * (width, height)
    centres += area.left, area.top
    boxes = boxes_at(centres, width, height)
    texts = [f"{name} {count:,}" for name, count in zip(CELL_NAMES, counts.flat, strict=True)]
    size = 11 if 6.5 * max(map(len, texts)) < width else 9
    return [
        Boxes(boxes, "faint", radius=0),
        Boxes(boxes[[0, 3]], "accent", 0, 0.18, 0),
        Labels(centres, texts, size=size, room=width),
    ]


def _rates(rates: Floats, x: float, ys: Floats, width: float) -> list[Mark]:
    marks: list[Mark] = []
    for share, y in zip(rates.tolist(), ys.tolist(), strict=True):
        if np.isnan(share):
            marks.append(text_at(x, y, "undefined", "muted", 11))
            continue
        track = Rect(x - width / 2, x + width / 2, y + 11, y + 6)
        marks.append(text_at(x, y - 4, percent(share)))
        marks.append(Boxes(box_of(track), "faint", 0, 0.7, 0))
        marks.append(
            Boxes(box_of(replace(track, right=track.left + width * share)), "accent", 0, 1, 0)
        )
    return marks


def _bottom(case: Case, count: int) -> float:
    return TOP + _pitch(case, count) * count


def _gaps(case: Case, groups: Mapping[str, Scored], matrices: Ints) -> list[Mark]:
    width, y = case.view.width, _bottom(case, len(groups)) + 13
    right = sum(int((own.predicted == own.rows.labels).sum()) for own in groups.values())
    accuracy, gaps = right / matrices.sum(), (widest_gap(matrices, each) for each in CRITERIA)
    texts = ["–" if gap is None else percent(gap) for gap in gaps]
    xy = np.array([(width * (FIRST_RATE + RATE_WIDTH * (i + 0.5)), y) for i in range(len(texts))])
    return [
        text_at(6, y, f"accuracy {percent(accuracy)}", align="left"),
        text_at(FIRST_RATE * width - 4, y, "widest gap", align="right", bold=True),
        Labels(xy, texts, bold=True),
    ]


def _buttons(case: Case, column: str, y: float) -> list[Mark]:
    """Under each rate, the button that makes it equal."""
    inquiry, width = case.choices.inquiry, case.view.width
    others = {name: each for name, each in inquiry.thresholds.items() if name != column}
    one = Button(
        (56, y),
        "One threshold",
        "Give every group the model’s own threshold.",
        {"equal": None, "thresholds": others},
        100,
    )
    marks = option(one, chosen=not inquiry.equal and column not in inquiry.thresholds)
    for place, each in enumerate(CRITERIA):
        tip = (
            f"Give each group the threshold that brings its {RATES[each][1]} nearest to that of "
            f"all the {PART_NAMES[_chooser(case)]} rows together. The model is not changed."
        )
        at = width * (FIRST_RATE + RATE_WIDTH * (place + 0.5)), y
        button = Button(
            at, "Equalise", tip, {"group": column, "equal": each}, RATE_WIDTH * width - 4
        )
        marks += option(button, chosen=each == inquiry.equal)
    return marks


def _explain(names: list[str], matrices: Ints, criterion: Criterion, positive: str) -> Explanation:
    (_, title, meaning), rates = RATES[criterion], rate(matrices, criterion)
    lines: list[Worked | str] = []
    tops, bottoms = fraction(matrices, criterion)
    for name, top, bottom in zip(names, tops, bottoms, strict=True):
        if bottom:
            lines.append(Worked(f"rate in “{name}”", num(top) / bottom, top / bottom))
        else:
            lines.append(f"For {name} it is undefined: there are no such rows.")
    if np.isfinite(rates).sum() > 1:
        high, low = np.nanmax(rates), np.nanmin(rates)
        lines.append(Worked("gap", num(high) - low, high - low))
    if (fewest := int(min(bottoms[bottoms > 0], default=FEW))) < FEW:
        lines.append(f"A rate of only {counted(fewest, 'row')} may be far out by luck.")
    sentence = f"The {title} is {meaning.format(positive)}."
    if np.ptp(matrices[:, 1].sum(axis=1) / matrices.sum(axis=(1, 2))) > 1e-12:
        sentence += (
            " The groups have different shares of positives, so no model that finds any "
            "can make all three rates equal."
        )
    return Explanation(sentence, lines=lines)
