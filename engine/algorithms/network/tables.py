"""The tables of backpropagation by hand, and the values of the textbook's names."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np
from numpy.typing import ArrayLike

from chalkstep.engine.algorithms.network.problem import NetworkJob
from chalkstep.engine.algorithms.network.selection import (
    NetworkMoment,
    short_name,
    spot_of,
)
from chalkstep.engine.algorithms.network.training import NetworkState
from chalkstep.engine.base.hand_in import MOST_COLUMNS, MOST_ROWS, Entry, HandIn, first_rows
from chalkstep.engine.data.distances import point_name

SCALED = "The numbers are those of the scaled data."


def units_table(moment: NetworkMoment) -> HandIn:
    """One point's way through the network, as far as this phase has come."""
    state, job, spot = moment.state, moment.job, spot_of(moment)
    sizes, passes, at = state.problem.network.sizes, spot.passes, spot.at
    depth, sign = len(sizes) - 1, job.settings.delta_sign
    valued = spot.layer if moment.name == "forward" else depth
    blamed = {"backward": spot.layer, "update": 1}.get(moment.name, depth + 1)
    columns = {"forward": (1, 2), "loss": (2, 3), "backward": (4,)}.get(moment.name, ())
    units = ((layer, unit) for layer in range(1, depth + 1) for unit in range(sizes[layer]))
    rows, lit = list[list[Entry]](), list[tuple[int, int]]()
    for layer, unit in islice(units, MOST_ROWS):
        row: list[Entry] = [short_name(state, layer, unit), "", "", "", ""]
        if layer <= valued:
            row[1:3] = float(passes.z[layer][at, unit]), float(passes.a[layer][at, unit])
        if layer == depth:
            row[3] = float(state.problem.examples.y[spot.row, unit])
        if layer >= blamed:
            row[4] = sign * float(passes.delta[layer][at, unit]) + 0.0
        if layer == spot.layer:
            lit += [(len(rows), column) for column in columns]
        rows.append(row)
    loss: list[Entry] = ["loss ℓ", "", float(passes.losses[at]), "", ""]
    totals = [] if moment.name == "forward" else [loss]
    when = ", before the update" if state.last else ""
    notes = [f"For point {point_name(job.data, spot.row)}{when}.", first_rows(sum(sizes[1:]))]
    delta = "δ = ∂ℓ/∂z" if sign > 0 else "δ = −∂ℓ/∂z"
    header = ["unit", "net z", "output a", "target y", delta]
    return HandIn("Each unit", header, rows, totals, lit, _note(state, notes))


def weights_table(moment: NetworkMoment) -> HandIn:
    state, spot, last = moment.state, spot_of(moment), moment.state.last
    network = state.problem.network
    blamed = {"backward": spot.layer, "update": 1}.get(moment.name, len(network.sizes))
    rows, lit = list[list[Entry]](), list[tuple[int, int]]()
    for name, layer, index, bias in islice(_parameters(state, moment.job), MOST_ROWS):
        row: list[Entry] = [name, float((last.before if last else state.params)[index]), "", ""]
        if last and layer >= blamed:
            row[2] = "held" if bias and not network.bias else float(last.gradient[index])
        if last and moment.name == "update":
            row[3] = float(last.after[index])
            lit.append((len(rows), 3))
        elif moment.name == "backward" and layer == spot.layer:
            lit.append((len(rows), 2))
        rows.append(row)
    whose = ""
    if last and len(last.rows) > 1:
        whose = f"The gradient is of the whole batch of {len(last.rows):,} points."
    note = _note(state, [whose, first_rows(network.parameter_count)])
    return HandIn("Each weight", ["weight", "old", "gradient ∂L/∂w", "new"], rows, (), lit, note)


def weights_row(state: NetworkState, job: NetworkJob) -> dict[str, Entry]:
    """The loss and the first weights, in the data's own units."""
    users = state.problem.to_users(state.params)
    first = islice(_parameters(state, job), MOST_COLUMNS - 1)
    return {"loss": state.loss, **{name: float(users[index]) for name, _, index, _ in first}}


def variables(moment: NetworkMoment) -> dict[str, ArrayLike]:
    state, spot, last = moment.state, spot_of(moment), moment.state.last
    if last is None:
        return {}
    network, passes, layer = state.problem.network, spot.passes, spot.layer
    gradient = network.layers(last.gradient)[layer - 1]
    known: dict[str, ArrayLike] = {"i": layer - 1}
    batch: dict[str, ArrayLike] = {}  # which needs every row's pass
    if moment.name == "forward":
        batch = {"z": passes.z[layer], "slope": passes.slope[layer]}
        if np.all(passes.mask[layer] == 1):  # what a dropped unit would have given is not kept
            batch["a"] = passes.a[layer]
    elif moment.name == "loss":
        known = {"n": 1 if network.summed else len(last.rows)}
        if spot.whole:  # or there is no row for each target
            batch = {"error": passes.a[-1] - state.problem.examples.y[last.rows]}
        if network.squared:
            batch["losses"] = passes.losses
    elif moment.name == "backward":
        sign = moment.job.settings.delta_sign
        known |= {"G": gradient, "sign": sign}
        batch = {"delta": sign * passes.delta[layer] + 0.0}
        if layer > 1:
            batch["blame"] = passes.blame[layer - 1]
    else:
        known |= {"G": gradient, "moved": network.layers(last.after)[layer - 1]}
    return known | batch if spot.whole else known


def _parameters(state: NetworkState, job: NetworkJob) -> Iterator[tuple[str, int, int, bool]]:
    """Each one's name, layer and place, and whether it is a bias; as a matrix's rows are read."""
    network = state.problem.network
    for layer, (units, each) in enumerate(network.shapes, 1):
        edges = ((unit, slot) for unit in range(units) for slot in range(1, each))
        if job.settings.matrix_rows == "inputs":
            edges = ((unit, slot) for slot in range(1, each) for unit in range(units))
        for unit, slot in chain(edges, ((unit, 0) for unit in range(units))):
            source = short_name(state, layer - 1, slot - 1) if slot else "bias"
            index = network.offsets[layer - 1] + unit * each + slot
            yield f"{source} → {short_name(state, layer, unit)}", layer, index, not slot


def _note(state: NetworkState, notes: list[str]) -> str:
    return " ".join(filter(None, [*notes, SCALED if state.problem.units.scaled else ""]))
