"""A model of one unit, drawn as the network draws its units, with a slider on every weight."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from chalkstep.engine.algorithms.shared.dense.dense import Network
from chalkstep.engine.algorithms.shared.descent.family import ADDED_UNITS
from chalkstep.engine.algorithms.shared.descent.features import Features
from chalkstep.engine.algorithms.shared.descent.slice import Slice
from chalkstep.engine.algorithms.shared.descent.tiles import (
    FILL,
    FOOTER,
    HEADER,
    LARGEST,
    Picture,
    chance_picture,
    margin,
    signed_picture,
    tile_places,
    told_apart,
    within_one,
)
from chalkstep.engine.base.arithmetic import counted, figure, sub
from chalkstep.engine.base.arrays import Floats, Ints
from chalkstep.engine.contract.records import Moment
from chalkstep.engine.data.viewpoint import Model
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Dial, Focus, Labels, Lines, Mark, Scene, Tiles

SIDE = 32  # cells across a tile
LEAST_PITCH = 25.0
LEAST_SLIDER = 110.0  # pixels with its box; in less, there is only the box
ARROW = 20.0  # pixels from the sum to the activation
FLOWS = {"predict": 1, "gradient": -1}


@dataclass(frozen=True, eq=False)
class Unit:
    """A weighted sum, and perhaps an activation after it."""

    features: Features
    weights: Floats  # as trained, the bias first
    users: Floats  # the same in the user's units
    output: str
    activation: tuple[str, Model] | None = None  # its name, and its values (0 to 1) at places
    key: tuple[int, ...] | None = ()  # a slider's focus is this and its slot; None for no sliders
    styles: Ints | None = None  # of the two classes that it tells apart, or the one it stands for
    bias: bool = True
    size: float = 1.0  # of a typical sum, which sets the sliders' range


def draw_unit(moment: Moment[Any, Any], view: View, unit: Unit, caption: str) -> Scene:
    """The inputs and the output stand where they will once a layer is put between them."""
    slots = np.arange(not unit.bias, len(unit.weights))
    room = max(int((view.height - 8) // LEAST_PITCH), 2)
    shown = slots if len(slots) <= room else slots[: room - 1]
    ys, pitch = _heights(view, min(len(slots), room), bias=unit.bias)
    largest = min(LARGEST, view.width / 10)  # on a narrow picture the sliders need the room
    small, size = min(pitch * FILL, largest), min(_usual_pitch(view) * FILL, largest)

    names = [unit.features.names[slot - 1] if slot else "1" for slot in shown]
    # Long names borrow the place of the activation, if there is none.
    left = margin(names, view.width * (0.19 if unit.activation else 0.32))
    names = told_apart(names, left - 6)
    right = margin([unit.output], view.width * 0.19)
    end = np.array([[view.width - right - size / 2, _middle(view)]])
    adder = end - (size + ARROW, 0) if unit.activation else end
    first = left + small
    gap = float(adder[0, 0]) - size / 2 - first
    width = max(min(0.75 * gap, view.width * 0.4), min(gap - 24, LEAST_SLIDER + 20))
    inputs, dials, bends = (
        np.column_stack([np.full(len(shown), x), ys[: len(shown)]])
        for x in (left + small / 2, first + 6 + width / 2, first + 10 + width)
    )
    half, above = np.array([size / 2, 0]), (0, -size / 2 - 11)
    strength, flow = np.tanh(0.7 * unit.weights[shown]), FLOWS.get(moment.name, 0)
    edges = np.stack([bends, np.repeat(adder - half, len(shown), axis=0)], axis=1)
    places, across = tile_places(moment, SIDE), Slice(moment.plane, unit.features)
    values = np.ones((len(shown), len(places)))
    values[shown > 0] = across.inputs(places, shown[shown > 0] - 1)
    values[(np.ptp(values, axis=1) == 0) & (shown > 0)] = 0  # a hidden feature is left blank
    sums = across.outputs(Network((len(unit.weights) - 1, 1), ("identity",)), unit.weights, places)
    marks: list[Mark] = [
        Lines(np.stack([inputs, bends], axis=1), "faint"),
        Lines(edges, width=4.0, strength=strength, flow=flow),
        _tiles(inputs, signed_picture(within_one(values), SIDE), small),
        Labels(inputs, names, align="right", offset=(-small / 2 - 6, 0), room=left - 6),
        _tiles(adder, signed_picture(within_one(sums.T), SIDE), size),
        Labels(adder, ["sum"], "muted", offset=above),
        Labels(end, [unit.output], align="left", offset=(size / 2 + 6, 0), room=right - 6),
        *_weights(unit, shown.tolist(), dials, width, roomy=pitch > 44),
    ]
    if unit.activation:
        name, model = unit.activation
        marks += [
            Lines(np.array([[adder[0] + half, end[0] - half]]), "muted", 1.5, arrow=True),
            _tiles(end, _output_picture(model(places).T, unit.styles), size),
            Labels(end, [name], "muted", offset=above),
            Labels(adder, ["z"], offset=(0, size / 2 + 12)),
        ]
    if len(shown) < len(slots):
        more = f"and {counted(len(slots) - len(shown), 'more weight')}"
        marks.append(Labels(np.array([[dials[0, 0], ys[-1]]]), [more], "muted", 11))
    if not np.array_equal(unit.users, unit.weights):  # This step and the loss map have the others
        caption += " These weights are in the data's units, unscaled."
    return Scene(marks, view.pixels, caption=caption)


def _usual_pitch(view: View) -> float:
    """That of the network which "Add a layer" makes."""
    return float(np.clip((view.height - HEADER - FOOTER) / ADDED_UNITS, LEAST_PITCH, 84.0))


def _middle(view: View) -> float:
    return (view.height + HEADER - FOOTER) / 2


def _heights(view: View, count: int, *, bias: bool) -> tuple[Floats, float]:
    """Where the inputs stand, and their pitch. Given room, the features are centred."""
    pitch = min((view.height - 8) / count, _usual_pitch(view))
    lifted = bias and (count + 1) * pitch <= view.height - 8
    return _middle(view) + (np.arange(count) - (count - 1 + lifted) / 2) * pitch, pitch


def _output_picture(chances: Floats, styles: Ints | None) -> Picture:
    if styles is None:
        return signed_picture(2 * chances - 1, SIDE)
    return chance_picture(chances, SIDE, styles)


def _tiles(xy: Floats, picture: Picture, size: float) -> Tiles:
    return Tiles(xy, picture[0], size, picture[1])


def _weights(unit: Unit, slots: list[int], xy: Floats, width: float, *, roomy: bool) -> list[Mark]:
    values, marks = unit.users[slots], list[Mark]()
    names = [sub("w", slot) + (" (bias)" if slot == 0 else "") for slot in slots]
    slides = width >= LEAST_SLIDER
    if roomy:
        marks.append(Labels(xy, names, "muted", 11, offset=(0, -19)))
    elif slides and unit.key is not None:  # a name still fits over the track, which is thin
        marks.append(Labels(xy, names, "muted", 11, align="left", offset=(7 - width / 2, -14)))
    if unit.key is None:
        return [*marks, Labels(xy, [figure(value, 6) for value in values], backed=True)]
    usual = unit.size / np.append(1.0, unit.features.scale.size)[slots]
    # A round range that suits the units, and is wide enough for the weight as it stands.
    reaches = 5 * 10 ** np.ceil(np.log10(np.maximum(usual / 4, np.abs(values) / 5)) - 1e-9)
    for slot, (x, y), value, reach in zip(slots, xy, values, reaches.tolist(), strict=True):
        focus = Focus("weight", (*unit.key, slot))
        box = Dial((x, y), float(value), focus)
        marks.append(replace(box, span=(-reach, reach), width=width) if slides else box)
    return marks
