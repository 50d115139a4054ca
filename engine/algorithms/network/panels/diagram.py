"""The network's diagram: units as heat maps, weights as edges, and buttons to reshape it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.network.panels.by_hand import (
    TABLE_WIDTH,
    dial,
    has_truth_table,
    truth_table,
    users_weights,
)
from chalkstep.engine.algorithms.network.panels.tiles import frame_round, unit_tiles
from chalkstep.engine.algorithms.network.problem import possible_inputs
from chalkstep.engine.algorithms.network.selection import (
    NetworkMoment,
    Spot,
    output_names,
    selection,
    spot_of,
)
from chalkstep.engine.algorithms.network.settings import MOST_LAYERS, MOST_UNITS
from chalkstep.engine.algorithms.shared.descent.tiles import (
    FILL,
    FOOTER,
    HEADER,
    LARGEST,
    margin,
    told_apart,
)
from chalkstep.engine.base.arithmetic import counted, figure
from chalkstep.engine.base.arrays import Floats, Ints, frozen
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Button, Labels, Lines, Mark, Scene
from chalkstep.engine.scene.shapes import option

LEAST_PITCH = 17.0
MOST_SHOWN = 12  # units of one layer
MOST_WIDE_EDGES = 500

WEIGHTS = "Edges are weights: thick is strong, and colour is the sign. Click an edge or a unit."
OF_THE_FAMILY = "Each hidden square is a logistic regression: bias, sum and sigmoid in one."
CAPTIONS = {
    "forward": "Values flow forward. The numbers are the units' values a for point {}.",
    "loss": "The output is compared with the target of point {}.",
    "backward": "Blame flows back. Edges show gradients; the numbers are δ for point {}.",
}


@dataclass(frozen=True, eq=False)
class Diagram:
    """For each layer, the units that fit and where they stand."""

    units: list[Ints]
    centres: list[Floats]
    size: float  # of a tile
    pitch: float  # from one tile to the next below
    gap: float  # from one layer to the next
    margins: tuple[float, float]  # for the names of the inputs and of the outputs

    def centre(self, layer: int, unit: int) -> Floats:
        place: Floats = self.centres[layer][np.searchsorted(self.units[layer], unit)]
        return place


def draw_diagram(moment: NetworkMoment, view: View) -> Scene:
    spot, sizes = spot_of(moment), moment.state.problem.network.sizes
    by_hand = len(sizes) <= 3 and max(sizes) <= 2 and has_truth_table(moment)
    room = replace(view, width=view.width - int(TABLE_WIDTH)) if by_hand else view
    layout = _layout(moment, spot, room)
    marks = [
        *_edges(moment, spot, layout),
        *unit_tiles(moment, layout.units, layout.centres, layout.size),
        frame_round(layout.centre(spot.layer, spot.unit), layout.size),
        *_names(moment, layout),
        *_buttons(moment, layout),
        *_footer(moment, view),
    ]
    caption = CAPTIONS.get(moment.name, WEIGHTS).format(moment.job.data.ids[spot.row])
    if moment.name == "start" and moment.job.settings.bends == ("sigmoid",):
        caption = OF_THE_FAMILY
    if by_hand:
        marks += truth_table(moment, view.width - 2, view.height / 2)
    if by_hand and moment.name not in CAPTIONS:
        marks += _dials(moment, layout)
        caption = "Click a weight, or the bias under a unit, and type a new one."
    return Scene([*marks, *_values(moment, spot, layout)], view.pixels, caption=caption)


def _dials(moment: NetworkMoment, layout: Diagram) -> list[Mark]:
    """A number on every edge and under every unit, for a network small enough."""
    weights, inset = users_weights(moment), np.array([layout.size / 2, 0])
    marks: list[Mark] = []
    for layer in range(1, len(layout.centres)):
        for unit, centre in enumerate(layout.centres[layer]):
            starts = layout.centres[layer - 1] + inset
            # Off the middle, where two edges would cross.
            along = 0.68 if len(layout.centres[layer]) > 1 else 0.5
            on_edges = starts + along * (centre - inset - starts)
            places = [centre + np.array([0, layout.size / 2 + 13]), *on_edges]
            marks += [
                dial(weights, (layer, unit, slot), (float(x), float(y)), 36)
                for slot, (x, y) in enumerate(places)
            ]
    return marks


def _layout(moment: NetworkMoment, spot: Spot, view: View) -> Diagram:
    sizes = moment.state.problem.network.sizes
    height = max(view.height - HEADER - FOOTER, 3 * LEAST_PITCH)
    room = min(int(height // LEAST_PITCH), MOST_SHOWN)
    # A layer that does not fit gives its last place to a count, and always shows the unit at issue.
    units = [np.arange(size if size <= room else room - 1) for size in sizes]
    for layer, unit in ((spot.layer, spot.unit), (spot.layer - 1, spot.slot - 1)):
        units[layer][-1] = max(units[layer][-1], unit)
    places = [min(size, room) for size in sizes]
    pitch = min(height / max(places), 84.0)

    widest = view.width * (0.19 if len(sizes) < 7 else 0.1)
    left, right = (
        margin(moment.state.features.names, widest),
        margin(_output_labels(moment), widest),
    )
    width = max(view.width - left - right, 10.0 * len(sizes))
    size = min(pitch * FILL, (0.4 if max(sizes) <= 2 else 0.5) * width / len(sizes), LARGEST)
    gap = (width - size) / (len(sizes) - 1)
    centres = []
    for layer, (shown, count) in enumerate(zip(units, places, strict=True)):
        ys = HEADER + height / 2 + (np.arange(len(shown)) - (count - 1) / 2) * pitch
        centres.append(np.column_stack([np.full(len(ys), left + size / 2 + layer * gap), ys]))
    return Diagram(units, centres, size, pitch, gap, (left, right))


def _edges(moment: NetworkMoment, spot: Spot, layout: Diagram) -> list[Mark]:
    network, last = moment.state.problem.network, moment.state.last
    weights = network.layers(spot.params)
    backward = moment.name == "backward"
    if last and backward:
        steepest = np.abs(last.gradient).max() or 1.0
        gradients = network.layers(np.sign(last.gradient) * np.sqrt(abs(last.gradient) / steepest))
    count = sum(len(a) * len(b) for a, b in zip(layout.units, layout.units[1:], strict=False))
    width = 1.0 if count > MOST_WIDE_EDGES else float(np.clip(layout.size / 10, 1.5, 5))
    inset = np.array([layout.size / 2, 0])
    marks: list[Mark] = []
    if moment.name in ("backward", "update") or selection(moment):
        marks += _halo(spot, layout, width)
    for layer in range(1, len(network.sizes)):
        units, sources = layout.units[layer], layout.units[layer - 1]
        keys = _edge_keys(layer, tuple(units.tolist()), tuple(sources.tolist()))
        ends = np.empty((len(units), len(sources), 2, 2))
        ends[:, :, 0] = layout.centres[layer - 1] + inset
        ends[:, :, 1] = layout.centres[layer][:, None] - inset
        if backward and layer >= spot.layer:
            strength = gradients[layer - 1][keys[:, 1], keys[:, 2]]
        else:
            strength = np.tanh(0.7 * weights[layer - 1][keys[:, 1], keys[:, 2]])
        flow = {"forward": 1, "backward": -1}.get(moment.name, 0)
        waiting = (layer - spot.layer) * flow > 0
        marks.append(
            Lines(
                ends.reshape(-1, 2, 2),
                width=width,
                strength=strength,
                flow=flow if layer == spot.layer else 0,
                opacity=0.2 if waiting else 1.0,
                pick="weight",
                keys=keys,
            )
        )
    return marks


@lru_cache(maxsize=32)
def _edge_keys(layer: int, units: tuple[int, ...], sources: tuple[int, ...]) -> Ints:
    """The layer, unit and slot of every edge from `sources` to `units`."""
    return frozen(np.array([(layer, unit, source + 1) for unit in units for source in sources]))


def _halo(spot: Spot, layout: Diagram, width: float) -> list[Mark]:
    """A glow under the weight that the arithmetic is about."""
    if spot.slot == 0:
        return []
    inset = np.array([layout.size / 2, 0])
    start = layout.centre(spot.layer - 1, spot.slot - 1) + inset
    end = layout.centre(spot.layer, spot.unit) - inset
    return [Lines(np.array([[start, end]]), "accent", width + 6, opacity=0.3)]


def _output_labels(moment: NetworkMoment) -> tuple[str, ...]:
    """A lone class name beside the only output would not say what that unit gives."""
    names, kind = output_names(moment), moment.state.problem.network.activations[-1]
    if moment.job.data.task != "classification" or len(names) > 1:
        return names
    return (f"P({names[0]})" if kind == "sigmoid" else "net",)


def _names(moment: NetworkMoment, layout: Diagram) -> list[Mark]:
    """The names of inputs and outputs, and the count of the units that did not fit."""
    reach, (left, right) = layout.size / 2 + 6, layout.margins
    inputs = told_apart([moment.state.features.names[unit] for unit in layout.units[0]], left - 6)
    labels = _output_labels(moment)
    outputs = [labels[unit] for unit in layout.units[-1]]
    marks: list[Mark] = [
        Labels(layout.centres[0], inputs, align="right", offset=(-reach, 0), room=left - 6),
        Labels(layout.centres[-1], outputs, align="left", offset=(reach, 0), room=right - 6),
    ]
    sizes = moment.state.problem.network.sizes
    for size, shown, xy in zip(sizes, layout.units, layout.centres, strict=True):
        if size > len(shown):
            text = f"+{size - len(shown):,}"
            marks.append(Labels(xy[-1:], [text], "muted", 11, offset=(0, layout.pitch)))
    return marks


def _values(moment: NetworkMoment, spot: Spot, layout: Diagram) -> list[Mark]:
    """The point's values on this layer and, if there is room, on the one that feeds it."""
    if moment.name not in CAPTIONS:
        return []
    backward, count = moment.name == "backward", len(layout.units)
    feeder = spot.layer + 1 if backward else spot.layer - 1
    # The outputs' numbers share a gap with their feeder's.
    needed = 95 if spot.layer == count - 1 else 55
    roomy = moment.name != "loss" and feeder < count and layout.gap - layout.size > needed
    values = spot.passes.delta if backward else spot.passes.a
    marks: list[Mark] = []
    for layer in (feeder, spot.layer) if roomy else (spot.layer,):
        texts = [_short(value) for value in values[layer][spot.at, layout.units[layer]]]
        # On the side that the signal leaves by, except at the ends, where the names are.
        left = backward or layer == count - 1
        reach = layout.size / 2 + 5
        marks.append(
            Labels(
                layout.centres[layer],
                texts,
                "text" if layer == spot.layer else "muted",
                size=11,
                align="right" if left else "left",
                offset=(-reach if left else reach, 0),
                bold=layer == spot.layer,
                backed=True,
            )
        )
    return marks


def _short(value: float) -> str:
    return figure(value, 3 if 0.1 <= abs(value) < 1000 else 2)


def _pair(
    moment: NetworkMoment,
    at: tuple[float, float],
    reach: float,
    noun: str,
    options: list[tuple[int, ...] | None],
) -> list[Mark]:
    """Buttons for one fewer and one more, each leading to its hidden layers or switched off."""
    return [
        Button(
            (at[0] + side * reach, at[1]),
            text,
            f"{verb} {noun}",
            {} if hidden is None else moment.job.settings.reshaped(hidden),
            min(20.0, 2 * reach - 1),
        )
        for side, text, verb, hidden in zip((-1, 1), "−+", ("Remove", "Add"), options, strict=True)
    ]


def _buttons(moment: NetworkMoment, layout: Diagram) -> list[Mark]:
    hidden, roomy = moment.job.settings.hidden, layout.gap >= 68
    marks: list[Mark] = []
    for index, size in enumerate(hidden):
        at = float(layout.centres[index + 1][0, 0]), 11.0
        options = [
            (*hidden[:index], new, *hidden[index + 1 :]) if 1 <= new <= MOST_UNITS else None
            for new in (size - 1, size + 1)
        ]
        marks += _pair(moment, at, 21 if roomy else min(10.5, layout.gap / 4.6), "a unit", options)
        if roomy:
            marks.append(Labels(np.array([at]), [str(size)], "muted"))
    return marks


def _footer(moment: NetworkMoment, view: View) -> list[Mark]:
    """The choice of inputs while it is open; else the selected weight, or the count of layers."""
    settings, y = moment.job.settings, view.height - 11.0
    marks: list[Mark] = []
    if len(moment.job.data.names) <= 2 and settings.degree == 1:
        opened = settings.show_inputs
        text, tip = "Done" if opened else "Inputs", "Give the network squares, products and sines"
        marks.append(Button((29, y), text, tip, {"show_inputs": not opened}, 54))
        if opened:
            return marks + _input_switches(moment, y, view)
    hidden, chosen = settings.hidden, selection(moment)
    at = (146.0 if chosen else view.width / 2), y
    deeper = (*hidden, hidden[-1] if hidden else 4) if len(hidden) < MOST_LAYERS else None
    marks += _pair(moment, at, 64, "a hidden layer", [hidden[:-1] if hidden else None, deeper])
    marks.append(Labels(np.array([at]), [counted(len(hidden), "hidden layer")], "muted"))
    if chosen:
        name = "weight" if chosen[2] else "bias"
        marks.append(Labels(np.array([(view.width - 154, y)]), [name], "accent", align="right"))
        marks.append(dial(users_weights(moment), chosen, (view.width - 77, y), 150))
    return marks


def _input_switches(moment: NetworkMoment, y: float, view: View) -> list[Mark]:
    settings, data = moment.job.settings, moment.job.data
    possible = possible_inputs(data)
    width = min((view.width - 62) / len(possible), 84)
    marks: list[Mark] = []
    for index, (key, term) in enumerate(possible.items()):
        on, x = key in settings.inputs, 62 + (index + 0.5) * width
        inputs = tuple(k for k in settings.inputs if k != key) + ((key,) if not on else ())
        changes = {"inputs": inputs, **settings.refitting} if possible.keys() & inputs else {}
        tip = f"{'Remove' if on else 'Add'} the input {term.name(data.names)}"
        short = data.names if max(map(len, data.names)) <= 2 else ("x₁", "x₂")
        marks += option(Button((x, y), term.name(short), tip, changes, width - 4), chosen=on)
    return marks
