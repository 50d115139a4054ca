"""t-SNE's descent: neighbours pull, everything pushes, and the points move."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, ClassVar

import numpy as np
from pydantic import Field

from chalkstep.engine.algorithms.shared.settings import Share, tolerance_ui
from chalkstep.engine.algorithms.tsne.similarities import Similarities, Ties, similarities
from chalkstep.engine.base.arrays import Floats, Ints, frozen
from chalkstep.engine.base.settings import Formerly, Settings, Trials, Ui
from chalkstep.engine.contract.records import Job, Moment, State

if TYPE_CHECKING:
    from chalkstep.engine.algorithms.tsne.kernel import Forces

EARLY = 250  # iterations with an exaggerated pull
CHECK_EVERY = 50
SHOWN_NEIGHBOURS = 8


class TsneSettings(Settings):
    """The learning rate is not one: it follows from the number of points."""

    trials: ClassVar = Trials(values={"perplexity": (5, 15, 40)})

    perplexity: Annotated[
        float,
        Field(ge=1, le=200),
        Ui(
            "Perplexity",
            "Roughly how many neighbours each point tries to stay close to.",
            slider=(2, 100),
            log=True,
        ),
    ] = 30.0
    exaggeration: Annotated[
        float,
        Field(ge=1, le=100),
        Ui(
            "Early exaggeration",
            f"Multiplies the pull for the first {EARLY} iterations, so that groups gather first.",
            slider=(1, 30),
        ),
    ] = 12.0
    tolerance: Annotated[
        Share,
        tolerance_ui(
            f"Stops when {CHECK_EVERY} iterations change the loss by less than this share of its "
            "whole fall. 0 never stops.",
            (1e-5, 0.1),
        ),
    ] = 1e-3
    ties: Annotated[
        Ties,
        Formerly("any"),
        Ui(
            "Ties",
            "Which of equally near neighbours count: the first in the table, or any that the "
            "processor picks.",
            hidden=True,
        ),
    ] = "first"


@dataclass(frozen=True, eq=False)
class Trace:
    """One iteration: the map, its forces and its velocity before the move."""

    xy: Floats
    forces: "Forces"
    velocity: Floats
    gradient: Floats
    exaggeration: float
    momentum: float
    rate: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Embedding(State):
    """The map. `forces` gives its loss, and begins the next step."""

    alike: Similarities
    xy: Floats
    forces: "Forces"
    velocity: Floats
    gains: Floats  # each coordinate's own multiple of the rate
    first_loss: float
    checked_loss: float  # when the stopping rule last looked
    trace: Trace | None = None


TMoment = Moment[TsneSettings, Embedding]


def scatter(job: Job[TsneSettings]) -> Embedding:
    """A tiny random cloud, in which every point is about equally near to every other."""
    alike = similarities(job.data.x, job.settings.perplexity, job.settings.ties)
    xy = np.random.default_rng(job.seed).normal(0, 0.01, (len(job.data), 2))
    forces = _forces(xy, alike)
    return Embedding(
        alike=alike,
        xy=xy,
        forces=forces,
        velocity=np.zeros(xy.shape),
        gains=np.ones(xy.shape),
        first_loss=forces.loss,
        checked_loss=forces.loss,
    )


def iterate(state: Embedding, settings: TsneSettings) -> Embedding:
    exaggeration, momentum = (settings.exaggeration, 0.5) if state.step < EARLY else (1.0, 0.8)
    rate = len(state.xy) / (4 * exaggeration)  # any more, and the pull would overshoot
    gradient = frozen(-4 * (exaggeration * state.forces.pull + state.forces.push))
    # A coordinate that keeps going downhill gains speed; one that has overshot loses it.
    downhill = gradient * state.velocity < 0
    gains = np.where(downhill, state.gains + 0.2, np.maximum(0.8 * state.gains, 0.01))
    velocity = momentum * state.velocity - rate * gains * gradient
    xy = state.xy + velocity
    after = replace(
        state,
        step=state.step + 1,
        xy=xy,
        forces=_forces(xy, state.alike),
        velocity=velocity,
        gains=gains,
        trace=Trace(state.xy, state.forces, state.velocity, gradient, exaggeration, momentum, rate),
    )
    if after.step % CHECK_EVERY:
        return after
    loss = after.forces.loss
    fall, change = state.first_loss - loss, abs(state.checked_loss - loss)
    settled = after.step > EARLY + CHECK_EVERY and change < settings.tolerance * fall
    return replace(after, checked_loss=loss, status="converged" if settled else "running")


def _forces(xy: Floats, alike: Similarities) -> "Forces":
    from chalkstep.engine.algorithms.tsne.kernel import forces

    return forces(xy, alike.pairs, alike.p, alike.entropy)


def shown_map(moment: TMoment) -> Embedding | Trace:
    state = moment.state
    return state.trace if state.trace and moment.name == "forces" else state


def example_row(moment: TMoment) -> int:
    return moment.point or 0


def both_neighbours(moment: TMoment) -> tuple[Ints, Ints]:
    """The example point's nearest in the data, and its nearest on the map."""
    row, xy = example_row(moment), shown_map(moment).xy
    in_data = moment.state.alike.neighbours[row, :SHOWN_NEIGHBOURS]
    gaps = np.hypot(*(xy - xy[row]).T)
    gaps[row] = np.inf
    on_map = np.argpartition(gaps, len(in_data) - 1)[: len(in_data)]
    return in_data, on_map[np.argsort(gaps[on_map])]
