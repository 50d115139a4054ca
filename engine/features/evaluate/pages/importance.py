"""Each column shuffled in turn, and the harm that does to a score."""

from dataclasses import replace
from functools import partial

import numpy as np

from chalkstep.engine.base.arithmetic import counted, figure, num, total
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.features.evaluate.formulas import METRICS, explain_metric
from chalkstep.engine.features.evaluate.pages.bars import Bars
from chalkstep.engine.features.evaluate.pages.pacing import Paced
from chalkstep.engine.features.evaluate.pages.page import PART_NAMES, Case, Page, message_page
from chalkstep.engine.features.evaluate.pages.probing import probe_of, rows_named
from chalkstep.engine.features.evaluate.pages.scores import written
from chalkstep.engine.features.why.importance import (
    ERRORS,
    SHUFFLES,
    Importance,
    importance,
    said,
    shuffles,
)
from chalkstep.engine.features.why.probe import Work
from chalkstep.engine.scene.marks import Button, Key, Mark, Points, Scene
from chalkstep.engine.scene.shapes import text_at
from chalkstep.engine.scoring.scores import Scored, at_most, scored

MOST_ROWS, FEWEST_ROWS, MOST_CELLS = 2000, 200, 200_000
FALL = r"\mathrm{importance} = s - \frac{1}{K}\sum_k s_k"
RISE = r"\mathrm{importance} = \frac{1}{K}\sum_k s_k - s"

Found = tuple[Scored, Importance]


class ImportancePage:
    """Clicking a column shows, on the canvas, what its first shuffle does."""

    def __init__(self) -> None:
        self._paced = Paced[Found]()

    def __call__(self, case: Case) -> Page:
        menu = case.score_menu()
        key = menu.chosen
        page = self._paced.page(
            case, (key, case.choices.draw), partial(_work, case, key), partial(_draw, case)
        )
        return replace(page, menus=(menu,))


def _work(case: Case, key: str) -> Work[Found]:
    probe = probe_of(case)
    most = int(np.clip(MOST_CELLS // len(probe.columns), FEWEST_ROWS, MOST_ROWS))
    rows = at_most(case.scores[case.part].rows, most)
    whole = scored(probe.algorithm, probe.state, probe.job, rows)
    assert whole is not None
    return whole, (yield from importance(probe, whole, key, shuffles(len(rows), case.choices.draw)))


def _draw(case: Case, result: Found) -> Page:
    (whole, found), view = result, case.view
    name, means = METRICS[found.key][0], found.means
    if not np.isfinite(means).all():
        page = message_page(f"The {name} is undefined here. Choose another score.", "", view)
        return replace(page, explanation=explain_metric(whole, found.key, PART_NAMES[case.part]))
    order = np.argsort(-means, kind="stable")
    wanted = case.choices.inquiry.column
    chosen = found.names.index(wanted) if wanted in found.names else int(order[0])
    shown = Bars.fitting(order, chosen, view.height - 52)
    bars = Bars.spanning(view, 48, len(shown), found.harms[shown])
    ends = found.whole, float(found.shuffled[chosen].mean())
    change = " → ".join(written(whole, found.key, value) for value in ends)
    worse = "rise" if found.key in ERRORS else "fall"
    again = {"draw": case.choices.draw + 1}
    dots = bars.at(found.harms[shown].ravel(), np.arange(len(shown)).repeat(SHUFFLES))
    heading = f"{name} {change} on shuffling {found.names[chosen]}"
    marks: list[Mark] = [
        text_at(8, 14, heading, align="left", bold=True, room=view.width - 120),
        Button((view.width - 56, 14), "Shuffle again", "Draw other shuffles.", again, 100),
        text_at(bars.area.left, 38, f"{worse} in {name}", "muted", 11, "left"),
        *bars.marks([found.names[i] for i in shown], np.zeros(len(shown)), means[shown]),
        bars.figures([figure(round(value, 12), 3) for value in means[shown].tolist()]),
        Points(dots, "text", 4.0, "circle", opacity=0.6),
        *bars.rows(shown, chosen),
    ]
    left_off = f" {len(order) - len(shown)} more rank lower." if len(shown) < len(order) else ""
    caption = f"On {rows_named(case, len(whole.rows))}. A dot is one shuffle.{left_off}"
    overlay, legend = _overlay(case, whole, found, chosen)
    scene = Scene(marks, view.pixels, caption=caption)
    picks = {"column": lambda key: {"column": found.names[key[0]]}}
    return Page(scene, _explain(case, whole, found, chosen), overlay, legend, picks=picks)


def _overlay(
    case: Case, whole: Scored, found: Importance, chosen: int
) -> tuple[list[Mark], list[Key]]:
    plane, rows, answers = case.moment.plane, whole.rows, found.answers[chosen]
    if rows.scale is not case.moment.job.data.scale:  # the rows have been edited since
        return [], []
    if rows.task != "regression":
        rings = Points(plane.places(rows)[answers != said(whole)], "accent", 21.0, "ring")
        return [rings], [Key("changed", "accent", "ring")]
    if plane.look == "predicted":
        xy = np.column_stack([answers, rows.y[:, 0]])
    else:
        xy = plane.places(rows, answers)
    dots = Points(xy[np.isfinite(xy).all(axis=1)], "warning", 5.0, "circle", opacity=0.7)
    return [dots], [Key("shuffled", "warning", "circle")]


def _explain(case: Case, whole: Scored, found: Importance, chosen: int) -> Explanation:
    column, scores, rising = found.names[chosen], found.shuffled[chosen], found.key in ERRORS
    mean = total(scores, lambda k: num(scores[k]), SHUFFLES) / len(scores)
    working = mean - found.whole if rising else num(found.whole) - mean
    lines: list[Worked | str] = [Worked("importance", working, found.means[chosen])]
    if whole.rows.task != "regression":
        changed = int((found.answers[chosen] != said(whole)).sum())
        lines.append(f"The first shuffle changes {counted(changed, 'answer')}.")
    if case.part == "train":
        lines.append("On training rows, a column that was only memorised seems to matter too.")
    sentence = f"Each row is given another row’s {column}, and the model is scored."
    return Explanation(sentence, [RISE if rising else FALL], lines)
