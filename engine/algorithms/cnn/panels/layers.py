"""The table of layers, with their shapes, their weights and the buttons that change them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from chalkstep.engine.algorithms.cnn.layers import (
    MOST_LAYERS,
    MOST_UNITS,
    SIZES,
    Design,
    Layer,
    Shape,
)
from chalkstep.engine.algorithms.shared.deep.modules import MOST_WEIGHTS
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Button, Ink, Labels, Mark, Scene

WIDTH = 420  # of the table; the places below are within it
NAME, UNITS, WINDOW, SHAPE, WEIGHTS, REMOVE = 6, 118, 190, 274, 378, 402
NEW = (Layer("conv", 16, 3), Layer("pool", size=2), Layer("adapt", size=1), Layer("dense", 32))
TITLES = {
    "conv": "Conv",
    "pool": "Max pool",
    "adapt": "Adaptive",
    "dense": "Dense",
    "output": "Softmax",
}
ROOMY = 20  # pixels that a row needs for buttons


def draw_layers(design: Design, view: View) -> Scene:
    layers, left = design.layers[:-1], max(0.0, (view.width - WIDTH) / 2)
    pitch = min(28.0, view.height / (len(layers) + 4))
    ys = pitch * (np.arange(len(layers) + 4) + 0.5)

    size = min(12.0, max(7.0, pitch - 2))

    def column(x: float, first: int, texts: Sequence[str], ink: Ink = "text") -> Labels:
        xy = np.column_stack([np.full(len(texts), left + x), ys[first : first + len(texts)]])
        return Labels(xy, texts, ink, size, align="right" if x == WEIGHTS else "centre")

    heads = {UNITS: "units", WINDOW: "window", SHAPE: "output", WEIGHTS: "weights"}
    names = ["Image", *(TITLES[layer.kind] for layer in design.layers)]
    marks: list[Mark] = [
        *(column(x, 0, [head], "muted") for x, head in heads.items()),
        replace(column(NAME, 1, names), align="left", bold=True),
        column(UNITS, 2, [str(layer.units or "") for layer in design.layers]),
        column(SHAPE, 1, [_shape_words(shape) for shape in design.shapes]),
        column(WEIGHTS, 2, [f"{count:,}" for count in design.counts]),
    ]
    caption = "Each unit has a weight for every number in its window, and a bias."
    facts = [("weights in all", f"{sum(design.counts):,}")]
    if pitch < ROOMY:
        marks.append(column(WINDOW, 2, [_window_words(layer) for layer in layers]))
        caption = "There is no room for buttons. Type the layers under More settings."
        return Scene(marks, view.pixels, caption=caption, facts=facts)
    for index in range(len(layers)):
        marks += _row_buttons(design, index, left, ys[index + 2])
    for place, layer in enumerate(NEW):
        longer = sorted((*layers, layer), key=lambda each: not each.spatial)
        at, tip = (left + WIDTH / 2 + 100 * (place - 1.5), ys[-1]), f"Add {layer.word}."
        marks.append(Button(at, f"+ {TITLES[layer.kind]}", tip, _changes(design, longer), 92))
    return Scene(marks, view.pixels, caption=caption, facts=facts)


def _shape_words(shape: Shape) -> str:
    return f"{shape[0]:,}" if shape[1:] == (1, 1) else " × ".join(map(str, shape))


def _window_words(layer: Layer) -> str:
    square = f"{layer.size} × {layer.size}" if layer.spatial else ""
    return f"to {square}" if layer.kind == "adapt" else square


def _row_buttons(design: Design, index: int, left: float, y: float) -> list[Mark]:
    layers, layer = design.layers[:-1], design.layers[index]

    def becoming(*new: Layer) -> dict[str, Any]:
        return _changes(design, (*layers[:index], *new, *layers[index + 1 :]))

    marks: list[Mark] = [Button((left + REMOVE, y), "×", "Remove this layer.", becoming())]
    if layer.units:
        fewer = becoming(replace(layer, units=max(1, layer.units // 2)))
        more = becoming(replace(layer, units=min(MOST_UNITS[layer.kind], 2 * layer.units)))
        marks.append(Button((left + UNITS - 25, y), "−", "Half as many.", fewer))
        marks.append(Button((left + UNITS + 25, y), "+", "Twice as many.", more))
    if layer.spatial:
        sizes = sorted(SIZES[layer.kind], key=lambda size: size <= layer.size)
        others = filter(None, (becoming(replace(layer, size=size)) for size in sizes))
        text = _window_words(layer)
        marks.append(Button((left + WINDOW, y), text, "Try another size.", next(others, {}), 58))
    return marks


def _changes(design: Design, layers: Sequence[Layer]) -> dict[str, Any]:
    """Nothing, which turns a button off, unless these are other layers and would work."""
    new = replace(design, words=tuple(layer.word for layer in layers))
    works = len(layers) <= MOST_LAYERS and new.possible and new.weight_count() <= MOST_WEIGHTS
    return {"layers": new.words} if works and new != design else {}
