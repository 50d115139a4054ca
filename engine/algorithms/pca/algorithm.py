"""PCA: find the directions of most variance, and describe each point by them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.pca import explain, quiz, tables
from chalkstep.engine.algorithms.pca.panels import canvas
from chalkstep.engine.algorithms.pca.panels import variance as pictures
from chalkstep.engine.algorithms.pca.script import write_script
from chalkstep.engine.algorithms.pca.selection import PMoment, flat_of
from chalkstep.engine.algorithms.pca.settings import PcaSettings, lost_rows
from chalkstep.engine.algorithms.pca.sheet import set_questions
from chalkstep.engine.algorithms.pca.textbook import signed
from chalkstep.engine.algorithms.pca.training import Components
from chalkstep.engine.algorithms.shared.sampling import all_alike
from chalkstep.engine.algorithms.shared.spectrum import spectrum_of
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import HandIn
from chalkstep.engine.base.progress import report
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.question import Question
from chalkstep.engine.contract.records import Job, Notice
from chalkstep.engine.contract.transforming import Transforming
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Panel, Scene

PJob = Job[PcaSettings]
PICTURES = {
    "canvas": canvas.canvas,
    "images": pictures.images,
    "scree": pictures.scree,
    "angles": pictures.angles,
    "covariance": pictures.covariance,
    "scores": pictures.scores,
}


class Pca(
    Algorithm[PcaSettings, Components], Editing[PcaSettings, Components], Transforming[Components]
):
    """Principal component analysis, one component at a time."""

    name = "pca"
    title = "PCA"
    also_called = "principal component analysis eigenvectors dimensionality reduction"
    summary = "Finds the directions in which the points vary most, and keeps only those."
    settings = PcaSettings
    example = "two-blobs"
    panels = (
        Panel("images", "Images", "diagram"),
        Panel("scree", "Scree"),
        Panel("angles", "Angle"),
        Panel("covariance", "Covariance", "diagram"),
        Panel("scores", "Scores"),
    )
    sensitivity = "distances"
    step_name = part_name = "component"
    curve_name = "variance kept"
    horizon = 100_000
    constructive = True
    random = False
    write_script = staticmethod(write_script)
    set_questions = staticmethod(set_questions)

    def task(self, settings: PcaSettings, dataset: Dataset) -> Task:
        return "clustering"

    def panels_for(self, settings: PcaSettings, dataset: Dataset) -> tuple[Panel, ...]:
        return self.panels if dataset.layout.kind == "images" else self.panels[1:]

    def offers(self, settings: PcaSettings, dataset: Dataset) -> tuple[Fix, ...]:
        return (
            Fix("Four features in two", data="iris", tip="Flatten the iris flowers."),
            Fix("Rebuild digits", {"components": 16}, data="digits", tip="16 numbers for 64."),
        )

    def start(self, job: PJob) -> Components:
        x = job.data.x
        if all_alike(x):
            raise InputError("PCA needs at least two different points, or nothing varies.")
        spectrum = spectrum_of(job.data, lost_rows(job), report)
        directions = signed(spectrum.directions, job.settings.sign) + 0.0  # no −0
        spectrum = replace(spectrum, directions=directions)
        return Components(spectrum=spectrum, scores=spectrum.scores(x, job.settings.components))

    def advance(self, state: Components, job: PJob, count: int) -> tuple[Components, Floats]:
        after = state.revealed(count, state.wanted)
        return after, state.spectrum.shares.cumsum()[state.step : after.step]

    def measure(self, state: Components, job: PJob) -> float:
        return 0.0

    def react(self, moment: PMoment, handle: Focus, xy: tuple[float, float]) -> Mapping[str, Any]:
        if handle.kind == "bar":
            return {"components": max(1, min(round(xy[0]), len(moment.state.spectrum.variances)))}
        if handle.kind == "angle":
            return {"angle": round(max(0.0, min(xy[0], 180.0)), 1)}
        plane = moment.plane
        from_mean = np.array(xy) - plane.project(moment.state.spectrum.mean[None])[0]
        across, up = from_mean @ np.linalg.pinv(flat_of(moment).sides @ plane.dual)
        return {"angle": round(float(np.degrees(np.arctan2(up, across))) % 180, 1)}

    def phases(self, state: Components, job: PJob) -> tuple[str, ...]:
        if state.step:
            return "component", "project", "reconstruct"
        if len(job.data.names) == 2:
            return "turn", "centre", "covariance", "eigenvalues"
        return "turn", "centre", "covariance"

    def explain(self, moment: PMoment) -> Explanation:
        return explain.PHASES[moment.name](moment)

    def tables(self, moment: PMoment) -> Sequence[HandIn]:
        return tables.tables(moment)

    def variables(self, moment: PMoment) -> Mapping[str, ArrayLike]:
        return tables.variables(moment)

    def question(self, before: PMoment, after: PMoment) -> Question | None:
        if after.name == "centre":  # only a subtraction
            return None
        return quiz.ask(after) or super().question(before, after)

    def draw(self, panel: str, moment: PMoment, view: View) -> Scene:
        return PICTURES[panel](moment, view)

    def notice(self, state: Components, job: PJob) -> Notice | None:
        if state.status == "running":
            return None
        kept, found = state.spectrum.shares[: state.step].sum(), counted(state.step, "component")
        text = f"With {found}, {kept:.1%} of the variance is kept."
        if job.settings.components > state.wanted:
            text += f" This data has no more, though {job.settings.components:,} were asked for."
        return Notice(text, trouble=False)

    def transform(self, state: Components, x: Floats) -> Floats:
        return state.spectrum.scores(x, state.step)

    def result(self, state: Components, job: PJob) -> dict[str, Any]:
        """Components and variances are of the scaled features, if they are scaled."""
        spectrum = state.spectrum
        return {
            "components": spectrum.directions[: state.step].tolist(),
            "variance_ratio": spectrum.shares[: state.step].tolist(),
            "variances": spectrum.variances[: state.step].tolist(),
            "mean": job.data.scale.undo(spectrum.mean).tolist(),
        }


ALGORITHM = Pca()
