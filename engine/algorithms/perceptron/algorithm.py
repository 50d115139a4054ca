"""The perceptron: guess one sample at a time, and move the line at each mistake."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from chalkstep.engine.algorithms.perceptron import quiz, training
from chalkstep.engine.algorithms.perceptron.explain import explain, shown_weights
from chalkstep.engine.algorithms.perceptron.panels.canvas import draw_canvas
from chalkstep.engine.algorithms.perceptron.panels.unit import draw_table, draw_unit
from chalkstep.engine.algorithms.perceptron.script import write_script
from chalkstep.engine.algorithms.perceptron.settings import PerceptronSettings
from chalkstep.engine.algorithms.perceptron.training import (
    PerceptronJob,
    PerceptronMoment,
    PerceptronState,
)
from chalkstep.engine.algorithms.shared.typed_weights import given_weights
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.phases import untraced
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Notice, State
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.viewpoint import ShownModel
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Panel, Scene

DOUBT_AFTER = 30  # epochs of mistakes before the student is told that they may never end
TINY = float(np.finfo(float).tiny)
NETWORK = Fix("Try a neural network", algorithm="network")


class Perceptron(Algorithm[PerceptronSettings, PerceptronState]):
    """Labels are ±1. With more than two classes, one is +1 and the rest are −1."""

    name = "perceptron"
    title = "Perceptron"
    summary = "Separates two classes with a straight line, which it moves at every mistake."
    settings = PerceptronSettings
    example = "two-blobs"
    panels = (Panel("unit", "Unit", "diagram"), Panel("samples", "Samples", "diagram"))
    sensitivity = "weights"
    part_name = "sample"
    curve_name = "mistakes"
    pace = 4
    horizon = 1000
    write_script = staticmethod(write_script)

    def task(self, settings: PerceptronSettings, dataset: Dataset) -> Task:
        return "classification"

    def start(self, job: PerceptronJob) -> PerceptronState:
        return training.begin(job, _first_weights(job), _positive_class(job), State())

    def random_start(self, settings: PerceptronSettings) -> Mapping[str, Any]:
        return {"init": "random"}

    def parts(self, job: PerceptronJob) -> int:
        return len(job.data)

    def advance(
        self, state: PerceptronState, job: PerceptronJob, count: int
    ) -> tuple[PerceptronState, Floats]:
        return training.advance(state, job, count)

    def measure(self, state: PerceptronState, job: PerceptronJob) -> float:
        return float(training.wrong_rows(state.weights, job.data.x, state.y).sum())

    def adapt(
        self, state: PerceptronState, old: PerceptronJob, new: PerceptronJob
    ) -> PerceptronState:
        weights, name = state.weights, old.data.classes[state.positive]
        if new.data is not old.data:
            weights = training.rescaled(weights, old.data.scale, new.data.scale)
        kept = name in new.data.classes  # the class that is +1 stays so while others come and go
        positive = new.data.classes.index(name) if kept else _positive_class(new)
        return training.begin(new, weights, positive, state, state.updates)

    def phases(self, state: PerceptronState, job: PerceptronJob) -> tuple[str, ...]:
        return ("sum", "predict", "update") if state.fresh else untraced(state)

    def explain(self, moment: PerceptronMoment) -> Explanation:
        return explain(moment)

    def draw(self, panel: str, moment: PerceptronMoment, view: View) -> Scene:
        return {"canvas": draw_canvas, "unit": draw_unit, "samples": draw_table}[panel](
            moment, view
        )

    def notice(self, state: PerceptronState, job: PerceptronJob) -> Notice | None:
        data = job.data
        line = {1: "threshold", 2: "straight line"}.get(len(data.names), "plane")
        many = len(data.classes) > 2
        sides = f"“{data.classes[state.positive]}” from the rest" if many else "the two classes"
        following = (state.positive + 1) % len(data.classes)
        other = Fix(
            f"Learn “{data.classes[following]}”", {"positive": following + 1}, command="reset"
        )
        others = (other,) if many else ()
        rest = data.classes[_negative_class(state, job)]
        scoring = f" In predictions and scores, “the rest” counts as “{rest}”." if many else ""
        if state.status == "cycling":
            return Notice(
                _cycle(state, job) + f" No {line} separates {sides}; a hidden layer can do more.",
                (NETWORK, *others, Fix("Load data that a line separates", command="example")),
            )
        if state.status == "converged":
            if state.last_mistakes:
                mistakes = counted(state.last_mistakes, "mistake")
                text = f"The last epoch had {mistakes}, which is within the tolerance."
            else:
                text = (
                    f"A whole epoch without a mistake: after {counted(state.updates, 'update')}, "
                    f"this {line} separates {sides}."
                )
            return Notice(text + scoring, others, trouble=False)
        if state.fresh >= DOUBT_AFTER * len(data) and state.last_mistakes:
            return Notice(
                f"There are still mistakes after {DOUBT_AFTER} epochs and more. Either no {line} "
                f"separates {sides}, and it will never settle, or the gap is narrow, or the rate "
                "is small for these weights.",
                (NETWORK, *others),
            )
        if many and not state.fresh:
            text = f"A perceptron has only two answers, so it learns to tell {sides}.{scoring}"
            return Notice(text, others, trouble=False)
        return None

    def predict(self, state: PerceptronState, job: PerceptronJob, x: Floats) -> Floats:
        return _scores(state, job, state.weights, x)

    def shown_model(self, moment: PerceptronMoment) -> ShownModel:
        state, job, weights = moment.state, moment.job, shown_weights(moment)
        return ShownModel(
            partial(_scores, state, job, weights),
            len(weights),
            (("weighted sum z", weights),),
            state.positive if len(job.data.classes) > 2 else None,
        )

    def result(self, state: PerceptronState, job: PerceptronJob) -> dict[str, Any]:
        return {
            "weights": training.rescaled(state.weights, job.data.scale, None).tolist(),
            "updates": state.updates,
            "positive": job.data.classes[state.positive],
            "wrong": int(self.measure(state, job)),
        }

    def question(self, before: PerceptronMoment, after: PerceptronMoment) -> Question | None:
        return quiz.ask(before, after)


def _scores(state: PerceptronState, job: PerceptronJob, weights: Floats, x: Floats) -> Floats:
    scores = np.full((len(x), len(job.data.classes)), -2 * TINY)
    scores[:, _negative_class(state, job)] = -TINY  # just below 0, so that z = 0 is +1
    scores[:, state.positive] = training.sums(weights, x)
    return scores


def _first_weights(job: PerceptronJob) -> Floats:
    init, count = job.settings.init, 1 + len(job.data.names)
    if init == "zeros":
        return np.zeros(count)
    if init == "random":
        return np.random.default_rng([job.seed, 0]).uniform(-1, 1, count)
    return training.rescaled(given_weights(init, count), None, job.data.scale)


def _positive_class(job: PerceptronJob) -> int:
    number, count = job.settings.positive, len(job.data.classes)
    if number > count:
        raise InputError(
            f"There is no class number {number}: the data has {count} classes.",
            Fix("Choose automatically", {"positive": 0}),
        )
    return number - 1 if number else int(count == 2)


def _negative_class(state: PerceptronState, job: PerceptronJob) -> int:
    """The best guess for “one of the rest”: the commonest of them, and of equals the first."""
    if len(job.data.classes) == 2:
        return 1 - state.positive
    counts = np.bincount(job.data.labels)
    counts[state.positive] = -1
    return int(counts.argmax())


def _cycle(state: PerceptronState, job: PerceptronJob) -> str:
    ago = counted(state.watched, "epoch")
    if job.settings.shuffle:
        return f"A cycle: the corrections cancel out, leaving the weights as they were {ago} ago."
    return (
        f"A cycle: the weights are back where they were {ago} ago, so this would repeat for ever."
    )


ALGORITHM = Perceptron()
