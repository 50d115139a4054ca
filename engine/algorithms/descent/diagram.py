"""A model of one unit, drawn as the network draws its units, with a slider on every weight."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.algorithms.contract import Moment
from engine.algorithms.descent.features import Features
from engine.arithmetic import counted, figure, sub
from engine.arrays import Bytes, Floats
from engine.scene.canvas import Model, signed_codes
from engine.scene.geometry import View
from engine.scene.marks import Dial, Focus, Labels, Lines, Mark, Scene, Tiles

SIDE = 32  # cells across a tile
LEAST_PITCH = 25.0
FLOWS = {"predict": 1, "gradient": -1}


@dataclass(frozen=True, eq=False)
class Unit:
    """A weighted sum, and perhaps an activation after it."""

    features: Features
    weights: Floats  # as trained, the bias first
    users: Floats  # the same in the user's units
    output: str
    activation: tuple[str, Model] | None = None  # its name, and its values (0 to 1) for scaled rows
    key: tuple[int, ...] | None = ()  # a slider's focus is this and its slot; None for no sliders
    bias: bool = True
    size: float = 1.0  # of a typical sum, which sets the sliders' range


def draw_unit(moment: Moment[Any, Any], view: View, unit: Unit, caption: str) -> Scene:
    slots = np.arange(not unit.bias, len(unit.weights))
    room = max(int((view.height - 8) // LEAST_PITCH), 2)
    shown = slots if len(slots) <= room else slots[: room - 1]
    count = min(len(slots), room)
    pitch, middle = min((view.height - 8) / count, 64.0), view.height / 2
    ys = middle + (np.arange(count) - (count - 1) / 2) * pitch
    small, large = min(pitch * 0.84, 40.0), float(np.clip(view.width * 0.11, 20, 80))

    names = [("1", *unit.features.names)[slot] for slot in shown]
    # Long names borrow the place of the activation, if there is none.
    shift = 0.16 if unit.activation is None and max(map(len, names)) > 7 else 0.0

    def column(share: float) -> Floats:
        return np.column_stack(
            [np.full(len(shown), view.width * (share + shift)), ys[: len(shown)]]
        )

    inputs, dials, bends = column(0.16), column(0.4), column(0.59)
    adder, squasher = (np.array([[view.width * (at + shift), middle]]) for at in (0.73, 0.91))
    half = np.array([large / 2, 0])
    strength, flow = np.tanh(0.7 * unit.weights[shown]), FLOWS.get(moment.name, 0)
    edges = np.stack([bends, np.repeat(adder - half, len(shown), axis=0)], axis=1)
    rows, line = _grid(moment)
    values = np.column_stack([np.ones(len(rows)), unit.features(rows)])
    varies = (np.ptp(values[:, shown], axis=0) > 0) | (shown == 0)  # a hidden feature is left blank
    marks: list[Mark] = [
        Lines(np.stack([inputs, bends], axis=1), "faint"),
        Lines(edges, width=4.0, strength=strength, flow=flow),
        Tiles(inputs, _codes((values[:, shown] * varies).T, line), small),
        Labels(inputs, names, align="right", offset=(-small / 2 - 6, 0), room=inputs[0, 0] - 26),
        Tiles(adder, _codes((values @ unit.weights)[None], line), large),
        Labels(adder, ["sum"], "muted", offset=(0, -large / 2 - 11)),
        *_weights(unit, shown.tolist(), dials, view.width * 0.36, named=pitch > 44),
    ]
    below = 0, large / 2 + 12
    if unit.activation:
        name, model = unit.activation
        marks += [
            Lines(np.array([[adder[0] + half, squasher[0] - half]]), "muted", 1.5, arrow=True),
            Tiles(squasher, _codes(2 * model(rows).T - 1, line, scaled=False), large),
            Labels(squasher, [name], "muted", offset=(0, -large / 2 - 11)),
            Labels(adder, ["z"], offset=below),
        ]
    end = squasher if unit.activation else adder
    marks.append(Labels(end, [unit.output], offset=below, room=view.width * 0.18))
    if len(shown) < len(slots):
        more = f"and {counted(len(slots) - len(shown), 'more weight')}"
        marks.append(Labels(np.array([[dials[0, 0], ys[-1]]]), [more], "muted", 11))
    return Scene(marks, view.pixels, caption=caption)


def _weights(unit: Unit, slots: list[int], xy: Floats, width: float, *, named: bool) -> list[Mark]:
    values, marks = unit.users[slots], list[Mark]()
    if named:
        names = [sub("w", slot) + " (bias)" * (slot == 0) for slot in slots]
        marks.append(Labels(xy, names, "muted", 11, offset=(0, -19)))
    if unit.key is None:
        return [*marks, Labels(xy, [figure(value, 6) for value in values], backed=True)]
    usual = unit.size / np.append(1.0, unit.features.scale.size)[slots]
    # A round range that suits the units, and is wide enough for the weight as it stands.
    reaches = 5 * 10 ** np.ceil(np.log10(np.maximum(usual / 4, np.abs(values) / 5)) - 1e-9)
    for slot, (x, y), value, reach in zip(slots, xy, values, reaches.tolist(), strict=True):
        focus = Focus("weight", (*unit.key, slot))
        marks.append(Dial((x, y), float(value), focus, (-reach, reach), max(width, 100.0)))
    return marks


def _grid(moment: Moment[Any, Any]) -> tuple[Floats, bool]:
    """Scaled rows all over the canvas, and whether only its horizontal axis is an input."""
    plane = moment.plane
    line = plane.data.task == "regression" or len(plane.data.names) == 1
    window = View(1, 1, moment.canvas.window).fit(plane.bounds, plane.aspect)
    return plane.lift(window.grid(SIDE, 1 if line else SIDE)), line


def _codes(values: Floats, line: bool, *, scaled: bool = True) -> Bytes:
    """Heat maps, or along a line, the area between the axis and each curve."""
    if scaled:
        reach = np.abs(values).max(axis=1, keepdims=True)
        values = values / np.where(reach > 0, reach, 1)
    values = values.reshape(len(values), -1, SIDE)
    if line:
        heights = np.linspace(-1.15, 1.15, SIDE)[:, None]
        inside = np.clip((np.abs(values) - np.abs(heights)) * SIDE / 2.3 + 1, 0, 1)
        values = np.sign(heights) * inside * (values * heights > 0)
    return signed_codes(0.85 * values)
