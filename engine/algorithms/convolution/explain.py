"""The products, their sum, pooling, and the sizes."""

from functools import reduce
from operator import add

from chalkstep.engine.algorithms.convolution.selection import SlideMoment, Spot, spot_of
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
INPUTS = {
    "signal": "A signal is one row of numbers, such as a sound or a price through time.",
    "video": "A video is a stack of frames, which the kernel weighs as it would colours.",
}
WRITTEN_OUT = 9  # terms of a sum
MOST_POOLED = 16  # numbers written out


def size_lines(state: Slide, settings: ConvolutionSettings) -> list[str]:
    """The feature map's rows and columns, worked out. A square needs one line."""
    side, padding, stride = settings.weights.shape[1], settings.padding, settings.stride
    lines = [
        f"⌊({count} − {side} + 2 × {padding}) / {stride}⌋ + 1 = {answer}"
        for count, answer in zip(state.colours.shape, state.sums.shape, strict=False)
    ]
    if settings.input == "signal":
        return [f"length = {lines[1]}"]
    if lines[0] == lines[1]:
        return [f"side = {lines[0]}"]
    return [f"rows = {lines[0]}", f"columns = {lines[1]}"]


def explain(moment: SlideMoment) -> Explanation:
    state, settings, spot = moment.state, moment.job.settings, spot_of(moment)
    if spot.pooling:
        return _pool(state, settings, spot)
    if moment.name == "start" and not spot.summed:
        what = INPUTS.get(
            settings.input, f"A picture is a grid of numbers, {PIXELS[settings.colour]}."
        )
        return Explanation(
            f"{what} The kernel slides over it and gives one number for each place where it fits.",
            [r"\text{side} = \lfloor (N - K + 2P) / S \rfloor + 1"],
            size_lines(state, settings),
        )
    kernel, pixels = settings.kernels[spot.channel].ravel(), spot.window.ravel()
    shares, names = state.shares[:, spot.row, spot.column], settings.channels
    name = names[spot.channel] if names else "y"
    products = Worked(name, dot(pixels, kernel, show=WRITTEN_OUT), shares[spot.channel])
    place = f"row {spot.row + 1}, column {spot.column + 1}"
    each, formula, parts = f"{name if names else 'pixel'} value x", SUM, "channels"
    if settings.input == "signal":
        place, each, formula = f"place {spot.column + 1}", "value x", r"y = \sum_i x_i\, k_i"
    elif settings.input == "video":
        each, parts = f"value x of the {name} frame", "frames"
    if not spot.summed:
        return Explanation(
            f"The kernel lies on the window for {place}. Each {each} "
            "is multiplied by the weight k that covers it.",
            [formula],
            [products],
        )
    value = state.sums[spot.row, spot.column]
    if names:
        whole = Worked("y", reduce(add, map(num, shares, names)), value)
        sentence = f"The three {parts}' sums add up to one number, at {place} of the feature map."
        weight = "k_{cij}" if settings.input == "video" else "k_{ij}"
        return Explanation(
            sentence, [rf"y = \sum_c \sum_{{i,j}} x_{{cij}}\, {weight}"], [products, whole]
        )
    terms = pixels * kernel
    return Explanation(
        f"The products add up to {figure(value)}, at {place} of the feature map. It is large "
        "where the window looks like the kernel.",
        [formula],
        [products, Worked("y", total(terms, lambda i: num(terms[i]), WRITTEN_OUT), value)],
    )


def _pool(state: Slide, settings: ConvolutionSettings, spot: Spot) -> Explanation:
    values, (words, formula) = spot.window.ravel(), POOLING[settings.pooling]
    (high, wide), size = spot.window.shape, " × ".join(map(str, state.pooled.shape))
    summed, largest = reduce(add, map(num, values)), call("max", *values)
    if not 1 < len(values) <= MOST_POOLED:
        summed, largest = total(values, lambda i: num(values[i])), num(values.max(), "the largest")
    working = {"max": largest, "average": summed / len(values), "sum": summed}
    effect = "It has no weights, and shrinks the map."
    if settings.adaptive:
        effect = f"The windows are fitted so that any map comes out as {size}."
    return Explanation(
        f"{settings.pooling.capitalize()} pooling {words} in this {high} × {wide} window of the "
        f"feature map. {effect}",
        [formula],
        [Worked("p", working[settings.pooling], state.pooled[spot.row, spot.column])],
    )
