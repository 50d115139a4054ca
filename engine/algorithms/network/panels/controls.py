"""The diagram's buttons for units, layers and inputs, and the selected weight's dial."""

import numpy as np

from chalkstep.engine.algorithms.network.panels.by_hand import (
    dial,
    users_weights,
)
from chalkstep.engine.algorithms.network.panels.layout import Diagram
from chalkstep.engine.algorithms.network.problem import possible_inputs
from chalkstep.engine.algorithms.network.selection import (
    NetworkMoment,
    selection,
)
from chalkstep.engine.algorithms.network.settings import MOST_LAYERS, MOST_UNITS
from chalkstep.engine.base.arithmetic import counted
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Button, Labels, Mark
from chalkstep.engine.scene.shapes import option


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


def unit_buttons(moment: NetworkMoment, layout: Diagram) -> list[Mark]:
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


def footer(moment: NetworkMoment, view: View) -> list[Mark]:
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
