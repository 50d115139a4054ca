"""Training the network, and beside it any rivals of other sizes; early stopping; hand edits."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from chalkstep.engine.algorithms.network.problem import (
    NetworkJob,
    first_parameters,
    inputs_of,
    problem_of,
    with_new_classes,
)
from chalkstep.engine.algorithms.shared.dense.passes import Examples, evaluate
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
from chalkstep.engine.base.arrays import Floats, frozen
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.contract.learning import DivergedError
from chalkstep.engine.contract.records import Edit
from chalkstep.engine.data.generated import RECIPES, generate

CURVES = {RECIPES[name].title: name for name in ("line", "sine")}
FRESH_POINTS, FRESH_SEED = 200, 1_000_003


@dataclass(frozen=True, eq=False, kw_only=True)
class NetworkState(DescentState):
    """The network in training."""

    features: Features
    rivals: tuple[DescentState, ...] = ()
    unseen: Examples | None = None  # the rows that early stopping watches
    best: tuple[float, int] | None = None  # the lowest loss on them, and its epoch

    def inputs(self) -> Features:
        return self.features


def unseen_rows(job: NetworkJob) -> tuple[Floats, Floats] | None:
    """Scaled features and targets (one-hot for classes) that training never sees.

    These are the validation rows or, for a generated curve without any, fresh points of it.
    """
    data, held = job.data, job.data.validation
    if held and data.task == "regression":
        return held.x, held.y
    if held:
        known = held.labels < len(data.classes)
        rows = held.x[known], np.eye(len(data.classes))[held.labels[known]]
        return rows if known.any() else None
    if job.dataset.drawn and job.dataset.name in CURVES and data.names == ("x",):
        xy = _fresh_points(CURVES[job.dataset.name])
        return (data.scale.apply(xy[:, :1]), xy[:, 1:]) if data.task == "regression" else None
    return None


@cache
def _fresh_points(name: str) -> Floats:
    table = generate(name, FRESH_POINTS, seed=FRESH_SEED).table
    return frozen(np.column_stack([column.values for column in table.columns]))


def start(job: NetworkJob) -> NetworkState:
    features = inputs_of(job)
    problem = problem_of(job, features)
    rivals = []
    for rival in _rival_jobs(job):
        theirs = problem_of(rival, features)
        rivals.append(started(DescentState, theirs, first_parameters(theirs, rival)))
    params = first_parameters(problem, job)
    state = started(NetworkState, problem, params, features=features, rivals=tuple(rivals))
    return _watching(state, job)


def _rival_jobs(job: NetworkJob) -> list[NetworkJob]:
    settings = job.settings
    sizes = settings.compare if job.data.task == "regression" else ()
    return [replace(job, settings=settings.changed(settings.reshaped((n,)))) for n in sizes]


def _watching(state: NetworkState, job: NetworkJob) -> NetworkState:
    """Begin early stopping's watch from here, if it is switched on."""
    if not job.settings.patience:
        return replace(state, unseen=None, best=None)
    rows = unseen_rows(job)
    if rows is None:
        raise InputError(
            "Early stopping watches the validation rows, and there are none: split the data first.",
            Fix("Turn early stopping off", {"patience": 0}),
        )
    problem = state.problem
    y = problem.units.outputs.apply(rows[1][:, -problem.network.sizes[-1] :])
    state = replace(state, unseen=Examples(state.features(rows[0]), y))
    return replace(state, best=(_unseen_loss(state), state.step))


def _unseen_loss(state: NetworkState) -> float:
    assert state.unseen is not None
    problem = state.problem
    found = evaluate(problem.network, state.params, state.unseen, problem.recipe)
    return found.data_loss * problem.units.loss_factor


def advance(state: NetworkState, job: NetworkJob, count: int) -> tuple[NetworkState, Floats]:
    if job.settings.patience:
        after, curve = _until_no_better(state, job, count)
    else:
        after, curve, _ = advanced(state, count)
    done = (after.step - state.step) * batches(job) + after.part - state.part
    rivals = tuple(kept_up(rival, done, _without_trace) for rival in state.rivals)
    return replace(after, rivals=rivals), curve


def _until_no_better(
    state: NetworkState, job: NetworkJob, count: int
) -> tuple[NetworkState, Floats]:
    """Train an epoch at a time, and stop once the unseen rows have tried our patience."""
    curve: list[float] = []
    done = 0
    while done < count and state.status == "running":
        try:
            state, losses, run = advanced(state, min(count - done, batches(job) - state.part))
        except DivergedError as error:
            raise DivergedError(done + error.good) from None
        done += run.done
        curve += losses.tolist()
        if len(losses) and state.best:
            best = min(state.best, (_unseen_loss(state), state.step))
            tired = state.step - best[1] >= job.settings.patience
            state = replace(state, best=best, status="finished" if tired else state.status)
    return state, np.array(curve)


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
    state = replace(adapted(state, problem, params), features=features, rivals=rivals)
    return _watching(state, new)


def edited(state: NetworkState, job: NetworkJob, edit: Edit) -> NetworkState:
    """Set one weight or bias. One that has gone, with its class, is passed over."""
    network, (layer, unit, slot) = state.problem.network, edit.key
    places = network.layers(np.arange(float(network.parameter_count)))[layer - 1]
    if unit >= len(places):
        return state
    return _watching(with_weight(state, int(places[unit, slot]), edit.values[0]), job)
