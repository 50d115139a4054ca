"""The products, their sum, pooling, and the sizes."""

from functools import reduce
from operator import add

import numpy as np

from chalkstep.engine.algorithms.convolution.selection import CHANNELS, SlideMoment, Spot, spot_of
from chalkstep.engine.algorithms.convolution.settings import ConvolutionSettings
from chalkstep.engine.algorithms.convolution.training import Slide
from chalkstep.engine.base.arithmetic import call, dot, figure, num, total
from chalkstep.engine.base.explanation import Explanation, Worked

SUM = r"y = \sum_{i,j} x_{ij}\, k_{ij}"
POOLING = {
    "max": ("keeps the largest number", r"p = \max_{i,j}\, y_{ij}"),
    "average": ("takes the mean", r"p = \frac{1}{n} \sum_{i,j} y_{ij}"),
    "sum": ("adds the numbers", r"p = \sum_{i,j} y_{ij}"),
}
PIXELS = {
    "binary": "each 0 for dark or 1 for light",
    "grey": "each a brightness from 0 to 255",
    "rgb": "three for each pixel: its red, green and blue",
}
WRITTEN_OUT = 9  # terms of a sum


def size_lines(state: Slide, settings: ConvolutionSettings) -> list[str]:
    """The feature map's rows and columns, worked out. A square needs one line."""
    side, padding, stride = len(settings.kernel), settings.padding, settings.stride
    lines = [
        f"⌊({count} − {side} + 2 × {padding}) / {stride}⌋ + 1 = {answer}"
        for count, answer in zip(state.colours.shape, state.sums.shape, strict=False)
    ]
    if lines[0] == lines[1]:
        return [f"side = {lines[0]}"]
    return [f"rows = {lines[0]}", f"columns = {lines[1]}"]


def explain(moment: SlideMoment) -> Explanation:
    state, settings, spot = moment.state, moment.job.settings, spot_of(moment)
    if spot.pooling:
        return _pool(state, settings, spot)
    if moment.name == "start" and not spot.summed:
        return Explanation(
            f"An image is a grid of numbers, {PIXELS[settings.colour]}. The kernel slides over "
            "it and gives one number for each place where it fits.",
            [r"\text{side} = \lfloor (N - K + 2P) / S \rfloor + 1"],
            size_lines(state, settings),
        )
    kernel, pixels = np.array(settings.kernel, dtype=float).ravel(), spot.window.ravel()
    shares, rgb = state.shares[:, spot.row, spot.column], settings.colour == "rgb"
    name = CHANNELS[spot.channel] if rgb else "y"
    products = Worked(name, dot(pixels, kernel, show=WRITTEN_OUT), shares[spot.channel])
    place = f"row {spot.row + 1}, column {spot.column + 1}"
    if not spot.summed:
        return Explanation(
            f"The kernel lies on the window for {place}. Each {name if rgb else 'pixel'} value x "
            "is multiplied by the weight k that covers it.",
            [SUM],
            [products],
        )
    value = state.sums[spot.row, spot.column]
    if rgb:
        whole = Worked("y", reduce(add, map(num, shares, CHANNELS)), value)
        sentence = f"The three channels' sums add up to one number, at {place} of the feature map."
        return Explanation(sentence, [r"y = \sum_c \sum_{i,j} x_{cij}\, k_{ij}"], [products, whole])
    terms = pixels * kernel
    return Explanation(
        f"The products add up to {figure(value)}, at {place} of the feature map. It is large "
        "where the window looks like the kernel.",
        [SUM],
        [products, Worked("y", total(terms, lambda i: num(terms[i]), WRITTEN_OUT), value)],
    )


def _pool(state: Slide, settings: ConvolutionSettings, spot: Spot) -> Explanation:
    values, (words, formula) = spot.window.ravel(), POOLING[settings.pooling]
    summed = reduce(add, map(num, values))
    working = {"max": call("max", *values), "average": summed / len(values), "sum": summed}
    return Explanation(
        f"{settings.pooling.capitalize()} pooling {words} in each {settings.pool_size} × "
        f"{settings.pool_size} window of the feature map. It has no weights, and shrinks the map.",
        [formula],
        [Worked("p", working[settings.pooling], state.pooled[spot.row, spot.column])],
    )
