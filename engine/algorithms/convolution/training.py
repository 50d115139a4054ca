"""An image as numbers, the kernel's slide across it, and pooling."""

from dataclasses import dataclass

import numpy as np

from chalkstep.engine.algorithms.convolution.settings import PRESETS, ConvolutionSettings
from chalkstep.engine.algorithms.convolution.textbook import pad, pool, weighted_sums
from chalkstep.engine.base.arrays import Bytes, Floats
from chalkstep.engine.base.errors import Fix, InputError
from chalkstep.engine.contract.records import State
from chalkstep.engine.data.dataset import Dataset

LUMA = np.array([0.299, 0.587, 0.114])  # how bright red, green and blue look


@dataclass(frozen=True, eq=False, kw_only=True)
class Slide(State):
    """The whole answer. Each step reveals a cell of `sums`, and then of `pooled`."""

    colours: Bytes  # (rows, columns, 3): the image before it is made grey or binary
    padded: Floats  # (channels, rows, columns)
    shares: Floats  # each channel's part of the feature map
    sums: Floats  # the feature map
    pooled: Floats  # empty without pooling

    @property
    def outputs(self) -> Floats:
        return np.append(self.sums, self.pooled)


def picture_of(dataset: Dataset, longest: int) -> Bytes:
    """The data set's picture, shrunk if need be by averaging."""
    from PIL import Image

    height, width = dataset.layout.height, dataset.layout.width
    if len(dataset.table) != height * width or len(dataset.table.columns) < 3:
        raise InputError(
            f"A picture of {height} × {width} needs a row of three colours for every pixel.",
            Fix("Load the example", command="example"),
        )
    values = np.column_stack([column.values for column in dataset.table.columns[:3]])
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


def work_out(settings: ConvolutionSettings, dataset: Dataset) -> Slide:
    if is_drawn(settings, dataset):
        colours = np.array(settings.image, dtype=np.uint8)
    else:
        colours = picture_of(dataset, settings.size)
    padded = pad(channels_of(colours, settings.colour), settings.padding)
    _check_kernel(settings, *colours.shape[:2])
    shares = weighted_sums(padded, np.array(settings.kernel, dtype=float), settings.stride)
    sums, pooled = shares.sum(axis=0), np.empty((0, 0))
    if settings.pooling != "none":
        _check_pool(settings.pool_size, *sums.shape)
        pooled = pool(sums, settings.pool_size, settings.pooling)
    return Slide(colours=colours, padded=padded, shares=shares, sums=sums, pooled=pooled)


def _check_kernel(settings: ConvolutionSettings, rows: int, columns: int) -> None:
    side, shortest = len(settings.kernel), min(rows, columns)
    if shortest + 2 * settings.padding < side:
        enough = (side - shortest + 1) // 2
        usual = Fix("Use a 3 × 3 kernel", {"kernel": PRESETS["Vertical edges"]})
        raise InputError(
            f"A {side} × {side} kernel does not fit on a {rows} × {columns} image: N − K + 2P = "
            f"{shortest} − {side} + 2 × {settings.padding} is below 0.",
            Fix(f"Pad by {enough}", {"padding": enough}),
            *([usual] if side > 3 else []),
        )


def _check_pool(size: int, rows: int, columns: int) -> None:
    if min(rows, columns) < size:
        raise InputError(
            f"A {size} × {size} pooling window does not fit on the {rows} × {columns} feature map. "
            "A smaller stride or more padding gives a larger map.",
            Fix("Turn pooling off", {"pooling": "none"}),
        )
