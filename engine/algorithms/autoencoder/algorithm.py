"""An autoencoder: squeeze each row into a short code, and learn to rebuild the row from it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.autoencoder import quiz, training
from chalkstep.engine.algorithms.autoencoder.blocks import flow_of
from chalkstep.engine.algorithms.autoencoder.explain import explain
from chalkstep.engine.algorithms.autoencoder.panels import galleries, plots
from chalkstep.engine.algorithms.autoencoder.script import write_script
from chalkstep.engine.algorithms.autoencoder.selection import facts_of
from chalkstep.engine.algorithms.autoencoder.settings import FURTHEST, AutoencoderSettings
from chalkstep.engine.algorithms.autoencoder.training import CodeJob, CodeMoment, Hourglass
from chalkstep.engine.algorithms.autoencoder.variables import variables
from chalkstep.engine.algorithms.shared.deep.architecture.view import (
    ARCHITECTURE,
    draw_architecture,
)
from chalkstep.engine.algorithms.shared.deep.library import tensor
from chalkstep.engine.algorithms.shared.deep.training import DeepAlgorithm, DeepState, batch_count
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.question import Question
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.grid import message_scene
from chalkstep.engine.scene.marks import AS_BEFORE, CANVAS, Focus, Panel, Scene

if TYPE_CHECKING:
    from torch import Tensor, nn

REBUILT, MAP = Panel("rebuilt", "Rebuilt", "diagram"), Panel("map", "Map", "diagram")
CODES, ANOMALIES = Panel("codes", "Bottleneck"), Panel("anomalies", "Anomalies", "diagram")
PICTURES = {
    "canvas": plots.draw_points,
    "codes": plots.draw_codes,
    "rebuilt": galleries.draw_rebuilt,
    "map": galleries.draw_map,
    "anomalies": galleries.draw_anomalies,
}
AT_ONCE = 1000  # rows in one pass, for the result


class Autoencoder(DeepAlgorithm[AutoencoderSettings], Editing[AutoencoderSettings, DeepState]):
    """Trained by Adam on the mean squared error between what goes in and what comes out."""

    name, title = "autoencoder", "Autoencoder"
    also_called = "encoder decoder latent denoising"
    summary = "Squeezes each row into a few numbers, and learns to rebuild it from those alone."
    settings, example, sensitivity = AutoencoderSettings, "digits", "distances"
    reads = ("table", "images")
    panels = (ARCHITECTURE, REBUILT, MAP, CODES, ANOMALIES)
    pace, horizon = 7, 100
    write_script = staticmethod(write_script)

    def task(self, settings: AutoencoderSettings, dataset: Dataset) -> Task:
        return "clustering"

    def canvas_for(self, dataset: Dataset) -> Panel:
        layout = dataset.layout
        if layout.kind == "images" and len(dataset.features) == layout.height * layout.width:
            return replace(ARCHITECTURE, key=CANVAS.key)
        return CANVAS

    def panels_for(self, settings: AutoencoderSettings, dataset: Dataset) -> tuple[Panel, ...]:
        if self.canvas_for(dataset) == CANVAS:
            return ARCHITECTURE, CODES, ANOMALIES
        return CODES, REBUILT, MAP, ANOMALIES

    def offers(self, settings: AutoencoderSettings, dataset: Dataset) -> tuple[Fix, ...]:
        denoise = {"latent": 16, "noise": 0.3, "hidden": (128,)}
        return (
            Fix("Digits in two numbers", data="digits", tip="Then wander among the codes."),
            Fix("Clean up noisy digits", denoise, data="digits", tip="Noisy in, clean out."),
            Fix("Points on a curve", data="moons", tip="Add a stray point: it is an anomaly."),
        )

    def blueprint(self, job: CodeJob) -> Hourglass:
        return training.hourglass_of(job)

    def batch_size(self, job: CodeJob) -> int:
        return min(job.settings.batch_size, len(job.data))

    def smaller(self, job: CodeJob) -> tuple[Fix, ...]:
        return (Fix("Use a small model", {"hidden": (16,), "latent": 0, "batch_size": 64}),)

    def parts(self, job: CodeJob) -> int:
        return batch_count(len(job.data), job.settings.batch_size)

    def batch_loss(
        self, module: "nn.Module", job: CodeJob, step: int, part: int, rng: np.random.Generator
    ) -> "Tensor":
        from torch.nn.functional import mse_loss

        _, given, clean = training.batch_of(job, step, part, rng)
        return mse_loss(module(tensor(given)), tensor(clean))

    def adapt(self, state: DeepState, old: CodeJob, new: CodeJob) -> DeepState | None:
        kept = super().adapt(state, old, new)
        if kept is None or (weights := training.carried(state.weights, old, new)) is None:
            return None
        return replace(kept, weights=weights)

    def react(
        self, moment: CodeMoment, handle: Focus, xy: tuple[float, float]
    ) -> Mapping[str, Any]:
        return {"probe": tuple(np.clip(xy, -FURTHEST, FURTHEST).tolist())}

    def batch_phases(self, job: CodeJob) -> tuple[str, ...]:
        return (("noise",) if job.settings.noise else ()) + ("encode", "decode", "loss", "backward")

    def explain(self, moment: CodeMoment) -> Explanation:
        return explain(moment)

    def variables(self, moment: CodeMoment) -> Mapping[str, ArrayLike]:
        return variables(moment)

    def question(self, before: CodeMoment, after: CodeMoment) -> Question | None:
        if after.name == "loss":
            return quiz.ask(after) or super().question(before, after)
        return quiz.ask(after)

    def draw(self, panel: str, moment: CodeMoment, view: View) -> Scene:
        pixels = training.inputs_of(moment.job).pixels
        if panel == ARCHITECTURE.key:
            return draw_architecture(flow_of(moment), moment, view)
        if panel == CANVAS.key and pixels:  # runs are compared by the canvas's figures
            scene = draw_architecture(flow_of(moment), moment, view)
            error = AS_BEFORE if view.brief else facts_of(moment)[0]
            return replace(scene, facts=[error, *scene.facts])
        if panel in (REBUILT.key, MAP.key) and not pixels:
            return message_scene("This needs images, with every pixel among the features.", view)
        return PICTURES[panel](moment, view)

    def result(self, state: DeepState, job: CodeJob) -> dict[str, Any]:
        """Errors are of rows without noise, as the network sees them."""
        rows, codes, errors = training.rows_of(job), [], []
        for x in np.split(rows, range(AT_ONCE, len(rows), AT_ONCE)):
            some, rebuilt = training.round_trip(job, state.weights, x)
            codes += some.tolist()
            errors += training.errors_of(rebuilt, x).tolist()
        return {
            "loss": float(np.mean(errors)),
            "pca_loss": float(training.pca_errors(job).mean()),
            "codes": codes,
            "errors": errors,
        }


ALGORITHM = Autoencoder()
