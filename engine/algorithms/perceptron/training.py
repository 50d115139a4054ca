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
from chalkstep.engine.base.hand_in import MOST_ROWS
from chalkstep.engine.contract.records import Job, Moment, State, Status
from chalkstep.engine.data.scaling import Scale

LOGGED = 8  # turns in a state's log; saved states have so many
TIES = {"positive": 1.0, "negative": -1.0, "mistake": 0.0}  # the guess where z is 0
CANCELLED = 1e-13  # corrections that add up to this share of an input have cancelled out


@dataclass(frozen=True, eq=False)
class Turn:
    """One sample's visit, as the kernel made it. Here the label and the guess are always ±1."""

    row: int
    before: Floats
    z: float
    y: float
    after: Floats
    tie: float

    @property
    def guess(self) -> float:
        return float(np.sign(self.z)) or self.tie or -self.y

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
    # The table of samples replays the latest turns, from these weights.
    origin: Floats | None = None
    since: int = 0  # turns since then

    @property
    def place(self) -> int:
        """Where in `order` the last turn was."""
        return (self.part - 1) % len(self.order)

    def turn(self, settings: PerceptronSettings) -> Turn:
        """The last turn."""
        entry, row = self.log[self.place % len(self.log)], int(self.order[self.place])
        y, tie = float(self.y[row]), TIES[settings.at_zero]
        return Turn(row, entry[1:], float(entry[0]), y, self.weights, tie)


PerceptronJob = Job[PerceptronSettings]
PerceptronMoment = Moment[PerceptronSettings, PerceptronState]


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


def is_positive(z: Floats, settings: PerceptronSettings) -> Bools:
    """The answer for new rows, which have no label to be mistaken about."""
    return z > 0 if settings.at_zero == "negative" else z >= 0


def wrong_rows(weights: Floats, x: Floats, y: Floats, settings: PerceptronSettings) -> Bools:
    z = sums(weights, x)
    wrong: Bools = (
        z * y <= 0 if settings.at_zero == "mistake" else is_positive(z, settings) != (y > 0)
    )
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
        log=np.zeros((LOGGED, 1 + len(weights))),
        drift=np.zeros(len(weights)),
        slack=CANCELLED * reach,
    )


def advance(
    state: PerceptronState, job: PerceptronJob, count: int
) -> tuple[PerceptronState, Floats]:
    """Take `count` turns. The curve is the number of mistakes in each epoch."""
    from chalkstep.engine.algorithms.perceptron.kernel import learn

    x, rule, curve = np.ascontiguousarray(job.data.x), _rule(job.settings), []
    while count and state.status == "running":
        first, stop = state.part, min(state.part + count, len(x))
        order = _order(job, state.step) if job.settings.shuffle and not first else state.order
        weights, drift, log = state.weights.copy(), state.drift.copy(), state.log.copy()
        mistakes = learn(x, state.y, order, first, stop, *rule, weights, drift, log)
        origin, since = state.origin, state.since
        if origin is None or (not first and since + len(x) > MOST_ROWS):
            origin, since = state.weights, 0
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
            origin=origin,
            since=since + stop - first,
        )
        if stop == len(x):
            curve.append(state.mistakes)
            state = _close_epoch(state, job)
    return state, np.array(curve, dtype=float)


def recent_turns(state: PerceptronState, job: PerceptronJob) -> list[tuple[int, Turn]]:
    """The latest turns that fit a table, each with its epoch, from 0. None is before an edit."""
    from chalkstep.engine.algorithms.perceptron.kernel import learn

    x, rule = np.ascontiguousarray(job.data.x), _rule(job.settings)
    end = state.step * len(x) + state.part
    if state.origin is None:
        return [((end - 1) // len(x), state.turn(job.settings))] if state.fresh else []
    epoch, first = divmod(end - state.since, len(x))
    order = np.concatenate([_order(job, e) for e in range(epoch, state.step + bool(state.part))])
    stop, weights = first + state.since, state.origin.copy()
    log = np.empty((min(state.since, MOST_ROWS), 1 + len(weights)))
    learn(x, state.y, order, first, stop, *rule, weights, np.zeros(len(weights)), log)
    turns, tie = [], TIES[job.settings.at_zero]
    for place in range(stop - len(log), stop):
        entry, row = log[place % len(log)], int(order[place])
        after = log[(place + 1) % len(log), 1:] if place + 1 < stop else weights
        turn = Turn(row, entry[1:], float(entry[0]), float(state.y[row]), after, tie)
        turns.append((epoch + place // len(x), turn))
    return turns


def _rule(settings: PerceptronSettings) -> tuple[float, float, float]:
    return settings.stride, TIES[settings.at_zero], 0.0 if settings.held else 1.0


def _close_epoch(state: PerceptronState, job: PerceptronJob) -> PerceptronState:
    rows = len(job.data)
    whole = state.fresh >= rows  # an epoch with an edit in it proves nothing
    status: Status = "running"
    if whole and state.mistakes < job.settings.tolerance * rows:
        # With more classes it has told one from the rest, which is not the whole problem solved.
        status = "converged" if len(job.data.classes) == 2 else "finished"
    elif whole and state.mistakes and (abs(state.drift) <= state.slack).all():
        # Each correction moves towards any separating line, so they cancel only if there is none.
        # With the bias held they may cancel anyway, but in a fixed order that still repeats.
        shuffled_on = job.settings.shuffle and job.settings.held and state.weights[0]
        status = "running" if shuffled_on else "cycling"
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
