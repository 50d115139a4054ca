"""The numbers in the diagram: weights on the edges, and a point's values at the units."""

from itertools import pairwise

import numpy as np

from chalkstep.engine.algorithms.network.panels.by_hand import (
    dial,
    users_weights,
)
from chalkstep.engine.algorithms.network.panels.edge_numbers import places_on
from chalkstep.engine.algorithms.network.panels.layout import NUMBERED_ROOM, NUMBERED_TILE, Diagram
from chalkstep.engine.algorithms.network.selection import (
    NetworkMoment,
    Spot,
)
from chalkstep.engine.base.arithmetic import figure
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.scene.marks import Labels, Mark

NUMBERED_UNITS = 3  # the most in a layer whose edges have numbers
DIAL, NUMBER = (44.0, 20.0), (46.0, 15.0)  # the room that each takes
Places = dict[tuple[int, int, int], tuple[float, float]]  # by layer, unit and slot


def number_places(
    moment: NetworkMoment, layout: Diagram, box: tuple[float, float]
) -> Places | None:
    """Where each weight and bias can be written, in a network small enough.

    Scaled weights are not the ones that were typed, and the user's are not those of the sums.
    """
    problem, inset = moment.state.problem, np.array([layout.size / 2, 0])
    most = NUMBERED_UNITS + 1 if moment.job.settings.given else NUMBERED_UNITS
    small = max(problem.network.sizes) <= most and not problem.units.scaled
    if not small or layout.pitch < NUMBERED_TILE + NUMBERED_ROOM:
        return None
    places: Places = {}
    for layer, (sources, units) in enumerate(pairwise(layout.centres), 1):
        edges = tuple((*(start + inset), *(end - inset)) for end in units for start in sources)
        if (spots := places_on(edges, *box)) is None:
            return None
        for unit, on_edges in enumerate(spots.reshape(len(units), -1, 2).tolist()):
            under = units[unit] + (0, layout.size / 2 + box[1] / 2 + 3)
            places |= {
                (layer, unit, slot): (x, y) for slot, (x, y) in enumerate([under, *on_edges])
            }
    return places


def weight_dials(moment: NetworkMoment, places: Places) -> list[Mark]:
    weights = users_weights(moment)
    return [dial(weights, key, at, DIAL[0] - 2) for key, at in places.items()]


def weight_numbers(moment: NetworkMoment, spot: Spot, places: Places) -> list[Mark]:
    """The weights; on the way back, the gradients of the layers that the blame has reached."""
    network, last = moment.state.problem.network, moment.state.last
    marks: list[Mark] = []
    for layer, values in enumerate(network.layers(spot.params), 1):
        blamed = moment.name == "backward" and layer >= spot.layer
        shown = network.layers(last.gradient)[layer - 1] if last and blamed else values
        keys = [key for key in places if key[0] == layer and (key[2] or network.bias or not blamed)]
        marks.append(
            Labels(
                np.array([places[key] for key in keys]),
                [figure(shown[key[1:]], _digits(shown[key[1:]])) for key in keys],
                "warning" if blamed else "text",
                size=11,
                backed=True,
                pick="weight",
                keys=np.array(keys),
            )
        )
    return marks


def values_beside(moment: NetworkMoment, spot: Spot, layout: Diagram) -> list[Mark]:
    """The point's values on this layer and, if there is room, on the one that feeds it."""
    backward, count = moment.name == "backward", len(layout.units)
    feeder = spot.layer + 1 if backward else spot.layer - 1
    # The outputs' numbers share a gap with their feeder's.
    needed = 95 if spot.layer == count - 1 else 55
    roomy = moment.name != "loss" and feeder < count and layout.gap - layout.size > needed
    marks: list[Mark] = []
    for layer in (feeder, spot.layer) if roomy else (spot.layer,):
        texts = [_short(value) for value in _passing(moment, spot, layer)[layout.units[layer]]]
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


def values_above(moment: NetworkMoment, spot: Spot, layout: Diagram) -> list[Mark]:
    """Where the edges have numbers: the values of every layer that the pass has reached."""
    backward = moment.name == "backward"
    return [
        Labels(
            layout.centres[layer],
            [figure(value, _digits(value)) for value in _passing(moment, spot, layer)],
            "accent",
            size=11,
            offset=(0, -layout.size / 2 - 10),
            bold=layer == spot.layer,
        )
        for layer in (range(spot.layer, len(layout.units)) if backward else range(spot.layer + 1))
    ]


def _passing(moment: NetworkMoment, spot: Spot, layer: int) -> Floats:
    """What a layer's units hold for the point: δ on the way back, and otherwise a."""
    values: Floats = spot.passes.a[layer][spot.at]
    if moment.name == "backward":
        values = moment.job.settings.delta_sign * spot.passes.delta[layer][spot.at]
    return values


def _digits(value: float) -> int:
    """Four figures, or fewer where zeros take up the room."""
    return 4 if 0.1 <= abs(value) < 1e4 else 3 if 0.01 <= abs(value) < 1 else 2


def _short(value: float) -> str:
    return figure(value, 3 if 0.1 <= abs(value) < 1000 else 2)
