"""The network's diagram: units as heat maps, and weights as edges."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.network.panels.by_hand import (
    TABLE_WIDTH,
    has_truth_table,
    truth_table,
)
from chalkstep.engine.algorithms.network.panels.controls import footer, unit_buttons
from chalkstep.engine.algorithms.network.panels.layout import Diagram, lay_out, output_labels
from chalkstep.engine.algorithms.network.panels.numbers import (
    DIAL,
    NUMBER,
    number_places,
    values_above,
    values_beside,
    weight_dials,
    weight_numbers,
)
from chalkstep.engine.algorithms.network.panels.tiles import frame_round, unit_tiles
from chalkstep.engine.algorithms.network.selection import (
    NetworkMoment,
    Spot,
    selection,
    spot_of,
)
from chalkstep.engine.algorithms.shared.descent.tiles import (
    told_apart,
)
from chalkstep.engine.base.arrays import Ints, frozen
from chalkstep.engine.data.distances import point_name
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Labels, Lines, Mark, Scene

MOST_WIDE_EDGES = 500

WEIGHTS = "Edges are weights: thick is strong, and colour is the sign. Click an edge or a unit."
OF_THE_FAMILY = "Each hidden square is a logistic regression: bias, sum and sigmoid in one."
CAPTIONS = {
    "forward": "Values flow forward. The numbers are the units' values a for point {}.",
    "loss": "The output is compared with the target of point {}.",
    "backward": "Blame flows back. Edges show gradients; the numbers are δ for point {}.",
}
NUMBERED = "Weights are on the edges, and biases under the units. Click one to change it."
NUMBERED_CAPTIONS = CAPTIONS | {
    "forward": "Over a unit is its value a for point {}, and under it its bias.",
    "backward": "Over a unit is its δ for point {}. Gradients g replace the weights as they come.",
}


def draw_diagram(moment: NetworkMoment, view: View) -> Scene:
    spot, sizes = spot_of(moment), moment.state.problem.network.sizes
    by_hand = len(sizes) <= 3 and max(sizes) <= 2 and has_truth_table(moment)
    room = replace(view, width=view.width - int(TABLE_WIDTH)) if by_hand else view
    resting = moment.state.last is None or (by_hand and moment.name == "update")
    typing = resting and max(sizes) <= 2  # among more edges, boxes would hide whose they are
    layout = lay_out(moment, spot, room, numbered=True)
    places = number_places(moment, layout, DIAL) if typing else None
    typing = places is not None
    places = places or number_places(moment, layout, NUMBER)
    if places is None:
        layout = lay_out(moment, spot, room)
    marks = [
        *_edges(moment, spot, layout),
        *unit_tiles(moment, layout.units, layout.centres, layout.size),
        frame_round(layout.centre(spot.layer, spot.unit), layout.size),
        *_names(moment, layout),
        *unit_buttons(moment, layout),
        *footer(moment, view),
    ]
    captions = NUMBERED_CAPTIONS if places else CAPTIONS
    caption = captions.get(moment.name, NUMBERED if places else WEIGHTS)
    if typing:
        caption = "Click a weight, or the bias under a unit, and type a new one."
    caption = caption.format(point_name(moment.job.data, spot.row))
    if (
        moment.name == "start"
        and moment.job.settings.bends == ("sigmoid",)
        and not moment.job.settings.given
    ):
        caption = OF_THE_FAMILY
    if by_hand:
        marks += truth_table(moment, view.width - 2, view.height / 2)
    if places:
        marks += weight_dials(moment, places) if typing else weight_numbers(moment, spot, places)
    if moment.name in CAPTIONS:
        marks += (values_above if places else values_beside)(moment, spot, layout)
    return Scene(marks, view.pixels, caption=caption)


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


def _names(moment: NetworkMoment, layout: Diagram) -> list[Mark]:
    """The names of inputs and outputs, and the count of the units that did not fit."""
    reach, (left, right) = layout.size / 2 + 6, layout.margins
    inputs = told_apart([moment.state.features.names[unit] for unit in layout.units[0]], left - 6)
    labels = output_labels(moment)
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
