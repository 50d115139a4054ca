"""Ordinary functions of lanes, so that the kernels can be written as mathematics."""

from chalkstep.engine.kernels.simd.compiling import inlined
from chalkstep.engine.kernels.simd.lanes import (
    Lanes,
    first_lane,
    if_less,
    lane_numbers,
    total,
    with_sign,
)
from chalkstep.engine.kernels.simd.series import exp_parts, log1p


@inlined
def exp(x: Lanes) -> Lanes:
    """eˣ, for x ≤ 0."""
    power, rest = exp_parts(x)
    return power + rest


@inlined
def tanh(z: Lanes) -> Lanes:
    power, rest = exp_parts(with_sign(z + z, -1.0))
    return with_sign((rest + (power - 1.0)) / (rest + (power + 1.0)), z)


@inlined
def sigmoid(z: Lanes) -> tuple[Lanes, Lanes]:
    """σ(z) and 1 − σ(z). Neither loses digits near 0."""
    power, rest = exp_parts(with_sign(z, -1.0))
    high = 1.0 / (rest + (power + 1.0))
    low = (rest + power) * high
    return if_less(z, 0.0, low, high), if_less(z, 0.0, high, low)


@inlined
def softplus_tail(z: Lanes) -> Lanes:
    """ln(1 + eᶻ) − max(z, 0), which is ln(1 + e^−|z|)."""
    return log1p(exp(with_sign(z, -1.0)))


@inlined
def maximum(a: Lanes, b: Lanes) -> Lanes:
    return if_less(a, b, b, a)


@inlined
def step(z: Lanes) -> Lanes:
    """0 below zero, and 1 from there on."""
    return if_less(z, 0.0, 0.0, 1.0)


@inlined
def if_positive(z: Lanes, then: float, otherwise: float) -> Lanes:
    return if_less(0.0, z, then, otherwise)


@inlined
def only_first(count: int, values: Lanes) -> Lanes:
    """0 in all but the first so many lanes."""
    return if_less(lane_numbers(), count, values, 0.0)


@inlined
def summed(lanes: Lanes, alone: bool) -> float:
    """The lanes added up. A row that is alone in its batch need not wait for that."""
    return first_lane(lanes) if alone else total(lanes)
