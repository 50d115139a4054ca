"""Convolution by hand: a kernel slides over a grid of numbers, and the result is pooled."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.convolution import tables
from chalkstep.engine.algorithms.convolution.explain import explain
from chalkstep.engine.algorithms.convolution.panels import canvas as draw
from chalkstep.engine.algorithms.convolution.panels import editor
from chalkstep.engine.algorithms.convolution.panels.signal import draw_signal
from chalkstep.engine.algorithms.convolution.script import write_script
from chalkstep.engine.algorithms.convolution.selection import SlideMoment
from chalkstep.engine.algorithms.convolution.settings import PRESETS, TAPS, ConvolutionSettings
from chalkstep.engine.algorithms.convolution.sheet import set_questions
from chalkstep.engine.algorithms.convolution.training import Slide, numbers_of, work_out
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.base.errors import Fix
from chalkstep.engine.base.explanation import Explanation
from chalkstep.engine.base.hand_in import HandIn
from chalkstep.engine.contract.algorithm import Algorithm
from chalkstep.engine.contract.editing import Editing
from chalkstep.engine.contract.records import Job, Notice
from chalkstep.engine.data.dataset import Dataset, Task
from chalkstep.engine.data.nearby import nearby
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Focus, Panel, Scene

SlideJob = Job[ConvolutionSettings]


class Convolution(Algorithm[ConvolutionSettings, Slide], Editing[ConvolutionSettings, Slide]):
    """Nothing is learnt: each step works out one cell."""

    name, title = "convolution", "Convolution by hand"
    also_called = "filter kernel adaptive pooling signal 1-d video"
    summary = "Slides a small grid of weights over a picture, multiplying and adding at each place."
    settings, example, sensitivity, reads = ConvolutionSettings, "house", "nothing", ("picture",)
    canvas = Panel("canvas", "Picture and kernel", "diagram")
    panels = (
        Panel("whole", "Picture", "diagram"),
        Panel("signal", "Signal"),
        Panel("sizes", "Sizes", "diagram"),
        Panel("channels", "Channels", "diagram"),
    )
    step_name, curve_name = "cell", "output"
    constructive, random = True, False
    write_script = staticmethod(write_script)
    set_questions = staticmethod(set_questions)

    def other_numbers(self, state: Slide, job: SlideJob, rng: Generator) -> Mapping[str, Any]:
        settings = job.settings
        if settings.input == "signal":
            return {"signal": nearby([np.array(settings.signal, dtype=float)], rng)[0].tolist()}
        # The picture's own pixels, about half of them taken from elsewhere in it.
        pixels = state.colours.reshape(-1, 3)
        taken = np.where(
            rng.random(len(pixels)) < 0.5, rng.permutation(len(pixels)), range(len(pixels))
        )
        return {"image": pixels[taken].reshape(state.colours.shape).tolist(), "drawn_on": ""}

    def task(self, settings: ConvolutionSettings, dataset: Dataset) -> Task:
        return "clustering"  # there is no target to score

    def panels_for(self, settings: ConvolutionSettings, dataset: Dataset) -> tuple[Panel, ...]:
        whole, signal, sizes, channels = self.panels
        if settings.input == "signal":
            return signal, sizes
        return (whole, sizes, channels) if settings.channels else (whole, sizes)

    def offers(self, settings: ConvolutionSettings, dataset: Dataset) -> tuple[Fix, ...]:
        if settings.input == "signal":
            return tuple(Fix(name, {"taps": taps}) for name, taps in TAPS.items())
        if settings.input == "video":
            return (
                Fix("What moved", {"kernel": ((1,),), "frame_weights": (-1, 0, 1)}),
                Fix("Average the frames", {"kernel": ((1,),), "frame_weights": (1 / 3,) * 3}),
                Fix(
                    "Moving edges",
                    {"kernel": PRESETS["Vertical edges"], "frame_weights": (-1, 0, 1)},
                ),
            )
        return tuple(Fix(name, {"kernel": kernel}) for name, kernel in PRESETS.items())

    def start(self, job: SlideJob) -> Slide:
        return work_out(job.settings, job.dataset)

    def advance(self, state: Slide, job: SlideJob, count: int) -> tuple[Slide, Floats]:
        after = state.revealed(count, len(state.outputs))
        return after, state.outputs[state.step : after.step]

    def measure(self, state: Slide, job: SlideJob) -> float:
        return 0.0

    def react(
        self, moment: SlideMoment, handle: Focus, xy: tuple[float, float]
    ) -> Mapping[str, Any] | None:
        return editor.react(moment, handle, xy)

    def phases(self, state: Slide, job: SlideJob) -> tuple[str, ...]:
        if not state.step:
            return ("start",)
        if state.step > state.sums.size:
            return ("pool",)
        return (*(job.settings.channels or ["multiply"]), "add")

    def explain(self, moment: SlideMoment) -> Explanation:
        return explain(moment)

    def tables(self, moment: SlideMoment) -> Sequence[HandIn]:
        return tables.tables(moment)

    def variables(self, moment: SlideMoment) -> Mapping[str, ArrayLike]:
        return tables.variables(moment)

    def draw(self, panel: str, moment: SlideMoment, view: View) -> Scene:
        return {
            "canvas": draw.draw_canvas,
            "whole": draw.draw_whole,
            "signal": draw_signal,
            "sizes": draw.draw_sizes,
            "channels": draw.draw_channels,
        }[panel](moment, view)

    def notice(self, state: Slide, job: SlideJob) -> Notice | None:
        if state.status != "finished":
            return None
        kernel = job.settings.kernels if job.settings.input == "video" else job.settings.weights
        weights = counted(kernel.size, "weight")
        text = f"The same {weights} served at {counted(state.sums.size, 'place')}."
        return Notice(f"{text} A CNN learns its weights from data.", trouble=False)

    def result(self, state: Slide, job: SlideJob) -> dict[str, Any]:
        """Cells that are still to come are null."""
        cells = state.outputs.astype(object)
        cells[state.step :] = None
        return {
            "input": numbers_of(state.colours, job.settings).tolist(),
            "output": cells[: state.sums.size].reshape(state.sums.shape).tolist(),
            "pooled": cells[state.sums.size :].reshape(state.pooled.shape).tolist(),
        }


ALGORITHM = Convolution()
