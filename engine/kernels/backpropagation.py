"""Passing rows forward and back through dense layers.

Rows pass through the network sixteen at a time, one to a lane. Units are numbered from the inputs
on, and `cells[unit, field]` holds what a unit has worked out for each of those rows. Parameters
are one flat vector, unit after unit: the bias, then a weight for each unit of the layer before.
"""

from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.kernels.chance import scramble
from chalkstep.engine.kernels.simd.compiling import inlined
from chalkstep.engine.kernels.simd.functions import (
    exp,
    if_positive,
    maximum,
    sigmoid,
    softplus_tail,
    step,
    summed,
    tanh,
)
from chalkstep.engine.kernels.simd.lanes import Lanes, multiply_add
from chalkstep.engine.kernels.simd.memory import add_to, load, read, store
from chalkstep.engine.kernels.simd.series import log1p

ACTIVATIONS = ("identity", "tanh", "sigmoid", "relu", "leaky-relu", "threshold", "softmax")
IDENTITY, TANH, SIGMOID, RELU, LEAKY_RELU, THRESHOLD, SOFTMAX = range(len(ACTIVATIONS))
# The fields of a cell. With L one row's loss: SLOPE is da/dz, BLAME dL/da, DELTA dL/dz, and
# SURPRISE a softmax unit's −ln a.
FIELDS = 8
Z, A, SLOPE, MASK, BLAME, DELTA, TARGET, SURPRISE = range(FIELDS)
# `layers` has a row per layer: the first unit of the layer before, its own first unit, the end of
# its units, its first parameter, and its activation.
INPUTS, FIRST, END, WEIGHTS, ACTIVATION = range(5)
LEAK = 0.01
TINY = 1e-300  # keeps a division by a chance of zero finite


@inlined
def activate(kind: int, z: Lanes) -> tuple[Lanes, Lanes]:
    """An activation, and beside it its slope."""
    if kind == TANH:
        a = tanh(z)
        return a, 1.0 - a * a
    if kind == SIGMOID:
        a, one_minus_a = sigmoid(z)
        return a, a * one_minus_a
    if kind == RELU:
        return maximum(z, 0.0), if_positive(z, 1.0, 0.0)
    if kind == LEAKY_RELU:
        slope = if_positive(z, 1.0, LEAK)
        return slope * z, slope
    if kind == THRESHOLD:
        return step(z), 0.0
    return z, 1.0


@inlined
def softmax(cells: Floats, first: int, end: int) -> None:
    top = load(cells, first, Z)
    for unit in range(first + 1, end):
        top = maximum(top, load(cells, unit, Z))
    whole = 0.0
    for unit in range(first, end):
        power = exp(load(cells, unit, Z) - top)
        store(cells, unit, A, power)
        whole = whole + power
    log_whole = log1p(whole - 1.0)
    for unit in range(first, end):
        a = load(cells, unit, A) / whole
        store(cells, unit, A, a)
        store(cells, unit, SLOPE, a * (1.0 - a))
        store(cells, unit, SURPRISE, log_whole + (top - load(cells, unit, Z)))


@inlined
def forward(layers: Ints, params: Floats, cells: Floats, dropping: bool) -> None:
    for layer in range(len(layers)):
        inputs, first, end = layers[layer, INPUTS], layers[layer, FIRST], layers[layer, END]
        at, kind = layers[layer, WEIGHTS], layers[layer, ACTIVATION]
        for unit in range(first, end):
            z = read(params, at)
            for source in range(inputs, first):
                at += 1
                z = multiply_add(read(params, at), load(cells, source, A), z)
            at += 1
            a, slope = activate(kind, z)
            if dropping:
                a = a * load(cells, unit, MASK)
            store(cells, unit, Z, z)
            store(cells, unit, A, a)
            store(cells, unit, SLOPE, slope)
        if kind == SOFTMAX:
            softmax(cells, first, end)


@inlined
def score(layers: Ints, cross_entropy: bool, cells: Floats) -> Lanes:
    """Each row's loss. It also starts the backward pass, by blaming the outputs."""
    last = len(layers) - 1
    first, end, kind = layers[last, FIRST], layers[last, END], layers[last, ACTIVATION]
    share = 1.0 / (end - first)
    loss, shared = 0.0, 0.0
    for unit in range(first, end):
        a, y, slope = load(cells, unit, A), load(cells, unit, TARGET), load(cells, unit, SLOPE)
        error = a - y
        if not cross_entropy:
            loss = loss + error * error * share
            blame = error * (2.0 * share)
            delta = blame * slope
            shared = shared + blame * a
        elif kind == SOFTMAX:
            loss = loss + y * load(cells, unit, SURPRISE)
            blame, delta = (0.0 - y) / (a + TINY), error
        else:
            # Worked out from z, because a may have rounded to 0 or 1.
            z = load(cells, unit, Z)
            loss = loss + (z * (step(z) - y) + softplus_tail(z))
            blame, delta = error / (slope + TINY), error
        store(cells, unit, BLAME, blame)
        store(cells, unit, DELTA, delta)
    if kind == SOFTMAX and not cross_entropy:  # each z moves every output
        for unit in range(first, end):
            store(cells, unit, DELTA, load(cells, unit, A) * (load(cells, unit, BLAME) - shared))
    return loss


@inlined
def backward(layers: Ints, params: Floats, cells: Floats, dropping: bool) -> None:
    for layer in range(len(layers) - 1, 0, -1):
        inputs, first, end = layers[layer, INPUTS], layers[layer, FIRST], layers[layer, END]
        for source in range(inputs, first):
            at = layers[layer, WEIGHTS] + 1 + source - inputs
            blame = 0.0
            for unit in range(first, end):
                blame = multiply_add(read(params, at), load(cells, unit, DELTA), blame)
                at += 1 + first - inputs
            delta = blame * load(cells, source, SLOPE)
            if dropping:
                delta = delta * load(cells, source, MASK)
            store(cells, source, BLAME, blame)
            store(cells, source, DELTA, delta)


@inlined
def accumulate(
    layers: Ints, bias: bool, cells: Floats, share: Lanes, alone: bool, gradient: Floats
) -> None:
    """Add each row's share of δ × input to the gradient of every parameter."""
    for layer in range(len(layers)):
        inputs, first, end = layers[layer, INPUTS], layers[layer, FIRST], layers[layer, END]
        at = layers[layer, WEIGHTS]
        for unit in range(first, end):
            delta = share * load(cells, unit, DELTA)
            if bias:
                add_to(gradient, at, summed(delta, alone))
            for source in range(inputs, first):
                at += 1
                add_to(gradient, at, summed(delta * load(cells, source, A), alone))
            at += 1


@inlined
def drop(layers: Ints, dropout: float, key: int, rows: Ints, cells: Floats) -> None:
    """Silence hidden units at random, and scale up the rest. A row's mask lasts for an epoch."""
    for lane in range(len(rows)):
        row_key = scramble(~key, rows[lane])
        for unit in range(layers[0, FIRST], layers[len(layers) - 1, FIRST]):
            chance = (scramble(row_key, unit) & 0xFFFFFFFF) / 2.0**32
            cells[unit, MASK, lane] = (chance >= dropout) / (1.0 - dropout)
