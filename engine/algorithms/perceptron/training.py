"""The perceptron's state, and its passes through the samples."""

from dataclasses import dataclass, replace

import numpy as np

from chalkstep.engine.algorithms.perceptron.settings import PerceptronSettings
from chalkstep.engine.algorithms.shared.dense.dense import Network
from chalkstep.engine.algorithms.shared.descent.units import Units, converted
from chalkstep.engine.algorithms.shared.settings import STANDARDISE
from chalkstep.engine.algorithms.shared.typed_weights import LARGEST
from chalkstep.engine.base.arrays import Bools, Floats, Ints, every_row
from chalkstep.engine.base.errors import InputError
from chalkstep.engine.contract.records import Job, Moment, State, Status
from chalkstep.engine.data.scaling import Scale

PAGE = 8  # turns kept for the table of samples
CANCELLED = 1e-13  # corrections that add up to this share of an input have cancelled out


@dataclass(frozen=True, eq=False)
class Turn:
    """One sample's visit, as the kernel made it."""

    row: int
    before: Floats
    z: float
    y: float
    after: Floats

    @property
    def guess(self) -> float:
        return sign(self.z)

    @property
    def mistaken(self) -> bool:
        return self.guess != self.y


@dataclass(frozen=True, eq=False, kw_only=True)
class PerceptronState(State):
    """Weights are for the scaled features, with the bias first."""

    weights: Floats
    updates: int
    positive: int  # the class that is +1
    y: Floats  # ±1 for each row
    order: Ints  # of the rows, in the epoch of the last turn
    log: Floats  # the kernel's ring of recent turns
    fresh: int = 0  # turns since the start or the last edit
    mistakes: int = 0  # so far in this epoch
    last_mistakes: int = 0  # in the epoch before
    # Brent's way to find a cycle: watch for a return to one epoch's weights, for twice as long
    # each time.
    drift: Floats  # the corrections made since then
    slack: Floats  # how much drift is only rounding
    watched: int = 0  # whole epochs since then
    patience: int = 1

    @property
    def place(self) -> int:
        """Where in `order` the last turn was."""
        return (self.part - 1) % len(self.order)

    def turn(self, back: int = 0) -> Turn:
        """The last turn, or one of the few before it in the same epoch."""
        place = self.place - back
        entry, row = self.log[place % PAGE], int(self.order[place])
        after = self.log[(place + 1) % PAGE, 1:] if back else self.weights
        return Turn(row, entry[1:], float(entry[0]), float(self.y[row]), after)


PerceptronJob = Job[PerceptronSettings]
PerceptronMoment = Moment[PerceptronSettings, PerceptronState]


def sign(z: float) -> float:
    return 1.0 if z >= 0 else -1.0


def sums(weights: Floats, x: Floats) -> Floats:
    """The kernel's own z for each row."""
    from chalkstep.engine.algorithms.perceptron.kernel import weighted_sums

    z: Floats = weighted_sums(np.ascontiguousarray(weights), np.ascontiguousarray(x))
    return z


def rescaled(weights: Floats, old: Scale | None, new: Scale | None) -> Floats:
    """The same line for inputs scaled another way. None stands for the user's own units."""
    unit = Network((len(weights) - 1, 1), ("identity",))
    users = Units.users(unit)
    before, after = (Units(scale or users.inputs, users.outputs) for scale in (old, new))
    return converted(unit, weights, before, after)


def wrong_rows(weights: Floats, x: Floats, y: Floats) -> Bools:
    wrong: Bools = (sums(weights, x) >= 0) != (y > 0)
    return wrong


def begin(
    job: PerceptronJob, weights: Floats, positive: int, at: State, updates: int = 0
) -> PerceptronState:
    """A state at the place of `at` that remembers no turns."""
    reach = np.array([1.0, *(max(column.max(), -column.min()) for column in job.data.x.T)])
    if reach.max() > LARGEST:
        raise InputError(
            "The numbers are too large to multiply.",
            STANDARDISE,
        )
    return PerceptronState(
        step=at.step,
        part=at.part,
        weights=weights,
        updates=updates,
        positive=positive,
        y=np.where(job.data.labels == positive, 1.0, -1.0),
        order=_order(job, at.step),
        log=np.zeros((PAGE, 1 + len(weights))),
        drift=np.zeros(len(weights)),
        slack=CANCELLED * reach,
    )


def advance(
    state: PerceptronState, job: PerceptronJob, count: int
) -> tuple[PerceptronState, Floats]:
    """Take `count` turns. The curve is the number of mistakes in each epoch."""
    from chalkstep.engine.algorithms.perceptron.kernel import learn

    x, rate, curve = np.ascontiguousarray(job.data.x), job.settings.learning_rate, []
    while count and state.status == "running":
        first, stop = state.part, min(state.part + count, len(x))
        order = _order(job, state.step) if job.settings.shuffle and not first else state.order
        weights, drift, log = state.weights.copy(), state.drift.copy(), state.log.copy()
        mistakes = learn(x, state.y, order, first, stop, rate, weights, drift, log)
        count -= stop - first
        state = replace(
            state,
            part=stop,
            weights=weights,
            updates=state.updates + mistakes,
            order=order,
            log=log,
            fresh=state.fresh + stop - first,
            mistakes=state.mistakes + mistakes,
            drift=drift,
        )
        if stop == len(x):
            curve.append(state.mistakes)
            state = _close_epoch(state, job)
    return state, np.array(curve, dtype=float)


def _close_epoch(state: PerceptronState, job: PerceptronJob) -> PerceptronState:
    rows = len(job.data)
    whole = state.fresh >= rows  # an epoch with an edit in it proves nothing
    status: Status = "running"
    if whole and state.mistakes < job.settings.tolerance * rows:
        status = "converged"
    elif whole and state.mistakes and np.all(np.abs(state.drift) <= state.slack):
        # Each correction moves towards any separating line, so they cancel only if there is none.
        status = "cycling"
    drift, watched, patience = state.drift, state.watched + 1, state.patience
    if status == "running" and (watched == patience or not whole):
        drift, watched, patience = np.zeros(len(drift)), 0, max(1, state.fresh // rows)
    return replace(
        state,
        step=state.step + 1,
        part=0,
        status=status,
        mistakes=0,
        last_mistakes=state.mistakes,
        drift=drift,
        watched=watched,
        patience=patience,
    )


def _order(job: PerceptronJob, epoch: int) -> Ints:
    if job.settings.shuffle:
        return np.random.default_rng([job.seed, 1, epoch]).permutation(len(job.data))
    return every_row(len(job.data))
