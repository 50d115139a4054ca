"""k-means: give each point to its nearest centroid, move each centroid to its points' mean."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.kmeans import explain, quiz, tables, variables
from chalkstep.engine.algorithms.kmeans.panels import canvas, clusterings, picture
from chalkstep.engine.algorithms.kmeans.panels.table import clusters
from chalkstep.engine.algorithms.kmeans.script import write_script
from chalkstep.engine.algorithms.kmeans.selection import KMoment, shown_centroids
from chalkstep.engine.algorithms.kmeans.settings import KJob, KMeansSettings
from chalkstep.engine.algorithms.kmeans.sheet import set_questions
from chalkstep.engine.algorithms.shared.centre_marks import dragged_centres
from chalkstep.engine.algorithms.shared.distance import MEASURES, directions
from chalkstep.engine.algorithms.shared.lloyd import (
    Clustering,
    best_start,
    costs,
    first_least,
    iterate,
    placed_at,
    settle,
)
from chalkstep.engine.algorithms.shared.sampling import distinct_rows
from chalkstep.engine.algorithms.shared.settings import ANOTHER_START
from chalkstep.engine.algorithms.shared.starting_centres import given_centres
from chalkstep.engine.algorithms.shared.textbook import centres
from chalkstep.engine.base.arithmetic import counted, figure, sub
from chalkstep.engine.base.arrays import Floats, frozen
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import Entry, HandIn
from chalkstep.engine.base.progress import report
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Edit, Notice
from chalkstep.engine.contract.textbook import Pieces
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.distances import point_name
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Panel, Scene

MOST_MEDOID_WORK = 200_000_000  # pairs of points × features
DRAW_AGAIN = Fix("Start with k-means++", {"init": "k-means++"})
PICTURES = {
    "canvas": canvas.canvas,
    "picture": picture.picture,
    "clusters": clusters,
    "elbow": clusterings.elbow,
    "silhouette": clusterings.silhouette,
    "starts": clusterings.starts,
}


class KMeans(Algorithm[KMeansSettings, Clustering], Editing[KMeansSettings, Clustering]):
    """Lloyd's algorithm, from random points, k-means++ or centroids placed by hand."""

    name = "k-means"
    title = "k-means"
    summary = "Finds k groups by assigning points to the nearest centroid and moving the centroids."
    settings = KMeansSettings
    also_called = "Lloyd k-means++ k-medians k-medoids centroids Voronoi"
    example = "blobs"
    stands_in_for: ClassVar = {"clustering": {}, "picture": {"k": 8}}
    panels = (
        Panel("picture", "Picture", "diagram"),
        Panel("clusters", "Clusters", "diagram"),
        Panel("elbow", "Elbow"),
        Panel("silhouette", "Silhouette"),
        Panel("starts", "Starts", "diagram"),
    )
    sensitivity = "distances"
    step_name = part_name = "iteration"
    curve_name = "inertia"
    horizon = 1000
    write_script = staticmethod(write_script)
    set_questions = staticmethod(set_questions)

    def task(self, settings: KMeansSettings, dataset: Dataset) -> Task:
        return "clustering"

    def panels_for(self, settings: KMeansSettings, dataset: Dataset) -> tuple[Panel, ...]:
        return self.panels if dataset.layout.kind == "picture" else self.panels[1:]

    def offers(self, settings: KMeansSettings, dataset: Dataset) -> tuple[Fix, ...]:
        tip = "Repaint a picture in k colours. Use File, Open for one of your own."
        return (Fix("Compress a picture", {"k": 8}, data="sunset", tip=tip),)

    def start(self, job: KJob) -> Clustering:
        _check_points(job)
        settings, data, rule = job.settings, job.data, job.settings.rule
        if isinstance(init := settings.init, str):
            return best_start(data, settings.k, init, job.seed, settings.restarts, report, rule)
        return placed_at(given_centres(init, data, "centroid", DRAW_AGAIN), data.x, 0, rule)

    def random_start(self, settings: KMeansSettings) -> Mapping[str, Any]:
        return {} if isinstance(settings.init, str) else DRAW_AGAIN.changes

    def advance(self, state: Clustering, job: KJob, count: int) -> tuple[Clustering, Floats]:
        curve: list[float] = []
        while len(curve) < count and state.status == "running":
            state = iterate(state, job.data.x, job.settings.tolerance, job.settings.rule)
            curve.append(state.assignment.inertia)
        return state, np.array(curve)

    def measure(self, state: Clustering, job: KJob) -> float:
        return state.assignment.inertia

    def adapt(self, state: Clustering, old: KJob, new: KJob) -> Clustering:
        _check_points(new)
        path = (*state.trail, state.centroids)
        if new.data is not old.data:
            path = tuple(frozen(new.data.scale.apply(old.data.scale.undo(at))) for at in path)
        placed = placed_at(path[-1], new.data.x, state.step, new.settings.rule)
        return replace(placed, trail=path[:-1])

    def apply(self, state: Clustering, job: KJob, edit: Edit) -> Clustering:
        centroids = state.centroids.copy()
        centroids[edit.key[0]] = job.data.scale.apply(np.array(edit.values))
        return placed_at(centroids, job.data.x, state.step, job.settings.rule)

    def react(
        self, moment: KMoment, handle: Focus, xy: tuple[float, float]
    ) -> Mapping[str, Any] | Edit | None:
        if handle.kind != "centroid":  # a click on another clustering makes it the start
            if not (outcome := clusterings.clicked(moment, handle.kind, xy)):
                return None
            data, rule = moment.job.data, moment.job.settings.rule
            end = settle(placed_at(outcome.centroids, data.x, 0, rule), data.x, rule).centroids
            return {"k": len(end), "init": data.scale.undo(end).tolist()}
        return dragged_centres(moment, shown_centroids(moment), handle, xy)

    def phases(self, state: Clustering, job: KJob) -> tuple[str, ...]:
        if state.trace:
            return "assign", "move"
        draws = len(state.draws) if job.settings.init == "k-means++" else 0
        return ("ready",) if state.step else ("draw",) * draws + ("start",)

    def has_model(self, moment: KMoment) -> bool:
        return moment.phases[moment.phase] != "draw"

    def explain(self, moment: KMoment) -> Explanation:
        return explain.phase(moment)

    def draw(self, panel: str, moment: KMoment, view: View) -> Scene:
        return PICTURES[panel](moment, view)

    def tables(self, moment: KMoment) -> Sequence[HandIn]:
        return tables.tables(moment)

    def step_row(self, state: Clustering, job: KJob) -> Mapping[str, Entry]:
        return tables.step_row(state, job)

    def variables(self, moment: KMoment) -> Mapping[str, ArrayLike]:
        return variables.variables(moment)

    def explain_query(self, moment: KMoment, x: Floats) -> Explanation:
        return explain.query(moment, x)

    @staticmethod
    def pieces(state: Clustering, job: KJob) -> Pieces:
        distance, centre = rule = job.settings.rule
        measure = () if rule.squared else (MEASURES[distance],)
        return measure if centre == "mean" else (*measure, getattr(centres, centre))

    def notice(self, state: Clustering, job: KJob) -> Notice | None:
        if state.trace and state.trace.jumps:
            empty, row = next(iter(state.trace.jumps.items()))
            return Notice(
                f"No point is nearest to centroid {sub('μ', empty + 1)}, so its cluster is empty "
                f"and has no {job.settings.centre}. It jumps to point "
                f"{point_name(job.data, row)}, the farthest from any other centroid.",
                (ANOTHER_START,),
            )
        if state.status == "cycling":
            return Notice(
                f"The centroids are going round in a loop. The {job.settings.centre} is not the "
                "place with the least total of this distance, so a move can raise the inertia.",
                (Fix("Use medoids", {"centre": "medoid"}), ANOTHER_START),
            )
        if state.status != "converged":
            return None
        still = state.trace is not None and not state.trace.moves.any()
        why = "the centroids no longer move" if still else "the moves are within the tolerance"
        return Notice(
            f"Converged after {counted(state.step, 'iteration')}: {why}. The inertia is "
            f"{figure(state.assignment.inertia)}; another start may end differently.",
            (ANOTHER_START,),
            trouble=False,
        )

    def predict(self, state: Clustering, job: KJob, x: Floats) -> Floats:
        table = costs(x, state.centroids, job.settings.rule)
        if not job.settings.rule.squared:  # a tie on paper goes to the lowest, as in the run
            table[np.arange(len(x)), first_least(table)] = table.min(axis=1)
        return -table

    def result(self, state: Clustering, job: KJob) -> dict[str, Any]:
        """The inertia is what was minimised, so it is in scaled units if the features are."""
        return {
            "centroids": job.data.scale.undo(state.centroids).tolist(),
            "labels": state.assignment.labels.tolist(),
            "inertia": state.assignment.inertia,
        }

    def question(self, before: KMoment, after: KMoment) -> Question | None:
        return quiz.ask(before, after)


def _check_points(job: KJob) -> None:
    k, x, kind = job.settings.k, job.data.x, "different points"
    most = int((MOST_MEDOID_WORK / max(x.shape[1], 8)) ** 0.5) // 100 * 100 or 100
    if job.settings.centre == "medoid" and len(x) > most:
        raise InputError(
            f"A medoid is found by measuring every pair of points, so this data can have up to "
            f"{most:,}, and there are {len(x):,}.",
            Fix(f"Use a sample of {most:,}", sample=most),
            Fix("Use the median", {"centre": "median"}),
        )
    if job.settings.distance == "cosine":
        x, kind = directions(x), "directions from the origin"
    if (distinct := distinct_rows(x, k)) == k:
        return
    raise InputError(
        f"{k} clusters need {k} {kind}, and this data has only {distinct}. Add points, or lower k.",
        Fix(f"Set k to {distinct}", {"k": distinct}),
    )


ALGORITHM = KMeans()
