"""The race: the other optimisers, trained alongside the chosen one on the same batches."""

from dataclasses import replace
from typing import get_args

from chalkstep.engine.algorithms.linear_regression.training import (
    LinearJob,
    LinearState,
    recipe_for,
)
from chalkstep.engine.algorithms.shared.dense.passes import Optimizer
from chalkstep.engine.algorithms.shared.descent import steps
from chalkstep.engine.base.arrays import Floats

OPTIMIZERS: tuple[Optimizer, ...] = get_args(Optimizer)


def with_rivals(state: LinearState, job: LinearJob) -> LinearState:
    """Carry the rivals over to the state's problem. Any that are missing start where it is."""
    if not job.settings.race:
        return state
    known, rivals = {rival.problem.recipe.optimizer: rival for rival in state.rivals}, []
    for optimizer in (name for name in OPTIMIZERS if name != job.settings.optimizer):
        recipe = recipe_for(job, state.problem.examples, state.bowl, optimizer)
        problem = replace(state.problem, recipe=replace(recipe, tolerance=0.0))
        rival = steps.adapted(known.get(optimizer) or replace(state, rivals=()), problem)
        rivals.append(replace(rival, status="running", features=state.features, bowl=state.bowl))
    return replace(state, rivals=tuple(rivals))


def descend(state: LinearState, count: int) -> tuple[LinearState, Floats]:
    """Make `count` updates, and have each rival make as many."""
    after, curve, run = steps.advanced(state, count, keep_path=True)
    rivals = tuple(_kept_up(rival, state, run.done) for rival in state.rivals)
    return replace(after, trail=state.trail.extended(run.path), rivals=rivals), curve


def _kept_up(rival: LinearState, leader: LinearState, count: int) -> LinearState:
    if rival.status == "diverged":
        return rival
    in_step = replace(rival, step=leader.step, part=leader.part)
    return steps.kept_up(in_step, count, lambda runner, updates: descend(runner, updates)[0])
