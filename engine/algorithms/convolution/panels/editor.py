"""Painting the image and typing the kernel."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from chalkstep.engine.algorithms.convolution.panels.grids import BAR, Grid, canvas_areas
from chalkstep.engine.algorithms.convolution.selection import SlideMoment
from chalkstep.engine.algorithms.convolution.settings import COLOURS, LARGEST_WEIGHT, LONGEST_KERNEL
from chalkstep.engine.algorithms.convolution.training import LUMA, is_drawn
from chalkstep.engine.scene.geometry import View
from chalkstep.engine.scene.marks import Button, Dial, Focus, Mark
from chalkstep.engine.scene.shapes import option, text_at

BRUSHES = {"White": (255, 255, 255), "Black": (0, 0, 0)}
ROOMY = 556  # pixels across, for the brush's three levels beside the channels' names


def toolbar(moment: SlideMoment, view: View, channel: int) -> list[Mark]:
    settings, y = moment.job.settings, BAR / 2
    marks: list[Mark] = []
    if settings.input != "picture":
        for place, name in enumerate(settings.channels):
            tip, show = f"Show the {name} frame.", {"channel": place}
            button = Button((44 + 72 * place, y), f"Frame {place + 1}", tip, show, 68)
            marks += option(button, chosen=place == channel)
        return marks
    for place, (name, brush) in enumerate(BRUSHES.items()):
        button = Button((34 + 52 * place, y), name, f"Paint {brush[0]}s.", {"brush": brush}, 48)
        marks += option(button, chosen=brush == settings.brush)
    if settings.colour == "grey":
        marks.append(Dial((136, y), round(LUMA @ settings.brush), Focus("brush", ()), width=42))
    for place, name in enumerate(COLOURS if settings.colour == "rgb" else ()):
        level = settings.brush[place]
        tip, show = f"Show the {name} numbers.", {"channel": place}
        if view.width < ROOMY:
            button = Button((128 + 26 * place, y), name[0].upper(), tip, show, 22)
        else:
            marks.append(Dial((132 + 40 * place, y), level, Focus("brush", (place,)), width=36))
            at = (view.width / 2 - 26 + 50 * place, y)
            button = Button(at, name.capitalize(), tip, show, 46)
        marks += option(button, chosen=place == channel)
    rows, columns, _ = moment.state.colours.shape
    blank = {"image": ((0,) * columns,) * rows, "drawn_on": moment.job.dataset.name}
    restore = {"image": ()} if is_drawn(settings, moment.job.dataset) else {}
    return [
        *marks,
        Button((view.width - 104, y), "Clear", "Make every pixel 0, to draw your own.", blank, 52),
        Button((view.width - 42, y), "Restore", "Go back to the picture.", restore, 64),
    ]


def kernel_editor(moment: SlideMoment, view: View) -> list[Mark]:
    settings, area = moment.job.settings, canvas_areas(view)["kernel"]
    kernel, rows = settings.weights, int(settings.input != "signal")  # to drop or add
    side, grid = kernel.shape[1], Grid.within(area, kernel.shape, widest=1.6)
    (x, _), y = area.centre, grid.top - 12
    smaller, larger = kernel[: len(kernel) - rows, :-1], np.pad(kernel, ((0, rows), (0, 1)))
    less = settings.with_weights(smaller) if side > 1 else {}
    more = settings.with_weights(larger) if side < LONGEST_KERNEL else {}
    resizers = (
        Button((x - 56, y - 1), "−", "Drop the last weights.", less),
        Button((x + 56, y - 1), "+", "Make it larger, with zeros.", more),
    )
    dials = zip(grid.centres.tolist(), np.ndenumerate(kernel), strict=True)
    return [
        grid.signed(kernel)[0],
        text_at(x, y, f"Kernel {len(kernel)} × {side}", bold=True),
        *(resizers if area.width > 132 else ()),  # the title and a button on each side
        *(
            Dial((at[0], at[1]), float(weight), Focus("weight", cell), width=grid.width - 5)
            for at, (cell, weight) in dials
        ),
    ]


def react(moment: SlideMoment, handle: Focus, xy: tuple[float, float]) -> Mapping[str, Any] | None:
    settings = moment.job.settings
    if handle.kind == "weight":
        kernel = settings.weights
        if not all(np.less(handle.key, kernel.shape)):  # it has shrunk since the dial was drawn
            return None
        kernel[handle.key] = np.clip(xy[0], -LARGEST_WEIGHT, LARGEST_WEIGHT)
        return settings.with_weights(kernel)
    if handle.kind == "brush":
        brush = np.array(settings.brush)
        brush[handle.key] = np.clip(xy[0], 0, 255).round()  # an empty key sets all three
        return {"brush": brush.tolist()}
    if settings.input != "picture":
        return None
    grid = Grid.within(canvas_areas(moment.canvas)["image"], moment.state.padded.shape)
    colours = moment.state.colours.copy()
    for place in np.linspace(moment.dragged_from or xy, xy, 40):
        row, column = np.subtract(grid.cell_at(place), settings.padding)
        if 0 <= row < colours.shape[0] and 0 <= column < colours.shape[1]:
            colours[row, column] = settings.brush
    if np.array_equal(colours, moment.state.colours):
        return None
    return {"image": colours.tolist(), "drawn_on": moment.job.dataset.name}
