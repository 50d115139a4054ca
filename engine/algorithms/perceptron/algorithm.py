"""The perceptron: guess one sample at a time, and move the line at each mistake."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.perceptron import quiz, training
from chalkstep.engine.algorithms.perceptron.explain import (
    explain,
    explain_query,
    shown_weights,
    variables,
)
from chalkstep.engine.algorithms.perceptron.panels.canvas import draw_canvas
from chalkstep.engine.algorithms.perceptron.panels.unit import draw_unit
from chalkstep.engine.algorithms.perceptron.script import write_script
from chalkstep.engine.algorithms.perceptron.settings import PerceptronSettings
from chalkstep.engine.algorithms.perceptron.sheet import set_questions
from chalkstep.engine.algorithms.perceptron.tables import samples_table, weights_row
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
from chalkstep.engine.base.hand_in import Entry, HandIn
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.phases import untraced
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Notice, State
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.scaling import Method
from chalkstep.engine.data.viewpoint import ShownModel
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Panel, Scene

DOUBT_AFTER = 30  # epochs of mistakes before the student is told that they may never end
TINY = float(np.finfo(float).tiny)
HELD = " With the offset held, the line may be unable to reach the gap."
NETWORK = Fix("Try a neural network", algorithm="network")
OWN_REACH = 20.0  # an exercise within this is learnt in its own numbers


class Perceptron(Algorithm[PerceptronSettings, PerceptronState]):
    """With more than two classes, one is positive and the rest are negative."""

    name = "perceptron"
    title = "Perceptron"
    summary = "Separates two classes with a straight line, which it moves at every mistake."
    settings = PerceptronSettings
    example = "two-blobs"
    panels = (Panel("unit", "Unit", "diagram"),)
    two_classes = True
    also_called = "Rosenblatt threshold logic unit"
    sensitivity = "weights"
    part_name = "sample"
    curve_name = "mistakes"
    pace = 4
    horizon = 1000
    write_script = staticmethod(write_script)
    set_questions = staticmethod(set_questions)

    def task(self, settings: PerceptronSettings, dataset: Dataset) -> Task:
        return "classification"

    def scaling_for(
        self, settings: PerceptronSettings, dataset: Dataset
    ) -> Method | Literal["auto"]:
        # Centring the features would move a line that is meant to be held.
        exercise = settings.own_numbers and dataset.is_exercise
        set_so = settings.offset == "threshold" or not isinstance(settings.init, str)
        as_given = settings.held or (exercise and (set_so or _in_small_numbers(dataset)))
        return "none" if as_given and settings.scaling == "auto" else settings.scaling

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
        return float(training.wrong_rows(state.weights, job.data.x, state.y, job.settings).sum())

    def adapt(
        self, state: PerceptronState, old: PerceptronJob, new: PerceptronJob
    ) -> PerceptronState:
        weights, name = state.weights, old.data.classes[state.positive]
        if new.data is not old.data:
            weights = training.rescaled(weights, old.data.scale, new.data.scale)
            if new.settings.held:
                weights = np.append(state.weights[0], weights[1:])
        kept = name in new.data.classes  # the class that is +1 stays so while others come and go
        positive = new.data.classes.index(name) if kept else _positive_class(new)
        return training.begin(new, weights, positive, state, state.updates)

    def phases(self, state: PerceptronState, job: PerceptronJob) -> tuple[str, ...]:
        return ("sum", "predict", "update") if state.fresh else untraced(state)

    def explain(self, moment: PerceptronMoment) -> Explanation:
        return explain(moment)

    def draw(self, panel: str, moment: PerceptronMoment, view: View) -> Scene:
        return {"canvas": draw_canvas, "unit": draw_unit}[panel](moment, view)

    def tables(self, moment: PerceptronMoment) -> Sequence[HandIn]:
        return (samples_table(moment),)

    def step_row(self, state: PerceptronState, job: PerceptronJob) -> Mapping[str, Entry]:
        return weights_row(state, job)

    def variables(self, moment: PerceptronMoment) -> Mapping[str, ArrayLike]:
        return variables(moment)

    def explain_query(self, moment: PerceptronMoment, x: Floats) -> Explanation:
        state, job = moment.state, moment.job
        answer = _scores(state, job, shown_weights(moment), x[None]).argmax()
        return explain_query(moment, x, job.data.classes[answer])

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
        scoring = f" It answers “{rest}” for all the rest, so other classes are never right."
        scoring = scoring if many else ""
        if state.status == "cycling" and job.settings.held:
            return _held_cycle(state, job)
        if state.status == "cycling":
            return Notice(
                _cycle(state, job) + f" No {line} separates {sides}; a hidden layer can do more.",
                (NETWORK, *others, Fix("Load data that a line separates", command="example")),
            )
        if state.status in ("converged", "finished"):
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
                "is small for these weights." + (HELD if job.settings.held else ""),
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
        weights = training.rescaled(state.weights, job.data.scale, None).tolist()
        theta = {"theta": 0.0 - weights[0]} if job.settings.offset == "threshold" else {}
        return {
            "weights": weights,
            **theta,
            "updates": state.updates,
            "positive": job.data.classes[state.positive],
            "wrong": int(self.measure(state, job)),
        }

    def question(self, before: PerceptronMoment, after: PerceptronMoment) -> Question | None:
        return quiz.ask(before, after)


def _scores(state: PerceptronState, job: PerceptronJob, weights: Floats, x: Floats) -> Floats:
    scores = np.full((len(x), len(job.data.classes)), -2 * TINY)
    # Just beside 0, on the side that makes z = 0 the answer that the convention has.
    tie = TINY if job.settings.at_zero == "negative" else -TINY
    scores[:, _negative_class(state, job)] = tie
    scores[:, state.positive] = training.sums(weights, x)
    return scores


def _in_small_numbers(dataset: Dataset) -> bool:
    """Whether corrections by the rows themselves soon end, however descent would fare on them."""
    columns = (dataset.table.columns[index] for index in dataset.features)
    known = (one.values[~np.isnan(one.values)] for one in columns if one.kind == "number")
    return not dataset.preparation.derived and all(
        np.abs(values).max() <= OWN_REACH and np.ptp(values) >= 0.5
        for values in known
        if len(values)
    )


def _first_weights(job: PerceptronJob) -> Floats:
    settings, count = job.settings, 1 + len(job.data.names)
    init, bias = settings.init, 0.0 - settings.theta if settings.offset == "threshold" else 0.0
    if init == "zeros":
        weights = np.zeros(count)
    elif isinstance(init, str):
        weights = np.random.default_rng([job.seed, 0]).uniform(-1, 1, count)
    else:
        given = given_weights(_with_bias(init, bias, job), count)
        weights = training.rescaled(given, None, job.data.scale)
        return np.append(given[0], weights[1:]) if settings.held else weights
    return weights if settings.offset == "bias" else np.append(bias, weights[1:])


def _with_bias(init: tuple[float, ...], bias: float, job: PerceptronJob) -> tuple[float, ...]:
    offset, count = job.settings.offset, len(job.data.names)
    if offset == "bias":
        return init
    if len(init) != count:
        why = (
            "the threshold θ is a setting of its own"
            if offset == "threshold"
            else "there is no bias"
        )
        raise InputError(
            f"This data needs {counted(count, 'starting weight')}, not {len(init)}: {why}.",
            Fix("Start from zeros", {"init": "zeros"}),
        )
    return (bias, *init)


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


def _held_cycle(state: PerceptronState, job: PerceptronJob) -> Notice:
    """Such a cycle does not show that no line separates the classes."""
    if state.weights[0]:
        cause = "With the offset held, either no line fits or the steps are too long to find it."
    else:
        cause = "No line through the origin has the classes strictly on its two sides."
    freed: dict[str, object] = {"offset": "bias"} if job.settings.offset == "none" else {}
    if freed and not isinstance(job.settings.init, str):
        freed["init"] = (0.0, *job.settings.init)
    return Notice(
        f"{_cycle(state, job)} {cause}", (Fix("Train the offset", freed | {"train_bias": True}),)
    )


ALGORITHM = Perceptron()
