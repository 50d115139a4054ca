"""The Weights tab: every layer's shape, and one layer's matrix to type over."""

from itertools import product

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
from chalkstep.engine.algorithms.shared.descent.tiles import told_apart
from chalkstep.engine.base.arithmetic import counted, sub
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Boxes, Button, Labels, Mark, Scene
from chalkstep.engine.scene.shapes import boxes_at

TOP, LEFT, WIDE_LEFT = 62.0, 48.0, 72.0
ROW, COLUMN = 23.0, 64.0


def draw_matrices(moment: NetworkMoment, view: View) -> Scene:
    spot, network = spot_of(moment), moment.state.problem.network
    layer, unit, slot = selection(moment) or (spot.layer, spot.unit, spot.slot)
    weights, gate = users_weights(moment), has_truth_table(moment)
    units, slots = weights[layer - 1].shape
    turned = moment.job.settings.matrix_rows == "inputs"
    left = WIDE_LEFT if turned else LEFT
    down = (view.height - TOP - 8) / ROW
    across = (view.width - left - (TABLE_WIDTH + 8) * gate) / COLUMN
    shown = _window(units, unit, across if turned else down)
    taken = _window(slots, slot, down if turned else across)

    sources = moment.state.features.names if layer == 1 else [sub("a", i) for i in range(1, slots)]
    outputs = output_names(moment) if units > 1 else ("output",)
    slot_names = [sources[each - 1] if each else "bias" for each in taken]
    unit_names = [outputs[i] if layer == len(weights) else f"unit {i + 1}" for i in shown]
    slot_names = told_apart(slot_names, left if turned else COLUMN - 4)
    # An ellipsis on the outermost name says that there is more that way.
    for names, window, count in ((slot_names, taken, slots), (unit_names, shown, units)):
        names[0] = ("…" if window[0] > 0 else "") + names[0]
        if window[-1] < count - 1:
            names[-1] += "…"
    of_slots = slot_names, np.array([(layer, unit, each) for each in taken])
    of_units = unit_names, np.array([(layer, each, slot) for each in shown])
    (heads, head_keys), (sides, side_keys) = (
        (of_units, of_slots) if turned else (of_slots, of_units)
    )
    xs = (left + (np.arange(len(heads)) + 0.5) * COLUMN).tolist()
    ys = (TOP + 8 + (np.arange(len(sides)) + 0.5) * ROW).tolist()
    marks: list[Mark] = [
        *_layer_chips(moment, layer, view),
        *_summary(moment, layer, view),
        Labels(
            np.array([(x, TOP) for x in xs]), heads, "muted", 11, room=COLUMN - 4,
            pick="weight", keys=head_keys,
        ),
        Labels(
            np.array([(left / 2, y) for y in ys]), sides, "muted", 11, room=left,
            pick="weight", keys=side_keys,
        ),
    ]  # fmt: skip
    for (i, one), (j, each) in product(enumerate(shown), enumerate(taken)):
        at = (xs[i], ys[j]) if turned else (xs[j], ys[i])
        marks.append(dial(weights, (layer, one, each), at, COLUMN - 4))
        if (one, each) == (unit, slot):
            marks.append(Boxes(boxes_at(at, COLUMN - 4, 20), "accent", width=1.5, radius=5))
    if gate:
        marks += truth_table(moment, view.width - 2, (TOP + view.height) / 2)
    more = len(shown) < units or len(taken) < slots
    hint = "Click a name with … to see more." if more else "Click a number to change it."
    own = ", in the data's units" if moment.state.problem.units.scaled else " in all"
    caption = f"{counted(network.parameter_count, 'parameter')}{own}. {hint}"
    return Scene(marks, view.pixels, caption=caption)


def _window(count: int, chosen: int, room: float) -> range:
    """As many places as fit, round the chosen one."""
    shown = min(count, max(int(room), 3), 12)
    first = min(max(chosen - shown // 2, 0), count - shown)
    return range(first, first + shown)


def _shape(moment: NetworkMoment, layer: int) -> tuple[int, int]:
    units, each = moment.state.problem.network.shapes[layer - 1]
    return (units, each - 1) if moment.job.settings.matrix_rows == "units" else (each - 1, units)


def _layer_chips(moment: NetworkMoment, layer: int, view: View) -> list[Mark]:
    shapes = moment.state.problem.network.shapes
    width = min(96.0, view.width / len(shapes))
    centres = np.array([((i + 0.5) * width, 12.0) for i in range(len(shapes))])
    boxes = boxes_at(centres, width - 4, 20)
    texts = [
        (f"{sub('W', i)}  " if width > 72 else "") + "{}×{}".format(*_shape(moment, i))
        for i in range(1, len(shapes) + 1)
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
    rows, columns = _shape(moment, layer)
    text = f"{rows} × {columns} weights + {counted(units, 'bias', 'biases')} = {units * each:,}"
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
