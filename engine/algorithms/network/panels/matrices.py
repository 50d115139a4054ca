"""The Weights tab: every layer's shape, and one layer's matrix to type over."""

import numpy as np

from chalkstep.engine.algorithms.network.panels.by_hand import (
    TABLE_WIDTH,
    dial,
    has_truth_table,
    truth_table,
    users_weights,
)
from chalkstep.engine.algorithms.network.selection import (
    NetworkMoment,
    output_names,
    selection,
    spot_of,
)
from chalkstep.engine.algorithms.network.settings import BEND_NAMES
from chalkstep.engine.base.arithmetic import counted, sub
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Boxes, Button, Labels, Mark, Scene
from chalkstep.engine.scene.shapes import boxes_at

TOP, LEFT = 62.0, 48.0
ROW, COLUMN = 23.0, 64.0


def draw_matrices(moment: NetworkMoment, view: View) -> Scene:
    spot, network = spot_of(moment), moment.state.problem.network
    layer, unit, slot = selection(moment) or (spot.layer, spot.unit, spot.slot)
    weights, gate = users_weights(moment), has_truth_table(moment)
    units, slots = weights[layer - 1].shape
    rows = _window(units, unit, (view.height - TOP - 8) / ROW)
    columns = _window(slots, slot, (view.width - LEFT - (TABLE_WIDTH + 8) * gate) / COLUMN)
    xs = (LEFT + (np.arange(len(columns)) + 0.5) * COLUMN).tolist()
    ys = (TOP + 8 + (np.arange(len(rows)) + 0.5) * ROW).tolist()

    sources = moment.state.features.names if layer == 1 else [sub("a", i) for i in range(1, slots)]
    heads = [sources[column - 1] if column else "bias" for column in columns]
    last = layer == len(weights)
    outputs = output_names(moment) if units > 1 else ("output",)
    sides = [outputs[row] if last else f"unit {row + 1}" for row in rows]
    # An ellipsis on the outermost name says that there is more that way.
    for names, shown, count in ((heads, columns, slots), (sides, rows, units)):
        names[0] = ("…" if shown[0] > 0 else "") + names[0]
        if shown[-1] < count - 1:
            names[-1] += "…"
    marks: list[Mark] = [
        *_layer_chips(moment, layer, view),
        *_summary(moment, layer, view),
        Labels(
            np.array([(x, TOP) for x in xs]), heads, "muted", 11, room=COLUMN - 4,
            pick="weight", keys=np.array([(layer, unit, column) for column in columns]),
        ),
        Labels(
            np.array([(LEFT / 2, y) for y in ys]), sides, "muted", 11, room=LEFT,
            pick="weight", keys=np.array([(layer, row, slot) for row in rows]),
        ),
    ]  # fmt: skip
    for row, y in zip(rows, ys, strict=True):
        for column, x in zip(columns, xs, strict=True):
            marks.append(dial(weights, (layer, row, column), (x, y), COLUMN - 4))
            if (row, column) == (unit, slot):
                marks.append(Boxes(boxes_at((x, y), COLUMN - 4, 20), "accent", width=1.5, radius=5))
    if gate:
        marks += truth_table(moment, view.width - 2, (TOP + view.height) / 2)
    more = len(rows) < units or len(columns) < slots
    hint = "Click a name with … to see more." if more else "Click a number to change it."
    own = ", in the data's units" if moment.state.problem.units.scaled else " in all"
    caption = f"{counted(network.parameter_count, 'parameter')}{own}. {hint}"
    return Scene(marks, view.pixels, caption=caption)


def _window(count: int, chosen: int, room: float) -> range:
    """As many places as fit, round the chosen one."""
    shown = min(count, max(int(room), 3), 12)
    first = min(max(chosen - shown // 2, 0), count - shown)
    return range(first, first + shown)


def _layer_chips(moment: NetworkMoment, layer: int, view: View) -> list[Mark]:
    shapes = moment.state.problem.network.shapes
    width = min(96.0, view.width / len(shapes))
    centres = np.array([((i + 0.5) * width, 12.0) for i in range(len(shapes))])
    boxes = boxes_at(centres, width - 4, 20)
    texts = [
        (f"{sub('W', i)}  " if width > 72 else "") + f"{units}×{each - 1}"
        for i, (units, each) in enumerate(shapes, 1)
    ]
    keys = np.array([(i + 1, 0) for i in range(len(shapes))])
    return [
        Boxes(boxes, radius=5, pick="unit", keys=keys),
        Boxes(boxes[[layer - 1]], "accent", fill=0.15, radius=5),
        Labels(centres, texts),
    ]


def _summary(moment: NetworkMoment, layer: int, view: View) -> list[Mark]:
    """The layer's count of parameters, and a button that moves on to the next activation."""
    network, bends = moment.state.problem.network, moment.job.settings.bends
    units, each = network.shapes[layer - 1]
    text = f"{units} × {each - 1} weights + {counted(units, 'bias', 'biases')} = {units * each:,}"
    marks: list[Mark] = [Labels(np.array([(4.0, 38.0)]), [text], align="left")]
    if layer > len(bends):
        name = f"output: {network.activations[-1]}"
        return [*marks, Labels(np.array([(view.width - 4, 38.0)]), [name], "muted", align="right")]
    choices = list(BEND_NAMES)
    following = choices[(choices.index(bends[layer - 1]) + 1) % len(choices)]
    changes = {"activation": (*bends[: layer - 1], following, *bends[layer:])}
    tip = f"Give this layer the next activation ({BEND_NAMES[following]}) and start again"
    label = f"Activation: {BEND_NAMES[bends[layer - 1]]}"
    return [*marks, Button((view.width - 80, 38), label, tip, changes, 152)]
