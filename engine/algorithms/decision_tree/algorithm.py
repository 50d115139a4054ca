"""The decision tree: split the points by the question that gains most, and then each part again."""

from collections.abc import Iterable
from typing import Any

from chalkstep.engine.algorithms.decision_tree import quiz
from chalkstep.engine.algorithms.decision_tree.explain import explain
from chalkstep.engine.algorithms.decision_tree.panels.canvas import draw_canvas
from chalkstep.engine.algorithms.decision_tree.panels.diagram import draw_tree
from chalkstep.engine.algorithms.decision_tree.panels.tables import draw_candidates, draw_rows
from chalkstep.engine.algorithms.decision_tree.script import write_script
from chalkstep.engine.algorithms.decision_tree.selection import subject_of
from chalkstep.engine.algorithms.decision_tree.settings import DEEPEST, TreeSettings
from chalkstep.engine.algorithms.decision_tree.training import (
    Growth,
    TreeJob,
    TreeMoment,
    grown,
    nested,
)
from chalkstep.engine.algorithms.shared.descent.classes import leaning
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.learning import VOTES, Outputs
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Notice
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.viewpoint import ShownModel
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Panel, Scene

LEVEL_WORK = 100  # what taking a row one level down costs, in multiplications
PICTURES = {
    "canvas": draw_canvas,
    "tree": draw_tree,
    "candidates": draw_candidates,
    "rows": draw_rows,
}


class DecisionTree(Algorithm[TreeSettings, Growth]):
    """Two branches on a number, and one for each value of a category."""

    name = "decision-tree"
    title = "Decision tree"
    summary = "Sorts the points by asking one question after another, the most telling first."
    settings = TreeSettings
    panels = (
        Panel("tree", "Tree", "diagram"),
        Panel("candidates", "Candidates", "diagram"),
        Panel("rows", "Rows", "diagram"),
    )
    sensitivity = "nothing"
    step_name = part_name = "split"
    curve_name = "impurity"
    horizon = 10_000_000
    constructive = True
    random = False
    write_script = staticmethod(write_script)

    def task(self, settings: TreeSettings, dataset: Dataset) -> Task:
        return "classification"

    def offers(self, settings: TreeSettings, dataset: Dataset) -> tuple[Fix, ...]:
        tip = "The textbook's 14 days of weather, with a branch for each category."
        return (Fix("Play tennis?", data="play-tennis", tip=tip),)

    def start(self, job: TreeJob) -> Growth:
        return grown(job)

    def advance(self, state: Growth, job: TreeJob, count: int) -> tuple[Growth, Floats]:
        after = state.revealed(count, state.total)
        return after, state.curve[state.step + 1 : after.step + 1]

    def measure(self, state: Growth, job: TreeJob) -> float:
        return float(state.curve[0])

    def phases(self, state: Growth, job: TreeJob) -> tuple[str, ...]:
        return ("impurity", "remainder", "gain", "split") if state.step else ("start",)

    def explain(self, moment: TreeMoment) -> Explanation:
        return explain(moment)

    def draw(self, panel: str, moment: TreeMoment, view: View) -> Scene:
        return PICTURES[panel](moment, view)

    def notice(self, state: Growth, job: TreeJob) -> Notice | None:
        if state.status == "running":
            return None
        settings, wrong = job.settings, state.wrong(state.step)
        leaves, depth = state.leaves(state.step), int(state.tree.nodes.depth[-1])
        size = f"{counted(leaves, 'leaf', 'leaves')} and depth {depth}"
        if not wrong and depth <= 3:
            return Notice(f"Every leaf is pure. The tree has {size}.", trouble=False)
        if not wrong:
            return Notice(
                f"Every leaf is pure, with {size}. The smallest leaves may only be fitting noise.",
                (Fix("Prune to depth 3", {"max_depth": 3}),),
                trouble=False,
            )
        missed = f"{counted(wrong, 'point')} wrong"
        if settings.min_leaf > 1 or depth == settings.max_depth:
            missed = f"{counted(state.wrong(state.step, settings.threshold), 'point')} wrong"
            return Notice(
                f"The pruned tree has {size}, and gets {missed}.",
                (Fix("Grow it fully", {"max_depth": 0, "min_leaf": 1}),),
                trouble=not state.step,
            )
        if depth == DEEPEST:
            return Notice(f"The tree stops at depth {DEEPEST}, its limit, and gets {missed}.")
        return Notice(
            f"Some points have the same features but different classes, so any tree gets {missed}."
        )

    def predict(self, state: Growth, job: TreeJob, x: Floats) -> Floats:
        return leaning(state.shares(job.data, state.step, x), job.settings.threshold)

    def shown_model(self, moment: TreeMoment) -> ShownModel:
        state, job, done = moment.state, moment.job, subject_of(moment).done
        return ShownModel(
            lambda x: leaning(state.shares(job.data, done, x), job.settings.threshold),
            len(job.data.names) + LEVEL_WORK * int(state.tree.nodes.depth[-1] + 1),
        )

    def result(self, state: Growth, job: TreeJob) -> dict[str, Any]:
        return {"leaves": state.leaves(state.step), "tree": nested(state, job.data)}

    def question(self, before: TreeMoment, after: TreeMoment) -> Question | None:
        return quiz.ask(self, before, after)

    def outputs(self, job: TreeJob) -> Outputs:
        return VOTES

    def simpler(self, state: Growth, job: TreeJob) -> Iterable[Fix]:
        lower = (depth for depth in (8, 6, 4, 3, 2, 1) if depth < (job.settings.max_depth or 9))
        return [Fix(f"Prune to depth {depth}", {"max_depth": depth}) for depth in lower]


ALGORITHM = DecisionTree()
