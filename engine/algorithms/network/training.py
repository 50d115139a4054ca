"""Training the network, and beside it any rivals of other sizes; hand edits."""

from dataclasses import dataclass, replace

import numpy as np

from chalkstep.engine.algorithms.network.problem import (
    NetworkJob,
    first_parameters,
    inputs_of,
    problem_of,
    with_new_classes,
)
from chalkstep.engine.algorithms.shared.descent.features import Features
from chalkstep.engine.algorithms.shared.descent.steps import (
    DescentState,
    Problem,
    adapted,
    advanced,
    batches,
    kept_up,
    started,
    with_weight,
)
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.records import Edit


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkState(DescentState):
    """The network in training."""

    features: Features
    rivals: tuple[DescentState, ...] = ()

    def inputs(self) -> Features:
        return self.features


def start(job: NetworkJob) -> NetworkState:
    features = inputs_of(job)
    problem = problem_of(job, features)
    rivals = []
    for rival in _rival_jobs(job):
        theirs = problem_of(rival, features)
        rivals.append(started(DescentState, theirs, first_parameters(theirs, rival)))
    params = first_parameters(problem, job)
    return started(NetworkState, problem, params, features=features, rivals=tuple(rivals))


def _rival_jobs(job: NetworkJob) -> list[NetworkJob]:
    settings = job.settings
    sizes = settings.compare if job.data.task == "regression" else ()
    return [replace(job, settings=settings.changed(settings.reshaped((n,)))) for n in sizes]


def advance(state: NetworkState, job: NetworkJob, count: int) -> tuple[NetworkState, Floats]:
    after, curve, _ = advanced(state, count)
    done = (after.step - state.step) * batches(job) + after.part - state.part
    rivals = tuple(kept_up(rival, done, _without_trace) for rival in state.rivals)
    return replace(after, rivals=rivals), curve


def _without_trace(rival: DescentState, count: int) -> DescentState:
    return replace(advanced(rival, count)[0], last=None)


def adapt(state: NetworkState, old: NetworkJob, new: NetworkJob) -> NetworkState:
    features = inputs_of(new)

    def posed(model: DescentState, job: NetworkJob) -> Problem:
        # What was chosen automatically stays, so that it does not jump under a drag.
        kept = {key: getattr(model.problem.recipe, key) for key in old.settings.automatic}
        return problem_of(job, features, kept)

    problem = posed(state, new)
    same = old.data.classes == new.data.classes
    params = None if same else with_new_classes(state, old.data, new.data, problem)
    rivals = tuple(
        adapted(
            replace(rival, step=state.step, part=state.part, status="running"),
            posed(rival, job),
        )
        for rival, job in zip(state.rivals, _rival_jobs(new), strict=True)
    )
    return replace(adapted(state, problem, params), features=features, rivals=rivals)


def edited(state: NetworkState, edit: Edit) -> NetworkState:
    """Set one weight or bias. One that has gone, with its class, is passed over."""
    network, (layer, unit, slot) = state.problem.network, edit.key
    places = network.layers(np.arange(float(network.parameter_count)))[layer - 1]
    if unit >= len(places):
        return state
    return with_weight(state, int(places[unit, slot]), edit.values[0])
