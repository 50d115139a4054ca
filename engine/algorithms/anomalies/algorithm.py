"""Anomalies: score every point for being unusual, and judge them from the highest score down."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.anomalies import explain, quiz, tables
from chalkstep.engine.algorithms.anomalies.notices import blind_spot
from chalkstep.engine.algorithms.anomalies.panels import canvas
from chalkstep.engine.algorithms.anomalies.script import write_script
from chalkstep.engine.algorithms.anomalies.selection import AMoment
from chalkstep.engine.algorithms.anomalies.settings import AnomalySettings
from chalkstep.engine.algorithms.anomalies.sheet import for_variants, set_questions
from chalkstep.engine.algorithms.anomalies.training import Inquiry, open_inquiry, score
from chalkstep.engine.algorithms.shared.sampling import all_alike
from chalkstep.engine.base.arithmetic import counted, figure, rounded
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import HandIn
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Job, Notice
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Panel, Scene

AJob = Job[AnomalySettings]
PICTURES = {"canvas": canvas.canvas, "scores": canvas.ranked, "images": canvas.images}
COUNTS = {"neighbours": "k", "centroid": "clusters", "reconstruction": "components"}
WIDEST_TREE = 8  # with more features, a search for neighbours measures nearly every pair
MOST_DIFFERENCES = 1e10


class Anomalies(Algorithm[AnomalySettings, Inquiry], Editing[AnomalySettings, Inquiry]):
    """Outliers by their distance to neighbours, to a centroid or to a PCA reconstruction."""

    name = "anomalies"
    title = "Anomalies"
    also_called = "outliers novelty detection"
    summary = "Scores each point by how far it is from normal, and flags those above a threshold."
    settings = AnomalySettings
    example = "face"
    panels = (Panel("images", "Images", "diagram"), Panel("scores", "Scores"))
    sensitivity = "distances"
    step_name = part_name = "rank"
    curve_name = "score"
    horizon = 100_000_000
    constructive = True
    write_script = staticmethod(write_script)
    set_questions = staticmethod(set_questions)
    for_variants = staticmethod(for_variants)

    def task(self, settings: AnomalySettings, dataset: Dataset) -> Task:
        return "clustering"

    def panels_for(self, settings: AnomalySettings, dataset: Dataset) -> tuple[Panel, ...]:
        return self.panels if dataset.layout.kind == "images" else self.panels[1:]

    def offers(self, settings: AnomalySettings, dataset: Dataset) -> tuple[Fix, ...]:
        trend: dict[str, object] = {"method": "reconstruction"}
        return (
            Fix(
                "Points off a trend",
                trend | {"threshold": 0.45},
                data="line",
                tip="PCA's line is what is normal.",
            ),
            Fix("The oddest digits", trend | {"components": 16}, data="digits"),
            *([Fix("Automatic threshold", {"threshold": 0.0})] if settings.threshold else []),
        )

    def start(self, job: AJob) -> Inquiry:
        x = job.data.x
        if all_alike(x):
            raise InputError("A point can only stand out among others. Add some different points.")
        most = int(np.sqrt(MOST_DIFFERENCES / x.shape[1])) // 100 * 100
        if job.settings.method == "neighbours" and x.shape[1] > WIDEST_TREE and len(x) > most:
            raise InputError(
                f"With {x.shape[1]:,} features, scoring by neighbours takes up to {most:,} points.",
                Fix(f"Use a sample of {most:,}", sample=most),
                Fix("Score by PCA", {"method": "reconstruction"}),
            )
        return open_inquiry(job)

    def advance(self, state: Inquiry, job: AJob, count: int) -> tuple[Inquiry, Floats]:
        after, ranking = state.revealed(count, state.last_step), state.ranking
        return after, ranking.scores[ranking.order[state.step : after.step]]

    def measure(self, state: Inquiry, job: AJob) -> float:
        return float(state.ranking.scores.max())

    def react(
        self, moment: AMoment, handle: Focus, xy: tuple[float, float]
    ) -> Mapping[str, Any] | None:
        level = xy[1]
        if handle.kind == "contour":
            level = score(moment.state.ranking.normal, moment.plane.lift(np.array([xy])))[0]
        return {"threshold": rounded(level, 4)} if level > 0 else None

    def phases(self, state: Inquiry, job: AJob) -> tuple[str, ...]:
        return ("measure", "judge") if state.step else ("start",)

    def explain(self, moment: AMoment) -> Explanation:
        return explain.phase(moment)

    def tables(self, moment: AMoment) -> Sequence[HandIn]:
        return [tables.ranking(moment)]

    def variables(self, moment: AMoment) -> Mapping[str, ArrayLike]:
        return tables.variables(moment)

    def question(self, before: AMoment, after: AMoment) -> Question | None:
        return quiz.ask(after)

    def draw(self, panel: str, moment: AMoment, view: View) -> Scene:
        return PICTURES[panel](moment, view)

    def notice(self, state: Inquiry, job: AJob) -> Notice | None:
        if blind := blind_spot(state, job):
            return blind
        texts, key = [], COUNTS[job.settings.method]
        if state.status == "finished":
            found = counted(state.above, "anomaly", "anomalies") if state.above else "No anomalies"
            texts.append(
                f"{found} among {len(job.data):,} points, at a threshold of "
                f"{figure(state.threshold)}."
            )
        if (used := state.ranking.normal.count) != getattr(job.settings, key):
            texts.append(f"This data allows {key} up to {used}, so that is used.")
        return Notice(" ".join(texts), trouble=False) if texts else None

    def result(self, state: Inquiry, job: AJob) -> dict[str, Any]:
        """Labels are 1 for the anomalies found so far, and 0 for the rest."""
        labels = np.zeros(len(job.data), np.int64)
        labels[state.ranking.order[: min(state.step, state.above)]] = 1
        scores = state.ranking.scores.tolist()
        return {"scores": scores, "threshold": state.threshold, "labels": labels.tolist()}


ALGORITHM = Anomalies()
