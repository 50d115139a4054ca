"""The confusion matrix, a curve and the threshold, which move together."""

import numpy as np

from chalkstep.engine.base.arithmetic import counted, num
from chalkstep.engine.base.arrays import Bools, Bytes, Floats
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.features.evaluate.formulas import explain_metric
from chalkstep.engine.features.evaluate.pages.curves import curve_marks, explain_average_precision
from chalkstep.engine.features.evaluate.pages.page import PART_NAMES, UNIT, Case, Page, Plot, short
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import (
    Boxes,
    Button,
    ColourBar,
    Dial,
    Focus,
    Image,
    Key,
    Labels,
    Lines,
    Mark,
    Points,
    Scene,
)
from chalkstep.engine.scene.shapes import box_of, boxes_at, text_at
from chalkstep.engine.scoring.scores import Scored
from chalkstep.engine.scoring.threshold import best_threshold

CELL_NAMES = ("TN", "FP", "FN", "TP")
CELL_MEANINGS = ("true negatives", "false positives", "false negatives", "true positives")
STRIP_HEIGHT = 106
MOST_WRITTEN = 12  # classes
MOST_DOTS, MOST_LIT = 300, 2000


def confusion_page(case: Case) -> Page:
    score, view, part = case.scores[case.part], case.view, PART_NAMES[case.part]
    rows, movable = score.rows, score.threshold is not None
    cell = case.selected("cell")
    cell = cell if cell and max(cell) < len(rows.classes) else None
    lit = np.zeros(len(rows), dtype=bool)
    if cell:
        lit = (rows.labels == cell[0]) & (score.predicted == cell[1])

    middle, top = view.width * (0.5 if len(rows.classes) <= 4 else 0.63), 38
    tallest = view.height - top - 22 - STRIP_HEIGHT * movable

    def square(left: float, right: float) -> Rect:
        side, x = max(40.0, min(right - left, tallest)), (left + right) / 2
        return Rect(x - side / 2, x + side / 2, top + side, top)

    table, plot = square(66, middle), square(middle + 40, view.width - 20)
    marks = _matrix(score, table, cell)
    curve, handles = curve_marks(score, Plot(plot, UNIT), case.choices.curve)
    marks += curve
    caption = f"On the {part} rows. Click a cell to light up its points."
    if movable:
        area = Rect(16, view.width - 16, plot.bottom + 86, plot.bottom + 46)
        marks += _strip(score, area, lit) + _rates(score, area) + _controls(case, area)
        handles["strip"] = lambda xy: round((xy[0] - area.left) / area.width, 2)
        caption = f"On the {part} rows. Drag the line or the dot; click a cell to see its points."
    named = {"recall": "recall", "precision": "precision"}
    if len(rows.classes) > 2:  # the mean recall is the balanced accuracy
        named = {"mean precision": "precision"}
    named = {"balanced accuracy": "balanced_accuracy", **named}
    facts = [(name, short(score.metrics[key])) for name, key in named.items()]
    bar = None
    if len(rows.classes) > MOST_WRITTEN:  # so only colour tells the counts
        bar = ColourBar.of("share of the true class", 0, 1, "heat", _shade)
    scene = Scene(marks, view.pixels, caption=caption, facts=facts, colour_bar=bar)
    if not cell and case.choices.curve == "precision":
        return Page(scene, explain_average_precision(score, part), handles=handles)
    if not cell:
        return Page(scene, explain_metric(score, "balanced_accuracy", part), handles=handles)
    halos = Points(case.moment.plane.places(rows)[lit][:MOST_LIT], "accent", 21.0, "ring")
    legend = [Key("this cell", "accent", "ring")]
    return Page(scene, _explain_cell(score, cell, lit, part), [halos], legend, handles)


def _shade(shares: Floats) -> Bytes:
    return (130 * np.sqrt(shares)).astype(np.uint8)


def _matrix(score: Scored, area: Rect, chosen: tuple[int, ...] | None) -> list[Mark]:
    counts, classes = np.array(score.metrics["confusion"]), score.rows.classes
    size = area.width / len(classes)
    cells = np.argwhere(counts >= 0)
    centres = (cells[:, ::-1] + 0.5) * size + (area.left, area.top)
    corners = boxes_at(centres, size, size)
    shade = _shade(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    written = len(classes) <= MOST_WRITTEN
    marks: list[Mark] = [
        Image(shade[::-1], area, "heat", smooth=False),
        Boxes(corners, "faint", float(len(classes) <= 4), radius=0, pick="cell", keys=cells),
        Boxes(box_of(area), "faint", radius=0),
        text_at(area.centre[0], area.top - 26, "predicted", ink="muted", size=11, id="title"),
        text_at(area.left - 5, area.top - 10, "true", ink="muted", size=11, align="right"),
    ]
    if written:
        across, down = centres[: len(classes)], centres[:: len(classes)]
        figures = [f"{count:,}" if count or size > 30 else "" for count in counts.flat]
        marks += [
            Labels(centres, figures, size=min(16, max(9, size // 3)), bold=size > 30),
            Labels(across, classes, size=11, offset=(0, -size / 2 - 10), room=max(size - 2, 12)),
            Labels(
                down, classes, size=11, align="right", offset=(-size / 2 - 4, 0), room=area.left - 6
            ),
        ]
    if len(classes) == 2 and size >= 38:  # in a smaller cell the name would cover the count
        marks.append(Labels(corners[:, 0], CELL_NAMES, "text", 10, "left", (4, 9), opacity=0.7))
    if chosen:
        marks.append(Boxes(corners[(cells == chosen).all(axis=1)], "text", 2.5, radius=0))
    return marks


def _strip(score: Scored, area: Rect, lit: Bools) -> list[Mark]:
    """Every row at its score, one lane for each true class, and the threshold across them."""
    rows, some = score.rows, slice(None, None, 1 + len(score.rows) // MOST_DOTS)
    across = np.nan_to_num(score.outputs[some, 1]).clip(0, 1)
    up = 0.1 + 0.5 * (rows.labels[some] == 0) + 0.3 * (rows.ids[some] * 0.618 % 1)
    xy = Plot(area, UNIT).pixels(np.column_stack([across, up]))
    x = area.left + area.width * (score.threshold or 0.0)
    return [
        Boxes(box_of(Rect(area.left, x, area.bottom, area.top)), int(rows.styles[0]), 0, 0.12, 0),
        Boxes(box_of(Rect(x, area.right, area.bottom, area.top)), int(rows.styles[1]), 0, 0.12, 0),
        Points(xy, rows.styles[rows.labels[some]], 7.0, ringed=lit[some]),
        Lines(
            np.array([[(x, area.top - 4), (x, area.bottom + 4)]]),
            "text",
            3,
            pick="strip",
            drag=True,
        ),
    ]


def _rates(score: Scored, strip: Rect) -> list[Mark]:
    """On each side of the threshold, the share of that side's class that it gets right."""
    x = strip.left + strip.width * (score.threshold or 0.0)
    x, y = float(np.clip(x, strip.left + 120, strip.right - 100)), strip.top - 10
    specificity, recall = (
        f"{key} {short(score.metrics[key])}" for key in ("specificity", "recall")
    )
    return [
        text_at(x - 8, y, f"← {specificity}", size=11, align="right"),
        text_at(x + 8, y, f"{recall} →", size=11, align="left"),
    ]


def _controls(case: Case, strip: Rect) -> list[Mark]:
    score, held, y = case.scores[case.part], case.scores.get("validation"), strip.bottom + 22
    best = best_threshold(held) if held else None
    tip = "The best of 0.20 … 0.80 by balanced accuracy on the validation rows."
    changes = {} if best is None else {"threshold": best}
    if best is None:
        tip += " It needs validation rows of both classes."
    words = f"“{score.rows.classes[1]}” from a chance of"
    room = min(7.0 * len(words), strip.width - 225)
    return [
        text_at(strip.left + room, y, words, align="right", room=room),
        Dial((strip.left + room + 36, y), score.threshold or 0.0, Focus("threshold")),
        Button((strip.right - 73, y), "Choose on validation", tip, changes, 146),
    ]


def _explain_cell(score: Scored, cell: tuple[int, ...], lit: Bools, part: str) -> Explanation:
    rows, count = score.rows, int(lit.sum())
    truth, said = (rows.classes[label] for label in cell)
    kind = (
        f" This cell holds the {CELL_MEANINGS[2 * cell[0] + cell[1]]}."
        if len(rows.classes) == 2
        else ""
    )
    lines: list[Worked | str] = []
    if size := int((rows.labels == cell[0]).sum()):
        lines.append(Worked(f"share of “{truth}”", num(count) / size, count / size))
    if count:
        names = ", ".join(map(rows.name_of, rows.ids[lit][:12].tolist()))
        lead = "Points" if rows.row_names else "Point numbers"
        lines.append(f"{lead}: {names}{' …' if count > 12 else ''}")
    sentence = f"Truly “{truth}” and predicted “{said}”: {counted(count, part + ' row')}.{kind}"
    return Explanation(sentence, lines=lines)
