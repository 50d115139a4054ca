"""k nearest neighbours: answer a query with the vote of the points closest to it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.knn import hand_in, quiz, training
from chalkstep.engine.algorithms.knn.explain import explain, explain_query
from chalkstep.engine.algorithms.knn.panels.canvas import draw_canvas
from chalkstep.engine.algorithms.knn.panels.neighbours import draw_curse, draw_table
from chalkstep.engine.algorithms.knn.script import write_script
from chalkstep.engine.algorithms.knn.settings import KnnSettings
from chalkstep.engine.algorithms.knn.sheet import for_variants, set_questions
from chalkstep.engine.algorithms.knn.training import KnnJob, KnnMoment, Tests
from chalkstep.engine.base.arithmetic import counted, figure, percent
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import HandIn
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.learning import VOTES, Outputs
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.viewpoint import ShownModel
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Panel, Scene

PICTURES = {"canvas": draw_canvas, "neighbours": draw_table, "curse": draw_curse}


class Knn(Algorithm[KnnSettings, Tests]):
    """Nothing is trained. A step predicts one point from the others, to measure the error."""

    name = "k-nn"
    title = "k nearest neighbours"
    summary = "Answers a question about any place by a vote among the points nearest to it."
    also_called = "kNN k-NN instance-based lazy learning"
    settings = KnnSettings
    panels = (Panel("neighbours", "Neighbours", "diagram"), Panel("curse", "Many dimensions"))
    stands_in_for: ClassVar = {"tuning": {}}
    sensitivity = "distances"
    step_name = part_name = "query"
    curve_name = "error so far"
    follows_pointer = answers_queries = constructive = compares_pairs = True
    random = False
    write_script = staticmethod(write_script)
    set_questions = staticmethod(set_questions)
    for_variants = staticmethod(for_variants)

    def task(self, settings: KnnSettings, dataset: Dataset) -> Task:
        return "regression" if dataset.natural_task == "regression" else "classification"

    def start(self, job: KnnJob) -> Tests:
        if len(job.data) < 2:
            raise InputError("One point has no neighbours. Add some more.")
        return training.leave_one_out(job)

    def advance(self, state: Tests, job: KnnJob, count: int) -> tuple[Tests, Floats]:
        after = state.revealed(count, len(state.rows))
        return after, state.curve[state.step : after.step]

    def measure(self, state: Tests, job: KnnJob) -> float:
        return 0.0

    def phases(self, state: Tests, job: KnnJob) -> tuple[str, ...]:
        return ("distances", "nearest", "vote") if state.step else ("ask",)

    def explain(self, moment: KnnMoment) -> Explanation:
        return explain(moment)

    def explain_query(self, moment: KnnMoment, x: Floats) -> Explanation:
        return explain_query(moment, x)

    def tables(self, moment: KnnMoment) -> Sequence[HandIn]:
        return hand_in.tables(moment)

    def variables(self, moment: KnnMoment) -> Mapping[str, ArrayLike]:
        return hand_in.variables(moment)

    def draw(self, panel: str, moment: KnnMoment, view: View) -> Scene:
        return PICTURES[panel](moment, view)

    def notice(self, state: Tests, job: KnnJob) -> Notice | None:
        count, k = len(job.data), job.settings.k
        if k >= count:
            fewer = int(count**0.5 - 1) // 2 * 2 + 1
            return Notice(
                f"With k = {k:,} and only {count:,} points, every point takes part, so the answer "
                "is the same everywhere.",
                (Fix(f"Use k = {fewer}", {"k": fewer}),),
            )
        if state.status == "running":
            return None
        tested = counted(state.step, "point") + (f" of {count:,}" if state.step < count else "")
        if job.data.task == "regression":
            score = f"the RMSE is {figure(state.curve[-1])}"
        else:
            score = f"it gets {state.misses.sum():,.0f} wrong ({percent(state.curve[-1])})"
        return Notice(
            f"Predicting {tested}, each from all the others, {score}. Try another k.", trouble=False
        )

    def predict(self, state: Tests, job: KnnJob, x: Floats) -> Floats:
        return training.predictions(job, x)

    def shown_model(self, moment: KnnMoment) -> ShownModel:
        return ShownModel(
            partial(training.predictions, moment.job),
            training.query_cost(moment.job),
            left_out=partial(training.left_out, moment.job),
        )

    def result(self, state: Tests, job: KnnJob) -> dict[str, Any]:
        error = float(state.curve[state.step - 1]) if state.step else None
        return {"tested": state.step, "leave_one_out_error": error}

    def question(self, before: KnnMoment, after: KnnMoment) -> Question | None:
        return quiz.ask(before, after)

    def outputs(self, job: KnnJob) -> Outputs:
        return VOTES

    def simpler(self, state: Tests, job: KnnJob) -> Iterable[Fix]:
        larger = (k for k in (5, 11, 21) if job.settings.k < k < len(job.data) / 2)
        return [Fix(f"Use k = {k}", {"k": k}) for k in larger]


ALGORITHM = Knn()
