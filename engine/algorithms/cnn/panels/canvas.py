"""The canvas: one image flowing through the layers, over a strip that shows the detail."""

from collections.abc import Sequence

import numpy as np

from chalkstep.engine.algorithms.cnn.layers import Shape
from chalkstep.engine.algorithms.cnn.panels.layout import FOOT, OUTPUT_WIDTH, Stack, stacks_of
from chalkstep.engine.algorithms.cnn.selection import CnnMoment, Shown, Unit, last_batch, shown_at
from chalkstep.engine.algorithms.cnn.survey import survey_at
from chalkstep.engine.algorithms.shared.deep.library import Singles
from chalkstep.engine.base.arrays import Bytes, Floats
from chalkstep.engine.contract.canvas import signed_codes
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Boxes, Image, Labels, Lines, Mark, Palette, Scene, Tiles
from chalkstep.engine.scene.shapes import shade_codes, text_at

TITLES = {"conv": "Convolve", "pool": "Max pool", "dense": "Dense", "output": "Softmax"}
PATCH = 50  # the side of a picture in the strip


def shade(values: Singles, top: float = 1.0) -> Bytes:
    """Bytes for images whose rows run from the top, with full ink at `top`."""
    return shade_codes(values[..., ::-1, :] / (top or 1.0))


def signed_shade(values: Singles) -> Bytes:
    return signed_codes(values[..., ::-1, :].astype(float) / (float(np.abs(values).max()) or 1.0))


def crisp(codes: Bytes, x: float, y: float, side: float, palette: Palette) -> list[Mark]:
    """A framed image centred on a place, with its pixels left square."""
    left, top = round(x - side / 2), round(y - side / 2)
    return [
        Image(codes, Rect(left, left + side, top + side, top), palette, smooth=False),
        Boxes(np.array([[[left, top], [left + side, top + side]]], float), "muted", radius=0),
    ]


def shape_words(shape: Shape) -> str:
    return f"{shape[0]:,}" if shape[1:] == (1, 1) else " × ".join(map(str, shape))


def bars(chances: Singles, classes: Sequence[str], xy: Floats, width: float) -> list[Mark]:
    """A named bar for each class. `xy` is the middle of each one's left end."""
    pitch = float(xy[1, 1] - xy[0, 1])
    half, best = min(8.0, 0.36 * pitch), int(chances.argmax())
    tracks = xy[:, None] + np.array([[0, -half], [width, half]])
    filled = tracks.copy()
    filled[:, 1, 0] = xy[:, 0] + width * chances
    named = list(range(len(xy))) if pitch >= 11 else [best]
    return [
        Boxes(tracks, "faint", width=0, fill=0.35, radius=0),
        Boxes(filled, "accent", width=0, fill=0.55, radius=0),
        Labels(xy[named], [classes[i] for i in named], align="right", offset=(-5, 0), room=24),
        Labels(xy[[best]], [f"{chances[best]:.1%}"], size=11, offset=(width / 2, 0), bold=True),
    ]


def draw_canvas(moment: CnnMoment, view: View) -> Scene:
    shown, job = shown_at(moment), moment.job
    stacks = stacks_of(shown.design, view.width, view.height)
    marks = _titles(shown, stacks)
    across, down = stacks[0].centres[0]
    marks += crisp(shade(shown.maps[0][0]), across, down, stacks[0].side, "grey")
    words = [shown.title, *([] if shown.truth is None else [f"class {shown.truth}"])]
    below = [(across, down + stacks[0].side / 2 + 14 + 15 * i) for i in range(len(words))]
    marks.append(Labels(np.array(below), words, "muted", 11, room=stacks[0].width))
    for stack, maps in zip(stacks[1:-1], shown.maps[1:-1], strict=True):
        marks.append(Tiles(stack.centres, shade(maps, maps.max()), stack.side, "heat"))
    starts = stacks[-1].centres - (OUTPUT_WIDTH / 2 - 28, 0)
    marks += bars(shown.chances, job.data.classes, starts, OUTPUT_WIDTH - 36)
    if moment.name in ("loss", "backward") or shown.unit is None:
        marks += _batch_strip(moment, view)
    else:
        marks += _field(shown, shown.unit, stacks) + _window_strip(shown, shown.unit, view)
    scored = survey_at(moment, view)
    return Scene(
        marks,
        view.pixels,
        caption="Each square is one filter's map. Click or drag over them to see a sum.",
        facts=[
            ("reads", job.data.classes[shown.chances.argmax()]),
            (f"accuracy on {scored.words}", f"{scored.accuracies[0]:.1%}"),
        ],
        click="unit",
        rough=scored.rough,
    )


def _titles(shown: Shown, stacks: Sequence[Stack]) -> list[Mark]:
    names = ["Image", *(TITLES[layer.kind] for layer in shown.design.layers)]
    xy, room = np.array([(stack.middle, 14.0) for stack in stacks]), stacks[0].width
    shapes = [shape_words(shape) for shape in shown.design.shapes]
    return [
        Labels(xy, names, bold=True, room=room),
        Labels(xy, shapes, "muted", 11, offset=(0, 16), room=room),
    ]


def _field(shown: Shown, unit: Unit, stacks: Sequence[Stack]) -> list[Mark]:
    """The unit, the windows that it reads, and its receptive field in the image."""
    own = stacks[unit.layer + 1].boxes(shown.window(unit, unit.layer + 1))[unit.map]
    if unit.layer == len(shown.design.layers) - 1:
        own[:, 0] = stacks[-1].middle + np.array([-0.45, 0.45]) * OUTPUT_WIDTH
    read = stacks[unit.layer].boxes(shown.window(unit, unit.layer))
    if shown.design.layers[unit.layer].kind == "pool":
        read = read[[unit.map]]
    some = read[:: 1 + len(read) // 33]
    starts = np.column_stack([some[:, 1, 0], some[:, :, 1].mean(axis=1)])
    ends = np.broadcast_to((own[0, 0], own[:, 1].mean()), starts.shape)
    return [
        Lines(np.stack([starts, ends], axis=1), "warning", opacity=0.45, flow=1),
        Boxes(read, "warning", radius=0),
        Boxes(stacks[0].boxes(shown.window(unit, 0)), "warning", 2, 0.12, radius=0),
        Boxes(own[None] + np.array([[-2], [2]]), "warning", 2, radius=0),
    ]


def _window_strip(shown: Shown, unit: Unit, view: View) -> list[Mark]:
    """The window, the weights and their products, for the map that counts most."""
    layer, window = shown.design.layers[unit.layer], shown.inputs(unit)
    top, pictures = float(shown.maps[unit.layer].max()), []
    palette: Palette = "heat" if unit.layer else "grey"
    if layer.kind == "pool":
        pictures.append((f"window in map {unit.map + 1}", shade(window[0], top), palette))
    elif window[0].size > 1:
        weights = shown.parameters(unit.layer)[0][unit.map].reshape(window.shape)
        most = int(np.abs((weights * window).sum(axis=(1, 2))).argmax())
        name = f"map {most + 1} of {len(window)}" if len(window) > 1 else "window"
        pictures += [
            (name, shade(window[most], top), palette),
            ("weights", signed_shade(weights[most]), "signed"),
            ("products", signed_shade(weights[most] * window[most]), "signed"),
        ]
    xs = view.width / 2 + 96 * (np.arange(len(pictures)) - (len(pictures) - 1) / 2)
    y = view.height - FOOT + 10 + PATCH / 2
    marks: list[Mark] = []
    for x, sign, (name, codes, colours) in zip(xs, ("", "×", "="), pictures, strict=False):
        marks += crisp(codes, x, y, PATCH, colours)
        marks.append(text_at(x, y + PATCH / 2 + 11, name, "muted", 11))
        marks.append(text_at(x - 48, y, sign, "muted", 16))
    return marks


def _batch_strip(moment: CnnMoment, view: View) -> list[Mark]:
    images = last_batch(moment).images.numpy()[:, 0]
    count = min(len(images), max(1, (view.width - 16) // 36))
    xs = view.width / 2 + 36 * (np.arange(count) - (count - 1) / 2)
    y = view.height - FOOT + 40.0
    augmented = ", augmented" if moment.job.settings.augment else ""
    words = f"this batch{augmented}: {count} of {len(images)}"
    return [
        Tiles(np.column_stack([xs, np.full(count, y)]), shade(images[:count]), 32, "grey"),
        text_at(view.width / 2, y + 28, words, "muted", 11),
    ]
