"""An image as numbers, the kernel's slide across it, and pooling."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.algorithms.convolution.settings import PRESETS, ConvolutionSettings
from chalkstep.engine.algorithms.convolution.textbook import pad, pool, weighted_sums
from chalkstep.engine.base.arrays import Bytes, Floats
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.contract.records import State
from chalkstep.engine.data.dataset import Dataset
from chalkstep.engine.data.media import FRAMES

LUMA = np.array([0.299, 0.587, 0.114])  # how bright red, green and blue look


@dataclass(frozen=True, eq=False, kw_only=True)
class Slide(State):
    """The whole answer. Each step reveals a cell of `sums`, and then of `pooled`."""

    colours: (
        Bytes  # (rows, columns, 3): the image before it is made grey or binary, or three frames
    )
    padded: Floats  # (channels, rows, columns)
    shares: Floats  # each channel's part of the feature map
    sums: Floats  # the feature map
    pooled: Floats  # empty without pooling

    @property
    def outputs(self) -> Floats:
        return np.append(self.sums, self.pooled)


def is_animated(dataset: Dataset) -> bool:
    return dataset.table.names[3:6] == FRAMES


def picture_of(dataset: Dataset, longest: int, *, frames: bool = False) -> Bytes:
    """The data set's picture or an animation's frames, shrunk if need be by averaging."""
    from PIL import Image

    height, width = dataset.layout.height, dataset.layout.width
    if len(dataset.table) != height * width or len(dataset.table.columns) < 3:
        raise InputError(
            f"A picture of {height} × {width} needs a row of three colours for every pixel.",
            Fix("Load the example", command="example"),
        )
    columns = dataset.table.columns[3:6] if frames else dataset.table.columns[:3]
    values = np.column_stack([column.values for column in columns])
    pixels = np.nan_to_num(values).clip(0, 255).astype(np.uint8).reshape(height, width, 3)
    share = min(1.0, longest / max(height, width))
    size = max(1, round(width * share)), max(1, round(height * share))
    return np.array(Image.fromarray(pixels).resize(size, Image.Resampling.BOX))


def is_drawn(settings: ConvolutionSettings, dataset: Dataset) -> bool:
    return bool(settings.image) and settings.drawn_on in ("", dataset.name)


def channels_of(colours: Bytes, colour: str) -> Floats:
    """(channels, rows, columns). A binary pixel is 1 if it is over half the brightest."""
    if colour == "rgb":
        return np.moveaxis(colours, -1, 0).astype(float)
    grey: Floats = np.rint(colours @ LUMA)[None]
    return grey if colour == "grey" else (grey > grey.max() / 2).astype(float)


def numbers_of(colours: Bytes, settings: ConvolutionSettings) -> Floats:
    """What the kernel slides over, before padding: (channels, rows, columns)."""
    if settings.input == "signal":
        return np.array([[settings.signal]], dtype=float)
    return channels_of(colours, "rgb" if settings.input == "video" else settings.colour)


def _colours(settings: ConvolutionSettings, dataset: Dataset) -> Bytes:
    if settings.input == "signal":
        return np.zeros((1, len(settings.signal), 3), dtype=np.uint8)  # only its shape counts
    if settings.input == "video" and is_animated(dataset):
        return picture_of(dataset, settings.size, frames=True)
    drawn = is_drawn(settings, dataset)
    still = np.array(settings.image, np.uint8) if drawn else picture_of(dataset, settings.size)
    return _with_spot(still) if settings.input == "video" else still


def _with_spot(still: Bytes) -> Bytes:
    """Three grey frames, in which a spot moves to the right."""
    rows, columns, _ = still.shape
    frames = np.repeat(channels_of(still, "grey")[0, ..., None], 3, axis=-1).astype(np.uint8)
    row, places = rows // 8, np.arange(1, 4) * columns // 4
    frames[row, places, range(3)] = 255 if frames[row].mean() < 128 else 0
    return frames


def work_out(settings: ConvolutionSettings, dataset: Dataset) -> Slide:
    colours = _colours(settings, dataset)
    padded = pad(numbers_of(colours, settings), settings.rings)
    _check_kernel(settings, *colours.shape[:2])
    shares = weighted_sums(padded, settings.kernels, settings.stride)
    sums, pooled = shares.sum(axis=0), np.empty((0, 0))
    if settings.pooling != "none":
        _check_pool(settings, *sums.shape)
        pooled = pool(sums, settings.pool_sides, settings.pooling, settings.adaptive)
    return Slide(colours=colours, padded=padded, shares=shares, sums=sums, pooled=pooled)


def _check_kernel(settings: ConvolutionSettings, rows: int, columns: int) -> None:
    (high, side), signal = settings.weights.shape, settings.input == "signal"
    shortest = columns if signal else min(rows, columns)
    if shortest + 2 * settings.padding < side:
        enough = (side - shortest + 1) // 2
        usual = Fix("Use a 3 × 3 kernel", {"kernel": PRESETS["Vertical edges"]})
        raise InputError(
            f"A {high} × {side} kernel does not fit on a {rows} × {columns} "
            f"{'signal' if signal else 'picture'}: N − K + 2P = "
            f"{shortest} − {side} + 2 × {settings.padding} is below 0.",
            Fix(f"Pad by {enough}", {"padding": enough}),
            *([usual] if high > 3 else []),
        )


def _check_pool(settings: ConvolutionSettings, rows: int, columns: int) -> None:
    high, wide = settings.pool_sides
    if not settings.adaptive and (rows < high or columns < wide):
        raise InputError(
            f"A {high} × {wide} pooling window does not fit on the {rows} × {columns} feature map. "
            "A smaller stride or more padding gives a larger map.",
            Fix("Turn pooling off", {"pooling": "none"}),
        )
