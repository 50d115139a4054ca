"""What the hidden units make of the data: the points as they see them, and their curves' sum."""

import numpy as np

from chalkstep.engine.algorithms.network.selection import (
    NetworkMoment,
    layer_values,
    layers_across,
    selection,
    spot_of,
)
from chalkstep.engine.algorithms.shared.dense.dense import Network
from chalkstep.engine.algorithms.shared.dense.passes import predict
from chalkstep.engine.algorithms.shared.figures import segments_of
from chalkstep.engine.algorithms.shared.sampling import FRAME_WORK, sample_of
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.contract.canvas import canvas_window, class_codes, grid_shape, spotlight
from chalkstep.engine.scene.geometry import Axis, Rect, View
from chalkstep.engine.scene.marks import Curve, Image, Key, Lines, Mark, Points, Scene

MOST_POINTS = 2000
MESH_LINES, MESH_STEPS = 9, 24
REGION_CELLS = 4000
CURVE_STEPS = 120
MOST_CURVES = 24


def draw_hidden(moment: NetworkMoment, view: View) -> Scene:
    """The points placed by the values of the selected hidden layer, or else of the last."""
    data, network, spot = moment.job.data, moment.state.problem.network, spot_of(moment)
    chosen, last = selection(moment), len(network.sizes) - 2
    layer = min(chosen[0], last) if chosen else last
    rows = sample_of(len(data), max(len(spot.params), FRAME_WORK // MOST_POINTS))
    rows = np.union1d(rows, [spot.row])
    values = layer_values(moment, data.x[rows])[layer].T
    decider = network.layers(spot.params)[-1]
    by_output = layer == last and len(decider) == 1 and values.shape[1] > 2
    basis, shift, axes = _directions(values, decider[0] if by_output else None)
    xy = values @ basis + shift
    bounds, size = Rect.around(xy), 6.0 if len(rows) > 20 else 11.0

    marks: list[Mark] = []
    if layer == last and (by_output or values.shape[1] <= 2):
        marks.append(_decision(moment, view.fit(bounds), view, by_output))
    mesh = layers_across(moment, _mesh(moment.plane.bounds))[layer - 1].T
    paths = (mesh @ basis + shift).reshape(-1, MESH_STEPS, 2)
    marks += [
        Lines(segments_of(paths), "muted", opacity=0.3),
        Points(xy, data.styles[data.labels[rows]], size, pick="point", keys=data.ids[rows]),
        spotlight(xy[rows == spot.row]),
    ]
    caption = f"The points and the canvas's grid as layer {layer} sees them."
    if layer == last:
        caption += " Training bends them until straight lines part the classes."
    return Scene(marks, bounds, axes, caption=caption)


def _directions(values: Floats, output: Floats | None) -> tuple[Floats, Floats, tuple[Axis, Axis]]:
    """Two ways through a layer's space. With an `output` unit, the first is its weighted sum."""
    units = values.shape[1]
    if units <= 2:
        second = Axis("unit 2") if units == 2 else Axis("", ("",))
        return np.eye(units, 2), np.zeros(2), (Axis("unit 1"), second)
    centred = values - values.mean(axis=0)
    centred /= np.abs(centred).max() or 1.0
    if output is not None:
        along = output[1:] / (np.linalg.norm(output[1:]) or 1.0)
        centred -= np.outer(centred @ along, along)
    widest = np.linalg.eigh(centred.T @ centred)[1][:, :-3:-1]
    # A direction's sign is arbitrary; fixing it keeps the picture from flipping as it trains.
    widest = widest * np.where(0.5 ** np.arange(units) @ widest < 0, -1, 1)
    if output is None:
        return widest, np.zeros(2), (Axis("widest direction"), Axis("next widest"))
    axes = Axis("the output's weighted sum z"), Axis("widest other way")
    return np.column_stack([output[1:], widest[:, 0]]), np.array([output[0], 0]), axes


def _decision(moment: NetworkMoment, window: Rect, view: View, by_output: bool) -> Image:
    """The class that the output layer gives to each place in the picture."""
    network = moment.state.problem.network
    columns, rows = grid_shape(view, REGION_CELLS)
    inputs = 1 if by_output else network.sizes[-2]
    params = np.array([0.0, 1.0]) if by_output else spot_of(moment).params[network.offsets[-2] :]
    head = Network((inputs, network.sizes[-1]), network.activations[-1:])
    outputs = predict(head, params, window.grid(columns, rows)[:, :inputs])
    winner = outputs.argmax(axis=1)
    if len(moment.job.data.classes) == 2:
        winner = (outputs[:, -1] >= moment.job.settings.threshold).astype(np.int64)
    codes = class_codes(moment.job.data.styles[winner], 0.6)
    return Image(codes.reshape(rows, columns), window, "classes")


def _mesh(window: Rect) -> Floats:
    """Places along the lines of a grid, one line after another."""
    level = window.grid(MESH_STEPS, MESH_LINES)
    upright = window.grid(MESH_LINES, MESH_STEPS).reshape(MESH_STEPS, MESH_LINES, 2)
    return np.vstack([level, upright.swapaxes(0, 1).reshape(-1, 2)])


def draw_sum(moment: NetworkMoment, view: View) -> Scene:
    """Across the canvas: each last hidden unit's value times its weight, and their sum."""
    plane, problem, chosen = moment.plane.flat, moment.state.problem, selection(moment)
    layer = len(problem.network.sizes) - 2
    output = chosen[1] if chosen and chosen[0] > layer else 0
    window = canvas_window(plane, moment.canvas) if plane is moment.plane else plane.bounds
    xs = np.linspace(window.left, window.right, CURVE_STEPS)
    values = layers_across(moment, np.column_stack([xs, 0 * xs]))[layer - 1]
    weights = problem.network.layers(problem.to_users(spot_of(moment).params))[-1][output]
    parts = weights[1:, None] * values
    whole = weights[0] + parts.sum(axis=0)

    shown = np.argsort(-np.ptp(parts, axis=1), kind="stable")[:MOST_CURVES]
    paths = np.stack(np.broadcast_arrays(xs, parts[shown]), axis=2)
    units = np.repeat(shown, CURVE_STEPS - 1)
    inks = (weights[1 + units] >= 0).astype(np.int64)  # classes 1 and 0 are "plus" and "minus"
    keys = np.column_stack([np.full(len(units), layer), units])
    marks: list[Mark] = [Lines(segments_of(paths), inks, pick="unit", keys=keys)]
    if chosen and chosen[0] >= layer:
        lit = chosen[1] if chosen[0] == layer else chosen[2] - 1
        if lit >= 0:
            marks.append(Curve(np.column_stack([xs, parts[lit]]), "text"))
    marks.append(Curve(np.column_stack([xs, whole]), "accent", 2.5))
    heights = np.array([min(parts.min(), whole.min()), max(parts.max(), whole.max())])
    around = Rect.around(np.column_stack([xs[[0, -1]], heights]), 0.05)
    legend = [Key("w × a, w > 0", "plus"), Key("w < 0", "minus"), Key("sum + bias", "accent")]
    some = f"The {MOST_CURVES} strongest units'" if len(parts) > MOST_CURVES else "Each unit's"
    caption = f"{some} value times its weight. Added up, they are the output's sum z."
    if plane.hidden:
        caption += " The other features are held still."
    return Scene(marks, around, (plane.axes[0], Axis("")), caption=caption, legend=legend)
