"""A convolutional network that learns to read small grey images."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.cnn import quiz, transfer
from chalkstep.engine.algorithms.cnn.explain import explain
from chalkstep.engine.algorithms.cnn.layers import USE_USUAL, Design
from chalkstep.engine.algorithms.cnn.panels import galleries as panels
from chalkstep.engine.algorithms.cnn.panels import layers, pad
from chalkstep.engine.algorithms.cnn.panels.canvas import draw_canvas
from chalkstep.engine.algorithms.cnn.panels.gradients import draw_gradients
from chalkstep.engine.algorithms.cnn.panels.pixels import draw_pixels
from chalkstep.engine.algorithms.cnn.panels.race import draw_race
from chalkstep.engine.algorithms.cnn.photo import grey_of, ink_of
from chalkstep.engine.algorithms.cnn.script import write_script
from chalkstep.engine.algorithms.cnn.selection import CnnMoment
from chalkstep.engine.algorithms.cnn.settings import FILTERS, CnnSettings
from chalkstep.engine.algorithms.cnn.survey import DRAFT_EVERY
from chalkstep.engine.algorithms.cnn.training import (
    RIVAL,
    CnnJob,
    batch_of,
    design_of,
    images_of,
    judged,
    probabilities,
)
from chalkstep.engine.algorithms.cnn.variables import variables
from chalkstep.engine.algorithms.shared.deep.training import (
    DeepAlgorithm,
    DeepState,
    Draft,
    batch_count,
)
from chalkstep.engine.algorithms.shared.rivals import Changes, Rivalry, changed
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.learning import CHANCES, DivergedError, Outputs
from chalkstep.engine.contract.question import Question
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.pipeline import EXAMPLE
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Panel, Scene

if TYPE_CHECKING:
    from torch import Tensor, nn

DEEP = ("conv8x3", "pool2", *["conv8x3"] * 9, "pool2")
SHIFTS, RACE = Panel("shifts", "Shifts"), Panel("race", "Race")
GRADIENTS = Panel("gradients", "Gradients")


class Cnn(
    DeepAlgorithm[CnnSettings], Rivalry[CnnSettings, DeepState], Editing[CnnSettings, DeepState]
):
    """Trained by Adam on the cross-entropy of its softmax, beside a dense rival."""

    name, title = "cnn", "Convolutional network"
    also_called = "transfer resnet residual batch norm saliency pictures"
    stands_in_for: ClassVar = {"images": {}}
    summary = "Learns small filters that find strokes anywhere in an image, and reads digits."
    settings, example, sensitivity, reads = CnnSettings, "mnist", "nothing", ("images",)
    canvas = Panel("canvas", "Architecture", "diagram")
    panels = (
        Panel("draw", "Draw", "diagram"),
        Panel("layers", "Layers", "diagram"),
        Panel("filters", "Filters", "diagram"),
        Panel("mistakes", "Mistakes", "diagram"),
        Panel("pixels", "Pixels", "diagram"),
        SHIFTS,
        RACE,
        GRADIENTS,
    )
    pace, horizon, draft_every = 6, 12, DRAFT_EVERY
    write_script = staticmethod(write_script)

    def task(self, settings: CnnSettings, dataset: Dataset) -> Task:
        return "classification"

    def recast(self, settings: CnnSettings, dataset: Dataset) -> Dataset:
        both = transfer.halves(dataset.as_given) if settings.transfer else None
        return both[1] if both else dataset

    def panels_for(self, settings: CnnSettings, dataset: Dataset) -> tuple[Panel, ...]:
        unused = [SHIFTS if settings.transfer else RACE]
        deep = sum(word.startswith("conv") for word in settings.layers) > 2
        if not (deep or settings.normalise or settings.residual):
            unused.append(GRADIENTS)
        return tuple(panel for panel in self.panels if panel not in unused)

    def offers(self, settings: CnnSettings, dataset: Dataset) -> tuple[Fix, ...]:
        deeper = ("conv8x3", "pool2", "conv16x3", "pool2", "conv32x3", "pool2")
        offers = (
            USE_USUAL,
            Fix("Go deeper", {"layers": deeper}, tip="More pooling copes with larger shifts."),
            Fix("Ten convolutions", {"layers": DEEP}, tip="Then look under Gradients."),
            Fix("No convolution", {"layers": ("dense32",)}, tip="Then look under Shifts."),
        )
        return tuple(fix for fix in offers if fix.changes["layers"] != settings.layers)

    def reading_of(self, picture: Dataset) -> tuple[Mapping[str, Any], str]:
        return {"picture": ink_of(picture), "photo": grey_of(picture), "image": 0}, "draw"

    def blueprint(self, job: CnnJob) -> Design:
        return design_of(job)

    def batch_size(self, job: CnnJob) -> int:
        return min(job.settings.batch_size, len(job.data))

    def smaller(self, job: CnnJob) -> tuple[Fix, ...]:
        usual = {**USE_USUAL.changes, "batch_size": CnnSettings().batch_size}
        return (Fix("Use the usual sizes", usual),)

    def parts(self, job: CnnJob) -> int:
        return batch_count(len(job.data), job.settings.batch_size)

    def start(self, job: CnnJob) -> DeepState:
        layout, features = job.dataset.layout, job.data.x.shape[1]
        if features != layout.height * layout.width:
            raise InputError(
                f"The images are {layout.height} × {layout.width}, so every pixel must be a "
                f"feature, and there are {features:,}.",
                EXAMPLE,
            )
        design_of(job).check_shapes()
        if job.settings.transfer:
            return self._racers(job)
        state, rival = self.untrained(job), self.untrained(changed(job, RIVAL), design_of(job))
        return replace(state, rivals=(rival,))

    def _racers(self, job: CnnJob) -> DeepState:
        """All three have the same untrained classifier, and differ only in their filters."""
        fresh, design = self.untrained(job), design_of(job)
        taught = transfer.learnt_earlier(self, job)
        count = sum(design.counts[: design.features])
        carried = np.concatenate([taught[:count], fresh.weights[count:]])

        def racer(own: CnnJob) -> DeepState:
            weights = fresh.weights if own.settings.filters == "fresh" else carried
            state = transfer.RacingState(
                weights=weights, mean=fresh.mean, square=fresh.square, drafts=(Draft(0, weights),)
            )
            return transfer.marked(state, own)

        rivals = tuple(racer(changed(job, changes)) for changes in self.rivals(job))
        return replace(racer(job), rivals=rivals)

    def rivals(self, job: CnnJob) -> list[Changes]:
        if job.settings.transfer:
            return [{"filters": name} for name in FILTERS if name != job.settings.filters]
        return [RIVAL]

    def advance(self, state: DeepState, job: CnnJob, count: int) -> tuple[DeepState, Floats]:
        after, curves = state, [np.empty(0)]
        while (done := after.updates - state.updates) < count:
            stretch = count - done
            if isinstance(after, transfer.RacingState):
                stretch = min(stretch, transfer.batches_to_mark(after))
            try:
                after, curve = super().advance(after, job, stretch)
            except DivergedError as error:
                raise DivergedError(done + error.good) from None
            curves.append(curve)
            if isinstance(after, transfer.RacingState):
                after = transfer.marked(after, job)
        return self.kept_up(state, after, job), np.concatenate(curves)

    def batch_loss(
        self, module: "nn.Module", job: CnnJob, step: int, part: int, rng: np.random.Generator
    ) -> "Tensor":
        from torch.nn.functional import cross_entropy

        batch, design = batch_of(job, step, part, rng), design_of(job)
        return cross_entropy(design.forward(module, batch.images, batch.keep)[-1], batch.labels)

    def adapt(self, state: DeepState, old: CnnJob, new: CnnJob) -> DeepState | None:
        after = super().adapt(state, old, new) if old.data.classes == new.data.classes else None
        return self.with_rivals(after, new, old) if after and after.rivals else after

    def react(
        self, moment: CnnMoment, handle: Focus, xy: tuple[float, float]
    ) -> Mapping[str, Any] | None:
        if handle.kind == "pen":
            return pad.stroked(moment, xy)
        return panels.mistake_at(moment, xy)

    def batch_phases(self, job: CnnJob) -> tuple[str, ...]:
        return ("forward", "loss", "backward")

    def explain(self, moment: CnnMoment) -> Explanation:
        return explain(moment)

    def question(self, before: CnnMoment, after: CnnMoment) -> Question | None:
        return quiz.ask(before, after)

    def notes(self, state: DeepState, job: CnnJob) -> tuple[str, ...]:
        notes, design = [], design_of(job)
        if job.settings.transfer and (both := transfer.halves(job.dataset.as_given)):
            earlier, later = map(transfer.class_span, both)
            notes.append(
                f"Filters were learnt from {transfer.EARLIER_BATCHES} batches of classes "
                f"{earlier}. This run trains on {later}, and is scored on those alone."
            )
        if design.residual and not design.skippable:
            notes.append("There is no residual, as no convolution makes as many maps as it reads.")
        return tuple(notes)

    def variables(self, moment: CnnMoment) -> Mapping[str, ArrayLike]:
        return variables(moment)

    def draw(self, panel: str, moment: CnnMoment, view: View) -> Scene:
        if panel == "layers":
            return layers.draw_layers(design_of(moment.job), view)
        return {
            "canvas": draw_canvas,
            "draw": pad.draw_pad,
            "filters": panels.draw_filters,
            "mistakes": panels.draw_mistakes,
            "shifts": panels.draw_shifts,
            "pixels": draw_pixels,
            "race": draw_race,
            "gradients": draw_gradients,
        }[panel](moment, view)

    def predict(self, state: DeepState, job: CnnJob, x: Floats) -> Floats:
        return probabilities(job, state.weights, images_of(job, x))

    def result(self, state: DeepState, job: CnnJob) -> dict[str, Any]:
        design, data, (held, kind) = design_of(job), job.data, judged(job)
        chances = self.predict(state, job, data.x)
        given = chances[np.arange(len(data)), data.labels].clip(np.finfo(float).tiny)
        read = chances if held is data else self.predict(state, job, held.x)
        return {
            "loss": float(-np.log(given).mean()),
            "accuracy": float(np.mean(read.argmax(axis=1) == held.labels)),
            "accuracy_on": kind,
            "layers": [*design.words, f"output{design.classes}"],
            "shapes": [list(shape) for shape in design.shapes[1:]],
            "parameters": list(design.counts),
        }

    def outputs(self, job: CnnJob) -> Outputs:
        return CHANCES

    def simpler(self, state: DeepState, job: CnnJob) -> Iterable[Fix]:
        if job.settings.dropout < 0.3:
            yield Fix("Use a dropout of 0.4", {"dropout": 0.4}, command="reset")


ALGORITHM = Cnn()
