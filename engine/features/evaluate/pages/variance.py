"""Fits on many resamples, overlaid on the canvas, and their error taken apart."""

import math
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter

import numpy as np

from chalkstep.engine.base.arithmetic import figure, num
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.explanation import Explanation, Worked
from chalkstep.engine.data.prepared import Data
from chalkstep.engine.features.evaluate.overlays import refit_key, refit_marks
from chalkstep.engine.features.evaluate.pages.page import Case, Page, message_page
from chalkstep.engine.features.evaluate.resampling import FITS, Parts, Refit, decomposed
from chalkstep.engine.scene.geometry import Rect
from chalkstep.engine.scene.marks import CANVAS, Boxes, Ink, Mark, Scene
from chalkstep.engine.scene.shapes import box_of, text_at
from chalkstep.engine.scoring.scores import at_most

WORK_SECONDS = 0.004  # a frame's share
MOST_ROWS = 300
SQUARED_PARTS = (
    "Bias² and noise: the MSE of the mean fit",
    "Variance: how far fits stray from their mean",
    "Error: the mean MSE of a fit",
)
VOTED_PARTS = (
    "Bias and noise: how often the fits' vote is wrong",
    "Variance: how often a fit differs from the vote",
    "Error: how often a fit is wrong",
)


@dataclass(frozen=True, eq=False)
class Drawn:
    """A fit as it was last drawn."""

    wanted: object
    marks: list[Mark]
    outputs: Floats | None  # None if it failed


class VariancePage:
    """The fits follow the run to its step, a few in each frame."""

    def __init__(self) -> None:
        self._experiment: object = None
        self._fits: list[Refit] = []
        self._drawn: dict[int, Drawn] = {}
        self._turn = 0

    def __call__(self, case: Case) -> Page:
        kind, every = case.unseen
        rows = at_most(every, MOST_ROWS)
        settled = self._work(case, rows)
        drawn = list(self._drawn.values())
        outputs = [each.outputs for each in drawn if each.outputs is not None]
        if len(outputs) < 2:
            waiting = "The resampled fits diverged." if settled else "Fitting…"
            return replace(message_page(waiting, "", case.view), again=not settled)
        parts = decomposed(np.array(outputs), rows)
        if not math.isfinite(parts.error):
            return replace(
                message_page("The fits are too wild to score.", "", case.view), again=not settled
            )
        failed = f" {len(drawn) - len(outputs)} more failed." if len(outputs) < len(drawn) else ""
        caption = (
            f"{len(outputs)} fits, each to training rows redrawn with replacement, "
            f"judged on {len(rows):,} {kind} rows.{failed}"
        )
        scene = Scene(
            _bars(case, parts),
            case.view.pixels,
            caption=caption if settled else f"{caption} Still fitting…",
        )
        overlay = [mark for each in drawn for mark in each.marks]
        legend = [refit_key(case.moment.plane)] if overlay else []
        return Page(scene, _explain(parts, rows), overlay, legend, again=not settled)

    def _work(self, case: Case, rows: Data) -> bool:
        """Returns whether every fit is up to date."""
        algorithm, moment = case.algorithm, case.moment
        job, declared = moment.job, moment.job.settings.declared()
        training = [value for key, value in job.settings if declared[key].effect != "view"]
        experiment = algorithm, job.data, training, job.seed, case.unseen[1]
        if experiment != self._experiment:
            self._experiment, self._drawn = experiment, {}
            self._fits = [Refit(algorithm, job, index) for index in range(FITS)]
        grown = algorithm.constructive and moment.state.status != "running"
        step = math.inf if grown else moment.state.step
        view = replace(moment.canvas, fine=False)
        wanted, deadline = (step, job.settings, moment.plane, view), perf_counter() + WORK_SECONDS

        def due(index: int) -> bool:
            return index not in self._drawn or self._drawn[index].wanted != wanted

        for _ in range(FITS):
            if due(index := self._turn):
                fit = self._fits[index]
                if fit.work(step, WORK_SECONDS):
                    self._drawn[index] = _draw(case, fit, rows, wanted)
            self._turn = (index + 1) % FITS
            if perf_counter() > deadline:
                break
        return not any(map(due, range(FITS)))


def _draw(case: Case, fit: Refit, rows: Data, wanted: object) -> Drawn:
    moment = case.moment
    model = partial(fit.predict, settings=moment.job.settings)
    if fit.failed:
        return Drawn(wanted, [], None)
    outputs, marks = model(rows.x), list[Mark]()
    if case.algorithm.canvas == CANVAS:
        marks = refit_marks(moment.plane, moment.canvas, model, rows, outputs)
    return Drawn(wanted, marks, outputs)


def _bars(case: Case, parts: Parts) -> list[Mark]:
    view = case.view
    names = SQUARED_PARTS if case.moment.job.data.task == "regression" else VOTED_PARTS
    inks: tuple[Ink, ...] = "accent", "warning", "muted"
    bars = list(zip(names, (parts.bias, parts.variance, parts.error), inks, strict=True))
    longest, gap = max(value for _, value, _ in bars) or 1.0, min(80, view.height / 3.3)
    thick = min(22, gap / 3)
    marks: list[Mark] = []
    for index, (name, value, ink) in enumerate(bars):
        y, end = gap * (index + 0.25), 16 + (view.width - 110) * value / longest
        marks.append(text_at(16, y, name, align="left"))
        marks.append(Boxes(box_of(Rect(16, end, y + 10 + thick, y + 10)), ink, 0, 0.8))
        marks.append(
            text_at(end + 8, y + 10 + thick / 2, figure(value, 3), align="left", bold=True)
        )
    return marks


def _explain(parts: Parts, rows: Data) -> Explanation:
    sentence = (
        "Too simple a model makes the same mistake every time: bias. "
        "Too flexible a one changes with every sample: variance."
    )
    if rows.task != "regression":
        return Explanation(
            sentence, lines=["With classes the two do not add up: a stray fit is sometimes right."]
        )
    formula = r"E(\hat{y} - y)^2 = (E\hat{y} - y)^2 + E(\hat{y} - E\hat{y})^2"
    return Explanation(
        sentence, [formula], [Worked("error", num(parts.bias) + parts.variance, parts.error)]
    )
