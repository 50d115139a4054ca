"""t-SNE's descent: neighbours pull, everything pushes, and the points move."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from chalkstep.engine.algorithms.tsne.settings import CHECK_EVERY, EARLY, TsneSettings
from chalkstep.engine.algorithms.tsne.similarities import Similarities, similarities
from chalkstep.engine.base.arrays import Floats, frozen
from chalkstep.engine.contract.records import Job, State

if TYPE_CHECKING:
    from chalkstep.engine.algorithms.tsne.kernel import Forces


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
