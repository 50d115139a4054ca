"""The perceptron's own panels: the unit as a diagram, and the table worked by hand in class."""

import numpy as np

from chalkstep.engine.algorithms.perceptron.explain import signed, subject
from chalkstep.engine.algorithms.perceptron.panels.canvas import class_inks
from chalkstep.engine.algorithms.perceptron.training import PAGE, PerceptronMoment, Turn
from chalkstep.engine.base.arithmetic import counted, figure, sub
from chalkstep.engine.base.arrays import Floats
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.grid import text_grid
from chalkstep.engine.scene.marks import Boxes, Curve, Ink, Labels, Lines, Mark, Scene

MOST_INPUTS = 5  # on the diagram, the bias's 1 among them
CELL_LETTERS = 6
NODE = 42.0  # pixels across
EDGE = np.array([NODE / 2, 0])  # from a node's centre to its right side


def draw_unit(moment: PerceptronMoment, view: View) -> Scene:
    turn, data = subject(moment), moment.job.data
    middle = view.height / 2
    adder, step, answer = (np.array([view.width * f, middle]) for f in (0.58, 0.75, 0.91))
    ends = np.array([[adder + EDGE, step - EDGE], [step + EDGE, answer - EDGE]])
    flow = int(moment.name == "predict")
    riser = step + np.array([[-12, 8], [0, 8], [0, -8], [12, -8]])
    marks = _inputs(moment, turn, view, adder)
    marks += [
        Lines(ends, "muted", 1.5, arrow=True, flow=flow),
        *_nodes(np.array([adder]), "accent" if moment.name == "sum" else "muted"),
        *_nodes(np.array([step]), "accent" if flow else "muted"),
        Labels(adder[None], ["Σ"], size=20),
        Curve(riser, "text", 1.8),
        Labels(np.array([adder, step]), ["sum", "sign"], "muted", offset=(0, -33)),
        Labels(answer[None], ["guess ŷ"], "muted", offset=(0, -33)),
        Labels(adder[None], [f"z = {figure(turn.z)}"], align="left", offset=(-16, 35), bold=True),
    ]
    if moment.name == "sum":
        marks += [*_nodes(answer[None], "muted"), Labels(answer[None], ["?"], "muted", 15)]
    else:
        ink: Ink = "warning" if turn.mistaken else "muted"
        verdict = "mistake" if turn.mistaken else "right"
        marks += [
            *_nodes(answer[None], class_inks(moment)[turn.guess > 0], 0.3),
            Labels(answer[None], [signed(turn.guess)], size=15, bold=True),
            Labels(answer[None], [f"y = {signed(turn.y)}"], offset=(0, 35)),
            Labels(answer[None], [verdict], ink, offset=(0, 53), bold=turn.mistaken),
        ]
    caption = f"Point {data.ids[turn.row]} goes through the unit. Click a weight to follow it."
    if (more := len(turn.before) - MOST_INPUTS) > 0:
        caption = (
            f"Point {data.ids[turn.row]} goes through the unit; {counted(more, 'input')} not drawn."
        )
    return Scene(marks, view.pixels, caption=caption)


def _nodes(xy: Floats, ink: Ink, fill: float = 0.08, height: float = NODE) -> list[Mark]:
    half = np.array([NODE, height]) / 2
    return [Boxes(np.stack([xy - half, xy + half], axis=1), ink, 1.5, fill, min(half))]


def _inputs(moment: PerceptronMoment, turn: Turn, view: View, adder: Floats) -> list[Mark]:
    """Each input runs level, under its weight, and then turns towards the sum."""
    data = moment.job.data
    values = np.append(1.0, data.x[turn.row])[:MOST_INPUTS]
    count = len(values)
    mended = moment.name == "update" and turn.mistaken
    weights = (turn.after if mended else turn.before)[:count]
    heights = adder[1] + (np.arange(count) - (count - 1) / 2) * min(90, view.height / (count + 0.4))
    left = max(0.16 * view.width, 66)
    nodes = np.column_stack([np.full(count, left), heights])
    starts, bends = nodes + EDGE, np.column_stack([np.full(count, adder[0] - 52), heights])
    towards = bends - adder
    tips = adder + towards / np.hypot(*towards.T)[:, None] * (NODE / 2)
    edges = np.concatenate([np.stack([starts, bends], axis=1), np.stack([bends, tips], axis=1)])
    keys = np.tile(np.arange(count), 2)
    strength = weights / (np.abs(weights).max() or 1.0)
    texts = [
        f"{sub('w', j)}: {figure(turn.before[j], 3)} → {figure(weight, 3)}"
        if mended
        else f"{sub('w', j)} = {figure(weight)}"
        for j, weight in enumerate(weights)
    ]
    chosen = np.isin(keys, moment.selected("weight") or ())
    flow = int(moment.name == "sum")
    names, room = ["bias", *data.names[: count - 1]], left - NODE / 2 - 5
    if max(map(len, names)) * 6 > room:
        names[1:] = [sub("x", j) for j in range(1, count)]
    return [
        Lines(edges[chosen], "accent", 9, opacity=0.25),
        Lines(edges, "faint", 1.5),
        Lines(edges, width=4, strength=strength[keys], flow=flow, pick="weight", keys=keys),
        Labels((starts + bends) / 2, texts, "warning" if mended else "text", offset=(4, -11)),
        *_nodes(nodes, "muted", height=26),
        Labels(nodes, [figure(value, 3) for value in values], size=11),
        Labels(nodes, names, "muted", 11, "right", (-NODE / 2 - 4, 0), room=room),
    ]


def draw_table(moment: PerceptronMoment, view: View) -> Scene:
    """A page of this epoch's samples, filled in as their turns come."""
    state, data = moment.state, moment.job.data
    place = state.place if state.fresh else state.part
    first = place - place % PAGE
    rows = state.order[first : first + PAGE]
    width = len(data.names) if len(data.names) <= 2 else 0  # wide rows would not fit
    header = ["point", *(sub("x", j + 1) for j in range(width)), "y", "z", "ŷ"]
    header += [sub("w", j) for j in range(min(3, len(state.weights)))]
    guess = header.index("ŷ")
    filled = {"sum": guess, "predict": guess + 1}.get(moment.name, len(header))
    cells, lit = [], [(place - first, 0)]
    for line, row in enumerate(rows):
        texts = [str(data.ids[row]), *map(_brief, data.x[row, :width])]
        texts.append(signed(state.y[row]))
        back = place - first - line
        if 0 <= back < state.fresh:
            turn = state.turn(back)
            texts += [_brief(turn.z), signed(turn.guess), *map(_brief, turn.after[:3])]
            texts = texts if back else texts[:filled]
            lit += [(line, column) for column in range(guess, len(texts)) if turn.mistaken]
        cells.append(texts + [""] * (len(header) - len(texts)))
    area = Rect(6, view.width - 6, view.height - 4, 8)
    caption = "Each row shows the weights after that point’s turn. Mistakes are tinted."
    if len(state.weights) > 3:
        caption += f" These are 3 of the {len(state.weights):,} weights."
    return Scene(text_grid(header, cells, area, lit), view.pixels, caption=caption)


def _brief(value: float) -> str:
    """Three figures, or as many as fit in a cell."""
    texts = [figure(value, digits) for digits in (3, 2, 1)]
    return next((text for text in texts if len(text) <= CELL_LETTERS), texts[-1])
