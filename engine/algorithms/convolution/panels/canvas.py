"""The sliding kernel, the whole picture filtered, its channels, and the sizes."""

from functools import lru_cache

import numpy as np

from chalkstep.engine.algorithms.convolution.explain import size_lines
from chalkstep.engine.algorithms.convolution.panels.editor import kernel_editor, toolbar
from chalkstep.engine.algorithms.convolution.panels.grids import Grid, canvas_areas
from chalkstep.engine.algorithms.convolution.selection import SlideMoment, Spot, spot_of
from chalkstep.engine.algorithms.convolution.settings import ConvolutionSettings, Kernel
from chalkstep.engine.algorithms.convolution.textbook import convolve
from chalkstep.engine.algorithms.convolution.training import (
    channels_of,
    is_animated,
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
    rings = [(ring, ring) for ring in settings.rings]
    inside = np.pad(np.ones(moment.state.colours.shape[:2], dtype=bool), rings)
    if settings.input == "signal":
        tint = grid.signed(padded[0])[0]
    else:
        alone = padded * (np.arange(len(padded)) == channel)[:, None, None]
        seen = (
            _as_seen(padded[[channel]], "grey")
            if settings.input == "video"
            else _as_seen(alone, settings.colour)
        )
        tint = Image(seen, grid.rect, smooth=False, opacity=0.42)
    return [
        tint,
        Boxes(grid.cells[~inside.ravel()], "paper", 0, 1.0, radius=0),
        Boxes(grid.cells, "faint", radius=0),
        grid.numbers(padded[channel], inside),
        grid.numbers(padded[channel], ~inside, "muted"),
    ]


def _channel_name(settings: ConvolutionSettings, channel: int) -> str:
    if settings.input == "picture":
        return (
            f"{settings.channels[channel].capitalize()} channel" if settings.channels else "Picture"
        )
    return f"Frame {channel + 1}" if settings.input == "video" else "Signal"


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
    signal = settings.input == "signal"
    areas, kernel = canvas_areas(view, signal=signal), settings.kernels[spot.channel]
    image = Grid.within(areas["image"], state.padded.shape)
    sums = Grid.within(areas["sums"], state.sums.shape, widest=1.2)
    pooled = Grid.within(areas["pooled"], state.pooled.shape, widest=1.6)
    name = _channel_name(settings, spot.channel)
    times = (
        f" × {figure(settings.frame_weights[spot.channel], 2)}" if settings.input == "video" else ""
    )
    paint = "Drag on the picture to paint. " if settings.input == "picture" else ""
    marks = [
        *toolbar(moment, view, spot.channel),
        image.title(
            f"{name}{',' if settings.input == 'video' else ''} {_size(state.colours)}"
            + (", padded" if settings.padding else "")
        ),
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
        marks += [products.title(f"Window × kernel{times}"), *products.signed(spot.window * kernel)]
        middle = products.rect.centre[1]
        if not signal:
            across = _arrow(image.rect.right, sums.left, image.top - 11)
            marks.append(Lines(across, "muted", arrow=True))
        gap = _arrow(areas["kernel"].right - 16, products.left + 6, middle)
        marks.append(Lines(gap, "muted", arrow=True))
    value = (state.pooled if spot.pooling else state.sums)[spot.row, spot.column]
    return Scene(
        marks,
        view.pixels,
        caption=f"{paint}Type over a weight. Click an output to see its sum.",
        legend=SIGNS,
        facts=[
            ("outputs", f"{spot.known} of {len(state.outputs)}"),
            ("this one", figure(value) if spot.summed else "…"),
        ],
        click="paint" if paint else None,
    )


def _arrow(left: float, right: float, y: float) -> Floats:
    middle = (left + right) / 2
    return np.array([[[middle - 7, y], [middle + 5, y]]])


def _side_by_side(view: View, count: int) -> list[Rect]:
    edges = np.linspace(0, view.width, count + 1).tolist()
    return [Rect(edges[i], edges[i + 1], view.height - 4, 4) for i in range(count)]


def draw_channels(moment: SlideMoment, view: View) -> Scene:
    settings, spot, marks = moment.job.settings, spot_of(moment), list[Mark]()
    for channel, area in enumerate(_side_by_side(view, len(moment.state.padded))):
        grid = Grid.within(area.resized(area.width + 14, area.height), moment.state.padded.shape)
        name = _channel_name(settings, channel).removesuffix(" channel")
        marks += [grid.title(name), *_pixels(moment, grid, channel)]
        if not spot.pooling:
            share = figure(moment.state.shares[channel, spot.row, spot.column])
            below = np.array([[area.centre[0], grid.rect.bottom + 14]])
            marks += [_window(grid, spot, name), Labels(below, [f"sum {share}"])]
    what = "This video" if settings.input == "video" else "A colour picture"
    caption = f"{what} is three grids. The kernel weighs each, and the three sums are added."
    return Scene(marks, view.pixels, caption=caption)


def _after(channels: Floats, kernel: Kernel, gain: float, scale: float) -> Bytes:
    """The feature map at stride 1. The edge is repeated, to keep the size.

    The channels add up to `gain` times a picture, which `scale` brings to 0…255.
    """
    ring = len(kernel) // 2, (len(kernel) - 1) // 2
    padded = np.pad(channels, ((0, 0), ring, ring), mode="edge")
    sums = convolve(padded, np.array(kernel, dtype=float))
    if (whole := gain * float(np.sum(kernel))) > 0.5 * max(gain, 1):  # it keeps the brightness
        return _as_seen((sums / whole * scale).clip(0, 255)[None], "grey")
    strong = float(np.percentile(np.abs(sums), 99) or np.abs(sums).max()) or 1.0
    return signed_codes(sums[::-1] / strong)


def _filtered(colours: Bytes, colour: str, kernel: Kernel) -> dict[str, Bytes]:
    channels = channels_of(colours, colour)
    after = _after(channels, kernel, len(channels), 255 if colour == "binary" else 1)
    return {"Picture": _as_seen(channels, colour), "After the kernel": after}


@lru_cache(maxsize=1)
def _whole(dataset: Dataset, colour: str, kernel: Kernel) -> dict[str, Bytes]:
    return _filtered(picture_of(dataset, WHOLE_SIDE), colour, kernel)


@lru_cache(maxsize=1)
def _animation(dataset: Dataset) -> Bytes:
    return picture_of(dataset, WHOLE_SIDE, frames=True)


def _video(moment: SlideMoment) -> dict[str, Bytes]:
    settings, dataset = moment.job.settings, moment.job.dataset
    frames = channels_of(
        _animation(dataset) if is_animated(dataset) else moment.state.colours, "rgb"
    )
    # Weighing the frames first gives the same sums as a kernel for each.
    mixed = np.tensordot(settings.frame_weights, frames, 1)[None]
    gain = sum(settings.frame_weights)
    seen = {f"Frame {place}": _as_seen(one[None], "grey") for place, one in enumerate(frames, 1)}
    return seen | {"After": _after(mixed, settings.kernel, gain, 1)}


def draw_whole(moment: SlideMoment, view: View) -> Scene:
    settings, dataset = moment.job.settings, moment.job.dataset
    if settings.input == "video":
        pictures = _video(moment)
    elif settings.input == "signal" or is_drawn(settings, dataset):  # neither reads the table
        pictures = _filtered(moment.state.colours, settings.colour, settings.kernel)
    else:
        pictures = _whole(dataset, settings.colour, settings.kernel)
    marks: list[Mark] = []
    areas = _side_by_side(view, len(pictures))
    for area, (title, codes) in zip(areas, pictures.items(), strict=True):
        rows, columns = codes.shape[:2]
        zoom = max(0.01, min((area.width - 16) / columns, (view.height - 32) / rows))
        left, top = area.centre[0] - zoom * columns / 2, (view.height + 20 - zoom * rows) / 2
        grid = Grid(left, top, rows, columns, zoom, zoom)
        frame = Boxes(grid.block(0, 0, rows, columns), "faint", radius=0)
        marks += [grid.title(title), Image(codes, grid.rect, "signed", smooth=False), frame]
    caption = "The same kernel at every pixel of the picture, with its edge repeated."
    return Scene(marks, view.pixels, caption=caption, legend=SIGNS if codes.ndim == 2 else ())


def draw_sizes(moment: SlideMoment, view: View) -> Scene:
    state, settings = moment.state, moment.job.settings
    depth, side, size = len(state.padded), settings.weights.shape[1], settings.pool_size
    first = int(settings.input == "signal")  # of the sides that the kernel moves along
    numbers = counted(state.colours[..., :depth].size, "number")
    lines = size_lines(state, settings)
    if any((count - side) % settings.stride for count in state.padded.shape[1 + first :]):
        lines.append("The stride does not fit evenly, so the last cells are never read.")
    sections = {
        f"{'Signal' if first else 'Picture'} {_size(state.colours)}": [
            f"{counted(depth, 'frame' if settings.input == 'video' else 'channel')}, {numbers}"
        ],
        f"Feature map {_size(state.sums)}": ["⌊(N − K + 2P) / S⌋ + 1", *lines],
    }
    if state.pooled.size and settings.adaptive:
        sections[f"Pooled {_size(state.pooled)}"] = ["Adaptive: this size, whatever the map's."]
    elif state.pooled.size:
        pairs = dict(zip(state.sums.shape[first:], state.pooled.shape[first:], strict=True)).items()
        lines = [",  ".join(f"⌊{before} / {size}⌋ = {after}" for before, after in pairs)]
        if any(count % size for count in state.sums.shape[first:]):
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
        "N is the picture's side, K the kernel's, P the padding, S the stride. ⌊ ⌋ rounds down."
    )
    return Scene(marks, view.pixels, caption=caption)
