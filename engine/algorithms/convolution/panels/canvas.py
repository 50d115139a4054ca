"""The sliding kernel, the whole picture filtered, its channels, and the sizes."""

from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.convolution.explain import size_lines
from chalkstep.engine.algorithms.convolution.panels.editor import kernel_editor, toolbar
from chalkstep.engine.algorithms.convolution.panels.grids import Grid, canvas_areas
from chalkstep.engine.algorithms.convolution.selection import CHANNELS, SlideMoment, Spot, spot_of
from chalkstep.engine.algorithms.convolution.settings import Kernel
from chalkstep.engine.algorithms.convolution.textbook import convolve
from chalkstep.engine.algorithms.convolution.training import (
    channels_of,
    is_drawn,
    picture_of,
)
from chalkstep.engine.base.arithmetic import counted, figure
from chalkstep.engine.base.arrays import Bytes, Floats
from chalkstep.engine.contract.canvas import signed_codes
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.scene.geometry import Rect, View
from chalkstep.engine.scene.marks import Boxes, Image, Key, Labels, Lines, Mark, Scene

WHOLE_SIDE = 160  # pixels of the picture in its own panel
SIGNS = (Key("positive", "plus", "circle"), Key("negative", "minus", "circle"))


def _size(values: Floats | Bytes) -> str:
    return f"{values.shape[0]} × {values.shape[1]}"


def _as_seen(channels: Floats, colour: str) -> Bytes:
    """True colour, with rows from the bottom."""
    levels = np.moveaxis(channels, 0, -1)[::-1] * (255 if colour == "binary" else 1)
    return np.broadcast_to(levels, (*levels.shape[:2], 3)).astype(np.uint8)


def _pixels(moment: SlideMoment, grid: Grid, channel: int) -> list[Mark]:
    """One channel's numbers, over a tint pale enough to read them on."""
    padded, settings = moment.state.padded, moment.job.settings
    inside = np.pad(np.ones(moment.state.colours.shape[:2], dtype=bool), settings.padding)
    alone = padded * (np.arange(len(padded)) == channel)[:, None, None]
    return [
        Image(_as_seen(alone, settings.colour), grid.rect, smooth=False, opacity=0.42),
        Boxes(grid.cells[~inside.ravel()], "paper", 0, 1.0, radius=0),
        Boxes(grid.cells, "faint", radius=0),
        grid.numbers(padded[channel], inside),
        grid.numbers(padded[channel], ~inside, "muted"),
    ]


def _window(grid: Grid, spot: Spot, name: str) -> Boxes:
    corners = grid.block(spot.top, spot.left, *spot.window.shape)
    return Boxes(corners, "accent", 3, radius=2, id=name)


def _outputs(grid: Grid, values: Floats, first: int, spot: Spot, *, own: bool) -> list[Mark]:
    """A map whose cells are outputs `first` onwards. `own` says that the spot is among them."""
    keys = first + np.arange(values.size)
    shown = (keys < spot.known).reshape(values.shape)
    if own and spot.summed:
        shown[spot.row, spot.column] = True
    shading, _, numbers = grid.signed(values, shown)
    return [shading, Boxes(grid.cells, "faint", radius=0, pick="output", keys=keys), numbers]


def draw_canvas(moment: SlideMoment, view: View) -> Scene:
    state, settings, spot = moment.state, moment.job.settings, spot_of(moment)
    areas, kernel = canvas_areas(view), np.array(settings.kernel, dtype=float)
    image = Grid.within(areas["image"], state.padded.shape)
    sums = Grid.within(areas["sums"], state.sums.shape, widest=1.2)
    pooled = Grid.within(areas["pooled"], state.pooled.shape, widest=1.6)
    name = f"{CHANNELS[spot.channel].capitalize()} channel" if settings.colour == "rgb" else "Image"
    marks = [
        *toolbar(moment, view, spot.channel),
        image.title(f"{name} {_size(state.colours)}" + (", padded" if settings.padding else "")),
        *_pixels(moment, image, spot.channel),
        sums.title(f"Feature map {_size(state.sums)}"),
        *_outputs(sums, state.sums, 0, spot, own=not spot.pooling),
        *kernel_editor(moment, view),
    ]
    if state.pooled.size:
        marks.append(pooled.title(f"Pooled {_size(state.pooled)}"))
        marks += _outputs(pooled, state.pooled, state.sums.size, spot, own=spot.pooling)
    source, target = (sums, pooled) if spot.pooling else (image, sums)
    window, cell = _window(source, spot, "window"), target.block(spot.row, spot.column, 1, 1)
    marks += [window, Boxes(cell, "accent", 3, radius=2, id="cell")]
    if not spot.pooling:
        products = Grid.within(areas["products"], kernel.shape, widest=1.6)
        marks += [products.title("Window × kernel"), *products.signed(spot.window * kernel)]
        middle = products.rect.centre[1]
        marks.append(
            Lines(_arrow(image.rect.right, sums.left, image.top - 11), "muted", arrow=True)
        )
        gap = _arrow(areas["kernel"].right - 16, products.left + 6, middle)
        marks.append(Lines(gap, "muted", arrow=True))
    value = (state.pooled if spot.pooling else state.sums)[spot.row, spot.column]
    return Scene(
        marks,
        view.pixels,
        caption="Drag on the image to paint. Type over a weight. Click an output to see its sum.",
        legend=SIGNS,
        facts=[
            ("outputs", f"{spot.known} of {len(state.outputs)}"),
            ("this one", figure(value) if spot.summed else "…"),
        ],
        click="paint",
    )


def _arrow(left: float, right: float, y: float) -> Floats:
    middle = (left + right) / 2
    return np.array([[[middle - 7, y], [middle + 5, y]]])


def _side_by_side(view: View, count: int) -> list[Rect]:
    edges = np.linspace(0, view.width, count + 1).tolist()
    return [Rect(edges[i], edges[i + 1], view.height - 4, 4) for i in range(count)]


def draw_channels(moment: SlideMoment, view: View) -> Scene:
    spot, marks = spot_of(moment), list[Mark]()
    for channel, area in enumerate(_side_by_side(view, len(moment.state.padded))):
        grid = Grid.within(area.resized(area.width + 14, area.height), moment.state.padded.shape)
        marks += [grid.title(CHANNELS[channel].capitalize()), *_pixels(moment, grid, channel)]
        if not spot.pooling:
            share = figure(moment.state.shares[channel, spot.row, spot.column])
            below = np.array([[area.centre[0], grid.rect.bottom + 14]])
            marks += [_window(grid, spot, CHANNELS[channel]), Labels(below, [f"sum {share}"])]
    caption = "A colour image is three grids. The kernel weighs each, and the three sums are added."
    return Scene(marks, view.pixels, caption=caption)


def _filtered(colours: Bytes, colour: str, kernel: Kernel) -> tuple[Bytes, Bytes]:
    """A picture, and its feature map at stride 1. The edge is repeated, to keep the size."""
    channels, ring = channels_of(colours, colour), (len(kernel) // 2, (len(kernel) - 1) // 2)
    padded = np.pad(channels, ((0, 0), ring, ring), mode="edge")
    sums = convolve(padded, np.array(kernel, dtype=float))
    if (gain := float(np.sum(kernel))) > 0.5:  # it keeps the brightness, so it makes a picture
        levels = (sums / gain / len(channels) * (255 if colour == "binary" else 1)).clip(0, 255)
        return _as_seen(channels, colour), _as_seen(levels[None], "grey")
    strong = float(np.percentile(np.abs(sums), 99)) or 1.0
    return _as_seen(channels, colour), signed_codes(sums[::-1] / strong)


@lru_cache(maxsize=1)
def _whole(dataset: Dataset, colour: str, kernel: Kernel) -> tuple[Bytes, Bytes]:
    return _filtered(picture_of(dataset, WHOLE_SIDE), colour, kernel)


def draw_whole(moment: SlideMoment, view: View) -> Scene:
    settings, dataset = moment.job.settings, moment.job.dataset
    if is_drawn(settings, dataset):
        pictures = _filtered(moment.state.colours, settings.colour, settings.kernel)
    else:
        pictures = _whole(dataset, settings.colour, settings.kernel)
    marks: list[Mark] = []
    titles = ("Picture", "After the kernel")
    for area, codes, title in zip(_side_by_side(view, 2), pictures, titles, strict=True):
        rows, columns = codes.shape[:2]
        zoom = max(0.01, min((area.width - 16) / columns, (view.height - 32) / rows))
        left, top = area.centre[0] - zoom * columns / 2, (view.height + 20 - zoom * rows) / 2
        grid = Grid(left, top, rows, columns, zoom, zoom)
        frame = Boxes(grid.block(0, 0, rows, columns), "faint", radius=0)
        marks += [grid.title(title), Image(codes, grid.rect, "signed", smooth=False), frame]
    caption = "The same kernel at every pixel of the picture, with its edge repeated."
    return Scene(marks, view.pixels, caption=caption, legend=SIGNS if pictures[1].ndim == 2 else ())


def draw_sizes(moment: SlideMoment, view: View) -> Scene:
    state, settings = moment.state, moment.job.settings
    depth, side, size = len(state.padded), len(settings.kernel), settings.pool_size
    numbers = counted(state.colours[..., :depth].size, "number")
    lines = size_lines(state, settings)
    if any((count - side) % settings.stride for count in state.padded.shape[1:]):
        lines.append("The stride does not fit evenly, so the last cells are never read.")
    sections = {
        f"Image {_size(state.colours)}": [f"{counted(depth, 'channel')}, {numbers}"],
        f"Feature map {_size(state.sums)}": ["⌊(N − K + 2P) / S⌋ + 1", *lines],
    }
    if state.pooled.size:
        pairs = dict(zip(state.sums.shape, state.pooled.shape, strict=True)).items()
        lines = [",  ".join(f"⌊{before} / {size}⌋ = {after}" for before, after in pairs)]
        if any(count % size for count in state.sums.shape):
            lines.append("Cells that do not fill a window are dropped.")
        sections[f"Pooled {_size(state.pooled)}"] = lines
    marks: list[Mark] = []
    y, pitch = 14.0, min(22.0, view.height / 12.5)
    for title, texts in sections.items():
        xy = np.column_stack([np.full(len(texts) + 1, 12.0), y + pitch * np.arange(len(texts) + 1)])
        marks.append(Labels(xy[:1], [title], align="left", bold=True))
        marks.append(Labels(xy[1:], texts, align="left", offset=(12, 0), room=view.width - 28))
        y += pitch * (len(texts) + 1.4)
    caption = (
        "N is the image's side, K the kernel's, P the padding and S the stride. ⌊ ⌋ rounds down."
    )
    return Scene(marks, view.pixels, caption=caption)
