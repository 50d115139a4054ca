"""Gradient descent on dense layers: linear regression, logistic regression and the network.

Rows pass through the network sixteen at a time, one to a lane. Units are numbered from the inputs
on, and `cells[unit, field]` holds what a unit has worked out for each of those rows. Parameters
are one flat vector, unit after unit: the bias, then a weight for each unit of the layer before.
`engine.models` is the friendly way in.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numba import njit, types

from engine.arrays import Floats, Ints
from engine.kernels.lanes import (
    OPTIONS,
    WIDTH,
    Function,
    Lanes,
    exp_parts,
    if_less,
    inlined,
    lane_numbers,
    load,
    log1p,
    multiply_add,
    spread,
    store,
    total,
    with_sign,
)

# Numba's cache sees only this file change, so a test keeps this in step with lanes.py.
LANES_CHECKSUM = 1379019791

ACTIVATIONS = ("identity", "tanh", "sigmoid", "relu", "leaky-relu", "threshold", "softmax")
IDENTITY, TANH, SIGMOID, RELU, LEAKY_RELU, THRESHOLD, SOFTMAX = range(len(ACTIVATIONS))
OPTIMIZERS = ("sgd", "momentum", "rmsprop", "adam")
SGD, MOMENTUM, RMSPROP, ADAM = range(len(OPTIMIZERS))
STATUSES = ("running", "converged", "diverged")
RUNNING, CONVERGED, DIVERGED = range(len(STATUSES))
# The fields of a cell. With L one row's loss: SLOPE is da/dz, BLAME dL/da, DELTA dL/dz, and
# SURPRISE a softmax unit's −ln a.
FIELDS = 8
Z, A, SLOPE, MASK, BLAME, DELTA, TARGET, SURPRISE = range(FIELDS)
# `layers` has a row per layer: the first unit of the layer before, its own first unit, the end of
# its units, its first parameter, and its activation.
INPUTS, FIRST, END, WEIGHTS, ACTIVATION = range(5)
# The rows of `state`, each as long as the parameter vector.
PARAMS, VELOCITY, SQUARES, OLD_PARAMS, OLD_VELOCITY, OLD_SQUARES, GRADIENT, FULL_GRADIENT = range(8)
LEAK = 0.01
TINY = 1e-300  # keeps a division by a chance of zero finite


class Rule(NamedTuple):
    """What is minimised, and how."""

    cross_entropy: bool
    bias: bool
    l1: float
    l2: float
    dropout: float
    optimizer: int
    learning_rate: float
    velocity_decay: float
    square_decay: float
    epsilon: float


class Plan(NamedTuple):
    """Which updates to make, and when to stop short."""

    seed: int
    shuffled: bool
    batch_size: int
    epoch: int
    batch: int
    updates: int
    age: int  # the updates that the optimiser remembers
    ceiling: float  # a loss above this is divergence


@inlined
def read(vector: Floats, at: int) -> float:
    """Unsigned, so that Numba does not test for a negative index."""
    return vector[np.uint64(at)]


@inlined
def copy(source: Floats, target: Floats) -> None:
    for at in range(len(source)):
        target[at] = source[at]


@inlined
def scramble(key: int, counter: int) -> Any:
    """Random bits that depend on nothing but the arguments (SplitMix64)."""
    bits = np.uint64(key) + np.uint64(counter + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))


@inlined
def shuffle(order: Ints, key: int) -> None:
    for i in range(len(order)):
        j = ((scramble(key, i) & 0xFFFFFFFFF) * (i + 1)) >> 36
        order[i] = order[j]
        order[j] = i


@inlined
def activate(kind: int, z: Lanes) -> tuple[Lanes, Lanes]:
    """An activation, and beside it its slope."""
    if kind == TANH:
        power, rest = exp_parts(with_sign(z + z, -1.0))
        a = with_sign((rest + (power - 1.0)) / (rest + (power + 1.0)), z)
        return a, 1.0 - a * a
    if kind == SIGMOID:
        power, rest = exp_parts(with_sign(z, -1.0))
        high = 1.0 / (rest + (power + 1.0))
        low = (rest + power) * high
        return if_less(z, 0.0, low, high), low * high
    if kind == RELU:
        return if_less(z, 0.0, 0.0, z), if_less(0.0, z, 1.0, 0.0)
    if kind == LEAKY_RELU:
        slope = if_less(0.0, z, 1.0, LEAK)
        return slope * z, slope
    if kind == THRESHOLD:
        return if_less(z, 0.0, 0.0, 1.0), spread(0.0)
    return z, spread(1.0)


@inlined
def softmax(cells: Floats, first: int, end: int) -> None:
    top = load(cells, first, Z)
    for unit in range(first + 1, end):
        z = load(cells, unit, Z)
        top = if_less(top, z, z, top)
    whole = spread(0.0)
    for unit in range(first, end):
        power, rest = exp_parts(load(cells, unit, Z) - top)
        store(cells, unit, A, power + rest)
        whole = whole + (power + rest)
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
            z = spread(read(params, at))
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
    loss, shared = spread(0.0), spread(0.0)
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
            power, rest = exp_parts(with_sign(z, -1.0))
            loss = loss + (z * (if_less(z, 0.0, 0.0, 1.0) - y) + log1p(power + rest))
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
            blame = spread(0.0)
            for unit in range(first, end):
                blame = multiply_add(read(params, at), load(cells, unit, DELTA), blame)
                at += 1 + first - inputs
            delta = blame * load(cells, source, SLOPE)
            if dropping:
                delta = delta * load(cells, source, MASK)
            store(cells, source, BLAME, blame)
            store(cells, source, DELTA, delta)


@inlined
def accumulate(layers: Ints, bias: bool, cells: Floats, share: Lanes, gradient: Floats) -> None:
    """Add each row's share of δ × input to the gradient of every parameter."""
    for layer in range(len(layers)):
        inputs, first, end = layers[layer, INPUTS], layers[layer, FIRST], layers[layer, END]
        at = layers[layer, WEIGHTS]
        for unit in range(first, end):
            delta = share * load(cells, unit, DELTA)
            if bias:
                gradient[np.uint64(at)] += total(delta)
            for source in range(inputs, first):
                at += 1
                gradient[np.uint64(at)] += total(delta * load(cells, source, A))
            at += 1


@inlined
def gather(table: Floats, rows: Ints, cells: Floats, first: int, field: int) -> None:
    for column in range(table.shape[1]):
        if len(rows) == 1:  # filling the whole cell lets the processor read it back at once
            store(cells, first + column, field, table[np.uint64(rows[0]), column])
            continue
        for lane in range(len(rows)):
            cells[np.uint64(first + column), field, lane] = table[np.uint64(rows[lane]), column]


@inlined
def drop(layers: Ints, dropout: float, key: int, rows: Ints, cells: Floats) -> None:
    """Silence hidden units at random, and scale up the rest. A row's mask lasts for an epoch."""
    for lane in range(len(rows)):
        row_key = scramble(~key, rows[lane])
        for unit in range(layers[0, FIRST], layers[len(layers) - 1, FIRST]):
            chance = (scramble(row_key, unit) & 0xFFFFFFFF) / 2.0**32
            cells[unit, MASK, lane] = (chance >= dropout) / (1.0 - dropout)


@inlined
def run_block(
    layers: Ints, rule: Rule, params: Floats, x: Floats, y: Floats, rows: Ints, cells: Floats,
    key: int, dropping: bool,
) -> Lanes:  # fmt: skip
    """Take up to WIDTH rows forward to their losses."""
    gather(x, rows, cells, 0, A)
    gather(y, rows, cells, layers[len(layers) - 1, FIRST], TARGET)
    if dropping:
        drop(layers, rule.dropout, key, rows, cells)
    forward(layers, params, cells, dropping)
    return if_less(lane_numbers(), len(rows), score(layers, rule.cross_entropy, cells), 0.0)


@inlined
def sweep(
    layers: Ints, rule: Rule, params: Floats, x: Floats, y: Floats, rows: Ints, cells: Floats,
    key: int, dropping: bool, gradient: Floats,
) -> float:  # fmt: skip
    """The mean loss of some rows, and its gradient unless `gradient` is empty."""
    for at in range(len(gradient)):
        gradient[at] = 0.0
    loss = spread(0.0)
    share = 1.0 / len(rows)
    for start in range(0, len(rows), WIDTH):
        block = rows[start : start + WIDTH]
        loss = loss + run_block(layers, rule, params, x, y, block, cells, key, dropping)
        if len(gradient):
            backward(layers, params, cells, dropping)
            weight = if_less(lane_numbers(), len(block), share, 0.0)
            accumulate(layers, rule.bias, cells, weight, gradient)
    return total(loss) / len(rows)


@inlined
def penalise(layers: Ints, rule: Rule, params: Floats, gradient: Floats) -> float:
    """The penalty on the weights; its slope is added to `gradient`, unless that is empty."""
    penalty = 0.0
    if rule.l1 == 0.0 and rule.l2 == 0.0:
        return penalty
    for layer in range(len(layers)):
        fan_in = layers[layer, FIRST] - layers[layer, INPUTS]
        for unit in range(layers[layer, END] - layers[layer, FIRST]):
            bias_at = layers[layer, WEIGHTS] + unit * (fan_in + 1)
            for at in range(bias_at + 1, bias_at + 1 + fan_in):
                w = read(params, at)
                penalty += rule.l1 * abs(w) + rule.l2 * w * w
                if len(gradient):
                    gradient[np.uint64(at)] += rule.l1 * np.sign(w) + 2.0 * rule.l2 * w
    return penalty


@inlined
def update(rule: Rule, state: Floats, age: int) -> None:
    """Step downhill. `age` counts this update too."""
    w, g, v, s = state[PARAMS], state[GRADIENT], state[VELOCITY], state[SQUARES]
    rate, beta, rho = rule.learning_rate, rule.velocity_decay, rule.square_decay
    if rule.optimizer == SGD:
        for i in range(len(w)):
            w[i] -= rate * g[i]
    elif rule.optimizer == MOMENTUM:
        for i in range(len(w)):
            v[i] = beta * v[i] + g[i]
            w[i] -= rate * v[i]
    elif rule.optimizer == RMSPROP:
        for i in range(len(w)):
            s[i] = rho * s[i] + (1.0 - rho) * g[i] * g[i]
            w[i] -= rate * g[i] / (math.sqrt(s[i]) + rule.epsilon)
    else:
        v_scale, s_scale = 1.0 / (1.0 - beta ** float(age)), 1.0 / (1.0 - rho ** float(age))
        for i in range(len(w)):
            v[i] = beta * v[i] + (1.0 - beta) * g[i]
            s[i] = rho * s[i] + (1.0 - rho) * g[i] * g[i]
            w[i] -= rate * v_scale * v[i] / (math.sqrt(s_scale * s[i]) + rule.epsilon)


def _given(kind: Any, dimensions: int) -> Any:
    return types.Array(kind, dimensions, "C", readonly=True)


_F, _I, _B = types.float64, types.int64, types.boolean
_RULE = types.NamedTuple((_B, _B, _F, _F, _F, _I, _F, _F, _F, _F), Rule)
_PLAN = types.NamedTuple((_I, _B, _I, _I, _I, _I, _I, _F), Plan)
_LAYERS, _ROWS, _VECTOR, _TABLE = _given(_I, 2), _given(_I, 1), _given(_F, 1), _given(_F, 2)
_CELLS = _F[:, :, ::1]


def _entry(*arguments: Any, **variables: Any) -> Callable[[Function], Function]:
    """Compile now. Declaring `variables` read-only saves compiling each helper a second time."""
    compiler: Any = njit([arguments], locals=variables, nogil=True, cache=True, **OPTIONS)
    return compiler


@_entry(_LAYERS, _RULE, _VECTOR, _TABLE, _TABLE, _ROWS, _CELLS, _F[::1])
def measure(
    layers: Ints, rule: Rule, params: Floats, x: Floats, y: Floats, rows: Ints, cells: Floats,
    gradient: Floats,
) -> tuple[float, float]:  # fmt: skip
    """The mean loss without dropout, and the penalty. `gradient`, unless empty, is their sum's."""
    loss = sweep(layers, rule, params, x, y, rows, cells, 0, False, gradient)
    return loss, penalise(layers, rule, params, gradient)


@_entry(
    _LAYERS, _RULE, _PLAN, _TABLE, _TABLE, _TABLE, _TABLE, _ROWS, _VECTOR,
    _F[:, ::1], _I[::1], _CELLS, _F[:, ::1], _F[:, ::1], params=_VECTOR, rows=_ROWS,
)  # fmt: skip
def train(
    layers: Ints, rule: Rule, plan: Plan, x: Floats, y: Floats, held_x: Floats, held_y: Floats,
    every_row: Ints, flat: Floats, state: Floats, order: Ints, cells: Floats, losses: Floats,
    path: Floats,
) -> tuple[int, int, float]:  # fmt: skip
    """Make the planned updates, and return how many were good, a status, and the last batch loss.

    `losses` gets a row per completed epoch, and `path`, unless empty, one per update. A gradient
    within `flat`, unless that is empty, is convergence. After divergence `state` is spoilt.
    """
    params, gradient, full = state[PARAMS], state[GRADIENT], state[FULL_GRADIENT, : len(flat)]
    count, epoch, start = len(x), plan.epoch, plan.batch * plan.batch_size
    key, last_loss = 0, 0.0
    for done in range(plan.updates + 1):
        if done == plan.updates and start == 0:
            break
        if done == 0 or start == 0:
            key = scramble(plan.seed, epoch)
            if plan.shuffled:
                shuffle(order, key)
        rows = order[start : start + plan.batch_size]
        # An update is judged by the next batch, so a run that ends mid-epoch looks one ahead.
        wanted = gradient[: 0 if done == plan.updates else len(gradient)]
        loss = sweep(layers, rule, params, x, y, rows, cells, key, rule.dropout > 0.0, wanted)
        loss += penalise(layers, rule, params, wanted)
        if start > 0 and not loss * len(rows) <= plan.ceiling * count:
            return max(done - 1, 0), DIVERGED, last_loss
        if done == plan.updates:
            break
        start += len(rows)
        if done == plan.updates - 1 or (start == count and len(flat)):  # it may be the last
            for row in range(OLD_PARAMS):
                copy(state[row], state[OLD_PARAMS + row])
        update(rule, state, plan.age + done + 1)
        last_loss = loss
        if len(path):
            copy(state[PARAMS], path[done])
        if start < count:
            continue
        loss, penalty = measure(layers, rule, params, x, y, every_row[:count], cells, full)
        if not loss + penalty <= plan.ceiling:
            return done, DIVERGED, last_loss
        losses[epoch - plan.epoch, 0] = loss + penalty
        if len(held_x):
            held = every_row[: len(held_x)]
            loss, _ = measure(layers, rule, params, held_x, held_y, held, cells, full[:0])
            losses[epoch - plan.epoch, 1] = loss
        steep = len(flat) == 0
        for at in range(len(flat)):
            steep |= not abs(full[at]) <= flat[at]
        if not steep:
            return done + 1, CONVERGED, last_loss
        epoch, start = epoch + 1, 0
    return plan.updates, RUNNING, last_loss


@_entry(_LAYERS, _RULE, _VECTOR, _TABLE, _TABLE, _ROWS, _I, _I, _CELLS, _CELLS, _F[::1])
def probe(
    layers: Ints, rule: Rule, params: Floats, x: Floats, y: Floats, rows: Ints, seed: int,
    epoch: int, cells: Floats, seen: Floats, losses: Floats,
) -> None:  # fmt: skip
    """Pass rows forward and back as training does, and keep it all in `seen[field, row, unit]`."""
    key, dropping = scramble(seed, epoch), rule.dropout > 0.0
    for start in range(0, len(rows), WIDTH):
        block = rows[start : start + WIDTH]
        store(
            cells, 0, SURPRISE, run_block(layers, rule, params, x, y, block, cells, key, dropping)
        )
        backward(layers, params, cells, dropping)
        for lane in range(len(block)):
            losses[start + lane] = cells[0, SURPRISE, lane]
            for field in range(len(seen)):
                for unit in range(len(cells)):
                    seen[field, start + lane, unit] = cells[unit, field, lane]


@_entry(_LAYERS, _VECTOR, _TABLE, _ROWS, _CELLS, _F[:, ::1])
def predict(
    layers: Ints, params: Floats, x: Floats, every_row: Ints, cells: Floats, seen: Floats
) -> None:
    """Fill `seen[unit, row]` with the activations of as many of the last units as it holds."""
    skipped = len(cells) - len(seen)
    for start in range(0, len(x), WIDTH):
        block = every_row[start : start + WIDTH]
        gather(x, block, cells, 0, A)
        forward(layers, params, cells, False)
        for unit in range(len(seen)):
            for lane in range(len(block)):
                seen[unit, np.uint64(start + lane)] = cells[np.uint64(skipped + unit), A, lane]
