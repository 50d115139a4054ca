"""AdaBoost: weak learners in turn, each fitted to the points that those before it got wrong."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.adaboost import quiz, tables, training
from chalkstep.engine.algorithms.adaboost.explain import explain, explain_query
from chalkstep.engine.algorithms.adaboost.panels.canvas import draw_canvas
from chalkstep.engine.algorithms.adaboost.panels.stumps import draw_diagram, draw_gallery, draw_say
from chalkstep.engine.algorithms.adaboost.script import write_script
from chalkstep.engine.algorithms.adaboost.selection import subject_of
from chalkstep.engine.algorithms.adaboost.settings import AdaBoostSettings
from chalkstep.engine.algorithms.adaboost.sheet import set_questions
from chalkstep.engine.algorithms.adaboost.training import AdaJob, AdaMoment, Boosted, learner
from chalkstep.engine.algorithms.shared.boosting.cuts import roots_result
from chalkstep.engine.algorithms.shared.trees.script import tree_pieces
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import Entry, HandIn
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.learning import VOTES, Outputs
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Job, Notice
from chalkstep.engine.contract.textbook import Pieces
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.viewpoint import ShownModel
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Panel, Scene

STUMP_WORK = 40  # what asking a stump about a row costs, in multiplications
PICTURES = {"canvas": draw_canvas, "stumps": draw_gallery, "tree": draw_diagram, "say": draw_say}


class AdaBoost(Algorithm[AdaBoostSettings, Boosted]):
    """A step fits a stump to the weighted points, gives it a say, and reweights them."""

    name = "adaboost"
    title = "AdaBoost"
    summary = "Adds one-question stumps in turn, each aimed at the points that the last got wrong."
    also_called = "adaptive boosting ensemble SAMME weak learner decision stump"
    settings = AdaBoostSettings
    example = "circles"
    panels = (
        Panel("stumps", "Voters", "diagram"),
        Panel("tree", "This one", "diagram"),
        Panel("say", "Say"),
    )
    sensitivity = "nothing"
    step_name = part_name = "stump"
    curve_name = "training error"
    constructive = classifier = True
    random = False
    chances_note = (
        "AdaBoost’s chances are shares of its vote. They rank the rows, but stay far closer to "
        "even than true chances would."
    )
    write_script = staticmethod(write_script)
    set_questions = staticmethod(set_questions)

    def task(self, settings: AdaBoostSettings, dataset: Dataset) -> Task:
        return "classification"

    def step_name_for(self, settings: AdaBoostSettings) -> str:
        return learner(settings)

    def start(self, job: AdaJob) -> Boosted:
        return training.boosted(job)

    def advance(self, state: Boosted, job: AdaJob, count: int) -> tuple[Boosted, Floats]:
        after = state.revealed(count, len(state.committee.alphas))
        return after, state.committee.mistakes[state.step : after.step] / len(job.data)

    def measure(self, state: Boosted, job: AdaJob) -> float:
        return float(1 - np.bincount(job.data.labels).max() / len(job.data))

    def phases(self, state: Boosted, job: AdaJob) -> tuple[str, ...]:
        if not state.step:
            return ("start",)
        if state.committee.errors[state.step - 1]:
            return "fit", "error", "reweight", "vote"
        return "fit", "error", "vote"

    def explain(self, moment: AdaMoment) -> Explanation:
        return explain(moment)

    def explain_query(self, moment: AdaMoment, x: Floats) -> Explanation:
        return explain_query(moment, x)

    def draw(self, panel: str, moment: AdaMoment, view: View) -> Scene:
        return PICTURES[panel](moment, view)

    def tables(self, moment: AdaMoment) -> Sequence[HandIn]:
        return tables.tables(moment)

    def step_row(self, state: Boosted, job: AdaJob) -> Mapping[str, Entry]:
        return tables.step_row(state, job)

    def variables(self, moment: AdaMoment) -> Mapping[str, ArrayLike]:
        return tables.variables(moment)

    def question(self, before: AdaMoment, after: AdaMoment) -> Question | None:
        return quiz.ask(self, before, after)

    def notice(self, state: Boosted, job: AdaJob) -> Notice | None:
        noun, depth = learner(job.settings), job.settings.max_depth
        if state.status == "running":
            return None
        if state.step and not state.committee.errors[-1]:
            text = f"{noun.capitalize()} {state.step:,} makes no mistake, so no more are needed."
            return Notice(text, trouble=False)
        if state.step == job.settings.rounds:
            return None
        which = "next" if state.step else "best"
        text = f"The {which} {noun} does no better than guessing, so it would get no say."
        if 0 < depth < 12:
            deeper = Fix(f"Use trees of depth {depth + 1}", {"max_depth": depth + 1})
            return Notice(f"{text} Boosting cannot go on.", (deeper,))
        return Notice(f"{text} Boosting cannot go on.")

    def notes(self, state: Boosted, job: AdaJob) -> tuple[str, ...]:
        if not job.dataset.is_exercise or len(state.committee.alphas) < 2:
            return ()
        return (
            "Weights are never rounded. A book that rounds them may differ in the third figure.",
        )

    def predict(self, state: Boosted, job: AdaJob, x: Floats) -> Floats:
        return training.predictions(state.committee, job, state.step, x)

    def shown_model(self, moment: AdaMoment) -> ShownModel:
        state, width = moment.state, len(moment.job.data.names)
        if state.step and (subject := subject_of(moment)).stage != "vote":
            return ShownModel(subject.round.shown.predict, width + STUMP_WORK)
        return ShownModel(partial(self.predict, state, moment.job), width + STUMP_WORK * state.step)

    def result(self, state: Boosted, job: AdaJob) -> dict[str, Any]:
        committee, count = state.committee, state.step
        return {
            "rounds": count,
            "alphas": committee.alphas[:count].tolist(),
            "errors": committee.errors[:count].tolist(),
            **roots_result(committee.stack, committee.attributes, count),
        }

    def outputs(self, job: AdaJob) -> Outputs:
        return VOTES

    def simpler(self, state: Boosted, job: AdaJob) -> Iterable[Fix]:
        if job.settings.max_depth != 1:
            yield Fix("Use stumps", {"max_depth": 1})
        for rounds in (r for r in (30, 10, 3) if r < state.step):
            yield Fix(f"Stop after {rounds} rounds", {"rounds": rounds})

    @staticmethod
    def pieces(state: Any, job: Job[Any]) -> Pieces:
        return tree_pieces(job, training.rules_of(job.settings))


ALGORITHM = AdaBoost()
