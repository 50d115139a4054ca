"""k-means: give each point to its nearest centroid, move each centroid to its points' mean."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from chalkstep.engine.algorithms.kmeans import explain, quiz
from chalkstep.engine.algorithms.kmeans.panels import canvas, clusterings, picture
from chalkstep.engine.algorithms.kmeans.panels.table import clusters
from chalkstep.engine.algorithms.kmeans.script import write_script
from chalkstep.engine.algorithms.kmeans.selection import KMoment, shown_centroids
from chalkstep.engine.algorithms.kmeans.settings import KJob, KMeansSettings
from chalkstep.engine.algorithms.shared.lloyd import (
    Clustering,
    best_start,
    iterate,
    placed_at,
    settle,
    squared_distances,
)
from chalkstep.engine.algorithms.shared.sampling import distinct_rows
from chalkstep.engine.algorithms.shared.settings import ANOTHER_START
from chalkstep.engine.base.arithmetic import counted, figure, sub
from chalkstep.engine.base.arrays import Floats, frozen
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.progress import report
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Edit, Notice
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Panel, Scene

FARTHEST = 1e140  # squares of anything larger could overflow when summed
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

    def task(self, settings: KMeansSettings, dataset: Dataset) -> Task:
        return "clustering"

    def panels_for(self, settings: KMeansSettings, dataset: Dataset) -> tuple[Panel, ...]:
        return self.panels if dataset.layout.kind == "picture" else self.panels[1:]

    def offers(self, settings: KMeansSettings, dataset: Dataset) -> tuple[Fix, ...]:
        tip = "Repaint a picture in k colours. Use File, Open for one of your own."
        return (Fix("Compress a picture", {"k": 8}, data="sunset", tip=tip),)

    def start(self, job: KJob) -> Clustering:
        _check_points(job)
        init, data = job.settings.init, job.data
        if isinstance(init, str):
            return best_start(data, job.settings.k, init, job.seed, job.settings.restarts, report)
        if any(len(centroid) != len(data.names) for centroid in init):
            needed = counted(len(data.names), "number")
            raise InputError(f"Each centroid in init needs {needed} for this data.", DRAW_AGAIN)
        if np.abs(init).max() > FARTHEST * min(1.0, data.scale.size.min()):
            raise InputError("A centroid in init is too far from the points.", DRAW_AGAIN)
        return placed_at(data.scale.apply(np.array(init)), data.x)

    def random_start(self, settings: KMeansSettings) -> Mapping[str, Any]:
        return {} if isinstance(settings.init, str) else DRAW_AGAIN.changes

    def advance(self, state: Clustering, job: KJob, count: int) -> tuple[Clustering, Floats]:
        curve: list[float] = []
        while len(curve) < count and state.status == "running":
            state = iterate(state, job.data.x, job.settings.tolerance)
            curve.append(state.assignment.inertia)
        return state, np.array(curve)

    def measure(self, state: Clustering, job: KJob) -> float:
        return state.assignment.inertia

    def adapt(self, state: Clustering, old: KJob, new: KJob) -> Clustering:
        _check_points(new)
        path = (*state.trail, state.centroids)
        if new.data is not old.data:
            path = tuple(frozen(new.data.scale.apply(old.data.scale.undo(at))) for at in path)
        return replace(placed_at(path[-1], new.data.x, state.step), trail=path[:-1])

    def apply(self, state: Clustering, job: KJob, edit: Edit) -> Clustering:
        centroids = state.centroids.copy()
        centroids[edit.key[0]] = job.data.scale.apply(np.array(edit.values))
        return placed_at(centroids, job.data.x, state.step)

    def react(
        self, moment: KMoment, handle: Focus, xy: tuple[float, float]
    ) -> Mapping[str, Any] | Edit | None:
        if handle.kind != "centroid":  # a click on another clustering makes it the start
            if not (outcome := clusterings.clicked(moment, handle.kind, xy)):
                return None
            data = moment.job.data
            end = settle(placed_at(outcome.centroids, data.x), data.x).centroids
            return {"k": len(end), "init": data.scale.undo(end).tolist()}
        centroids, plane, index = shown_centroids(moment).copy(), moment.plane, handle.key[0]
        if index >= len(centroids):
            return None
        target = plane.lift(np.array([xy]))[0]
        if plane.hidden:  # the features that are not on the canvas stay as they were
            target += centroids[index] - plane.lift(plane.project(centroids[[index]]))[0]
        centroids[index] = target
        places = moment.job.data.scale.undo(centroids).tolist()
        if moment.state.step == 0:
            return {"init": places}
        return Edit("centroid", (index,), tuple(places[index]))

    def phases(self, state: Clustering, job: KJob) -> tuple[str, ...]:
        if state.trace:
            return "assign", "move"
        draws = len(state.draws) if job.settings.init == "k-means++" else 0
        return ("ready",) if state.step else ("draw",) * draws + ("start",)

    def explain(self, moment: KMoment) -> Explanation:
        return explain.phase(moment)

    def draw(self, panel: str, moment: KMoment, view: View) -> Scene:
        return PICTURES[panel](moment, view)

    def notice(self, state: Clustering, job: KJob) -> Notice | None:
        if state.trace and state.trace.jumps:
            empty, row = next(iter(state.trace.jumps.items()))
            return Notice(
                f"No point is nearest to centroid {sub('μ', empty + 1)}, so its cluster is empty "
                f"and has no mean. It jumps to point {job.data.ids[row]}, the farthest from any "
                "other centroid.",
                (ANOTHER_START,),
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
        return -np.column_stack([squared_distances(x, one[None]) for one in state.centroids])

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
    k = job.settings.k
    if (distinct := distinct_rows(job.data.x, k)) == k:
        return
    raise InputError(
        f"{k} clusters need {k} different points, and this data has only {distinct}. "
        "Add points, or lower k.",
        Fix(f"Set k to {distinct}", {"k": distinct}),
    )


ALGORITHM = KMeans()
