"""Linear regression by gradient descent: batch, mini-batch or stochastic."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from engine.algorithms.contract import Algorithm, Notice
from engine.algorithms.descent import steps
from engine.algorithms.descent.explain import divergence_notice
from engine.algorithms.linear_regression.draw import draw_canvas
from engine.algorithms.linear_regression.explain import explain
from engine.algorithms.linear_regression.loss_map import draw_map, start_at
from engine.algorithms.linear_regression.shown import equation
from engine.algorithms.linear_regression.state import (
    LinearJob,
    LinearMoment,
    LinearSettings,
    LinearState,
    first_weights,
    pose,
)
from engine.algorithms.linear_regression.trail import Trail
from engine.arithmetic import counted, figure
from engine.arrays import Floats
from engine.data.dataset import Dataset, Task
from engine.errors import Fix
from engine.explanation import Explanation
from engine.models.passes import predict
from engine.scene.geometry import View
from engine.scene.marks import Focus, Panel, Scene

SLOW_AFTER = 1000  # epochs


class LinearRegression(Algorithm[LinearSettings, LinearState]):
    """The training itself is `engine.algorithms.descent`, which the network uses too."""

    name = "linear-regression"
    title = "Linear regression"
    summary = "Fits a straight line by walking downhill on the mean squared error."
    settings = LinearSettings
    example = "line"
    panels = (Panel("loss", "Loss map"),)
    sensitivity = "weights"
    pace = 3

    def task(self, settings: LinearSettings, dataset: Dataset) -> Task:
        return "regression"

    def start(self, job: LinearJob) -> LinearState:
        problem, bowl = pose(job)
        weights = first_weights(job, problem)
        return steps.started(
            LinearState, problem, weights, bowl=bowl, trail=Trail.starting(weights)
        )

    def random_start(self, settings: LinearSettings) -> Mapping[str, Any]:
        return {"init": "random"}

    def parts(self, job: LinearJob) -> int:
        return steps.batches(job)

    def advance(self, state: LinearState, job: LinearJob, count: int) -> tuple[LinearState, Floats]:
        after, curve, run = steps.advanced(state, count, keep_path=True)
        return replace(after, trail=state.trail.extended(run.path)), curve

    def measure(self, state: LinearState, job: LinearJob) -> float:
        return state.loss

    def adapt(self, state: LinearState, old: LinearJob, new: LinearJob) -> LinearState:
        problem, bowl = pose(new)
        return replace(steps.adapted(state, problem), bowl=bowl)

    def react(
        self, moment: LinearMoment, handle: Focus, xy: tuple[float, float]
    ) -> Mapping[str, Any]:
        return {"init": start_at(moment, xy)}

    def phases(self, state: LinearState, job: LinearJob) -> tuple[str, ...]:
        if state.last:
            return "predict", "loss", "gradient", "update"
        return ("ready",) if state.step or state.part else ("start",)

    def explain(self, moment: LinearMoment) -> Explanation:
        return explain(moment)

    def draw(self, panel: str, moment: LinearMoment, view: View) -> Scene:
        return draw_canvas(moment, view) if panel == "canvas" else draw_map(moment, view)

    def notice(self, state: LinearState, job: LinearJob) -> Notice | None:
        if state.status == "diverged":
            return _divergence(state)
        if state.status == "converged":
            return Notice(
                f"After {counted(state.step, 'epoch')} the gradient has all but vanished, so this "
                f"is the bottom of the bowl: {equation(state.problem.to_users(state.params))}.",
                trouble=False,
            )
        return _slowness(state) if state.step >= SLOW_AFTER else None

    def predict(self, state: LinearState, job: LinearJob, x: Floats) -> Floats:
        return predict(state.problem.network, state.params, x)

    def result(self, state: LinearState, job: LinearJob) -> dict[str, Any]:
        problem = state.problem
        return {
            "weights": problem.to_users(state.params).tolist(),
            "loss": problem.loss(state.params),
            "learning_rate": problem.recipe.learning_rate,
        }


def _divergence(state: LinearState) -> Notice:
    examples, recipe = state.problem.examples, state.problem.recipe
    if recipe.optimizer in ("rmsprop", "adam"):
        return divergence_notice(state)
    limit = state.bowl.stable_rate(recipe)
    if recipe.batches(len(examples)) == 1:
        return divergence_notice(state, limit)
    # With batches the limit depends on the draw, so what can be named is a rate that always works.
    plain, safe = divergence_notice(state), state.bowl.safe_rate(examples, recipe)
    if recipe.optimizer == "momentum":
        return plain
    return Notice(
        f"{plain.text} With these batches, rates up to {figure(safe, 3)} are safe.",
        divergence_notice(state, safe).fixes,
    )


def _slowness(state: LinearState) -> Notice | None:
    """Why a long run of plain descent is still well above the bottom."""
    problem, recipe = state.problem, state.problem.recipe
    if recipe.optimizer != "sgd" or recipe.l1:
        return None
    lowest = problem.loss(state.bowl.bottom)
    if state.loss - lowest <= 0.01 * lowest + 1e-6 * problem.examples.scales[1] ** 2:
        return None
    text = f"The loss is {figure(state.loss)}, and the lowest possible is {figure(lowest)}: "
    if recipe.learning_rate < min(0.01, state.bowl.safe_rate(problem.examples, recipe) / 20):
        fix = Fix("Choose the rate automatically", {"learning_rate": "auto"})
        return Notice(text + "the rate is so low that descent crawls.", (fix,))
    if recipe.batches(len(problem.examples)) > 1:
        fix = Fix("Use every point", {"batch_size": 0})
        return Notice(text + "each small batch pulls the line its own way.", (fix,), trouble=False)
    if recipe.learning_rate >= state.bowl.stable_rate(recipe):
        fix = Fix("Choose the rate automatically", {"learning_rate": "auto"})
        return Notice(text + "the rate is so high that updates jump across the bowl.", (fix,))
    fix = Fix("Standardise the data", {"scaling": "standard"})
    if problem.units.inputs.method == "standard":
        fix = Fix("Use momentum", {"optimizer": "momentum"})
    return Notice(text + "the bowl is a long, narrow valley, and descent crawls along it.", (fix,))


ALGORITHM = LinearRegression()
