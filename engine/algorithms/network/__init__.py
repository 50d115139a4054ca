"""A neural network, trained by backpropagation."""

from collections.abc import Mapping
from typing import Any

from engine.algorithms.contract import Algorithm, Notice
from engine.algorithms.descent.steps import DescentState, adapted, advanced, batches, started
from engine.algorithms.network.canvas import draw_canvas
from engine.algorithms.network.diagram import draw_diagram
from engine.algorithms.network.explain import explain
from engine.algorithms.network.notices import notice_for
from engine.algorithms.network.problem import (
    NetworkJob,
    first_parameters,
    predictions,
    problem_of,
    with_new_classes,
)
from engine.algorithms.network.settings import NetworkSettings
from engine.algorithms.network.spot import NetworkMoment, phases_of
from engine.algorithms.network.tiles import draw_units
from engine.arrays import Floats
from engine.data.dataset import Dataset, Task
from engine.explanation import Explanation
from engine.scene.geometry import View
from engine.scene.marks import Panel, Scene

PICTURES = {"canvas": draw_canvas, "diagram": draw_diagram, "units": draw_units}


class NeuralNetwork(Algorithm[NetworkSettings, DescentState]):
    """A part is one batch: forward layer by layer, the loss, back again, and the update."""

    name = "network"
    title = "Neural network"
    summary = "Layers of simple units learn a curved boundary by passing the blame backwards."
    settings = NetworkSettings
    example = "moons"
    panels = (Panel("diagram", "Network", "diagram"), Panel("units", "All units", "diagram"))
    sensitivity = "weights"
    pace = 7
    horizon = 2000

    def task(self, settings: NetworkSettings, dataset: Dataset) -> Task:
        if settings.task != "auto":
            return settings.task
        return "classification" if dataset.natural_task == "classification" else "regression"

    def start(self, job: NetworkJob) -> DescentState:
        problem = problem_of(job)
        return started(DescentState, problem, first_parameters(problem, job))

    def random_start(self, settings: NetworkSettings) -> Mapping[str, Any]:
        return {"init": "random"}

    def parts(self, job: NetworkJob) -> int:
        return batches(job)

    def advance(
        self, state: DescentState, job: NetworkJob, count: int
    ) -> tuple[DescentState, Floats]:
        return advanced(state, count)[:2]

    def measure(self, state: DescentState, job: NetworkJob) -> float:
        return state.loss

    def adapt(self, state: DescentState, old: NetworkJob, new: NetworkJob) -> DescentState:
        problem = problem_of(new)
        if old.data.classes == new.data.classes:
            return adapted(state, problem)
        return adapted(state, problem, with_new_classes(state, old.data, new.data, problem))

    def phases(self, state: DescentState, job: NetworkJob) -> tuple[str, ...]:
        return phases_of(state)

    def explain(self, moment: NetworkMoment) -> Explanation:
        return explain(moment)

    def draw(self, panel: str, moment: NetworkMoment, view: View) -> Scene:
        return PICTURES[panel](moment, view)

    def notice(self, state: DescentState, job: NetworkJob) -> Notice | None:
        return notice_for(state, job)

    def predict(self, state: DescentState, job: NetworkJob, x: Floats) -> Floats:
        return predictions(state.problem, job.data, state.params, x)

    def result(self, state: DescentState, job: NetworkJob) -> dict[str, Any]:
        problem = state.problem
        layers = problem.network.layers(problem.to_users(state.params))
        return {"weights": [layer.tolist() for layer in layers], "loss": problem.loss(state.params)}


ALGORITHM = NeuralNetwork()
